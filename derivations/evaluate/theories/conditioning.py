"""Events, conditional moments and entropies, by counting through the outcomes."""

from collections.abc import Callable
from typing import Any

from derivations.evaluate import hooks
from derivations.evaluate.closures.compiler import Compiler, Scope
from derivations.evaluate.numbers.jets import Value
from derivations.evaluate.numbers.scalars import log, reciprocal
from derivations.evaluate.numbers.signals import UndefinedError
from derivations.evaluate.points.chance import Distribution, covariance, mean
from derivations.evaluate.points.draws import ANY
from derivations.evaluate.points.point import Closure, Maker
from derivations.evaluate.points.survey import Survey
from derivations.evaluate.points.unknowns import Key, Unknown
from derivations.evaluate.theories.moments import charged, remembered
from derivations.terms.build import conjuncts
from derivations.terms.fields.probability import (
    CONDITIONALLY_INDEPENDENT,
    SET_OPERATIONS,
    Conditional,
    Information,
    condition_of,
)
from derivations.terms.nodes import Cases, Fn, Measure, Property, Rel, Sort, Sym, Term
from derivations.terms.traverse import children


@hooks.evaluates(Fn, *SET_OPERATIONS)
def _set_operation(compiler: Compiler, term: Fn, scope: Scope) -> Closure:
    members = [compiler.compile(member, scope) for member in term.args]
    combine = {"union": any, "intersection": all}.get(term.name, lambda occurs: not any(occurs))
    return lambda: int(combine(member() != 0 for member in members))


def _together(compiler: Compiler, terms: tuple[Term, ...], scope: Scope) -> Callable[[], tuple[Any, ...]]:
    """A key for the values that some variables have at the present outcome."""
    values = [compiler.compile(term, scope) for term in terms]
    return lambda: tuple(compiler.point.steady_place(value()) for value in values)


def _by_condition(
    compiler: Compiler, event: Closure, given: Closure, body: Closure, law: Measure | None = None
) -> dict[Any, tuple[Value, Distribution]]:
    """For each value of `given`: its probability together with the event, and the law of `body` there."""
    classes: dict[Any, Distribution] = {}
    for weight, found in compiler.chance.distribution(
        lambda: (given(), body()) if event() != 0 else None, law
    ):
        if found:
            classes.setdefault(found[0], []).append((weight, found[1]))
    masses = {key: sum(weight for weight, _ in own) for key, own in classes.items()}
    return {
        key: (mass, [(weight * reciprocal(mass), value) for weight, value in classes[key]])
        for key, mass in masses.items()
    }


@hooks.evaluates(Conditional)
def _conditional(compiler: Compiler, term: Conditional, scope: Scope) -> Closure:
    event, given = compiler.compile(term.event, scope), _together(compiler, term.given, scope)
    first, last = charged(compiler, term.args[0], scope), charged(compiler, term.args[-1], scope)
    body, moment = (first, mean) if term.kind == "E" else (lambda: (first(), last()), covariance)

    def moments() -> dict[Any, Value]:
        return {
            key: moment(own)
            for key, (_, own) in _by_condition(compiler, event, given, body, term.law).items()
        }

    table = remembered(compiler, term, scope, moments)

    def at_outcome() -> Value:
        if (value := table().get(given())) is None:
            raise UndefinedError
        return value

    return at_outcome


def _entropy(distribution: Distribution, part: slice) -> Value:
    masses: dict[Any, Value] = {}
    for weight, values in distribution:
        masses[values[part]] = masses.get(values[part], 0) + weight
    return -sum(mass * log(mass) for mass in masses.values() if mass != 1)


@hooks.evaluates(Information)
def _information(compiler: Compiler, term: Information, scope: Scope) -> Closure:
    """A continuous variable is a discrete one plus a uniform noise of its own, of the width 1/e²⁰."""
    event, given = compiler.compile(term.event, scope), _together(compiler, term.given.members, scope)
    members, cut = sum((group.members for group in term.groups), ()), len(term.groups[0].members)
    body = _together(compiler, members, scope)

    def within(own: Distribution) -> Value:
        whole = _entropy(own, slice(None))
        if term.kind == "I":
            return _entropy(own, slice(cut)) + _entropy(own, slice(cut, None)) - whole
        return whole - 20 * cut * (term.kind == "h")

    def information() -> Value:
        if not (classes := _by_condition(compiler, event, given, body).values()):
            raise UndefinedError
        return sum(mass * within(own) for mass, own in classes) * reciprocal(sum(mass for mass, _ in classes))

    return remembered(compiler, term, scope, information)


@hooks.evaluates(Property, CONDITIONALLY_INDEPENDENT)
def _certainly_independent(compiler: Compiler, term: Property, scope: Scope) -> Closure:
    """Where no network makes it so, it is enough that one group shares no source with the rest."""
    first, *others = (_together(compiler, children(group), scope) for group in term.args)
    read = compiler.chance.sources_read
    return lambda: all(read(first).keys().isdisjoint(read(other)) for other in others)


@hooks.averages(Conditional)
@hooks.averages(Information)
def _is_average(term: Term) -> bool:
    return True


@hooks.surveys(Conditional)
@hooks.surveys(Information)
def _note_ties(survey: Survey, term: Conditional | Information) -> None:
    """To know a variable whose values all differ is to know the outcome."""
    tied = term.given if isinstance(term, Conditional) else (*term.groups, term.given)
    for variable in tied:
        survey.mark(variable, "tied")
    if isinstance(term, Information) and term.kind == "h":
        members = [member for group in tied for member in children(group)]
        has_laws = any(not isinstance(fact.body, Property) for fact in survey.facts)
        if has_laws or len(set(members)) < len(members) or not all(isinstance(m, Sym) for m in members):
            survey.doubt = "a differential entropy was only modelled"


@hooks.surveys(Cases)
def _note_targets(survey: Survey, term: Cases) -> None:
    """X = x would hardly ever occur by chance."""
    for part in conjuncts(condition_of(term) or term):
        if (
            isinstance(part, Rel)
            and part.op == "="
            and isinstance(part.left, Sym)
            and survey.is_closed(part.right)
        ):
            if all("random" not in unknown.traits for unknown in survey.reach(part.right)):
                survey.notes.setdefault(("targets", survey.unknown(part.left)), []).append(part.right)


@hooks.draws()
def _with_ties(compiler: Compiler, unknown: Unknown, plain: Maker) -> Maker | None:
    point, targets = compiler.point, compiler.survey.notes.get(("targets", unknown), [])
    is_free = "random" in unknown.traits and not unknown.rules and not unknown.atom.shape
    if not is_free or not (targets or "tied" in unknown.traits) or unknown.traits & {"size", "index"}:
        return None
    options = [compiler.compile(target, {}) for target in targets]

    def draw(key: Key) -> Value:
        count = max(2, point.layout.setdefault(("count", unknown), point.random.choice((2, 2, 3))))
        place = point.random.randrange(len(options) + 1 if options else count)
        return options[place]() if place < len(options) else (2, -1, 3)[point.random.randrange(count)]

    def value(key: Key) -> Value:
        cell = (*key, compiler.chance.outcome_of(key))
        return point.cell(cell, ANY, lambda: draw(key))

    return value


@hooks.draws()
def _by_coins(compiler: Compiler, unknown: Unknown, plain: Maker) -> Maker | None:
    def value(key: Key) -> Value:
        occurs = compiler.chance.occurs(unknown)
        return plain(key) if occurs is None else occurs

    return value if unknown.atom.sort is Sort.EVENT else None
