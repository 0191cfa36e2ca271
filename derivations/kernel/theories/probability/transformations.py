"""A function of a random variable, and its inverse."""

from derivations.kernel.core.axioms import Equation, axiom
from derivations.kernel.theories.probability.joint_laws import is_law
from derivations.terms.applications import Phrase, Probability, probability
from derivations.terms.nodes import Call, Term
from derivations.terms.traverse import map_children, subterms

_MIRRORED = {"<": ">", ">": "<", r"\le": r"\ge", r"\ge": r"\le", "=": "="}


def inverted(term: Term) -> Call | None:
    """g(y), for g⁻¹(y)."""
    if type(term) is not Call or "^{-1}(" not in term.name or term.orders or len(term.args) != 1:
        return None
    name = term.parts
    return term.but(name=name._replace(upper="").spelling) if name.upper == "-1" else None


def _undone(term: Term) -> tuple[Call, Term] | None:
    """The g⁻¹ and the y of g(g⁻¹(y)) or g⁻¹(g(y))."""
    if type(term) is Call and len(term.args) == 1 and type(inner := term.args[0]) is Call:
        for inverse, other in (term, inner), (inner, term):
            if (function := inverted(inverse)) and function.name == other.name and not other.orders:
                return inverse, inner.args[0]
    return None


def _cancelled(term: Term) -> Term:
    term = map_children(term, _cancelled)
    return found[1] if (found := _undone(term)) else term


def _words(inverse: Call) -> str:
    return f"${inverse.head}$ is the inverse function of ${inverse.head.removesuffix('^{-1}')}$"


@axiom("inverse function")
def there_and_back(term: Term) -> Equation | None:
    """g(g⁻¹(y)) and g⁻¹(g(y)) are y."""
    return Equation(term, found[1], _words(found[0])) if (found := _undone(term)) else None


def inverse_in(term: Term) -> Call | None:
    """The first g⁻¹ in a probability of one comparison."""
    if not isinstance(term, Probability) or not is_law(term) or term.orders or len(term.events) != 1:
        return None
    if term.events[0].relation not in _MIRRORED:
        return None
    parts = (part for side in term.events[0].terms for part in subterms(side))
    return next((part for part in parts if isinstance(part, Call) and inverted(part)), None)


@axiom("bound through an inverse function")
def through_inverse(term: Probability, rises: bool | None) -> Equation | None:
    """X = g⁻¹(y) is g(X) = y. X ≤ g⁻¹(y) is g(X) ≤ y if g increases, and g(X) ≥ y if it decreases."""
    if not (inverse := inverse_in(term)):
        return None
    sign, sides, words = (
        str(term.events[0].relation),
        [*map(_cancelled, term.events[0].terms)],
        _words(inverse),
    )
    if inverse in sides and (function := inverted(inverse)):
        if sign != "=" and rises is None:
            return None
        sides = [inverse.args[0] if side is inverse else function.but(args=(side,)) for side in sides]
        words += f", which {'increases' if rises else 'decreases'}" * (sign != "=")
        sign = sign if rises else _MIRRORED[sign]
    elif {*filter(inverted, subterms(term))} != {inverse}:
        return None
    value = probability(term.letter, [Phrase(("", sign, ""), tuple(sides))], term.given, term.parameters)
    return None if value is term else Equation(term, value, words)
