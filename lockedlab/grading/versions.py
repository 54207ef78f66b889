"""Names the code that gives marks, closely enough to notice any change in it."""

from importlib.util import find_spec
from pathlib import Path

from lockedlab import __version__
from lockedlab.grading import storage


def version_of(package: str) -> str:
    """The release's number and a digest of a package's source, which a checkout may have edited."""
    spec = find_spec(package)
    folders = (spec.submodule_search_locations if spec else None) or []
    files = sorted(path for folder in folders for path in Path(folder).rglob("*.py"))
    source = b"\0".join(path.read_bytes().replace(b"\r\n", b"\n") for path in files)
    return f"{__version__}+{storage.digest(source)[:8]}"
