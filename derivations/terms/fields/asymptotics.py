"""Classes of growth, and the limit that they speak of."""

from derivations.terms.build import ZERO
from derivations.terms.nodes import Mul, Num, Term
from derivations.terms.printing import ATOM, STATEMENT, at_level, fenced, latex
from derivations.terms.registry import prints
from derivations.terms.traverse import children, per_term

SIGNS = {"O": "O", "o": "o", "Theta": r"\Theta", "Omega": r"\Omega", "omega": r"\omega"}


class Tends(Term):
    """`var` goes to `point`, from `side` as in a `Limit`. Every other unknown stays fixed."""

    var: Term
    point: Term
    side: str = ""


class Growth(Term):
    """Some function in the class `kind` of `body`, one of `SIGNS`. Each occurrence may be another function.

    A relation that holds one says: for all members on its left, there are members on its right with which it
    holds near the limit. The members of Θ, Ω and ω have the sign of `body`.
    """

    kind: str
    body: Term
    limit: Tends


@per_term
def has_growth(term: Term) -> bool:
    return isinstance(term, Growth) or any(map(has_growth, children(term)))


def fits_any_shape(term: Term) -> bool:
    """Whether it is 0 or a remainder."""
    if isinstance(term, Mul) and len(term.args) == 2 and isinstance(term.args[0], Num):
        return isinstance(term.args[1], Growth)
    return term is ZERO or isinstance(term, Growth)


@prints(Growth)
def _growth(term: Growth) -> tuple[str, int]:
    return SIGNS[term.kind] + fenced(latex(term.body)), ATOM


def destination(limit: Tends) -> str:
    """The LaTeX of the point, with its side."""
    return f"{at_level(limit.point, ATOM)}^{limit.side}" if limit.side else latex(limit.point)


@prints(Tends)
def _tends(term: Tends) -> tuple[str, int]:
    return rf"{latex(term.var)} \to {destination(term)}", STATEMENT
