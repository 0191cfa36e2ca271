"""The probability of an interval, and the distribution function, as integrals of the density."""

from derivations.kernel.core.axioms import Equation, axiom
from derivations.kernel.core.domains import is_unbounded
from derivations.kernel.theories.probability.joint_laws import is_law, sum_rule
from derivations.terms.applications import Phrase, Probability, probability
from derivations.terms.build import INFINITY, MINUS_INFINITY, ONE, TRUE, sub
from derivations.terms.nodes import Big, Call, Interval, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.traverse import free_symbols, fresh

_BELOW, _ABOVE = {"<", r"\le"}, {">", r"\ge"}


def _interval(term: Probability) -> tuple[Term, Term, Term] | None:
    """The variable and the ends of P(X ≤ b), P(X > a) or P(a < X ≤ b)."""
    if not is_law(term) or term.parts.label or len(term.events) != 1:
        return None
    match term.events[0]:
        case ("", sign, ""), (variable, end) if sign in _BELOW:
            return variable, MINUS_INFINITY, end
        case ("", sign, ""), (variable, end) if sign in _ABOVE:
            return variable, end, INFINITY
        case ("", first, second, ""), (low, variable, high) if {first, second} <= _BELOW:
            return variable, low, high
        case ("", r"\in(" | r"\in[", ",", "]" | ")"), (variable, low, high):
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
    if found and isinstance(term, Probability) and (term.given or term.parameters):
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


@axiom("mass under a conditional density")
def mass_beside(term: Probability, total: Big) -> Equation | None:
    """The integral of p(x | y) from a on is p(x > a | y), and that up to b is p(x ≤ b | y)."""
    density, found = total.body, _interval(term)
    if not found or total.op != "integral" or not isinstance(density, Probability) or density.orders:
        return None
    is_its = density.events == (Phrase(("", ""), (total.var,)),) and found[0] is total.var and not term.orders
    if not is_its or (density.letter, density.given, density.parameters) != (
        term.letter,
        term.given,
        term.parameters,
    ):
        return None
    others = (t for phrase in (*term.given, *term.parameters) for t in phrase.terms)
    if any(total.var in free_symbols(t) for t in (*found[1:], *others)) or not is_unbounded(*found[1:]):
        return None
    value = Big("integral", total.var, Interval(*found[1:]), TRUE, density)
    return Equation(value, term, f"${latex(density)}$ is a density")


@axiom("upper tail")
def upper_tail(total: Term) -> Equation | None:
    """The integral of a density p(x) from a on is 1 less that up to a."""
    match total:
        case Big("integral", var, Interval(low, high), where, Probability() as density) if high is INFINITY:
            line = total.but(domain=Interval(MINUS_INFINITY, INFINITY))
            mass = sum_rule(line) if where is TRUE and is_law(density) and not is_unbounded(low) else None
            if mass and mass.right is ONE and density.events[0].terms == (var,):
                below = total.but(domain=Interval(MINUS_INFINITY, low))
                return Equation(total, sub(ONE, below), f"${latex(density)}$ is a density")
    return None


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
