"""Antiderivatives, paths of integration, and changes of variable."""

from collections.abc import Iterator
from itertools import islice

from derivations.explain.calculation.forms import key
from derivations.explain.calculation.move import Rewrite, move
from derivations.explain.calculation.pieces import (
    as_linear,
    base_and_exponent,
    difference,
    exponent_sum,
    factors,
    inverted,
    only,
    product,
    quotient,
    raised,
    scaled,
    without,
)
from derivations.explain.calculation.setting import Setting
from derivations.terms.algebra import Expr
from derivations.terms.build import (
    EULER,
    INFINITY,
    MINUS_INFINITY,
    MINUS_ONE,
    ONE,
    TWO,
    ZERO,
    fn,
    is_fn,
    mul,
    num,
    sub,
)
from derivations.terms.nodes import Add, At, Big, Derivative, Interval, Num, Pow, Rel, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.traverse import free_symbols, replace, substitute, subterms


def _antiderivative(body: Term, x: Sym) -> Term | None:
    base, exponent = base_and_exponent(body)
    is_shifted = isinstance(base, Add) and exponent is not ONE and (as_linear(base, x) or (ZERO,))[0] is ONE
    if (base is x or is_shifted) and x not in free_symbols(exponent):
        higher = exponent_sum([exponent, ONE])
        return fn("log", base) if exponent is MINUS_ONE else quotient(raised(base, higher), higher)
    if base is EULER:
        places = [place for place, factor in enumerate(factors(exponent)) if x in free_symbols(factor.term)]
        return quotient(body, without(exponent, places)) if only(exponent, places) is x else None
    waves: dict[Term, Term] = {fn("cos", x): fn("sin", x), fn("sin", x): scaled(fn("cos", x), -1)}
    return waves.get(body)


@move(Big, say="insert the bounds in an antiderivative", always=6)
def _integral(term: Big, _: Setting) -> Iterator[Term]:
    if term.op == "integral" and isinstance(path := term.domain, Interval):
        if path.high is not INFINITY and path.low is not MINUS_INFINITY:
            if found := _antiderivative(term.body, term.var):
                yield sub(At(term.var, path.high, found), At(term.var, path.low, found))


@move(Big)
def _paths(term: Big, setting: Setting) -> Iterator[Rewrite]:
    if term.op != "integral" or not isinstance(path := term.domain, Interval):
        return
    if path.low is path.high:
        yield Rewrite(ZERO, "the interval has no length")
    for other in dict.fromkeys(other for other in setting.seen(Interval) if other is not path):
        if (other.low, other.high) == (path.high, path.low):
            yield Rewrite(scaled(term.but(domain=other), -1), "swap the bounds")
        elif other.high in (path.low, path.high) and other.low not in path.fields:
            later, earlier = (term.but(domain=Interval(other.low, end)) for end in (path.high, path.low))
            words = f"measure both bounds from ${latex(other.low)}$", "join the intervals"
            yield Rewrite(difference(later, earlier), *words)
        elif other.low is path.low and term.var not in free_symbols(other):
            parts = term.but(domain=other), term.but(domain=Interval(other.high, path.high))
            yield Rewrite((Expr(parts[0]) + parts[1]).term, "split the interval", "join the intervals")


@move(Big)
def _even(term: Big, setting: Setting) -> Iterator[Rewrite]:
    if (
        term.op == "integral"
        and isinstance(path := term.domain, Interval)
        and key(path.low) == key(scaled(path.high, -1))
    ):
        if (half := Interval(ZERO, path.high)) in setting.seen(Interval):
            yield Rewrite(mul(TWO, term.but(domain=half)), "the integrand is even")


def _is_integral(term: Term) -> bool:
    return isinstance(term, Big) and term.op == "integral"


@move(Big)
def _substitute(term: Big, setting: Setting) -> Iterator[Rewrite]:
    """x = g(u), where the step has an integral with the factor dg/du, or u = a x + b, where that occurs."""
    x = term.var
    for other in (
        each for each in setting.seen(Big) if _is_integral(term) and _is_integral(each) and each is not term
    ):
        u = other.var
        for slope in (part for part in subterms(other.body) if isinstance(part, Derivative) and part.by is u):
            if not any(isinstance(part, Derivative) and part is slope for part in subterms(term)):
                body = mul(substitute(term.body, {x: slope.body}), slope)
                yield Rewrite(other.but(body=body), f"substitute ${latex(x)} \\to {latex(slope.body)}$")
        lines = (
            (part, line) for part in subterms(term.body) if part is not x and (line := as_linear(part, x))
        )
        for part, (a, b) in islice(
            lines if key(other) != key(term) and u not in free_symbols(term) else (), 3
        ):
            flag = setting.new_dummy(u, Rel("=", term, other))
            body = substitute(replace(term.body, part, flag), {x: product(inverted(a), difference(flag, b))})
            new = product(inverted(a), other.but(body=substitute(body, {flag: u})))
            yield Rewrite(
                new,
                f"substitute ${latex(part)} \\to {latex(u)}$",
                f"substitute ${latex(u)} \\to {latex(part)}$",
            )


@move(Big)
def _substitute_a_power(term: Big, setting: Setting) -> Iterator[Rewrite]:
    """u = xⁿ on the half-line, where xⁿ stands in an exponent."""
    x = term.var
    if not _is_integral(term) or term.domain is not Interval(ZERO, INFINITY):
        return
    exponents = (part.args[0] for part in subterms(term.body) if is_fn(part, "exp"))
    powers = [f.term for each in exponents for f in factors(each) if f.base is x and isinstance(f.term, Pow)]
    others = (each.var for each in setting.seen(Big) if _is_integral(each))
    u = next((var for var in others if var is not x and var not in free_symbols(term)), None)
    if u and powers and isinstance(count := powers[0].fields[1], Num) and count.value > 1:
        root = 1 / count.value
        body = substitute(replace(term.body, powers[0], u), {x: Pow(u, num(root))})
        slope = mul(num(root), Pow(u, num(root - 1)))
        words = rf"substitute ${latex(powers[0])} \to {latex(u)}$, which gives the factor ${latex(slope)}$"
        back = rf"substitute ${latex(u)} \to {latex(powers[0])}$"
        yield Rewrite(term.but(var=u, body=mul(body, slope)), words, back)
