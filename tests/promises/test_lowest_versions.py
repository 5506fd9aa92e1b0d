"""What `scripts/test-lowest` has shown. Run it again after changing a bound, or using more of a library."""

import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.version import Version

PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
BOUNDS = {
    requirement.name: [Version(one.version) for one in requirement.specifier if one.operator == ">="]
    for requirement in map(Requirement, PROJECT["dependencies"] + PROJECT["optional-dependencies"]["deep"])
}


def test_every_dependency_has_a_lowest_version():
    assert [name for name, bounds in BOUNDS.items() if not bounds] == []


@pytest.mark.parametrize(
    ("name", "least", "or_else"),
    [
        ("anyio", "4.15", "there is no move_on_at"),
        ("hassil", "3.6", "templates cannot be read"),
        ("onnxruntime", "1.30", "8-bit products saturate on AVX2, and vectors change"),
        ("peft", "0.18", "it cannot be imported beside transformers 5"),
        ("pydantic", "2.14", "a deferred message cannot be made plain JSON"),
        ("rich", "14.3", "a progress bar that is switched off prints an empty line"),
    ],
)
def test_no_version_that_is_known_to_fail_is_allowed(name, least, or_else):
    assert max(BOUNDS[name]) >= Version(least), or_else
