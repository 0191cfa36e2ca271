"""Unknown sequences under a series or a limit: free up to a horizon, and by a formula from there on."""

from functools import partial

from derivations.evaluate import hooks
from derivations.evaluate.closures.compiler import Compiler
from derivations.evaluate.numbers.formulas import Formula, refuse
from derivations.evaluate.numbers.jets import Value
from derivations.evaluate.numbers.scalars import reciprocal
from derivations.evaluate.points.point import Maker
from derivations.evaluate.points.survey import Fact, Survey
from derivations.evaluate.points.unknowns import ORDER, Key, Rule, Unknown
from derivations.terms.build import REALS
from derivations.terms.nodes import Member, Num, Term
from derivations.terms.traverse import free_symbols, subterms

_HORIZON = 12


def _is_near(term: Term) -> bool:
    return all(abs(part.value) < _HORIZON for part in subterms(term) if isinstance(part, Num))


def _is_steady(rule: Rule) -> bool:
    """Whether a rule says the same of all entries beyond the horizon."""
    if not all(_is_near(place) and free_symbols(place) <= set(rule.variables) for place in rule.places):
        return False
    is_even = _is_near(rule.where) and free_symbols(rule.where) <= set(rule.variables)
    is_fixed = rule.op in (*ORDER, "in") and free_symbols(rule.value).isdisjoint(rule.variables)
    return not rule.variables or (is_even and is_fixed)


def _leaves_free(survey: Survey, fact: Fact, unknown: Unknown) -> bool:
    if not fact.variables or unknown.root not in survey.reach(fact.body):
        return True
    if isinstance(fact.body, Member) and fact.body.set is REALS:
        return True
    solved = [rule for other in survey.unknowns.values() if not other.decaying for rule in other.rules]
    solved += [other.formula for other in survey.unknowns.values() if other.formula]
    rules = [*unknown.rules, *(rule for rule in solved if rule.op == "=")]
    return any(rule.premise is fact.body for rule in rules)


def _beyond(compiler: Compiler, key: Key, position: int, distance: Value, side: int) -> Value:
    point, last = compiler.point, (*key[:position], side * _HORIZON, *key[position + 1 :])
    value, domain, trial = point.get(last), compiler.cells.domain(last), point.trial
    ends = [end for end in (domain.low, domain.high) if end is not None]
    may_grow = all(end == 0 for end in ends)
    may_decay = (domain.low is None or domain.low <= 0) and (domain.high is None or domain.high >= 0)
    if domain.discrete or not (may_grow if (trial.growth or 0) > 0 else may_decay):
        return value
    return value * (trial.damping(distance) * reciprocal(trial.damping(_HORIZON)))


def _continued(compiler: Compiler, plain: Maker, key: Key) -> Value:
    for position in sorted(1 + k for k in key[0].root.decaying):
        far = partial(_beyond, compiler, key, position)
        if type(index := compiler.point.argument(key[position])) is Formula:
            # No formula gives the free entries, so a variable of its own stands for them.
            found = Formula("variable")
            for side in -1, 1:
                is_far = Formula("test", side * index - _HORIZON, (1,))
                found = Formula("choose", is_far, far(side * index, side), found)
            return found
        if type(key[position]) is not tuple and abs(index) > _HORIZON:
            return far(abs(index), 1 if index > 0 else -1)
    return refuse() if Formula in map(type, key) else plain(key)


@hooks.draws()
def _sequence(compiler: Compiler, unknown: Unknown, plain: Maker) -> Maker | None:
    survey, root = compiler.survey, unknown.root
    if not root.decaying or "set" in root.traits or (unknown is root and root.atom.shape):
        return None
    if not all(map(_is_steady, unknown.rules)) or not all(
        _leaves_free(survey, f, unknown) for f in survey.facts
    ):
        return None
    unknown.continued = True
    return partial(_continued, compiler, plain)
