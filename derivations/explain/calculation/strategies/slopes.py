"""First all the differentiating, and then the algebra."""

from derivations.explain.calculation.composing import Composer
from derivations.explain.calculation.folding import Link
from derivations.explain.calculation.frames import Frame
from derivations.explain.calculation.move import DIFFERENTIATE
from derivations.terms.nodes import Derivative, Term
from derivations.terms.traverse import subterms


def _slopes(term: Term) -> set[Term]:
    return {part for part in subterms(term) if isinstance(part, Derivative)}


def by_differentiating(composer: Composer, frame: Frame) -> list[Link] | None:
    left, right = frame.ends
    if frame.relation != "=" or _slopes(left) == _slopes(right):
        return None
    if not (halves := composer.following(DIFFERENTIATE, frame)) or not any(halves):
        return None
    ahead, behind = halves
    ends = ahead[-1].after if ahead else left, behind[0].before if behind else right
    return [*ahead, *composer.between(Frame(ends, "=")), *behind]
