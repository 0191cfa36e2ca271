"""The rules on goals that concern integrals and limits."""

from math import factorial

from derivations.kernel.core import arithmetic, facts
from derivations.kernel.core.domains import conditions, is_unbounded
from derivations.kernel.core.record import Proviso, Unchecked
from derivations.kernel.proof.goals import Goal, require, require_defined, rule
from derivations.kernel.theories.calculus.derivatives import derivative
from derivations.kernel.theories.sums import totals
from derivations.terms.build import (
    INFINITY,
    MINUS_INFINITY,
    TRUE,
    ZERO,
    add,
    all_of,
    div,
    is_fn,
    mul,
    num,
    power,
    sub,
)
from derivations.terms.nodes import (
    Add,
    Big,
    Call,
    Cases,
    ForAll,
    Interval,
    Limit,
    Member,
    Mul,
    Num,
    Pow,
    Rel,
    Sym,
    Term,
)
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import Family, children, family, free_symbols, replace, substitute, subterms

JUMPING = ("when", "sign", "floor", "ceil", "delta")
CONTINUOUS = Proviso("the unknown functions are continuous at the limit", "convergence")
_ROUGH = (*JUMPING, "abs", "max", "min")


def is_rough(function: Term, x: Sym) -> bool:
    """Whether it may have a jump or a corner at a point where it and its derivative have values."""
    varying = (part for part in subterms(function) if x in free_symbols(part))
    return any(isinstance(part, Cases | Limit) or is_fn(part, *_ROUGH) for part in varying)


def smooth_slope(goal: Goal, function: Term, x: Sym, path: Interval) -> Term:
    """The derivative of a function that must be continuously differentiable on all of the closed path."""
    require(not is_rough(function, x) and x not in free_symbols(path), "the function may not be smooth")
    require(not goal.scope.is_random(path), "the path is random")
    slope = derivative(function, x, goal.scope.trail, goal.workspace.meter)
    low, high = (totals.bound(goal.scope, end) for end in (path.low, path.high))
    between: Term = TRUE
    if facts.is_forward(goal.scope, Interval(low, high)):
        between = all_of(*(Rel("<=", a, b) for a, b in ((low, x), (x, high)) if not is_unbounded(a, b)))
    require_defined(goal, ForAll((x,), between, Rel("=", function, slope)))
    return slope


def value_at(function: Term, x: Sym, point: Term) -> Term:
    return (
        Limit(x, point, "", function)
        if point in (INFINITY, MINUS_INFINITY)
        else substitute(function, {x: point})
    )


@rule("fundamental theorem of calculus")
def fundamental_theorem(goal: Goal, function: Term, x: Sym, path: Interval) -> list[Goal]:
    """∫ F′ from a to b is F(b) - F(a) if F is smooth on the closed path.

    With F = u v this is integration by parts. At an infinite bound F stands for its limit, which must exist.
    """
    require(not shape_of(function) and not shape_of(goal.term), "the goal is not a scalar")
    slope = smooth_slope(goal, function, x, path)
    if is_unbounded(path):
        goal.scope.trail.append(Proviso("the boundary terms have limits", "convergence"))
    else:
        require_defined(goal, path.low, path.high)
    zero = sub(
        Big("integral", x, path, TRUE, slope),
        sub(value_at(function, x, path.high), value_at(function, x, path.low)),
    )
    return [goal.about(sub(goal.term, zero))]


@rule("mean value theorem")
def mean_value(goal: Goal, x: Sym, start: Term, side: int) -> list[Goal]:
    """Let f be smooth from a to x. If f(a) ≥ 0 and f does not decrease on the way, f(x) ≥ 0.

    Likewise for > and =.
    """
    require(
        goal.op != "!=" and not shape_of(goal.term) and not shape_of(x) and side in (1, -1), "not a scalar"
    )
    require(not goal.scope.is_random(add(x, start, goal.term)), "the goal is random")
    require_defined(goal, start)
    t, ends = next(goal.new_symbols(start)), (start, x)[::side]
    require(facts.holds(goal.scope, Rel("<=", *ends)), "x is not on that side")
    function = substitute(goal.term, {x: t})
    slope = smooth_slope(goal, function, t, Interval(*ends))
    between = goal.assuming(Rel("<", ends[0], t), Rel("<", t, ends[1]), *conditions(slope))
    return [
        goal.about(substitute(function, {t: start})),
        between.about(mul(num(side), slope), "=" if goal.op == "=" else ">="),
    ]


@rule("substitution")
def substitution(goal: Goal, integral: Big, inner: Term, path: Interval) -> list[Goal]:
    """∫ f(x) dx from g(a) to g(b) is ∫ f(g(u)) g′(u) du from a to b, for g smooth on the closed path.

    `inner` is g, in the integral's own variable. With an infinite bound, g must be linear. Otherwise f must
    be defined on the values of g.
    """
    require(
        integral.op == "integral" and isinstance(integral.domain, Interval) and integral.where is TRUE,
        "no path",
    )
    require(integral in subterms(goal.term) and not shape_of(inner), "the integral is not the goal's")
    x, ends, scope = integral.var, children(integral.domain), goal.scope
    require_defined(goal, integral)
    require(not scope.is_random(inner), "the substitution is random")
    slope = smooth_slope(goal, inner, x, path)
    changed = Big("integral", x, path, TRUE, mul(substitute(integral.body, {x: inner}), slope))
    equal = []
    if is_unbounded(path, *ends):
        (u,) = scope.fresh()
        slope = scope.tidy(substitute(slope, {x: u}))
        require(
            u not in free_symbols(slope) and facts.holds(scope, Rel("!=", slope, ZERO)), "g is not linear"
        )
    else:
        require_defined(goal, changed)
    for end, point in zip(ends, (path.low, path.high), strict=True):
        if is_unbounded(end, point):
            require(
                is_unbounded(point) and totals.bound(scope, mul(slope, point)) is totals.bound(scope, end),
                "other bounds",
            )
        else:
            equal.append(goal.about(sub(substitute(inner, {x: point}), end), "="))
    return [*equal, goal.about(replace(goal.term, integral, changed)).assuming(*conditions(changed))]


