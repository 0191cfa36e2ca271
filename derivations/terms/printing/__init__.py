"""Terms as a textbook would print them. A field of mathematics adds its own with `registry.prints`."""

from derivations.terms.plaintext import plain
from derivations.terms.printing import arithmetic, binders, collections, functions, statements  # noqa: F401
from derivations.terms.printing.levels import (
    ATOM,
    OPEN,
    POWER,
    PRODUCT,
    STATEMENT,
    SUM,
    Printed,
    at_level,
    fenced,
    latex,
    listed,
    printed,
)
from derivations.terms.printing.symbols import array_name

__all__ = [
    "ATOM",
    "OPEN",
    "POWER",
    "PRODUCT",
    "STATEMENT",
    "SUM",
    "Printed",
    "array_name",
    "at_level",
    "fenced",
    "latex",
    "listed",
    "plain",
    "printed",
]
