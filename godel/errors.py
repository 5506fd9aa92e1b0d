"""Errors that are the user's to mend."""

import reprlib

from pydantic import ValidationError


class BadInput(ValueError):
    """Its message is one line that names the cause and the fix. Nothing has changed when it is raised."""


class ProgramFailed(RuntimeError):
    """A skill or an application did not finish. The message gives its line."""


def first_problem(error: ValidationError) -> str:
    problem = error.errors()[0]
    name = ".".join(str(part) for part in problem["loc"]) or "it"
    if problem["type"] == "extra_forbidden":
        return f"{name} is not a known name; remove it or mend its spelling"
    if problem["type"] == "missing":
        return f"{name} is missing"
    return f"{name} is {reprlib.repr(problem['input'])}: {problem['msg']}"
