"""Moments, entropies and densities under the named laws, and the claim that a variable has one."""

from collections.abc import Callable
from functools import partial

from derivations.evaluate import hooks
from derivations.evaluate.closures.compiler import Compiler, Scope, out_of_reach
from derivations.evaluate.closures.findings import Finding, relation_holds
from derivations.evaluate.numbers.formulas import Formula
from derivations.evaluate.numbers.jets import Value
from derivations.evaluate.numbers.matrices import times, transpose
from derivations.evaluate.numbers.scalars import whole_power
from derivations.evaluate.numbers.signals import GiveUpError, UndefinedError
from derivations.evaluate.points.point import Closure
from derivations.evaluate.points.survey import Survey
from derivations.evaluate.theories.laws.densities import Concrete
from derivations.evaluate.theories.laws.integration import mean_of
from derivations.evaluate.theories.laws.variables import LAW, has_law, overall_mean, value_of
from derivations.evaluate.theories.moments import charged, remembered
from derivations.terms.applications import Density
from derivations.terms.build import ONE, div, fn, mul, sub
from derivations.terms.fields.laws import Distributed
from derivations.terms.fields.probability import Average, Conditional, Information, indicator
from derivations.terms.nodes import Expect, Fn, Rel, Sym, Term
from derivations.terms.shapes import shape_of

_MOMENTS_COMPARED = 4


@hooks.refines(Expect)
def _expectation(compiler: Compiler, term: Expect, scope: Scope) -> Closure | None:
    if term.law or not has_law(compiler.survey, term):
        return None
    return remembered(
        compiler, term, scope, partial(overall_mean, compiler, charged(compiler, term.body, scope))
    )


@hooks.refines(Fn, "Var", "Cov")
def _covariance(compiler: Compiler, term: Fn, scope: Scope) -> Closure | None:
    if not has_law(compiler.survey, term):
        return None
    first, second = term.args[0], fn("transpose", term.args[-1])
    return compiler.compile(sub(Expect(mul(first, second)), mul(Expect(first), Expect(second))), scope)


@hooks.refines(Conditional)
def _conditional(compiler: Compiler, term: Conditional, scope: Scope) -> Closure | None:
    if not has_law(compiler.survey, term):
        return None
    if term.given or term.law:
        return out_of_reach("a mean given a variable with a named law is not evaluated")

    def within(body: Term) -> Term:
        return div(Expect(mul(term.event, body)), Expect(term.event))

    first, second = term.args[0], fn("transpose", term.args[-1])
    moment = (
        within(first)
        if term.kind == "E"
        else sub(within(mul(first, second)), mul(within(first), within(second)))
    )
    return compiler.compile(moment, scope)


@hooks.refines(Fn, "union", "intersection", "complement")
def _event(compiler: Compiler, term: Fn, scope: Scope) -> Closure | None:
    """As a polynomial, which can be traced."""
    if not has_law(compiler.survey, term):
        return None
    missed = sub(ONE, mul(*(sub(ONE, event) for event in term.args)))
    forms = {"union": missed, "intersection": mul(*term.args), "complement": sub(ONE, term.args[0])}
    return compiler.compile(forms[term.name], scope)


def _under(compiler: Compiler, law: Concrete, function: Callable[[Value], Value]) -> Value:
    return mean_of(compiler.point, lambda draw: function(value_of(law, "own", draw)))


@hooks.refines(Information)
def _entropy(compiler: Compiler, term: Information, scope: Scope) -> Closure | None:
    if not has_law(compiler.survey, term):
        return None
    (variable, *others), unknown = term.groups[0].members, out_of_reach("this entropy is not evaluated")
    if (
        others
        or term.kind == "I"
        or term.given.members
        or term.event is not ONE
        or not isinstance(variable, Sym)
    ):
        return unknown
    key = compiler.key(variable, scope)

    def entropy() -> Value:
        law = compiler.cells.stated(key(), LAW)
        is_fitting = law is not None and law.is_discrete == (term.kind == "H")
        return -_under(compiler, law, law.log_density) if is_fitting else unknown()

    return entropy


def _at_point(compiler: Compiler, term: Density, scope: Scope, name: str) -> Closure:
    """The method `name` of its law, which has a value on the support."""
    law, x = compiler.compile(term.distribution, scope), compiler.compile(term.point, scope)
    is_inside = compiler.compile(term.distribution.contains(term.point, "<="), scope)

    def value() -> Value:
        if Formula is not type(point := x()) and is_inside() is False:
            raise UndefinedError
        return getattr(law(), name)(point)

    return value


@hooks.refines(Density)
def _density(compiler: Compiler, term: Density, scope: Scope) -> Closure | None:
    return _at_point(compiler, term, scope, "density") if term.is_certain and not any(term.orders) else None


@hooks.surveys(Density)
def _note_counts(survey: Survey, term: Density) -> None:
    if term.is_certain and term.distribution.is_discrete:
        for count in (term.point, *term.parameters[: term.law == "binomial"]):
            survey.mark(count, "index")


@hooks.refines(Average)
def _average(compiler: Compiler, term: Average, scope: Scope) -> Closure | None:
    first, second = term.density, term.body
    if not isinstance(first, Density) or term.vars != (first.point,) or not first.is_certain:
        return None
    law, (inner, (slot,)) = compiler.compile(first.distribution, scope), compiler.bind(scope, *term.vars)
    body = compiler.compile(second, inner) if term.kind == "E" else None
    own, other = (
        _at_point(compiler, part, inner, "log_density")
        if isinstance(part, Density) and part.is_certain
        else compiler.compile(fn("log", part), inner)
        for part in (first, second)
    )
    supports = [
        compiler.compile(p.distribution.support, scope) for p in (first, second) if isinstance(p, Density)
    ]

    def at(x: Value) -> Value:
        compiler.point.slots[slot] = x
        return body() if body else own() - other() if term.kind == "KL" else -other()

    def average() -> Value:
        narrow, wide = supports[0](), supports[-1]()
        if not body and (float(narrow.start) < float(wide.start) or float(narrow.stop) > float(wide.stop)):
            raise UndefinedError
        return _under(compiler, law(), at)

    return average


@hooks.averages(Distributed)
def _is_average(term: Distributed) -> bool:
    return True


@hooks.judges(Distributed)
def _by_moments(compiler: Compiler, claim: Distributed, scope: Scope) -> Callable[[], Finding]:
    """The first few moments agree, as far as the law has them. If it has none, the mass up to 1 does."""
    law, x = compiler.compile(claim.law, scope), charged(compiler, claim.variable, scope)
    below_one = compiler.compile(Expect(indicator(Rel("<=", claim.variable, ONE))), scope)

    def statistics() -> list[Callable[[Value], Value]]:
        if shape_of(claim.variable):
            return [lambda value: value, lambda value: times(value, transpose(value))]
        return [partial(whole_power, count=k) for k in range(1, _MOMENTS_COMPARED + 1)]

    def compared(left: Value, right: Value) -> Finding:
        return Finding(relation_holds("=", left, right), "=", left, right)

    def finding() -> Finding:
        target, found = law(), None
        for statistic in statistics():
            try:
                wanted = _under(compiler, target, statistic)
                found = compared(overall_mean(compiler, lambda: statistic(x())), wanted)  # noqa: B023
            except (UndefinedError, GiveUpError):
                break
            if not found.holds:
                break
        return found or compared(below_one(), _under(compiler, target, _up_to_one))

    return finding


def _up_to_one(x: Value) -> Value:
    return Formula("test", x - 1, (-1, 0)) if type(x) is Formula else int(x <= 1)
