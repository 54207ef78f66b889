"""A bookmark remembers everything that a game refers to, and can put it all back."""

from collections import deque
from collections.abc import Container, Iterable, Iterator
from enum import Enum
from typing import Any

from adventure.saving.contents import PLAIN, can_change, contents, is_sealed, members, refill

Moment = list[tuple[object, Any]]


class Bookmark:
    """One moment of a game. Each part has a label, such as 'Room lab.items' or 'game.flags'."""

    def __init__(self, game: object, leave_out: Iterable[object] = ()) -> None:
        self.parts: dict[str, Any] = {}
        self.saved: dict[str, Any] = {}
        self.live: dict[str, Any] = {}
        self.sealed: list[str] = []
        self.kinds: dict[str, type] = {}
        self.labels: dict[int, str] = {}
        self.leave_out = list(leave_out)
        self.add("game", game)

    def add(self, label: str, root: object) -> None:
        """Remember something as it is now, and whatever new things it refers to."""
        self.labels.pop(id(root), None)
        self.forget(label)
        queue: deque[tuple[str, Any]] = deque([(label, root)])
        left_out = set(map(id, self.leave_out))
        while queue:
            label, thing = queue.popleft()
            if id(thing) in self.labels:
                continue
            if id(thing) in left_out:
                self.remember(label, thing)
                continue
            kind = type(thing)
            self.kinds.setdefault(kind.__qualname__, kind)
            if kind is list or kind is dict:  # most parts are, and half of those are empty
                label = self.remember(label, thing)
                self.saved[label] = thing.copy()
                if not thing:
                    continue
            elif can_change(thing):
                label = self.remember(label if thing is root else label_for(thing, label), thing)
                self.saved[label] = contents(thing).copy()
            elif not isinstance(thing, Enum | tuple | frozenset):
                label = self.remember(label, thing)
                if is_sealed(thing):
                    self.sealed.append(label)
            queue += [(f"{label}.{k}", v) for k, v in members(thing) if not isinstance(v, PLAIN)]

    def remember(self, label: str, thing: object) -> str:
        """File a thing under a label, numbered if that label is taken."""
        unique, number = label, 1
        while unique in self.parts:
            number += 1
            unique = f"{label} #{number}"
        self.parts[unique] = thing
        self.labels[id(thing)] = unique
        return unique

    def forget(self, label: str) -> None:
        """Free a label."""
        if label in self.parts:
            self.labels.pop(id(self.parts.pop(label)), None)
            self.saved.pop(label, None)
            self.live.pop(label, None)

    def changed(self, always: Container[str] = ()) -> Iterator[tuple[str, Any, Any]]:
        """Give the label, the old contents and the new contents of each part that differs."""
        for label, saved in self.saved.items():
            now = self.live.get(label)
            if now is None:
                part = self.parts[label]
                now = contents(part)
                if now is part or now is getattr(part, "__dict__", None):
                    self.live[label] = now  # it stays up to date by itself
            if now != saved or label in always:
                yield label, saved, now

    def restore(self) -> None:
        """Put every part back as it was."""
        for label, saved in self.saved.items():
            refill(self.parts[label], saved)

    def moment(self) -> Moment:
        """Copy only what differs from the bookmark, which is far quicker than a new bookmark."""
        things = [self.parts[label] for label, _, _ in self.changed()]
        met = set()
        for thing in things:
            for _, member in members(thing):
                if not (
                    isinstance(member, PLAIN) or id(member) in self.labels or id(member) in met
                ):
                    met.add(id(member))
                    things.append(member)
        return [(thing, contents(thing).copy()) for thing in things if can_change(thing)]

    def go_to(self, moment: Moment) -> None:
        """Put the game as it was at that moment."""
        # Twice: a list that was swapped for an equal one differs only once the old one is refilled.
        for _ in range(2):
            for label, saved, _ in self.changed():
                refill(self.parts[label], saved)
        for thing, saved in moment:
            refill(thing, saved)

    def __setstate__(self, variables: dict[str, Any]) -> None:
        # The parts of a copied game have new ids.
        vars(self).update(variables, live={})
        self.labels = {id(thing): label for label, thing in self.parts.items()}


def label_for(thing: object, path: str) -> str:
    """Label a thing by its own name if it has one, or else by the way to it."""
    name = getattr(thing, "__dict__", {}).get("name")
    return f"{type(thing).__name__} {name}" if isinstance(name, str) else path
