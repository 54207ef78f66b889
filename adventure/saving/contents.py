"""Looking inside the things that a game is made of: objects, collections, closures and classes."""

from collections import deque
from collections.abc import Hashable, Iterator
from contextlib import suppress
from enum import Enum
from functools import partial
from random import Random
from types import CellType, FunctionType, MethodType, ModuleType
from typing import Any

from adventure.saving.code_reading import globals_of, is_home_made, is_learners

PLAIN = (str, int, float, type(None))
COLLECTIONS = (list, dict, set, deque)


def can_change(thing: object) -> bool:
    """Is this something whose contents can be read now and put back later?"""
    if isinstance(thing, (list, dict, set, deque, Random)):
        return True
    if isinstance(thing, FunctionType):
        return bool(thing.__closure__ or globals_of(thing, "STORE_GLOBAL"))
    if isinstance(thing, type):
        return is_learners(thing) and not issubclass(thing, Enum) and bool(contents(thing))
    if isinstance(thing, (Enum, ModuleType)):
        return False
    kind: type = type(thing)
    return hasattr(thing, "__dict__") and is_home_made(kind)


def is_sealed(thing: object) -> bool:
    """Could this change in ways that can't be read, as a generator does?"""
    if isinstance(thing, tuple | Enum | type):
        return False
    kind: type = type(thing)
    has_slots = bool(getattr(thing, "__slots__", ())) and is_home_made(kind)
    return has_slots or isinstance(thing, Iterator) or not isinstance(thing, Hashable)


def cells(function: FunctionType) -> dict[str, CellType]:
    """Give the cells in which a closure keeps its variables, by name."""
    return dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))


def contents(thing: Any) -> Any:
    """Give the contents of something that can change: a collection, or a dict of its variables."""
    if isinstance(thing, COLLECTIONS):
        return thing
    if isinstance(thing, FunctionType):
        variables = globals_of(thing, "STORE_GLOBAL")
        for name, cell in cells(thing).items():
            with suppress(ValueError):  # a variable that has no value yet
                variables[name] = cell.cell_contents
        return variables
    if isinstance(thing, type):
        shared = vars(thing).items()
        return {k: v for k, v in shared if not (k.startswith("__") or hasattr(v, "__get__"))}
    return {"state": thing.getstate()} if isinstance(thing, Random) else vars(thing)


def refill(thing: Any, saved: Any) -> None:
    """Give something these contents, in place, so that whatever refers to it still does."""
    if isinstance(thing, (list, deque)):
        thing.clear()
        thing.extend(saved)
    elif isinstance(thing, (dict, set)):
        thing.clear()
        thing.update(saved)
    elif isinstance(thing, FunctionType):
        for name in contents(thing).keys() & saved.keys():
            if name in cells(thing):
                cells(thing)[name].cell_contents = saved[name]
            else:
                thing.__globals__[name] = saved[name]
    elif isinstance(thing, type):
        for name in contents(thing).keys() & saved.keys():
            setattr(thing, name, saved[name])
    elif isinstance(thing, Random):
        thing.setstate(saved["state"])
    else:
        variables = vars(thing)
        for name in variables.keys() - saved.keys():
            del variables[name]
        variables.update(saved)


def members(thing: Any) -> list[tuple[object, object]]:
    """List what something refers to, each with its attribute name, key or position."""
    if isinstance(thing, (list, tuple, set, frozenset, deque)):
        return list(enumerate(thing))
    if isinstance(thing, dict):
        return list(thing.items())
    if isinstance(thing, MethodType):
        return [("self", thing.__self__), ("function", thing.__func__)]
    if isinstance(thing, partial):
        return [("function", thing.func), *enumerate(thing.args), *thing.keywords.items()]
    if isinstance(thing, FunctionType):
        return [*contents(thing).items(), *enumerate(thing.__defaults__ or ()), *shared_by(thing)]
    if isinstance(thing, type) and is_learners(thing) and not issubclass(thing, Enum):
        methods = [(k, v) for k, v in vars(thing).items() if isinstance(v, FunctionType)]
        return [*contents(thing).items(), *methods, *enumerate(thing.__bases__)]
    if can_change(thing):
        return [*contents(thing).items(), ("class", type(thing))]
    return []


def shared_by(function: FunctionType) -> list[tuple[object, object]]:
    """List the global collections and the helpers of its own file that a function reads."""
    return [
        (name, value)
        for name, value in globals_of(function, "LOAD_GLOBAL").items()
        if isinstance(value, COLLECTIONS)
        or (isinstance(value, FunctionType) and value.__globals__ is function.__globals__)
    ]
