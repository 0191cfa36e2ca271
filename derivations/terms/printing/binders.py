"""Sums, integrals, limits, derivatives and values at a point."""

from derivations.terms.build import (
    MINUS_ONE,
    ONE,
    REALS,
    conjuncts,
)
from derivations.terms.nodes import (
    Add,
    At,
    Big,
    Call,
    Derivative,
    Entry,
    Interval,
    Limit,
    Member,
    Mul,
    Range,
    Sym,
    Term,
)
from derivations.terms.printing.levels import (
    ATOM,
    OPEN,
    POWER,
    SUM,
    Printed,
    at_level,
    by_class,
    latex,
    printed,
)
from derivations.terms.traverse import free_symbols, substitute

_BIG = {"sum": r"\sum", "product": r"\prod", "max": r"\max", "min": r"\min", "integral": r"\int"}
_BIG |= {"sup": r"\sup", "inf": r"\inf", "argmax": r"\arg\max", "argmin": r"\arg\min"}


@by_class.register(Big)
def _big(term: Big) -> Printed:
    var, sign = latex(term.var), _BIG.get(term.op, term.op)
    guards = "".join(f", {latex(guard)}" for guard in conjuncts(term.where))
    if isinstance(term.domain, Range | Interval):
        low, high = latex(term.domain.low), latex(term.domain.high)
        below, above = low if term.op == "integral" else f"{var}={low}", f"^{{{high}}}"
    else:
        below, above = latex(term.domain if term.op == "integral" else Member(term.var, term.domain)), ""
    if term.domain is REALS and term.var.shape and term.op != "integral":
        below += (
            "^{"
            + r" \times ".join(latex(size) for size in term.var.shape[: 1 + (term.var.shape[1] is not ONE)])
            + "}"
        )
    differential = rf" \, \mathrm{{d}}{var}" if term.op == "integral" else ""
    return f"{sign}_{{{below}{guards}}}{above} {at_level(term.body, OPEN)}{differential}", OPEN


@by_class.register(Limit)
def _limit(term: Limit) -> Printed:
    var, point, side, body = term.fields
    target = f"{at_level(point, ATOM)}^{side}" if side else latex(point)
    return rf"\lim_{{{latex(var)} \to {target}}} {at_level(body, OPEN)}", OPEN


@by_class.register(Derivative)
def _derivative(term: Derivative) -> Printed:
    body, by = term.body, term.by
    if isinstance(body, Sym | Call | Entry):
        return rf"\frac{{\partial {latex(body)}}}{{\partial {latex(by)}}}", POWER
    return rf"\frac{{\partial}}{{\partial {latex(by)}}} {at_level(body, POWER)}", OPEN


def _primed(term: Term, var: Sym) -> Call | None:
    """A function of `var` alone, or one of its derivatives, as a call that is printed with primes."""
    if isinstance(term, Derivative) and term.by is var and (inner := _primed(term.body, var)):
        return inner.but(orders=(sum(inner.orders) + 1,))
    is_plain = type(term) is Call and term.args == (var,) and term.name.endswith("(#1)") and not var.shape
    return term if is_plain and isinstance(term, Call) else None


@by_class.register(At)
def _at(term: At) -> Printed:
    if (slope := _primed(term.body, term.var)) and slope.orders:
        return printed(slope.but(args=(term.value,)))
    is_renaming = isinstance(term.value, Sym) and term.value not in free_symbols(term.body)
    if is_renaming and isinstance(slope_at := term.body, Derivative) and slope_at.by is term.var:
        return printed(Derivative(substitute(slope_at.body, {term.var: term.value}), term.value))
    return rf"\left. {latex(term.body)} \right|_{{{latex(term.var)} = {latex(term.value)}}}", SUM


def between_bounds(term: Add) -> Printed | None:
    """The difference of the values of one term at two points, as a bracket."""
    match term.args:
        case (At(var, high, body) as upper, Mul((sign, At(_, low) as lower))) if (
            sign is MINUS_ONE and lower is upper.but(value=low)
        ):
            name = latex(var)
            return rf"\left[{latex(body)}\right]_{{{name}={latex(low)}}}^{{{name}={latex(high)}}}", POWER
    return None
