"""Where a notation says how its draft takes part in finding shapes. The hooks run in this order.

The sign of an `Fn` is its name, and that of any other term the name of its class. With no handler, a function
is a scalar unless it is `ELEMENTWISE`. See also `outlines.takes_arrays`.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from derivations.read.registry import Hook
from derivations.read.shapes.outlines import Outline
from derivations.terms.nodes import Fn, Shape, Term

if TYPE_CHECKING:
    from derivations.read.shapes.dimensions import Dimensions
    from derivations.read.shapes.kinds import Kinds
    from derivations.read.shapes.shaping import Shaper


def sign_of(term: Term) -> str:
    return term.name if isinstance(term, Fn) else type(term).__name__


evidence: Hook[[Kinds, Any], None] = Hook()
"""`(kinds, draft)`: mark the letters that the draft shows to be arrays, with `kinds.insist`."""
outline: Hook[[Kinds, Any], Outline] = Hook()
"""`(kinds, draft)`: whether it is a scalar, column, row or matrix. Asked only if it mentions an array."""
sizes: Hook[[Dimensions, Any], Shape] = Hook()
"""`(dimensions, draft)`: its shape, after unifying what has to fit. Asked only if it mentions an array."""
finish: Hook[[Shaper, Any], Term] = Hook()
"""`(shaper, draft)`: the term that it stands for. Its children are finished, and have their shapes."""
