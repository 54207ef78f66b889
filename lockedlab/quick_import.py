"""Takes seconds off the import of nbgrader and of Jupyter's server, which both use jsonschema."""

import importlib
import sys
from typing import Any

OPTIONAL = "rfc3987_syntax"


def import_quickly(name: str) -> None:
    """Import a module without jsonschema's optional checker of web addresses.

    No notebook needs that checker, and building its grammar is half of the import's time.
    """
    modules: dict[str, Any] = sys.modules
    modules.setdefault(OPTIONAL, None)
    try:
        importlib.import_module(name)
    finally:
        if modules[OPTIONAL] is None:
            del modules[OPTIONAL]
