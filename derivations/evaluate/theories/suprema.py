"""Suprema over the reals, and the places of maxima.

An unknown function under a supremum is a step function, whose supremum is exact.
That of a formula is estimated.
"""

from functools import partial, reduce

from derivations.evaluate import hooks
from derivations.evaluate.closures.binding import Function, members_of
from derivations.evaluate.closures.compiler import Compiler, Scope, out_of_reach
from derivations.evaluate.numbers import matrices, peaks
from derivations.evaluate.numbers.jets import Value
from derivations.evaluate.numbers.scalars import floor, sign
from derivations.evaluate.numbers.signals import UndefinedError
from derivations.evaluate.numbers.special import larger
from derivations.evaluate.points.point import Closure, Maker
from derivations.evaluate.points.survey import Survey
from derivations.evaluate.points.unknowns import Key, Unknown
from derivations.terms.build import REALS, TRUE, conjuncts
from derivations.terms.fields.bounds import OVER_REALS, PLACES, UPWARDS
from derivations.terms.nodes import Big, Call, Derivative, Rel, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.traverse import bound_by, children, free_symbols, size, subterms

_STEPS = range(3)
_STEPPED = "stepped"


def _calls_at(term: Term, variables: set[Sym]) -> list[Call] | None:
    """The calls that take the variables as they are, if the variables have no other use."""
    users = [
        part for part in subterms(term) if not variables.isdisjoint({*children(part)} - {*bound_by(part)})
    ]
    calls = [part for part in users if type(part) is Call and not part.orders]
    return calls if len(calls) == len(users) and term not in variables else None


def _unknowns_under(survey: Survey, term: Big) -> list[Unknown]:
    calls = _calls_at(term.body, {term.var}) if term.where is TRUE and term.op not in PLACES else None
    unknowns = [survey.unknown(call) for call in calls or ()]
    return [] if any(unknown.meaning or unknown.atom.shape for unknown in unknowns) else unknowns


@hooks.surveys(Big, *OVER_REALS)
def _note(survey: Survey, term: Big) -> None:
    if term.domain is REALS:
        survey.notes.setdefault(OVER_REALS, []).append(term)


def _allows_steps(survey: Survey, stepped: set[Unknown]) -> bool:
    """Whether each premise on these functions speaks of their values one by one, wherever they are taken."""
    for fact in survey.facts:
        if not stepped.isdisjoint(survey.reach(fact.body)):
            calls = _calls_at(fact.body, {*fact.variables})
            if calls is None or not isinstance(fact.body, Rel) or (fact.variables and fact.where is not TRUE):
                return False
            if not stepped.issuperset(map(survey.unknown, calls)) or len({call.args for call in calls}) > 1:
                return False
    parts = (part for term in survey.terms for part in survey.unfolded(term))
    is_smooth = any(isinstance(part, Derivative) or getattr(part, "orders", ()) for part in parts)
    return not (is_smooth or survey.analytic or any(unknown.has_rule("=") for unknown in stepped))


@hooks.plans()
def _plan(survey: Survey) -> None:
    stepped = {
        unknown for term in survey.notes.get(OVER_REALS, ()) for unknown in _unknowns_under(survey, term)
    }
    if stepped and _allows_steps(survey, stepped):
        for unknown in stepped:
            unknown.traits.add(_STEPPED)


def _by_step(compiler: Compiler, make: Maker, key: Key) -> Value:
    """The function is constant below 1, from 1 to 2, and from 2 on. Of a vector the first entry counts."""

    def step(place: Value) -> Value:
        value = compiler.point.argument(place)
        level = min(max(floor(matrices.entries(value)[0]), _STEPS[0]), _STEPS[-1])
        return compiler.point.place(matrices.each(lambda _: level, value))

    own = (key[0], *map(step, key[1:]))
    return make(key) if own == key else compiler.point.get(own)


@hooks.draws()
def _step_function(compiler: Compiler, unknown: Unknown, make: Maker) -> Maker | None:
    return partial(_by_step, compiler, make) if _STEPPED in unknown.traits else None


@hooks.shows()
def _rows(compiler: Compiler, tables: dict[Unknown, list[Key]]) -> list[tuple[str, str]]:
    stepped = [unknown.atom for unknown in tables if _STEPPED in unknown.traits]
    return [
        (latex(atom), "constant below 1, from 1 to 2, and from 2 on, in each argument") for atom in stepped
    ]


def _only_best(members: list[Value], gain: Function) -> Value:
    gains = [(value, member) for member in members if (value := gain(member)) is not None]
    best = [member for value, member in gains if all(o is value or sign(value - o) > 0 for o, _ in gains)]
    if len(best) != 1:
        raise UndefinedError
    return best[0]


def _ends(compiler: Compiler, term: Big, scope: Scope) -> list[Closure]:
    bounds = (children(part) for part in conjuncts(term.where) if isinstance(part, Rel))
    ends = (end for pair in bounds for end in pair if term.var not in free_symbols(end))
    return [compiler.compile(end, scope) for end in ends]


@hooks.evaluates(Big, *OVER_REALS)
def _optimum(compiler: Compiler, term: Big, scope: Scope) -> Closure:
    point, side, cost = compiler.point, 1 if term.op in UPWARDS else -1, size(term)
    inner, (slot,) = compiler.bind(scope, term.var)
    where, body = compiler.compile(term.where, inner), compiler.compile(term.body, inner)
    extents = [compiler.size(extent) for extent in term.var.shape or ()]

    def gain(x: Value) -> Value:
        point.spend(cost)
        point.slots[slot] = x
        return side * body() if where() else None

    def filled(level: Value) -> Value:
        return compiler.table(extents[0](), extents[1](), lambda r, c: level) if extents else level

    if term.domain is not REALS:
        domain = compiler.compile(term.domain, scope)
        return lambda: _only_best([*members_of(compiler, domain(), cost)], gain)
    unknowns = _unknowns_under(compiler.survey, term)
    if unknowns and all(_STEPPED in unknown.traits for unknown in unknowns):
        return lambda: side * reduce(larger, [gain(filled(level)) for level in _STEPS])
    calls = (part for part in compiler.survey.unfolded(term.body) if isinstance(part, Call))
    if any(not compiler.survey.unknown(call).meaning and term.var in free_symbols(call) for call in calls):
        return out_of_reach("the supremum of an unknown function is not evaluated")
    if extents and term.where is not TRUE:
        return out_of_reach("a supremum over some vectors is not evaluated")
    ends = [] if extents else _ends(compiler, term, scope)

    def estimate() -> Value:
        start = filled(0)
        place, height = (
            peaks.by_newton(gain, start) if extents else peaks.on_line(gain, [end() for end in ends])
        )
        if term.op in PLACES and place is None:
            raise UndefinedError
        return place if term.op in PLACES else side * height

    return lambda: point.approximately(estimate)
