"""The instances of what holds for all values, found by matching the unknowns that a goal mentions."""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice, product

from derivations.kernel.core import arithmetic, facts, matching, signs
from derivations.kernel.core.polynomials import term_of
from derivations.kernel.proof import rules
from derivations.kernel.proof.goals import Goal, Proof
from derivations.kernel.theories.bounds.functions import spell_out
from derivations.kernel.theories.matrices.letters import by_word
from derivations.tactics.attempt import Search, plainly, step, tactic, then
from derivations.tactics.candidates import Candidate, lemma_candidate
from derivations.tactics.methods.estimation.sources import (
    comparisons,
    estimates,
    is_parameter,
    parts_in_view,
    with_consequences,
    written_parts,
)
from derivations.tactics.methods.estimation.squares import parabola
from derivations.terms.build import ONE, TRUE, ZERO, div, sub, unquantified
from derivations.terms.fields.bounds import OfFunction
from derivations.terms.nodes import Call, Entry, ForAll, Rel, Sym, Term
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import children, families, family, free_symbols, substitute, subterms

_MOST_VALUES, _MOST_INSTANCES = 5, 25
Values = dict[Sym, Term]


def _places(term: Term) -> tuple[object, tuple[Term, ...]] | None:
    """What an unknown is called, and where it is taken."""
    if isinstance(term, Entry):
        return term.matrix, (term.row, term.column)
    return (family(term), children(term)) if isinstance(term, Sym | Call) and children(term) else None


def _solved(goal: Goal, place: Term, wanted: Term, var: Sym) -> Term | None:
    """The value of `var` at which `place` is `wanted`, if it is linear."""
    if shape_of(place) != shape_of(wanted) or (place is not var and shape_of(place)):
        return None
    if place is var:
        return goal.scope.tidy(wanted)
    poly = goal.scope.normal(place)
    if not (slope := poly.get(((var, 1),))):
        return None
    rest = term_of({m: c for m, c in poly.items() if m != ((var, 1),)})
    return (
        None if var in free_symbols(rest) else goal.scope.tidy(div(sub(wanted, rest), term_of({(): slope})))
    )


def matches(
    goal: Goal, variables: Sequence[Sym], pattern: Term, targets: Sequence[Term]
) -> dict[Sym, list[Term]]:
    """For each variable, the values at which an unknown of `pattern` is one of `targets`."""
    options: dict[Sym, dict[Term, None]] = {var: {} for var in variables}
    unknowns = [own for part in subterms(pattern) if (own := _places(part))]
    for name, wanted in filter(None, map(_places, targets)):
        pairs = (pair for own, places in unknowns if own == name for pair in zip(places, wanted, strict=True))
        for place, target in pairs:
            used = tuple(var for var in variables if var in free_symbols(place))
            if len(used) == 1 and (value := _solved(goal, place, target, used[0])) is not None:
                options[used[0]][value] = None
            elif len(used) > 1:
                for var, value in (matching.bind(used, (place,), (target,)) or {}).items():
                    options[var][value] = None
    for var in variables:
        if not any(place is var for _, places in unknowns for place in places) and not options[var]:
            alike = (
                t for t in targets if t is var or (var.shape and isinstance(t, Sym) and t.shape == var.shape)
            )
            options[var] = dict.fromkeys(alike)
    return {var: list(values)[:_MOST_VALUES] for var, values in options.items()}


def admitted(goal: Goal, where: Term, values: Values) -> bool:
    condition = substitute(where, values)
    return facts.is_defined(goal.scope, condition) and facts.holds(goal.scope, condition)


def choices(goal: Goal, where: Term, options: dict[Sym, list[Term]]) -> Iterator[Values]:
    for values in islice(product(*options.values()), _MOST_INSTANCES):
        if admitted(goal, where, chosen := dict(zip(options, values, strict=True))):
            yield chosen


def targets(goal: Goal) -> list[Term]:
    """The terms of the goal, and then the calls that its particular hypotheses speak of."""
    stated = (part for fact in comparisons(goal) for part in written_parts(fact) if isinstance(part, Call))
    return list(dict.fromkeys([*written_parts(term_of(goal.residual)), *written_parts(goal.term), *stated]))


def _is_telling(general: Term) -> bool:
    """An inequality for all values. One that only gives an unknown its sign is known to the normal form."""
    if not isinstance(general, ForAll) or not isinstance(general.body, Rel) or general.body.op in ("=", "!="):
        return False
    return bool(general.vars) and not (
        ZERO in children(general.body) and any(map(_places, children(general.body)))
    )


def general_inequalities(goal: Goal) -> Iterator[ForAll]:
    for statement, _ in goal.hypotheses:
        if isinstance(statement, ForAll) and _is_telling(statement):
            yield statement


def _instance(goal: Goal, general: ForAll, values: Values) -> Iterator[Candidate]:
    ordered, stated = tuple(values[var] for var in general.vars), substitute(general.body, values)
    assert isinstance(stated, Rel)
    return with_consequences(
        goal, stated, lambda own: then(step(rules.instantiate, own, general, ordered), plainly)
    )


