"""The dots after the first terms of a power series, as its terms of higher order."""

from itertools import pairwise

from derivations.read import hooks
from derivations.read.interpreter import Reader
from derivations.read.notations.calculus.growth import degree
from derivations.read.registry import GENERAL
from derivations.read.tex.syntax import Node, is_ellipsis, letters
from derivations.terms.build import INFINITY, ZERO, add, power
from derivations.terms.claim import Option, Weight
from derivations.terms.fields.asymptotics import Growth, Tends
from derivations.terms.nodes import Sym, Term

_VARIABLES = (*"xzthuysr", r"\epsilon", r"\varepsilon", r"\theta", r"\lambda")


def _remainder(terms: tuple[Node, ...]) -> Growth | None:
    """Of the first usual variable whose powers rise, or fall below 0, from term to term."""
    for name in (name for name in _VARIABLES if name in letters(terms[-1])):
        degrees = [own for term in terms if (own := degree(term, name)) is not None]
        steps = {(after > before) - (after < before) for before, after in pairwise(degrees)}
        if len(degrees) == len(terms) and len(steps) == 1 and (way := steps.pop()) * degrees[-1] > 0:
            limit = Tends(Sym(name), ZERO if way > 0 else INFINITY)
            return Growth("O", power(Sym(name), int(degrees[-1]) + way), limit)
    return None


@hooks.addition(precedence=GENERAL)
def truncated_series(reader: Reader, node: Node) -> Term | None:
    """The usual reading is by the pattern of the terms. This one checks just the terms that are shown."""
    *shown, last = node.parts
    if not reader.context.follows_customs or not is_ellipsis(last) or len(shown) < 2:
        return None
    if any(map(is_ellipsis, shown)) or not (remainder := _remainder(tuple(shown))):
        return None
    pattern = Option("pattern", "the dots go on with the pattern")
    higher = Option("remainder", "the dots stand for terms of higher order", Weight.REMOTE)
    if reader.choose("dots", pattern, higher) == "pattern":
        return None
    reader.doubt("only the terms before the dots are compared")
    return add(reader.value(node._replace(parts=tuple(shown), ops=node.ops[:-1])), remainder)
