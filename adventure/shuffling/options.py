"""What an author can ask of a shuffle."""

from collections.abc import Sequence
from dataclasses import dataclass

from adventure.errors import WorldError

METALS = ("amber", "bone", "bronze", "coral", "ebony", "gold", "ivory", "jade", "pewter", "ruby")
KEY_NAMES = tuple(f"{metal} key" for metal in METALS)


@dataclass(frozen=True)
class Options:
    """The keyword arguments of shuffled()."""

    keys: int | None = None  # None means a random 20 to 30% of the rooms
    keep_locks: bool = False
    names: Sequence[str] = KEY_NAMES
    held: Sequence[str] = ()
    one_key_per_room: bool = False
    strategy: str = "constructive"
    layout: bool = False
    start: bool = False

    def __post_init__(self) -> None:
        if self.keys is not None and (type(self.keys) is not int or self.keys < 0):
            raise WorldError(f"keys is a whole number, 0 or more, not {self.keys!r}.")
        if self.strategy not in ("constructive", "retry"):
            raise WorldError(f"the strategy is 'constructive' or 'retry', not {self.strategy!r}.")
        for option, names in (("names", self.names), ("held", self.held)):
            is_list = isinstance(names, list | tuple)
            if not is_list or not all(isinstance(name, str) and name.strip() for name in names):
                raise WorldError(
                    f"{option} is a list of names, such as ['red key'], not {names!r}."
                )
