"""Looking inside the things that a game is made of: objects, collections and closures."""

import dis
import sys
from collections import deque
from collections.abc import Hashable, Iterator
from contextlib import suppress
from enum import Enum
from functools import lru_cache, partial
from random import Random
from types import CodeType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any

PLAIN = (str, int, float, type(None))
COLLECTIONS = (list, dict, set, deque)


def is_home_made(kind: type) -> bool:
    """Is this class part of the game or of a learner's code, and not a library's?"""
    if any(parent.__module__.startswith("adventure.") for parent in kind.__mro__):
        return not kind.__module__.startswith(("adventure.console", "adventure.saving"))
    if kind.__module__.partition(".")[0] in sys.stdlib_module_names:
        return kind is SimpleNamespace
    file = getattr(sys.modules.get(kind.__module__), "__file__", None) or ""
    return kind.__module__ == "__main__" or "-packages" not in file


@lru_cache(maxsize=1000)
def globals_set_by(code: CodeType) -> tuple[str, ...]:
    """Name the variables that a function changes by way of a `global` statement."""
    steps = dis.get_instructions(code)
    return tuple(step.argval for step in steps if step.opname == "STORE_GLOBAL")


def methods_with_globals(thing: object) -> list[tuple[object, object]]:
    """List a learner's methods that keep something in a global variable."""
    kinds = [
        kind for kind in type(thing).__mro__[:-1] if not kind.__module__.startswith("adventure.")
    ]
    return [
        (name, method)
        for kind in kinds
        for name, method in vars(kind).items()
        if isinstance(method, FunctionType) and globals_set_by(method.__code__)
    ]


def can_change(thing: object) -> bool:
    """Is this something whose contents can be read now and put back later?"""
    if isinstance(thing, (*COLLECTIONS, Random)):
        return True
    if isinstance(thing, FunctionType):
        return bool(thing.__closure__ or globals_set_by(thing.__code__))
    if isinstance(thing, Enum | type | ModuleType):
        return False
    return hasattr(thing, "__dict__") and is_home_made(type(thing))


def is_sealed(thing: object) -> bool:
    """Could this change in ways that can't be read, as a generator does?"""
    if isinstance(thing, tuple | Enum | type):
        return False
    has_slots = bool(getattr(thing, "__slots__", ())) and is_home_made(type(thing))
    return has_slots or isinstance(thing, Iterator) or not isinstance(thing, Hashable)


def contents(thing: Any) -> Any:
    """Give the contents of something that can change: a collection, or a dict of its variables."""
    if isinstance(thing, COLLECTIONS):
        return thing
    if isinstance(thing, FunctionType):
        shared = thing.__globals__
        variables = {
            name: shared[name] for name in globals_set_by(thing.__code__) if name in shared
        }
        for name, cell in zip(thing.__code__.co_freevars, thing.__closure__ or (), strict=True):
            with suppress(ValueError):  # a variable that has no value yet
                variables[name] = cell.cell_contents
        return variables
    return {"state": thing.getstate()} if isinstance(thing, Random) else vars(thing)


def refill(thing: Any, saved: Any) -> None:
    """Give something these contents, in place, so that whatever refers to it still does."""
    if isinstance(thing, FunctionType):
        for name, cell in zip(thing.__code__.co_freevars, thing.__closure__ or (), strict=True):
            if name in saved:
                cell.cell_contents = saved[name]
        for name in saved.keys() & set(globals_set_by(thing.__code__)):
            thing.__globals__[name] = saved[name]
    elif isinstance(thing, Random):
        thing.setstate(saved["state"])
    elif isinstance(thing, list | deque):
        thing.clear()
        thing.extend(saved)
    elif isinstance(thing, COLLECTIONS):
        thing.clear()
        thing.update(saved)
    else:
        variables = vars(thing)
        for name in variables.keys() - saved.keys():
            del variables[name]
        variables.update(saved)


def members(thing: Any) -> list[tuple[object, object]]:
    """List what something refers to, each with its attribute name, key or position."""
    if isinstance(thing, list | tuple | set | frozenset | deque):
        return list(enumerate(thing))
    if isinstance(thing, MethodType):
        return [("self", thing.__self__), ("function", thing.__func__)]
    if isinstance(thing, partial):
        return [("function", thing.func), *enumerate(thing.args), *thing.keywords.items()]
    if isinstance(thing, FunctionType):
        return [*contents(thing).items(), *enumerate(thing.__defaults__ or ())]
    if isinstance(thing, dict):
        return list(thing.items())
    return [*contents(thing).items(), *methods_with_globals(thing)] if can_change(thing) else []
