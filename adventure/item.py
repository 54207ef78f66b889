"""Things that a player can carry."""


class Item:
    """Something with a name to take it by, and a description to read."""

    def __init__(self, name: str, description: str) -> None:
        self.name = name
        self.description = description

    def __repr__(self) -> str:
        return f"Item({self.name!r})"
