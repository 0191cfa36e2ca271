"""Conditions as factors: `when(c)` is 1 if c holds, and otherwise a 0 that silences the other factors."""

from flint import fmpq

from derivations.kernel.core import arithmetic, facts, hypotheses, signs
from derivations.kernel.core.extensions import bounds_of, integer_valued, reduces_product, sign_of, tied
from derivations.kernel.core.linear import Row
from derivations.kernel.core.polynomials import (
    UNIT,
    Monomial,
    Poly,
    atoms_of,
    brackets_of,
    content,
    matrix_shape,
    minus,
    monomial_of,
    offset_of,
    plus,
    poly_of,
    scaled,
    shifted,
    single,
    term_of,
    value_of,
)
from derivations.kernel.core.record import rewrite
from derivations.kernel.core.scope import Scope, lowers, remembered
from derivations.terms.build import FALSE, TRUE, ZERO, all_of, any_of, fn, is_fn, negation, sub
from derivations.terms.nodes import Cases, Finite, Fn, Logic, Member, Rel, Term


def when(condition: Term) -> Term:
    return fn("when", condition)


def compared(op: str, poly: Poly) -> Rel:
    return Rel(op, term_of(poly), ZERO)


@remembered
def tidied(scope: Scope, condition: Term) -> Term:
    """TRUE, FALSE, or one spelling of a comparison with 0. Between integers it is never strict."""
    if not isinstance(condition, Rel):
        return condition
    difference = condition.left if condition.right is ZERO else sub(condition.left, condition.right)
    return _compared(scope, condition.op, scope.tidy(difference))


@remembered
def _compared(scope: Scope, op: str, difference: Term) -> Term:
    poly = poly_of(difference)
    if op in ("<", "<="):
        op, poly = op.replace("<", ">"), scaled(poly, -1)
    if value_of(poly) is not None:
        return TRUE if signs.has(scope, poly, signs.SIGNS[op]) else FALSE
    variable = {monomial: c for monomial, c in poly.items() if monomial}
    scale = content(variable) if op in ("=", "!=") else abs(content(variable))
    if scale != 1:
        variable, poly = scaled(variable, 1 / scale), scaled(poly, 1 / scale)
    offset = offset_of(poly)
    if not matrix_shape(poly) and facts.is_integer(scope, variable):
        if op in (">", ">="):
            op, offset = ">=", -(-offset // 1) - 1 if op == ">" else offset // 1
        elif offset.denominator > 1:
            return FALSE if op == "=" else TRUE
    return compared(op, shifted(variable, offset))


def side_of(guard: Term) -> Poly:
    """The normal form that a tidied comparison compares with 0."""
    return poly_of(guard.left) if isinstance(guard, Rel) else {}


@remembered
def _rows(scope: Scope, guard: Term) -> tuple[list[Row], list[Row]]:
    """The inequalities that a guard states, and the known ones about its atoms."""
    if not isinstance(guard, Rel) or matrix_shape(poly := side_of(guard)):
        return [], []
    known = [found for atom in atoms_of(poly) for found in signs.instances(scope, atom)]
    return signs.rows(scope, poly, signs.SIGNS[guard.op]), [r for k in known for r in signs.rows(scope, *k)]


@remembered
def impossible(scope: Scope, guards: tuple[Term, ...]) -> bool:
    """Whether tidied comparisons contradict each other or the scope."""
    if FALSE in guards:
        return True
    assumed = [row for guard in guards for row in _rows(scope, guard)[0]]
    if signs.excludes(scope, assumed, tuple(row for guard in guards for row in _rows(scope, guard)[1])):
        return True
    for guard in guards:
        if isinstance(guard, Rel) and guard.op == "=":
            if Rel("!=", guard.left, ZERO) in guards:
                return True
            if guard.left in scope.nonzero:
                scope.trail.extend(scope.nonzero[guard.left])
                return True
    return False


def implied(scope: Scope, guards: tuple[Term, ...], condition: Term) -> bool:
    if isinstance(condition, Rel) and condition.op == "=":
        halves = Rel(">=", condition.left, condition.right), Rel("<=", condition.left, condition.right)
        return all(implied(scope, guards, half) for half in halves)
    return impossible(scope, (*guards, tidied(scope, negation(condition))))


@lowers("when")
def _when(scope: Scope, term: Fn) -> Poly:
    return bracket(scope, term.args[0])


def bracket(scope: Scope, condition: Term) -> Poly:
    match condition:
        case Logic("and", parts):
            return _guarded(scope, parts, ())
        case Logic("or", parts):
            earlier = [all_of(*map(negation, parts[:count]), part) for count, part in enumerate(parts)]
            return plus(*(bracket(scope, part) for part in earlier))
        case Member(element, Finite(items)):
            return bracket(scope, any_of(*(Rel("=", element, item) for item in items)))
        case Logic("not", (Member(element, Finite(items)),)):
            return bracket(scope, all_of(*(Rel("!=", element, item) for item in items)))
    condition = (
        tidied(scope, condition) if isinstance(condition, Rel) else hypotheses.tidied(scope, condition)
    )
    if facts.holds(scope, condition):
        return UNIT
    return {} if facts.holds(scope, negation(condition)) else single(when(condition))


def _guarded(scope: Scope, conditions: tuple[Term, ...], values: tuple[Term, ...]) -> Poly:
    """What follows a false condition may be undefined, so it is not looked at."""
    result = UNIT
    for factor in (*map(when, conditions), *values):
        if not (result := arithmetic.times(scope, result, scope.normal(factor))):
            break
    return result


@lowers(Cases)
@rewrite("cases as brackets")
def _cases(scope: Scope, term: Cases) -> Poly:
    """A piecewise value is the sum of its branches, each under its own condition and no earlier one."""
    failed = tuple(negation(test) for _, test in term.branches)
    return plus(
        *(_guarded(scope, (*failed[:n], test), (value,)) for n, (value, test) in enumerate(term.branches))
    )


@lowers("delta")
def _delta(scope: Scope, term: Fn) -> Poly:
    return bracket(scope, Rel("=", *term.args))


@reduces_product(rank=100)
def combined(scope: Scope, monomial: Monomial) -> Poly | None:
    """A bracket is its own square, and brackets that contradict each other are 0."""
    conditions = tuple(brackets_of(monomial))
    if len(conditions) > 1 and impossible(scope, conditions):
        return {}
    if all(exponent == 1 for atom, exponent in monomial if is_fn(atom, "when")):
        return None
    once = monomial_of({atom: 1 if is_fn(atom, "when") else exponent for atom, exponent in monomial})
    return arithmetic.settled(scope, {once: fmpq(1)})


def switched(conditions: tuple[Term, ...], body: Term) -> Term:
    return Cases(((body, all_of(*conditions)), (ZERO, TRUE))) if conditions else body


tied.add("when")


@sign_of("when")
def _sign(scope: Scope, atom: Fn) -> int:
    """A bracket is not negative."""
    return signs.NONNEGATIVE


@integer_valued("when")
def _is_whole(scope: Scope, atom: Fn) -> bool:
    """A bracket is 0 or 1."""
    return True


@bounds_of("when")
def within_one(scope: Scope, atom: Term) -> list[Poly]:
    """It lies between -1 and 1."""
    return [minus(UNIT, single(atom)), shifted(single(atom), 1)]
