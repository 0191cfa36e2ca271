"""The twins of the kernel's theories. Each file registers with `hooks`, and none is listed anywhere."""

from importlib import import_module
from pkgutil import iter_modules


def load_twins() -> None:
    for module in iter_modules(__path__, f"{__name__}."):
        import_module(module.name)
