"""The first wall: RestrictedPython, with fewer statements allowed, and a step counted in each."""

import ast
import unicodedata  # noqa: F401  The parser imports it for a name that is not ASCII, when no file can be opened.
from types import CodeType
from typing import Any

from RestrictedPython.compile import compile_restricted_exec
from RestrictedPython.transformer import RestrictingNodeTransformer

FILENAME = "<program>"


class Rejected(Exception):
    """The source is not a program. The message gives the line."""


def compile_program(source: str) -> CodeType:
    try:
        tree = ast.parse(source, FILENAME)
        compiled = compile_restricted_exec(tree, FILENAME, dont_inherit=True, policy=_Policy)
    except SyntaxError as error:
        raise Rejected(f"line {error.lineno or 1}: {error.msg}") from None
    except (RecursionError, MemoryError, ValueError) as error:
        raise Rejected(f"the source cannot be compiled: {error or 'it is nested too deeply'}") from None
    if compiled.code is None:
        raise Rejected(compiled.errors[0].replace("Line", "line", 1))
    return compiled.code


def _hook(name: str, place: Any, *arguments: ast.expr) -> ast.Call:
    call = ast.copy_location(ast.Call(ast.Name(name, ast.Load()), list(arguments), []), place)
    return ast.fix_missing_locations(call)


def _statement(name: str, place: ast.AST) -> ast.Expr:
    return ast.copy_location(ast.Expr(_hook(name, place)), place)


class _Policy(RestrictingNodeTransformer):
    """Steps are counted in the tree, which gives the same count on every Python."""

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.Import | ast.ImportFrom | ast.ClassDef | ast.With):
            self.not_allowed(node)
        if isinstance(node, ast.AnnAssign):
            self.error(node, "A variable cannot be annotated; remove its type.")
        # RestrictedPython would evaluate the value once for each target.
        if isinstance(node, ast.Assign) and node.targets[1:] and any(isinstance(t, ast.Tuple) for t in node.targets):
            self.error(node, "Unpack in an assignment of its own.")
        # A generator that is dropped runs its handlers whenever it is collected, which may be during a later call.
        if isinstance(node, ast.Try) and any(isinstance(part, ast.Yield | ast.YieldFrom) for part in ast.walk(node)):
            self.error(node, "A `try` cannot hold a `yield`; move that out of it.")
        restricted = super().visit(node)
        match node:
            case ast.stmt() if restricted is not None:
                return [_statement("_step_", node), *(restricted if isinstance(restricted, list) else [restricted])]
            case ast.ExceptHandler():
                node.body.insert(0, _statement("_caught_", node))
            case ast.comprehension():
                node.ifs.insert(0, _hook("_step_", node.target))
            case ast.Lambda():
                node.body = ast.copy_location(ast.BoolOp(ast.And(), [_hook("_step_", node), node.body]), node)
            case ast.Set() | ast.SetComp():
                return _hook("_set_", node, node)
        return restricted

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        # Only plain data exists here, so `counts[word] += 1` can reach nothing that `=` could not.
        if isinstance(node.target, ast.Attribute):
            return super().visit_AugAssign(node)
        return self.node_contents_visit(node)
