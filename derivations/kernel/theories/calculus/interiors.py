"""The rules that prove a goal about integrals or limits by looking at what stands under their signs."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

from derivations.kernel.core import facts
from derivations.kernel.core.domains import conditions, is_unbounded, within
from derivations.kernel.core.record import Proviso
from derivations.kernel.proof.goals import Goal, require, require_defined, rule
from derivations.kernel.theories.calculus.derivatives import derivative
from derivations.kernel.theories.calculus.limits import is_discrete
from derivations.kernel.theories.calculus.theorems import JUMPING, value_at
from derivations.kernel.theories.sums import totals
from derivations.terms.build import (
    INFINITY,
    MINUS_INFINITY,
    ONE,
    TRUE,
    ZERO,
    add,
    all_of,
    as_difference,
    conjuncts,
    is_fn,
    is_integer,
    neg,
    num,
    power,
    sub,
    times,
)
from derivations.terms.nodes import (
    Add,
    Big,
    Call,
    Cases,
    Entry,
    ForAll,
    Interval,
    Limit,
    Mul,
    Num,
    Pow,
    Rel,
    Sym,
    Term,
)
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import children, free_symbols, map_children, substitute, subterms

_FAR = num(1000)
_ON_OPEN_DOMAINS = ("exp", "log", "logabs", "abs", "sin", "cos", "tan", "atan")


def _is_plain_product(term: Term) -> bool:
    """Beside a bracket, a factor may have no value."""
    return isinstance(term, Mul) and not any(is_fn(factor, "when") for factor in term.args)


def linear_part(term: Term, image: Callable[[Term], Term | None]) -> tuple[Term, Term]:
    """Σ c image(p) and the rest, where `term` is Σ c p + rest for the parts p that have an image."""

    @cache  # a goal that was split before holds the same part many times
    def split(term: Term) -> tuple[Term, Term]:
        if (own := image(term)) is not None:
            return own, ZERO
        if is_fn(term, "requiring"):
            return split(term.args[0])
        if isinstance(term, Add):
            found, rest = zip(*map(split, term.args), strict=True)
            return add(*found), add(*rest)
        factors = children(term) if _is_plain_product(term) else ()
        for place, factor in enumerate(factors):
            if (parts := split(factor))[0] is not ZERO:
                own, other = (times(*factors[:place], part, *factors[place + 1 :]) for part in parts)
                return own, other
        return ZERO, term

    return split(term)


def coefficient(term: Term, part: Term) -> Term:
    """What multiplies `part`, where `term` is linear in it."""
    return linear_part(term, lambda own: ONE if own is part else None)[0]


def along(goal: Goal, x: Sym, path: Interval) -> tuple[Term, Term]:
    """The goal as the integral of one function of `x` along `path`, and a rest."""

    def ends(own: Interval) -> tuple[Term, Term]:
        return totals.bound(goal.scope, own.low), totals.bound(goal.scope, own.high)

    def integrand(term: Term) -> Term | None:
        match term:
            case Big("integral", var, Interval() as own, where, body) if where is TRUE and not var.shape:
                if ends(own) in (wanted := ends(path), wanted[::-1]):
                    inner = substitute(body, {var: x})
                    return inner if ends(own) == wanted else neg(inner)
        return None

    return linear_part(goal.term, integrand)


def _needs(function: Term, x: Sym) -> tuple[list[Term], list[Term]]:
    """What makes a function continuous where it has a value, and what makes it smooth where its slope has."""
    parts = [part for part in subterms(function) if x in free_symbols(part)]
    require(
        not any(isinstance(p, Big | Cases | Limit) or is_fn(p, "max", "min", *JUMPING) for p in parts),
        "the function may not be continuous",
    )
    bases = [p.base for p in parts if isinstance(p, Pow) and x in free_symbols(p.exponent)]
    corners = [p.args[0] for p in parts if is_fn(p, "abs")]
    return [Rel(">", base, ZERO) for base in bases], [Rel("!=", corner, ZERO) for corner in corners]


def between(x: Sym, low: Term, high: Term) -> Term:
    return all_of(*(Rel("<", a, b) for a, b in ((low, x), (x, high)) if not is_unbounded(a, b)))


@rule("one integrand")
def one_integrand(goal: Goal, function: Term, x: Sym, path: Interval) -> list[Goal]:
    """The goal's integrals along one path add up to F(b) - F(a), if their integrands add up to F′.

    F is continuous on the closed path and smooth inside it. At an infinite bound it stands for its limit.
    """
    scope = goal.scope
    require(x is next(goal.new_symbols(path)), "the symbol is not new")
    require(not shape_of(function) and not shape_of(goal.term), "the goal is not a scalar")
    require(not scope.is_random(add(goal.term, function, path.low, path.high)), "the goal is random")
    integrand, rest = along(goal, x, path)
    require(integrand is not ZERO and not shape_of(integrand), "no integral runs along this path")
    low, high = (totals.bound(scope, end) for end in (path.low, path.high))
    orders = [(a, b) for a, b in ((low, high), (high, low)) if facts.is_forward(scope, Interval(a, b))][:1]
    slope = derivative(function, x, scope.trail, goal.workspace.meter)
    continuous, smooth = _needs(function, x)
    inside = [*conditions(function), *conditions(slope), *continuous, *smooth]
    needed: list[Term] = [
        ForAll((x,), between(x, *order), condition)
        for order in orders or [(low, high), (high, low)]
        for condition in inside
    ]
    for end in (end for end in (path.low, path.high) if not is_unbounded(end)):
        require_defined(goal, end, substitute(function, {x: end}))
        needed += [substitute(condition, {x: end}) for condition in continuous]
    require_defined(goal, function if x not in free_symbols(function) else ZERO)
    require(all(facts.holds(scope, condition) for condition in needed), "the function may not be smooth")
    region = conjuncts(within(x, Interval(*orders[0]))) if orders else []
    change: Term = ZERO
    if x in free_symbols(function):
        change = sub(value_at(function, x, high), value_at(function, x, low))
    return [
        goal.about(sub(integrand, slope), "=").assuming(*region, *conditions(integrand), *inside),
        goal.about(add(rest, change)),
    ]


def _near(x: Sym, point: Term, side: str) -> list[Term]:
    if is_unbounded(point):
        return [Rel(">", x if point is INFINITY else neg(x), _FAR)]
    gap, small = sub(x, point), power(_FAR, -1)
    apart = Rel({"+": ">", "-": "<", "": "!="}[side], x, point)
    return [apart, Rel("<", gap, small), Rel("<", neg(gap), small)]


def _is_continuous(term: Term) -> bool:
    """Whether it is a continuous function of its parts, with a value near any point where it has one."""
    if isinstance(term, Pow):
        return isinstance(term.exponent, Num) and term.exponent.value.denominator == 1
    return isinstance(term, Add) or _is_plain_product(term) or is_fn(term, *_ON_OPEN_DOMAINS)


def _may_be_assumed(goal: Goal, limit: Limit) -> bool:
    """Whether the limit is that of an unknown function, or has a value in the table."""
    unknowns = (part for part in subterms(limit.body) if isinstance(part, Sym | Call | Entry))
    if any(part is not limit.var and limit.var in free_symbols(part) for part in unknowns):
        return True
    value = replace(goal, style=goal.style._replace(closed_forms=True)).scope.tidy(limit)
    return not any(isinstance(part, Limit) for part in subterms(value))


@rule("laws of limits")
def before_the_limit(goal: Goal) -> list[Goal]:
    """A continuous function of finite limits is 0, or ≥ 0, if it is so of their bodies near the limit.

    That a limit of known functions exists is a fact, and not assumed, unless it is the only one on its side.
    """
    require(goal.op in ("=", ">=") and not shape_of(goal.term), "a limit keeps only = and ≥, of scalars")
    require(not goal.scope.is_random(goal.term), "the goal is random")
    symbols, known = goal.new_symbols(), list[Term]()
    variables: dict[tuple[Term, str], Sym] = {}
    limits: list[Limit] = []

    def stripped(term: Term) -> Term:
        if is_fn(term, "requiring"):
            return stripped(term.args[0])
        if not isinstance(term, Limit) or term.var.shape:
            return map_children(term, stripped) if _is_continuous(term) else term
        limits.append(term)
        point = totals.bound(goal.scope, term.point)
        approach = point, "" if point in (INFINITY, MINUS_INFINITY) else term.side
        if approach not in variables:
            variables[approach] = next(symbols)
            known.extend(_near(variables[approach], *approach))
        known.extend([is_integer(variables[approach])] * is_discrete(term.but(point=point)))
        return substitute(term.body, {term.var: variables[approach]})

    sides = []
    for side in as_difference(goal.term) or (goal.term, ZERO):
        sides.append(stripped(side))
        require(len(limits) < 2 or all(_may_be_assumed(goal, limit) for limit in limits), "it may not exist")
        limits.clear()
    body = sub(*sides)
    require(variables, "the goal has no limit")
    goal.scope.trail.append(Proviso("the limits exist and are finite", "defined"))
    near = goal.about(body).assuming(*dict.fromkeys(known), *conditions(body))
    require(near.scope.absurd is None, "the bodies have no value near the limit")
    return [near]
