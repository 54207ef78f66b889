"""The Locked Lab: a small text adventure, written to be read. Start with game.py."""

from importlib import import_module
from typing import Any

from adventure.commands import (
    CodeCommand,
    Command,
    GoCommand,
    HelpCommand,
    InventoryCommand,
    LoadCommand,
    LookCommand,
    SaveCommand,
    TakeCommand,
    UseCommand,
)
from adventure.door_commands import (
    BreakCommand,
    CloseCommand,
    ListenCommand,
    LockCommand,
    OpenCommand,
    PutCommand,
    UnlockCommand,
)
from adventure.doors import Container, Door, Openable
from adventure.errors import CannotSaveError, InvalidSaveCodeError, WorldError
from adventure.game import Game
from adventure.item import Item
from adventure.lock import Lock, State
from adventure.playable import Playable
from adventure.room import Room
from adventure.saving.checksums import crc32
from adventure.world import World
from adventure.worlds.locked_lab import lab

__all__ = [
    "BreakCommand",
    "CannotSaveError",
    "CloseCommand",
    "CodeCommand",
    "Command",
    "Container",
    "Door",
    "Game",
    "GoCommand",
    "HelpCommand",
    "InvalidSaveCodeError",
    "InventoryCommand",
    "Item",
    "ListenCommand",
    "LoadCommand",
    "Lock",
    "LockCommand",
    "LookCommand",
    "OpenCommand",
    "Openable",
    "Playable",
    "PutCommand",
    "Room",
    "SaveCommand",
    "State",
    "TakeCommand",
    "UnlockCommand",
    "UseCommand",
    "World",
    "WorldError",
    "crc32",
    "lab",
]

# These need notebook libraries, so they are imported only when someone asks for them.
_FOR_NOTEBOOKS = {
    "Console": "adventure.console",
    "watch_search": "adventure.console",
    "draw_map": "adventure.pictures",
    "draw_route": "adventure.pictures",
}


def __getattr__(name: str) -> Any:
    if name in _FOR_NOTEBOOKS:
        return getattr(import_module(_FOR_NOTEBOOKS[name]), name)
    raise AttributeError(f"module 'adventure' has no attribute {name!r}")
