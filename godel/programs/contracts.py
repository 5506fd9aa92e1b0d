"""Reading an application's contract."""

import tomllib
from pathlib import Path

from pydantic import ValidationError

from godel.errors import BadInput, first_problem
from godel.formats.json_file import load_json
from godel.formats.rows import UTF_8, read_text
from godel.sandbox.program import Contract
from godel.tools.plain_json import plain_json


def read_contract(path: Path, encoding: str = UTF_8) -> Contract:
    """JSON or TOML, in which a value's type is never in doubt."""
    try:
        contract = Contract.model_validate(plain_json(_document(path, encoding), str(path)))
    except ValidationError as error:
        raise BadInput(f"{path}: {first_problem(error)}") from None
    examples = tuple(
        example.but(returns_null=True) if example.returns is None and "returns" in example.model_fields_set else example
        for example in contract.examples
    )
    if not any(example.checks_result for example in examples[len(contract.shown) :]):
        raise BadInput(f"{path}: the last third of the examples tests the application, so give one of them `returns`")
    return contract.but(examples=examples)


def _document(path: Path, encoding: str) -> object:
    content = read_text(path, encoding)
    if path.suffix.lower() == ".json" or content.lstrip().startswith("{"):
        documents = load_json(path, content, numbers_as_text=False)
        if len(documents) != 1:
            raise BadInput(f"{path} holds {len(documents)} JSON values; give one, with name, description and examples")
        return documents[0].value
    try:
        return tomllib.loads(content)
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{path} is not a contract in JSON or TOML: {error}") from None
