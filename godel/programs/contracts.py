"""Reading an application's contract."""

import json
import tomllib
from pathlib import Path

from pydantic import ValidationError

from godel.corpus.readers.rows import read_text
from godel.errors import BadInput, first_problem
from godel.messages import Contract


def read_contract(path: Path) -> Contract:
    """JSON or TOML, in which a value's type is never in doubt."""
    parse = tomllib.loads if path.suffix.lower() == ".toml" else json.loads
    content = read_text(path)
    try:
        contract = Contract.model_validate(parse(content))
    except ValidationError as error:
        raise BadInput(f"{path}: {first_problem(error)}") from None
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{path} is not a contract in JSON or TOML: {error}") from None
    if all(example.returns is None for example in contract.examples[len(contract.shown) :]):
        raise BadInput(f"{path}: the last third of the examples tests the application, so give one of them `returns`")
    return contract
