"""A counterexample in plain numbers, for a step whose letters need not be arrays."""

from dataclasses import replace

from derivations.decision import Counterexample
from derivations.read.shapes.outlines import has_array_notation
from derivations.refutation import counterexample
from derivations.terms.build import ONE
from derivations.terms.claim import Claim
from derivations.terms.nodes import Call, Sym, Term
from derivations.terms.traverse import free_symbols, map_children, subterms


def _without_shapes(term: Term) -> Term:
    term = map_children(term, _without_shapes)
    return term.but(shape=None) if isinstance(term, Sym | Call) else term


def in_numbers(claim: Claim) -> Counterexample | None:
    """A letter may be an array only by a guess from other formulas, so plain numbers make the better case."""
    stated = [claim.statement, *(premise.statement for premise in claim.premises if not premise.implicit)]
    arrays = [
        part for term in stated for part in subterms(term) if isinstance(part, Sym | Call) and part.shape
    ]
    sizes = {size for array in arrays for size in array.shape or ()} - {ONE}
    is_marked = any(array.parts.font or array.parts.accents for array in arrays)
    if not arrays or is_marked or any(map(has_array_notation, stated)):
        return None
    written = {symbol for term in stated for symbol in free_symbols(_without_shapes(term))}
    if any(not isinstance(size, Sym) or size in written for size in sizes):
        return None
    kept = (each for each in claim.premises if not (each.implicit and sizes & free_symbols(each.statement)))
    premises = tuple(replace(each, statement=_without_shapes(each.statement)) for each in kept)
    return counterexample(
        replace(claim, statement=_without_shapes(claim.statement), premises=premises), tame=True
    )
