"""What has changed since a bookmark, as plain values that can be compared, hashed and saved."""

from collections import deque
from collections.abc import Container
from enum import Enum
from typing import Any

from adventure.item import Item
from adventure.saving.bookmark import Bookmark
from adventure.saving.contents import COLLECTIONS, PLAIN, can_change, contents, members, refill

# A change is (label, attribute, value). The attribute is None for a whole collection.
Change = tuple[str, str | None, Any]

BUILT_IN = {kind.__name__: kind for kind in (tuple, frozenset, *COLLECTIONS)}
GONE = ("gone",)


def changes_since(
    bookmark: Bookmark, always: Container[str] = (), ignore: Container[object] = ()
) -> list[Change]:
    """List how the game differs from its bookmark, and the collections that are always wanted."""
    writer = Writer(bookmark)
    changes: list[Change] = []
    for label, old, now in sorted(bookmark.changed(always), key=lambda change: change[0]):
        if isinstance(bookmark.parts[label], COLLECTIONS):
            if (label, None) not in ignore:
                changes.append((label, None, writer.spell_out(now)))
            continue
        touched = [name for name, value in now.items() if old.get(name, GONE) is not value]
        for name in sorted(touched):
            if (label, name) not in ignore and (name not in old or old[name] != now[name]):
                changes.append((label, name, writer.write(now[name])))
        changes += [(label, name, GONE) for name in old if name not in now]
    return changes


def apply_changes(bookmark: Bookmark, changes: list[Change]) -> None:
    """Make these changes to a game that stands at its bookmark."""
    reader = Reader(bookmark)
    for label, name, value in changes:
        part = bookmark.parts[label]
        if name is None:
            refill(part, reader.read(value, counted=False))
        else:
            variables = {**contents(part), name: reader.read(value)}
            refill(part, {name: value for name, value in variables.items() if value is not GONE})


class Writer:
    """Writes a value as nested tuples. What the bookmark knows is written as its label."""

    def __init__(self, bookmark: Bookmark) -> None:
        self.bookmark = bookmark
        self.new: dict[int, int] = {}

    def write(self, value: Any) -> Any:
        """Write one value."""
        if isinstance(value, Enum):
            return ("enum", type(value).__qualname__, value.name)
        if isinstance(value, PLAIN):
            return int(value) if isinstance(value, int) and type(value) is not bool else value
        if id(value) in self.bookmark.labels:
            return ("part", self.bookmark.labels[id(value)])
        if id(value) in self.new:
            return ("again", self.new[id(value)])
        if can_change(value):
            self.new[id(value)] = len(self.new)
        if isinstance(value, (tuple, frozenset, *COLLECTIONS)):
            exact = type(value) in BUILT_IN.values()
            return self.spell_out(value) if exact else ("other", self.spell_out(value))
        code = getattr(value, "__code__", None)
        is_object = can_change(value) and code is None and not isinstance(value, type)
        pairs = contents(value).items() if is_object else members(value)
        inside = tuple((str(name), self.write(member)) for name, member in pairs)
        if is_object:
            return ("new", type(value).__qualname__, inside)
        return ("other", (code.co_name, code.co_firstlineno) if code else repr(value), inside)

    def spell_out(self, collection: Any) -> tuple[Any, ...]:
        """Write a collection: its kind, then its members."""
        kind = next(name for name, parent in BUILT_IN.items() if isinstance(collection, parent))
        if kind == "dict":
            return (kind, *((self.write(k), self.write(v)) for k, v in collection.items()))
        values = [self.write(member) for member in collection]
        return (kind, *(sorted(values, key=repr) if kind.endswith("set") else values))


class Reader:
    """Reads what a Writer wrote. It makes only kinds of object that the game already has."""

    def __init__(self, bookmark: Bookmark) -> None:
        self.bookmark = bookmark
        self.kinds: dict[str, Any] = {"Item": Item, **bookmark.kinds}
        self.new: list[Any] = []

    def read(self, value: Any, counted: bool = True) -> Any:
        """Read one value. Raises LookupError if it names something that the game lacks."""
        if isinstance(value, PLAIN):
            return value
        tag, *rest = value
        if tag == "gone":
            return GONE
        if tag == "part":
            return self.bookmark.parts[rest[0]]
        if tag == "again":
            return self.new[rest[0]]
        if tag == "enum":
            return self.kinds[rest[0]].__members__[rest[1]]
        if tag in ("tuple", "frozenset"):
            return BUILT_IN[tag](map(self.read, rest))
        thing: Any = object.__new__(self.kinds[rest[0]]) if tag == "new" else BUILT_IN[tag]()
        if counted:
            self.new.append(thing)
        if isinstance(thing, list | set | deque):
            refill(thing, [self.read(member) for member in rest])
        else:
            pairs = rest[1] if tag == "new" else rest
            refill(thing, {self.read(name): self.read(member) for name, member in pairs})
        return thing
