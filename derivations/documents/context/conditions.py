"""A proof inherits the conditions of its facts, and all its conditions must agree with the page."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from derivations.decision import Condition, Verdict
from derivations.documents.context.agenda import Step
from derivations.documents.context.context import Context
from derivations.documents.context.defaults import defaults
from derivations.documents.context.dependence import (
    is_held_fixed,
    is_observation,
    moving_definitions,
    summed_definitions,
)
from derivations.documents.context.equations.patterns import quantities
from derivations.documents.context.facts import Fact, Facts, Proviso
from derivations.documents.context.finding import Finding, undecided
from derivations.documents.context.objections import left_out
from derivations.documents.context.reach import (
    beyond_counts,
    beyond_ends,
    differentiated_by,
    is_left_by_integrals,
    only_observed,
    own_bounds,
    run_through,
)
from derivations.documents.context.readings import Readings
from derivations.documents.structure.chains import Chain
from derivations.errors import DerivationsError
from derivations.evaluate import Effort, examine
from derivations.terms.build import ZERO, all_of
from derivations.terms.claim import Premise
from derivations.terms.nodes import Property, Rel, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.traverse import (
    families,
    free_symbols,
    substitute,
    subterms,
)

_MOST_BOUNDS = 6
_MOST_INSTANCES = 8
# As in "what is left out does not move the optimum, c > 0".
_ATTACHED_SIGN = re.compile(r"(?<=, )\$[^$]+ > 0\$")


def _has_model(readings: Readings, chain: Chain, statements: Sequence[Term]) -> bool:
    premises = [Premise(statement, "") for statement in statements]
    with suppress(DerivationsError):
        claim = readings.scope(chain).claim(Rel("=", ZERO, ZERO), premises)
        return any(examine(claim, effort).has_model for effort in (Effort.GLANCE, Effort.CONFIRM))
    return False


def _is_firm(fact: Fact) -> bool:
    """An inline x = 0 that is only mentioned says nothing of x."""
    return (
        not fact.is_remote
        and not fact.doubts
        and bool(fact.chain and (fact.chain.is_premise or not fact.sides))
    )


def _is_recent(fact: Fact, chain: Chain) -> bool:
    return fact.chain is not None and chain.setting.sentence - fact.chain.setting.sentence <= 1


def _said_of(facts: Facts, statement: Term, counts: Callable[[Fact], bool] = _is_firm) -> list[Fact]:
    """The bounds and the values that the page has for the letters of `statement`."""
    letters = (part for part in subterms(statement) if isinstance(part, Sym))
    present = quantities(statement)
    uses = (
        facts.definition_of(letter) for letter in letters if (letter.name, len(letter.indices)) in present
    )
    values = [fact for _, fact in filter(None, uses) if counts(fact)]
    present = present.union(*(quantities(fact.statement) for fact in values))
    return list(dict.fromkeys([*values, *filter(counts, facts.bounds_on(present))]))[:_MOST_BOUNDS]


def _stated_with(facts: Facts, old: Fact) -> Iterator[Fact]:
    """The equations in its letter that the sentence of a bound or a value states in passing."""
    for fact in facts.laws_about(quantities(old.statement)):
        is_passing = fact.chain and not (fact.chain.is_display or fact.chain.is_premise)
        if is_passing and fact.sides and fact.grounds is None and fact.sentence == old.sentence:
            yield fact


def overruled(readings: Readings, facts: Facts, new: Fact) -> list[Fact]:
    """The earlier bounds and values of one letter that cannot hold beside a new one, with their company."""
    letters = quantities(new.statement)
    if not (new.chain and len(letters) == 1 and (new.is_bound or new.is_special_value)):
        return []
    if not (new.chain.is_premise or (_is_firm(new) and new.is_in_passing)):
        return []
    said = _said_of(facts, new.statement, lambda fact: _is_firm(fact) or fact.is_in_passing)
    earlier = [
        old
        for old in said
        if quantities(old.statement) == letters and old.chain is not new.chain and not old.is_assumed
        if (new.chain.is_premise and _is_firm(old)) or old.sentence < new.sentence
    ]
    ended = [old for old in earlier if not _has_model(readings, new.chain, [new.statement, old.statement])]
    return [*ended, *(f for old in ended if old.sentence < new.sentence for f in _stated_with(facts, old))]


def untied(facts: Facts, new: Fact) -> list[Fact]:
    """That two variables are independent, once a later sentence defines one by the other."""
    if not (new.chain and new.chain.is_premise and new.chain.setting.is_claim and new.sides):
        return []
    name, value = map(families, new.sides)
    return [
        old
        for old in (facts.standing_about(name) if isinstance(new.sides[0], Sym) else ())
        if isinstance(old.core, Property) and old.core.name == "independent" and old.sentence < new.sentence
        if not old.is_assumed and name <= families(old.core) and (value - name) & families(old.core)
    ]


def other_cases(facts: Facts, new: Fact) -> list[Fact]:
    """The other numbers that its own sentence gives the name that `new` gives a number."""

    def is_number(fact: Fact) -> bool:
        is_said = fact.grounds is None and not fact.is_assumed
        return is_said and fact.is_special_value and not families(fact.rules[0].value)

    return [
        old
        for rule, old in (facts.rules_for(new.rules[0].pattern) if is_number(new) else ())
        if is_number(old) and old.sentence == new.sentence and old.chain is not new.chain
        if rule.value is not new.rules[0].value
    ]


def _instances(fact: Fact, terms: Sequence[Term]) -> list[dict[Sym, Term]]:
    """The values of its parameters at which a proof about `terms` may have used the fact."""
    parts = dict.fromkeys(part for term in terms for part in subterms(term))
    found = (rule.match(part) for rule in fact.rules if rule.variables for part in parts)
    return [values for values in found if values is not None][:_MOST_INSTANCES] or [{}]


def _inherited(used: Sequence[Fact], statement: Term) -> Iterator[Proviso]:
    for fact in (fact for fact in used if fact.provisos):
        terms = [
            statement,
            *(other.sides[1] for other in used if other.chain is not fact.chain and other.sides),
        ]
        for values in _instances(fact, terms):
            for condition, claim in fact.provisos:
                instance = claim and substitute(claim, values)
                text = f"${latex(instance)}$" if instance and instance is not claim else condition.text
                yield Proviso(replace(condition, text=text), instance)


def _widened(used: Sequence[Fact], statement: Term) -> Iterator[Condition]:
    """A fact that is restricted to some values of a letter, and is used at others or under a binder of it."""
    for fact in (fact for fact in used if fact.narrowed):
        terms = [statement, *(other.sides[1] for other in used if other is not fact and other.sides)]
        parts = [part for term in terms for part in subterms(term)]
        moving = {s.name for part in parts for s in run_through(part)}
        sloping = {s.name for part in parts for s in differentiated_by(part)}
        changed = (old.name for at in _instances(fact, terms) for old, new in at.items() if old is not new)
        for name in sorted(fact.narrowed & sloping):
            yield Condition(f"{fact.citation} holds on an interval around the ${name}$ here", "reading")
        for name in sorted(fact.narrowed & {*moving, *changed} - sloping):
            yield _holds_here(fact, name)


def _holds_here(fact: Fact, name: str) -> Condition:
    return Condition(f"{fact.citation} holds for the values of ${name}$ here", "reading")


def _unproved(used: Sequence[Fact]) -> list[Fact]:
    return [ground for fact in used for ground in ([fact] if fact.grounds is None else fact.grounds)]


def _beyond_lists(
    readings: Readings, chain: Chain, used: Sequence[Fact], statement: Term
) -> Iterator[tuple[str, Fact]]:
    """The free letters of `statement` for which a fact is about a few values, as in "for n = 2, 3"."""
    free = {symbol.name for symbol in free_symbols(statement)}
    for fact in _unproved(used):
        lists = readings.quantifiers[fact.chain].lists if fact.chain else frozenset()
        for name, _ in sorted(lists - readings.quantifiers[chain].lists):
            if name in free & {symbol.name for symbol in free_symbols(fact.statement)}:
                yield name, fact


def _lifted(chain: Chain, used: Sequence[Fact]) -> Iterator[Condition]:
    """Once the page gives up an assumption, any that came before may be the one."""
    for fact in _unproved(used):
        if 0 <= fact.sentence < chain.setting.lifted and not (fact.defines or fact.is_assumed):
            yield Condition(f"{fact.citation} still holds", "reading")


def _conflict(
    context: Context, chain: Chain, used: Sequence[Fact], provisos: Sequence[Proviso], own: Sequence[Proviso]
) -> str:
    """Why the conditions cannot hold here, if they cannot. The kernel has found a model of its `own`."""
    readings = context.readings
    for condition, statement in dict.fromkeys([*provisos, *own]):
        if statement and not families(statement) and not _has_model(readings, chain, [statement]):
            return f"the proof needs {condition.text}, which is false"
    needed = {p.statement: p.condition for p in (*provisos, *own) if p.statement and families(p.statement)}
    # A value that the proof uses binds its conditions, however lightly the page mentions it.
    values = {fact for fact in used if fact.is_special_value}
    said = _said_of(context.facts, all_of(*needed), lambda f: _is_firm(f) or f in values) if needed else []
    if all(condition.kind == "defined" for condition in needed.values()):
        said = [fact for fact in said if fact.is_bound or provisos or _is_recent(fact, chain)]
    bounds = [fact.statement for fact in said if fact.statement not in needed]
    is_new = any(proviso.statement and proviso.condition.kind != "defined" for proviso in provisos)
    if not (bounds or (is_new and len(needed) > 1)) or _has_model(readings, chain, [*needed, *bounds]):
        return ""
    for statement, condition in needed.items():
        for fact in said:
            if _clash(readings, chain, [statement], [fact.statement]):
                return f"the proof needs {condition.text}, which goes against {fact.citation}"
    first, *rest = needed
    if _clash(readings, chain, [*needed], bounds) or _clash(readings, chain, [first], rest):
        texts = " and ".join(condition.text for condition in needed.values())
        return f"the proof needs {texts}, which cannot hold here"
    return ""


def _narrowing(provisos: Sequence[Proviso], general: frozenset[str]) -> Condition | None:
    """A condition on letters that the step is said to hold for all values of."""
    for condition, statement in provisos:
        letters = {name for name, _ in families(statement)} if statement else set()
        if letters and letters <= general and condition.kind != "defined":
            return condition
    return None


def _clash(readings: Readings, chain: Chain, ours: Sequence[Term], theirs: Sequence[Term]) -> bool:
    """The evaluator may just fail to find a model, so each part alone must have one."""
    return not _has_model(readings, chain, [*ours, *theirs]) and all(
        _has_model(readings, chain, part) for part in (ours, theirs)
    )


def _is_settled(facts: Facts, proviso: Proviso) -> bool:
    """Whether a condition need not be shown: it is about numbers alone, or the page states it here."""
    if not (statement := proviso.statement):
        return False
    present = families(statement)
    known = (*facts.bounds_on(present), *facts.laws_about(present), *facts.standing_about(present))
    return not present or any(fact.statement is statement and _is_firm(fact) for fact in known)


def accounted(finding: Finding, step: Step, context: Context) -> Finding:
    """A proved finding with all that its facts bring along, or an open one if that cannot hold here."""
    chain, link, decision = step.turn.chain, step.link, finding.decision
    readings, facts = context.readings, context.facts
    terms = finding.reading.terms if finding.reading else readings.terms(chain, link)
    if finding.verdict is not Verdict.PROVED or not terms:
        return finding
    statement, held = Rel("=", *terms), []
    for rule, fact in moving_definitions(facts, statement):
        if is_observation(facts, rule, statement):
            held.append(Condition(f"${latex(rule.pattern)}$ is held fixed", "reading"))
        elif fact.label not in decision.uses and not is_held_fixed(facts, rule, statement):
            return undecided(f"${latex(rule.pattern)}$ is no constant here, by {fact.citation}")
    for rule, fact in summed_definitions(facts, statement):
        if not fact.is_remote:
            return undecided(f"${latex(rule.pattern)}$ varies with the index of a sum, by {fact.citation}")
    declared = readings.scope(chain).declared
    for default in defaults(
        chain, link, statement, facts.labelled(decision.uses), declared, decision.conditions
    ):
        if default.is_contradicted:
            return undecided(f'it holds if {default.text}, but the page says "{default.remark.words}"')
        held.append(Condition(default.text, "reading"))
    used, here = facts.labelled(decision.uses), readings.quantifiers[chain]
    for name, fact in _beyond_lists(readings, chain, used, statement):
        if name in here.general | here.arguments:
            return undecided(f"{fact.citation} is said only of the values of ${name}$ that it lists")
        held.append(_holds_here(fact, name))
    if variable := left_out(facts, statement, decision.conditions):
        return undecided(f"a sum leaves out the least value of ${latex(variable)}$")
    equations = [fact for fact in used if fact.sides]
    # A second equation may be for the rest of the way.
    for fact in equations if len(equations) == 1 else ():
        bounds = [bound.statement for bound in own_bounds(facts, fact)]
        if any(is_left_by_integrals(bound, statement) for bound in bounds):
            return undecided(f"the integral runs beyond the range that {fact.citation} is stated for")
    held += [*_widened(used, statement), *_lifted(chain, used)]
    held += [_holds_here(fact, name) for fact, name in beyond_counts(readings, facts, used, statement)]
    held += [_holds_here(fact, name) for fact, name in beyond_ends(readings, facts, used, statement)]
    for fact in only_observed(facts, used, statement):
        held.append(Condition(f"{fact.citation} holds with probability 1", "reading"))
    provisos = list(_inherited(used, statement))
    own = [Proviso(condition, readings.meaning(chain, condition.text)) for condition in decision.conditions]
    own += [
        Proviso(replace(condition, text=sign), readings.meaning(chain, sign))
        for condition in decision.conditions
        for sign in _ATTACHED_SIGN.findall(condition.text)
    ]
    bound = {symbol for part in subterms(statement) for symbol in free_symbols(part)} - free_symbols(
        statement
    )
    free = [p for p in own if p.statement and bound.isdisjoint(free_symbols(p.statement))]
    if narrow := _narrowing([*provisos, *free], here.general):
        return undecided(f"the proof needs {narrow.text}, but the page claims it for all values")
    if conflict := _conflict(context, chain, used, provisos, free):
        return replace(undecided(conflict), title=finding.title)
    # What the page says of its letter i, it does not say of the dummy of a sum.
    inner = [p for p in provisos if p.statement and not bound.isdisjoint(free_symbols(p.statement))]
    if left := next((p for p in inner if is_left_by_integrals(p.statement, statement)), None):
        return undecided(f"the proof needs {left.condition.text}, but the integral runs beyond that")
    unsettled = (p for p in provisos if p in inner or not _is_settled(facts, p))
    shown = (p.condition for p in unsettled if p.condition.kind != "defined")
    conditions = tuple(dict.fromkeys((*decision.conditions, *shown, *held)))
    asserted = (str(f.chain.links[0].line) for f in used if f.chain and f.is_asserted)
    doubts = tuple(dict.fromkeys((*finding.doubts, *asserted)))
    return replace(finding, decision=replace(decision, conditions=conditions), doubts=doubts)
