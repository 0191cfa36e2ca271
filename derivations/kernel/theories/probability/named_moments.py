"""The customary names of moments, such as μ_X, σ_X and the entropy h[f]."""

from collections.abc import Sequence

from derivations.kernel.core.axioms import Equation, axiom
from derivations.kernel.theories.probability.joint_laws import is_whole
from derivations.terms.build import HALF, TRUE, div, fn, mul, neg, power
from derivations.terms.nodes import Big, Call, Expect, Pow, Sym
from derivations.terms.printing import latex
from derivations.terms.traverse import free_symbols, subterms

_WORDS = {
    (r"\mu", 1): "mean",
    (r"\sigma", 1): "standard deviation",
    (r"\sigma", 2): "covariance",
    (r"\rho", 2): "correlation",
}


def _subjects(symbol: Sym) -> list[str]:
    """The X and Y of σ_XY."""
    name = symbol.parts
    if name.accents or name.upper or name.primes or name.rest or symbol.shape or symbol.indices:
        return []
    return [*name.labels]


@axiom("moment by its name")
def moment_by_name(symbol: Sym, variables: Sequence[Sym]) -> Equation | None:
    """μ_X, σ_X, σ_XY and ρ_XY are the mean, standard deviation, covariance and correlation."""
    scalars = {variable.name: variable for variable in variables if not (variable.indices or variable.shape)}
    names = _subjects(symbol)
    if not (words := _WORDS.get((symbol.parts.letter, len(names)))) or not scalars.keys() >= set(names):
        return None
    own = [scalars[name] for name in names]
    deviations = mul(*(power(fn("Var", variable), HALF.value) for variable in own))
    value = Expect(own[0]) if words == "mean" else fn("Cov", *own) if own[1:] else deviations
    value = div(value, deviations) if words == "correlation" else value
    return Equation(symbol, value, f"${latex(symbol)}$ is the {words} of ${'$ and $'.join(names)}$")


@axiom("entropy of a density")
def entropy_of_density(term: Call, total: Big) -> Equation | None:
    """H[f(x)] is the sum or integral of -f(x) log f(x) over all values of x."""
    if term.parts.letter not in ("h", "H") or term.name != f"{term.head}(#1)" or term.orders:
        return None
    density = term.args[0]
    if not isinstance(density, Call) or density.leading != (total.var,) or density.orders:
        return None
    is_total = total.op in ("sum", "integral") and total.where is TRUE and is_whole(total.domain)
    if not is_total or fn("log", density) not in subterms(total.body):
        return None
    value = neg(total.but(body=mul(density, fn("log", density))))
    return Equation(term, value, f"${latex(term)}$ is the entropy of ${latex(density)}$")


@axiom("generating function")
def generating_function(term: Call, mean: Expect) -> Equation | None:
    """P_X(z) is E[z^X], beside that mean."""
    if term.parts.letter != "P" or term.orders or not isinstance(mean.body, Pow):
        return None
    base, variable, count = mean.body.base, mean.body.exponent, term.head.count("#")
    if not isinstance(variable, Sym) or term.args[count:] != (base,) or len(variable.indices) != count:
        return None
    is_fixed = not any(symbol.parts.is_capital for symbol in free_symbols(base))
    if not is_fixed or mean.law or term.parts.label != variable.name + "_{#1}" * count:
        return None
    own = variable.but(indices=term.args[:count])
    return Equation(
        term, Expect(Pow(base, own)), f"${latex(term)}$ is the generating function of ${latex(own)}$"
    )
