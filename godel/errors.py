"""Errors that are the user's to mend."""

from pydantic import ValidationError


class BadInput(ValueError):
    """Its message is one line that names the cause and the fix. Nothing has changed when it is raised."""


def first_problem(error: ValidationError) -> str:
    problem = error.errors()[0]
    name = ".".join(str(part) for part in problem["loc"])
    if problem["type"] == "extra_forbidden":
        return f"{name} is not a setting; remove it or mend its spelling"
    return f"{name} is {problem['input']!r}: {problem['msg']}"