def _sharpest(goal: Goal, general: ForAll, options: dict[Sym, list[Term]]) -> Iterator[Values]:
    """Where one of two points is given, the other may be chosen to make a parabola least."""
    if len(general.vars) != 2 or general.where is not TRUE:
        return
    for given, free in (general.vars, general.vars[::-1]):
        new = next(goal.new_symbols()).but(shape=free.shape)
        for value in options[given][:2]:
            poly = goal.scope.normal(next(_instance(goal, general, {given: value, free: new})).term)
            if (own := parabola(goal.scope, poly, new)) and new not in free_symbols(own.vertex):
                if signs.has(goal.scope, goal.scope.normal(own.a), signs.POSITIVE):
                    yield {given: value, free: goal.scope.tidy(own.vertex)}


def _share(goal: Goal, place: Term, wanted: Term, t: Sym) -> Term | None:
    """The t at which a point that runs along a line is `wanted`."""
    scope, start = goal.scope, substitute(place, {t: ZERO})
    way, whole = (by_word(scope.normal(sub(end, start))) for end in (wanted, substitute(place, {t: ONE})))
    if not way or way.keys() != whole.keys() or way == whole:
        return None
    word = next(iter(whole))
    share = arithmetic.canonical(scope, scope.normal(div(term_of(way[word]), term_of(whole[word]))))
    is_there = facts.is_defined(scope, share) and facts.holds(
        scope, Rel("=", substitute(place, {t: share}), wanted)
    )
    return share if is_there else None


def _between(goal: Goal, general: ForAll, options: dict[Sym, list[Term]]) -> Iterator[Values]:
    """In a premise about t x + (1 - t) y, t is found from three points of the goal."""
    calls = [part for part in subterms(general.body) if isinstance(part, Call) and part.args]
    mixed = [call.args[-1] for call in calls if len(free_symbols(call.args[-1]) & {*general.vars}) == 3]
    ends = [var for var in general.vars if any(var is call.args[-1] for call in calls)]
    if len(mixed) != 1 or len(ends) != 2 or len(general.vars) != 3:
        return
    (t,) = (var for var in general.vars if var not in ends)
    for pair in combinations(options[ends[0]], 2):
        values = dict(zip(ends, pair, strict=True))
        for wanted in (point for point in options[ends[0]] if point not in pair):
            new = next(goal.new_symbols())
            share = _share(goal, substitute(mixed[0], {**values, t: new}), wanted, new)
            if share is not None and admitted(goal, general.where, chosen := {**values, t: share}):
                yield chosen


@estimates(rank=100)
def _of_premises(goal: Goal, search: Search) -> Iterator[Candidate]:
    for general in general_inequalities(goal):
        if not families(general).isdisjoint(families(goal.term)):
            options = matches(goal, general.vars, general.body, targets(goal))
            special = *_between(goal, general, options), *_sharpest(goal, general, options)
            for values in (*choices(goal, general.where, options), *special):
                yield from _instance(goal, general, values)


def _is_gradient(term: Term) -> bool:
    return isinstance(term, Call) and any(term.orders)


@estimates(rank=110)
def _of_smooth_functions(goal: Goal, search: Search) -> Iterator[Candidate]:
    """What follows from a bound on the curvature, for a constant that a premise on the gradient names."""
    bounds = [general for general in general_inequalities(goal) if any(map(_is_gradient, subterms(general)))]
    calls = [part for part in parts_in_view(goal) if type(part) is Call] if bounds else []
    slopes = [part for bound in bounds for part in subterms(bound) if isinstance(part, Call) and part.orders]
    own = [call.but(orders=(), shape=None) for call in calls if family(call) in map(family, slopes)]
    points = list(dict.fromkeys(map(goal.scope.tidy, own)))[:3]
    upper = [bound for bound in bounds if bound.body.op in ("<", "<=")]  # type: ignore[attr-defined]
    constants = [part for bound in upper for part in subterms(bound) if part in free_symbols(bound)]
    has_values = any(type(part) is Call and not part.orders for bound in upper for part in subterms(bound))
    if has_values and len(bounds) == len(upper):
        return
    for constant in list(dict.fromkeys(filter(is_parameter, constants)))[:2]:
        for x, y in product(points, repeat=2):
            if x is not y and isinstance(x, Call) and isinstance(y, Call):
                name = "cocoercivity" if has_values else "descent lemma"
                yield lemma_candidate(search, name, x, y.args[-1], constant)


@tactic(rank=150)
def by_properties(goal: Goal, search: Search) -> Proof | None:
    """What the words on a function mean, at arguments of the shape that the goal has."""
    said = [h.statement for h in goal.hypotheses if isinstance(unquantified(h.statement), OfFunction)]
    if not said or goal.op == "=":
        return None
    calls = [part for part in subterms(goal.term) if isinstance(part, Call)]
    stated = [part for h in goal.hypotheses for part in subterms(h.statement)]
    is_smooth = any(isinstance(part, OfFunction) and part.name == "smooth" for part in stated)
    by_gradient = is_smooth or any(map(_is_gradient, (*calls, *stated)))

    def spelled(own: Goal, rest: list[Term]) -> Proof | None:
        if not rest:
            return None if own is goal else search.onward(own)
        like = next((c.args[-1] for c in calls if family(c) in families(rest[0])), None)
        reduction = None if like is None else step(spell_out, own, rest[0], _of_shape(like), by_gradient)
        return then(reduction, lambda sub: spelled(sub, rest[1:])) if reduction else spelled(own, rest[1:])

    return spelled(goal, said)


def _of_shape(term: Term) -> Sym:
    return Sym("x", (), shape_of(term))
