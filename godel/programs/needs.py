"""The tools that a program cannot do without."""

import ast
import warnings
from functools import lru_cache

from godel.sandbox.program import Program


def tools_needed(program: Program, command: str) -> frozenset[str]:
    return tools_named(program.source, command).union((program.computed_tools or {}).get(command, ()))


@lru_cache(maxsize=512)
def tools_named(source: str, command: str) -> frozenset[str]:
    """In that function and in all that it refers to."""
    with warnings.catch_warnings(action="ignore"):
        body = ast.parse(source).body
    functions = {node.name: node for node in body if isinstance(node, ast.FunctionDef)}
    waiting = [node for node in body if not isinstance(node, ast.FunctionDef) or node.name == command]
    tools = set()
    while waiting:
        for node in ast.walk(waiting.pop()):
            match node:
                case ast.Call(func=ast.Name(id="call"), args=[ast.Constant(value=str(tool)), *_]):
                    tools.add(tool)
                case ast.Name(id=name) if name in functions:
                    waiting.append(functions.pop(name))
    return frozenset(tools)
