"""Relations between classes of growth, and limits, as conditions on the coefficients of series."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TypeVar

from derivations.errors import IllegalRuleError, UnsupportedError
from derivations.kernel.core.domains import conditions
from derivations.kernel.core.dummies import is_closed
from derivations.kernel.core.polynomials import Poly, term_of
from derivations.kernel.proof.goals import Goal, require, rule
from derivations.kernel.theories.asymptotics.approaches import Approach, approaches
from derivations.kernel.theories.asymptotics.series import Bound, Series, TooShortError
from derivations.kernel.theories.asymptotics.statements import Failure, with_members
from derivations.terms.build import ZERO, add, div, fn, mul, sub
from derivations.terms.fields.asymptotics import Growth, Tends, has_growth
from derivations.terms.nodes import Add, Fn, Limit, Mul, Pow, Rel, Term
from derivations.terms.traverse import replace, substitute, subterms

T = TypeVar("T")


def isolated(left: Term, right: Term) -> Iterator[tuple[Term, Growth]]:
    """Each class on the right, and what has to lie in it if the other classes give their plainest members."""
    match right:
        case Growth() if not has_growth(right.body):
            yield left, right
        case Add(args) | Mul(args):
            for place, part in enumerate(args):
                if has_growth(part):
                    others = [with_members(other, _plainest) for other in (*args[:place], *args[place + 1 :])]
                    is_sum = isinstance(right, Add)
                    yield from isolated(sub(left, add(*others)) if is_sum else div(left, mul(*others)), part)
        case Fn("exp", (inner,)):
            yield from isolated(fn("log", left), inner)
        case Fn("log", (inner,)):
            yield from isolated(fn("exp", left), inner)
        case Pow(base, exponent) if not has_growth(base):
            yield from isolated(div(fn("log", left), fn("log", base)), exponent)
        case Pow(base, exponent) if not has_growth(exponent):
            yield from isolated(fn("exp", div(fn("log", left), exponent)), base)


def _plainest(growth: Growth) -> Term:
    if growth.kind == "omega":
        raise UnsupportedError("two classes stand on the right")
    return ZERO if growth.kind in ("O", "o") else growth.body


def beyond(approach: Approach, series: Series, bound: Bound) -> list[Poly]:
    """The coefficients that have to be 0 for the series to lie within the bound."""
    if not approach.is_within(series.rest, bound):
        raise TooShortError("a remainder is too large")
    return [own for scale, own in series.terms if not approach.is_within(Bound(scale), bound)]


def _demands(approach: Approach, member: Term, growth: Growth) -> list[Poly]:
    """The coefficients whose vanishing puts `member` in the class."""
    if isinstance(member, Growth) and member.kind in ("Omega", "omega") and growth.kind == "Omega":
        member = member.body
    series, size = approach.of(member), approach.of(growth.body)
    scale, _ = approach.leading(size)
    if growth.kind in ("O", "o"):
        return beyond(approach, series, Bound(scale, strict=growth.kind == "o"))
    order = approach.compare(approach.leading(series)[0], scale)
    is_member = {"Theta": order == 0, "Omega": order >= 0, "omega": order > 0}[growth.kind]
    if not is_member or approach.sign(series) != approach.sign(size):
        raise UnsupportedError("the leading terms differ")
    return []


def _of_relation(approach: Approach, claim: Rel) -> list[Poly]:
    left, right = claim.left, claim.right
    if claim.op != "=":
        with suppress(UnsupportedError):
            gap = approach.of(sub(left, with_members(right, _plainest)))
            if approach.sign(gap) == (1 if ">" in claim.op else -1):
                return []
    if claim.op not in ("=", "<=", ">="):
        raise UnsupportedError("a strict relation between classes is not known")
    if not has_growth(right):
        series = approach.of(sub(left, right))
        if series.rest:
            raise UnsupportedError("a remainder is left")
        return [own for _, own in series.terms]
    found, errors = [], [UnsupportedError("a class stands where it is not understood")]
    for member, growth in isolated(left, right):
        try:
            found.append(_demands(approach, member, growth))
        except UnsupportedError as error:
            errors.append(error)
    short = [error for error in errors if isinstance(error, TooShortError)]
    if not found or (short and all(found)):
        raise (short or errors)[-1]
    return min(found, key=len)


def _from_each_side(
    goal: Goal, limit: Tends, subject: Term, work: Callable[[Approach], T]
) -> list[tuple[Approach, T]]:
    try:
        return approaches(goal, limit, subject, work)
    except UnsupportedError as error:
        raise IllegalRuleError(str(error)) from error


@rule("expansion")
def expansion(goal: Goal) -> list[Goal]:
    """A relation with O, o, Θ, Ω or ω holds if it does for the series, from each side of the limit.

    What is left to prove is that the coefficients which no class takes in are 0.
    """
    require(isinstance(goal.term, Failure) and goal.op == "=", "the goal is not about growth")
    claim, limit = goal.term.fields
    goals = []
    for approach, coefficients in _from_each_side(goal, limit, claim, lambda own: _of_relation(own, claim)):
        for coefficient in coefficients:
            term, given = approach.released(term_of(coefficient), next(goal.new_symbols()))
            require(is_closed(term), "a coefficient is not a constant")
            goals.append(goal.assuming(*given, *conditions(term)).about(term))
    return list(dict.fromkeys(goals))


def _value(approach: Approach, body: Term) -> Poly:
    large, value, _ = approach.split(approach.of(body))
    if large.terms:
        raise UnsupportedError("a limit may be infinite")
    return value


@rule("limit of a series")
def limit_of_series(goal: Goal, limit: Limit) -> list[Goal]:
    """A limit is the constant term of the series of its body, if the rest goes to 0 from each side."""
    require(limit in subterms(goal.term) and is_closed(limit), "the limit is not the goal's")
    require(not limit.var.shape and not has_growth(limit), "not a limit in one number")
    var = next(goal.new_symbols())
    body, tends = substitute(limit.body, {limit.var: var}), Tends(var, limit.point, limit.side)
    values = {
        term_of(value) for _, value in _from_each_side(goal, tends, body, lambda own: _value(own, body))
    }
    require(len(values) == 1, "the limits from the two sides differ")
    changed = replace(goal.term, limit, *values)
    return [goal.about(changed).assuming(*(c for c in conditions(changed) if c not in conditions(goal.term)))]
