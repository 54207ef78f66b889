"""Telling a learner's code from a library's, and finding the global variables that it uses."""

import dis
import sys
from functools import lru_cache
from types import CodeType, FunctionType, SimpleNamespace
from typing import Any


def is_learners(thing: type | FunctionType) -> bool:
    """Was this class or function written outside Python, its libraries and this package?"""
    module = str(thing.__module__)
    package = module.partition(".")[0]
    if package == "adventure" or package in sys.stdlib_module_names:
        return False
    file = getattr(sys.modules.get(module), "__file__", None) or ""
    return module == "__main__" or "-packages" not in file


@lru_cache(maxsize=1000)
def is_home_made(kind: type) -> bool:
    """Are this class's objects part of a game, and not a library's or a console's?"""
    ours = [
        parent.__module__ for parent in kind.__mro__ if parent.__module__.startswith("adventure.")
    ]
    if ours:
        return not ours[0].startswith(("adventure.console", "adventure.saving"))
    return kind is SimpleNamespace or is_learners(kind)


@lru_cache(maxsize=1000)
def global_names(code: CodeType, operation: str) -> tuple[str, ...]:
    """Name the global variables that some code reads (LOAD_GLOBAL) or sets (STORE_GLOBAL)."""
    names = [step.argval for step in dis.get_instructions(code) if step.opname == operation]
    inner = [part for part in code.co_consts if isinstance(part, CodeType)]
    return tuple(
        sorted({*names, *(name for part in inner for name in global_names(part, operation))})
    )


def globals_of(function: FunctionType, operation: str) -> dict[str, Any]:
    """Give the global variables that a learner's function reads or sets, with their values."""
    names = global_names(function.__code__, operation) if is_learners(function) else ()
    return {name: function.__globals__[name] for name in names if name in function.__globals__}
