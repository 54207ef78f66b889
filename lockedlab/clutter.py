"""What systems and tools leave among a student's files."""

CLUTTER = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini", "node_modules", "venv"}
CHECKPOINTS = ".ipynb_checkpoints"


def is_clutter(name: str) -> bool:
    """Checkpoints are not, as one is sometimes the only copy that a student sends."""
    return name in CLUTTER or (name.startswith(".") and name != CHECKPOINTS)
