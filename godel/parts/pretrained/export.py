"""A model that somebody exported to ONNX, whose weights may lie in files beside it."""

from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from godel.errors import BadInput

_MOST_BYTES = 2 * 10**9  # No ONNX graph in one piece can be much larger.


def external_files(path: Path) -> list[str]:
    """Relative to the graph's folder."""
    return sorted({_place(tensor)["location"] for tensor in _external_tensors(_load(path).graph)})


def whole_export(path: Path, inputs: Collection[str]) -> bytes:
    """The graph, with its weights inside it. onnx's own loader refuses the links that a hub's cache is made of."""
    model = _load(path)
    given = {*inputs, *(tensor.name for tensor in model.graph.initializer)}
    if unknown := [wanted.name for wanted in model.graph.input if wanted.name not in given]:
        raise ValueError(f"it takes the input {unknown[0]}, which godel does not give")
    tensors = list(_external_tensors(model.graph))
    if sum(file.stat().st_size for file in {path.parent / _place(one)["location"] for one in tensors}) > _MOST_BYTES:
        raise ValueError(f"its weights are over the limit of {_MOST_BYTES:,} bytes")
    for tensor in tensors:
        place = _place(tensor)
        with (path.parent / place["location"]).open("rb") as file:
            file.seek(int(place.get("offset", 0)))
            tensor.raw_data = file.read(int(place.get("length", -1)))
        tensor.ClearField("external_data")
        tensor.ClearField("data_location")
    return bytes(model.SerializeToString()) if tensors else path.read_bytes()


def _load(path: Path) -> Any:
    import onnx

    try:
        return onnx.load_from_string(path.read_bytes())
    except Exception as error:  # protobuf's own.
        raise BadInput(f"{path} cannot be used, since it is no ONNX file ({error}); choose another encoder") from error


def _external_tensors(graph: Any) -> Iterator[Any]:
    attributes = [attribute for node in graph.node for attribute in node.attribute]
    for tensor in (*graph.initializer, *(attribute.t for attribute in attributes)):
        if tensor.data_location == tensor.EXTERNAL:
            yield tensor
    for attribute in attributes:
        if attribute.HasField("g"):
            yield from _external_tensors(attribute.g)


def _place(tensor: Any) -> dict[str, str]:
    return {"location": ""} | {entry.key: entry.value for entry in tensor.external_data}
