"""Looks at the cells that the student has run in this kernel."""

import ast
import linecache
import sys
from typing import Any

STUB = "raise NotImplementedError"


def namespace() -> dict[str, Any]:
    """The notebook's variables."""
    return vars(sys.modules["__main__"])


def cells_run() -> list[str]:
    """The code of the cells that were run, latest first, without the checks."""
    cells = [code for code in namespace().get("In", []) if code] or _cells_compiled()
    return [code for code in reversed(cells) if "with check(" not in code]


def _cells_compiled() -> list[str]:
    """nbval keeps no history. IPython still files each cell for tracebacks, with no file time."""
    entries: list[Any] = list(linecache.cache.values())
    return ["".join(entry[2]) for entry in entries if len(entry) == 4 and entry[1] is None]


def syntax_error(code: str) -> SyntaxError | None:
    """What keeps Python from reading a cell, if anything."""
    try:
        compile(code, "<your cell>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    except SyntaxError as error:
        return error
    return None


def assigns(tree: ast.AST, name: str) -> bool:
    """Does this code give the variable a value?"""
    return any(
        isinstance(node, ast.Name) and node.id == name and isinstance(node.ctx, ast.Store)
        for node in ast.walk(tree)
    )


def statements_behind(name: str, given: set[str]) -> ast.Module | None:
    """The latest cell that sets `name`, less its lines that set a given variable to a constant."""
    for code in cells_run():
        if syntax_error(code) is None and assigns(tree := ast.parse(code), name):
            tree.body = [line for line in tree.body if not _sets_input(line, given)]
            return tree
    return None


def _sets_input(statement: ast.stmt, given: set[str]) -> bool:
    if not isinstance(statement, ast.Assign):
        return False
    computed = any(isinstance(node, ast.Name) for node in ast.walk(statement.value))
    return not computed and any(assigns(target, n) for target in statement.targets for n in given)
