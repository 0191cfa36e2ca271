"""One file for each family of notation. Each registers what it reads, with `hooks` and `shapes.hooks`."""

from functools import cache
from importlib import import_module
from pkgutil import walk_packages


@cache
def load() -> None:
    """Import every file of this folder and those below it."""
    for module in walk_packages(__path__, f"{__name__}."):
        import_module(module.name)
