"""The probability of an interval, and the distribution function, as integrals of the density."""

from derivations.kernel.core.axioms import Equation, axiom
from derivations.kernel.theories.probability.joint_laws import is_law
from derivations.terms.applications import Phrase, Probability, probability
from derivations.terms.build import INFINITY, MINUS_INFINITY, ONE, TRUE, sub
from derivations.terms.nodes import Big, Call, Interval, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.traverse import free_symbols, fresh

_BELOW, _ABOVE = {"<", r"\le"}, {">", r"\ge"}


def _interval(term: Probability) -> tuple[Term, Term, Term] | None:
    """The variable and the ends of P(X ≤ b), P(X > a) or P(a < X ≤ b)."""
    if not is_law(term) or term.parts.label or term.given or term.parameters or len(term.events) != 1:
        return None
    match term.events[0]:
        case ("", sign, ""), (variable, end) if sign in _BELOW:
            return variable, MINUS_INFINITY, end
        case ("", sign, ""), (variable, end) if sign in _ABOVE:
            return variable, end, INFINITY
        case ("", first, second, ""), (low, variable, high) if {first, second} <= _BELOW:
            return variable, low, high
    return None


@axiom("mass of an interval")
def interval_mass(term: Call, density: Call, from_above: bool = False) -> Equation | None:
    """P(a < X ≤ b) is the integral of the density of X from a up to b, and F(b) is that up to b, or 1 less
    that from b on."""
    if (
        density.parts.letter != "f"
        or density.name != f"{density.head}(#1)"
        or density.shape
        or any(term.orders)
    ):
        return None
    label, found = density.parts.label, _interval(term) if isinstance(term, Probability) else None
    if density.head != "f" + f"_{{{label}}}" * bool(label) or label[1:] or label.islower():
        return None
    if found:
        variable, low, high = found
        if not isinstance(variable, Sym) or not variable.name.isupper() or label not in ("", latex(variable)):
            return None
        words = f"${density.head}$ is the density of ${latex(variable)}$"
    elif term.name == "F" + density.name[1:] and label:
        low, high = (term.args[0], INFINITY) if from_above else (MINUS_INFINITY, term.args[0])
        words = f"${term.head}$ is the distribution function of the density ${density.head}$"
    else:
        return None
    if found and any(symbol.parts.is_capital for symbol in free_symbols(Interval(low, high))):
        return None  # an end may be random
    if found and low is not MINUS_INFINITY and high is not INFINITY:
        words += f", and ${latex(low)} \\le {latex(high)}$"
    var = fresh(Sym("t"), free_symbols(term))
    total = Big("integral", var, Interval(low, high), TRUE, density.but(args=(var,), orders=()))
    return Equation(term, sub(ONE, total) if from_above and not found else total, words)


@axiom("distribution function as a probability")
def as_probability(function: Call, like: Probability) -> Equation | None:
    """F_Y(y) is P(Y ≤ y), where y is not random. `like` lends its letter."""
    label = function.parts.label
    if function.name != f"F_{{{label}}}(#1)" or len(label) != 1 or not label.isupper() or function.orders:
        return None
    if like.parts.label or any(symbol.parts.is_capital for symbol in free_symbols(function)):
        return None
    below = probability(like.letter, [Phrase(("", r"\le", ""), (Sym(label), *function.args))])
    return Equation(function, below, f"${function.head}$ is the distribution function of ${label}$")
