"""Having an encoder give its inner layers' states too. They know more of spelling and word order than its last."""

import onnx

from godel.parts.workbench import Workbench
from godel.runtime.stages.encoder import BATCH_AXIS
from godel.runtime.variant import EncoderRecord

_DEPTHS = (1 / 6, 1 / 2)
LAYERS_READ = len(_DEPTHS) + 1


def with_layers(record: EncoderRecord, bench: Workbench) -> EncoderRecord:
    """Its vectors stay the same. Of an export, whose layers cannot be told, there is only the last."""
    if record.inner_layers is not None:
        return record
    model = onnx.load_from_string(bench.read(record.graph))
    if model.graph.input[0].type.tensor_type.shape.dim[0].dim_param != BATCH_AXIS:
        return record.but(inner_layers=())
    ends = [node.output[0] for node in model.graph.node if node.op_type == "SkipLayerNormalization"][1::2]
    inner = tuple(dict.fromkeys(ends[max(round(depth * len(ends)), 1) - 1] for depth in _DEPTHS if len(ends) > 1))
    model.graph.output.extend(onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None) for name in inner)
    graph = model.SerializeToString()
    return record.but(graph=bench.draft(graph), size=len(graph), inner_layers=inner)
