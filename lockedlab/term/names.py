"""Compares people's names, and makes ids that are safe as folder names."""

import re
import unicodedata
from functools import cache

from lockedlab.platforms.plain import squash

RESERVED_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)
MAX_ID = 60


def words(name: str) -> list[str]:
    return [word for word in map(squash, re.split(r"[\s,._-]+", name)) if word]


@cache
def forms(name: str) -> frozenset[str]:
    """A name run together from each of its words, since sites differ on which comes first."""
    parts = words(name)
    return frozenset("".join(parts[i:] + parts[:i]) for i in range(len(parts)))


def spelling(name: str) -> str:
    """A name with its accents and its order. Moodle's zips write an underscore as a space."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().replace("_", " ").split())


def slug(name: str) -> str:
    return unicodedata.normalize("NFC", "-".join(words(name)))


def safe_id(text: str) -> str:
    """nbgrader puts an id into paths, globs and the exchange's names, which split at `+`."""
    kept = (c if c in " ._@-" or unicodedata.category(c)[0] in "LMN" else "-" for c in text)
    name = "".join(kept)[:MAX_ID].strip(" .-@") or "student"
    return f"student-{name}" if RESERVED_ON_WINDOWS.fullmatch(name) else name
