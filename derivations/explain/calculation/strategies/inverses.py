"""An equation of matrices, multiplied by what its sides invert."""

from derivations.explain.calculation.composing import Composer
from derivations.explain.calculation.folding import Link
from derivations.explain.calculation.frames import Frame
from derivations.explain.calculation.moves.matrices import scalar_and_word
from derivations.terms.build import ONE, divisor_of, mul
from derivations.terms.nodes import Add, Term
from derivations.terms.printing import latex
from derivations.terms.shapes import shape_of


def _inverted_sum(ends: tuple[Term, Term], place: int) -> Term:
    """The sum whose inverse stands first or last in a side, or else 1."""
    words = (scalar_and_word(end)[1] for end in ends)
    below = (divisor_of(word[place]) for word in words if word[place != 0 :])
    return next((matrix for matrix in below if isinstance(matrix, Add)), ONE)


def without_inverses(composer: Composer, frame: Frame) -> list[Link] | None:
    """The chain starts anew, at the product."""
    if frame.relation != "=" or not all(map(shape_of, frame.ends)):
        return None
    left, right = (_inverted_sum(frame.ends, place) for place in (0, -1))
    hands = [
        f"by ${latex(matrix)}$ from the {hand}"
        for matrix, hand in ((left, "left"), (right, "right"))
        if matrix is not ONE
    ]
    if not hands:
        return None
    first, last = (mul(left, end, right) for end in frame.ends)
    opening = f"multiply both sides {' and '.join(hands)}, which can be undone"
    links = composer.between(Frame((first, last), "="))
    return None if any(link.is_leap for link in links) else [Link(first, "", first, opening), *links]
