"""The modules of the package `numeric`, found by their place beside `derivations`.

A file of that name among the user's own must neither hide the package nor be hidden by it.
"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

__path__ = [str(Path(__file__).parents[3] / "numeric")]

if TYPE_CHECKING:

    def __getattr__(name: str) -> Any: ...