@rule("adjacent paths")
def adjacent(goal: Goal, first: Big, second: Big) -> list[Goal]:
    """Of two integrals of f in the goal, that from a to b is that from a to c less that from b to c."""
    paths = [part.domain for part in (first, second) if part.op == "integral" and part.where is TRUE]
    ends = [end for path in paths if isinstance(path, Interval) for end in (path.low, path.high)]
    require(len(ends) == 4 and first is not second, "not two integrals along paths")
    require(
        all(_always_evaluated(goal.term, part) for part in (first, second)), "the integrals may not exist"
    )
    require(totals.bound(goal.scope, ends[1]) is totals.bound(goal.scope, ends[2]), "the paths do not meet")
    x = next(goal.new_symbols())
    bodies = [substitute(part.body, {part.var: x}) for part in (first, second)]
    require(not goal.scope.normal(sub(*bodies)), "the integrands differ")
    whole = Big("integral", first.var, Interval(ends[0], ends[3]), TRUE, first.body)
    return [goal.about(replace(goal.term, first, sub(whole, second)))]


def _always_evaluated(term: Term, part: Term) -> bool:
    return term is part or (
        isinstance(term, Add | Mul) and any(_always_evaluated(arg, part) for arg in term.args)
    )


def _unknown_functions(term: Term, x: Sym) -> set[Family]:
    return {family(part) for part in subterms(term) if isinstance(part, Call) and x in free_symbols(part)}


def _differentiated(term: Term) -> set[Family]:
    """The functions that must have a slope for `term` to have a value."""
    return {family(part) for part in subterms(term) if isinstance(part, Call) and any(part.orders)}


@rule("Taylor's theorem")
def taylor(goal: Goal, limit: Limit, order: int) -> list[Goal]:
    """If g is smooth at a and vanishes there with its derivatives below order k, g / (x - a)^k tends to
    g⁽ᵏ⁾(a) / k!.
    """
    require(not is_unbounded(limit.point) and not shape_of(limit) and order >= 0, "not a finite point")
    require(not goal.scope.is_random(limit.point), "the point is random")
    x = next(goal.new_symbols())
    body = mul(substitute(limit.body, {limit.var: x}), power(sub(x, limit.point), order))
    require(not any(isinstance(part, Big | Limit | Cases) for part in subterms(body)), "not elementary")
    function = arithmetic.canonical(goal.scope, goal.scope.normal(body))
    if _unknown_functions(function, x) - _differentiated(goal.term):
        goal.scope.trail.append(CONTINUOUS)
    values = []
    for _ in range(order + 1):
        require(not any(is_fn(p, *JUMPING) for p in subterms(function)), "not continuous")
        slope = derivative(function, x, goal.scope.trail, goal.workspace.meter)
        require_defined(goal, *(substitute(part, {x: limit.point}) for part in (function, slope)))
        require(
            not any(isinstance(p, Pow) and _has_varying_zero(p, x) for p in subterms(function)), "not smooth"
        )
        values.append(substitute(function, {x: limit.point}))
        function = slope
    value = div(values.pop(), num(factorial(order)))
    return [*(goal.about(lower, "=") for lower in values), goal.about(replace(goal.term, limit, value))]


def _has_varying_zero(part: Pow, x: Sym) -> bool:
    """The normal form keeps a power with a symbolic exponent only if its base may vanish or be negative."""
    return x in free_symbols(part) and not isinstance(part.exponent, Num)


def is_analytic(term: Term) -> bool:
    """Whether it is a limit, an integral or a series."""
    if isinstance(term, Big):
        return term.op == "integral" or is_unbounded(term.domain)
    return isinstance(term, Limit)


@rule("closed form from SymPy")
def computer_algebra(goal: Goal, term: Term, value: Term) -> list[Goal]:
    """A scalar limit, integral or series is replaced by the defined value that SymPy gives for it.

    The kernel does not check this value. A proof with such a step counts only if the evaluator agrees with
    it.
    """
    require(is_analytic(term) and not shape_of(term), "not a scalar limit, integral or series")
    require_defined(goal, value)
    for statement, sources in goal.hypotheses:  # SymPy was told the signs of the symbols
        if isinstance(statement, Rel | Member) and not free_symbols(statement).isdisjoint(free_symbols(term)):
            goal.scope.trail.extend(sources)
    cases = tuple(h.statement for h in goal.hypotheses if not h.sources and isinstance(h.statement, Rel))
    complaint = "SymPy gives a closed form, but the evaluator cannot confirm it"
    goal.scope.trail.append(Unchecked(Rel("=", term, value), cases, complaint))
    return [goal.about(replace(goal.term, term, value))]
