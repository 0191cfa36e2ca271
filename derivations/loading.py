"""How a folder takes in a new file with no list to edit."""

from importlib import import_module
from pkgutil import walk_packages
from types import ModuleType


def load_folder(package: str) -> list[ModuleType]:
    """Import every module below `package`, in the order of their names."""
    found = walk_packages(import_module(package).__path__, f"{package}.")
    return [import_module(module.name) for module in found]
