"""One file for each family of notation. Each registers what it reads, with `hooks` and `shapes.hooks`."""

from functools import cache

from derivations.loading import load_folder


@cache
def load() -> None:
    """Import every file of this folder and those below it."""
    load_folder(__name__)
