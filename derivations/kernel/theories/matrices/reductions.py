"""The rules on goals that are matrix equations."""

from derivations.kernel.proof.goals import Goal, require, require_defined, rule
from derivations.kernel.theories.matrices import inverses
from derivations.kernel.theories.matrices.letters import by_word
from derivations.terms.build import ONE, inside
from derivations.terms.nodes import Entry, Range, Term
from derivations.terms.shapes import shape_of, sides
from derivations.terms.traverse import children


@rule("entry by entry")
def entrywise(goal: Goal) -> list[Goal]:
    """A matrix is 0 if its entry at any row and column is."""
    require(goal.op == "=" and shape_of(goal.term), "the goal is not a matrix equation")
    symbols = goal.new_symbols()
    indices = [ONE if size is ONE else next(symbols) for size in sides(goal.term)]
    known = [inside(index, Range(ONE, size)) for index, size in zip(indices, sides(goal.term), strict=True)]
    inner = goal.assuming(*(part for index, part in zip(indices, known, strict=True) if index is not ONE))
    return [inner.about(Entry(goal.term, *indices))]


@rule("multiply by a matrix")
def cancel_inverse(goal: Goal, inverse: Term, side: str) -> list[Goal]:
    """A matrix equation may be multiplied, on the left or the right, by a matrix whose inverse is defined."""
    require(goal.op == "=" and inverses.is_inverse(inverse) and side in ("left", "right"), "not an inverse")
    require_defined(goal, inverse)
    matrix, end = children(inverse)[0], 0 if side == "left" else -1
    require(sides(goal.term)[end] is sides(matrix)[0], "the shapes do not fit")
    return [goal.about(inverses.multiplied(by_word(goal.residual), inverse, end))]
