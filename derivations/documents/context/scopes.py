"""What becomes of the facts of a place when the page leaves it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import NamedTuple

from rpds import HashTrieMap, List

from derivations.decision import Condition
from derivations.documents.context.equations.patterns import is_name, quantities
from derivations.documents.context.facts import Fact, Facts, Proviso
from derivations.documents.structure.outline import Kind, Place
from derivations.documents.structure.prose import Cue, Status, Zone
from derivations.terms.build import conjuncts
from derivations.terms.nodes import ForAll, Member, Property, Rel
from derivations.terms.printing import latex

_MOST_HYPOTHESES = 12


class _Frame(NamedTuple):
    """An open place, with the facts that were in force outside it and its own, the latest first."""

    place: Place
    outside: Facts
    own: "List[Fact]"


def _is_hypothesis(fact: Fact, place: Place) -> bool:
    """Whether the fact is a restriction that `place` puts on its letters."""
    if not fact.chain or fact.is_assumed or fact.is_remote or fact.grounds is not None:
        return False
    if place.kind is Kind.RANGE:
        setting = fact.chain.setting
        is_tried = setting.is_case and setting.cue is not Cue.CONSEQUENCE and not fact.chain.is_display
        return (setting.status is Status.CONDITION or is_tried) and _restricts(fact)
    is_declaration = not fact.sides and not fact.chain.is_display
    return (fact.chain.is_premise or is_declaration) and (place.kind is Kind.CASE or not fact.defines)


def _restricts(fact: Fact) -> bool:
    """A space or a law only says what kind of thing a letter is."""
    return fact.is_special_value or (fact.is_bound and not isinstance(fact.core, Member))


def _under(fact: Fact, hypotheses: Sequence[Fact], place: Place) -> list[Fact]:
    """The hypotheses that a fact stood under. Of one that is proved it is known which it needs."""
    if fact in hypotheses:
        return []
    if fact.grounds is not None and all(g in hypotheses or g.defines for g in fact.grounds):
        return [hypothesis for hypothesis in hypotheses if hypothesis in fact.grounds]
    if place.kind is Kind.CASE:
        return list(hypotheses)
    if fact.defines and place.kind is not Kind.RANGE:
        return []
    letters = quantities(fact.statement)
    return [h for h in hypotheses if not letters.isdisjoint(quantities(h.statement)) and not _says_random(h)]


def _says_random(fact: Fact) -> bool:
    return isinstance(fact.core, Property) and fact.core.name in (
        "random",
        "constant",
        "matrix",
        "vector",
        "scalar",
    )


def _provided(fact: Fact, hypotheses: Sequence[Fact]) -> Fact:
    provisos = (Proviso(Condition(f"${latex(h.statement)}$", "reading"), h.statement) for h in hypotheses)
    return replace(fact, provisos=tuple(dict.fromkeys((*fact.provisos, *provisos)))) if hypotheses else fact


def _remote(fact: Fact) -> Fact:
    if fact.is_remote:
        return fact
    return replace(fact, is_remote=True, conditions=(*fact.conditions, f"{fact.citation} still holds"))


def _may_carry(fact: Fact) -> bool:
    """Whether a later section may mean the fact too: it says what a name is, and is no special value."""
    is_equation = bool(fact.rules) and (is_name(fact.sides[0]) or fact.grounds is not None)
    return (
        is_equation
        and not fact.is_special_value
        and not fact.is_identity
        and (fact.defines or not fact.doubts)
    )


def _is_transparent(place: Place, own: Sequence[Fact]) -> bool:
    """An item that only lays something down does so for what follows."""
    is_premises = all(fact.chain and not fact.chain.is_display and fact.grounds is None for fact in own)
    return place.kind is Kind.BLOCK or (place.kind is Kind.ITEM and is_premises)


def _spells_out(fact: Fact, hypotheses: Sequence[Fact]) -> bool:
    """Whether the "whenever i ≠ j" of a case is a guard of the fact itself."""
    guards = conjuncts(fact.statement.where) if isinstance(fact.statement, ForAll) else []
    others = [hypothesis for hypothesis in hypotheses if hypothesis is not fact]
    return bool(others) and all(hypothesis.statement in guards for hypothesis in others)


def _legacy(place: Place, own: Sequence[Fact], inside: Facts) -> Iterator[tuple[Fact, bool]]:
    """Each fact of a closing place as it is from outside, and whether it stays in force there."""
    hypotheses = [fact for fact in own if _is_hypothesis(fact, place)][-_MOST_HYPOTHESES:]
    is_shut = place.kind is Kind.EXAMPLE or (place.kind is Kind.CASE and bool(hypotheses))
    for fact in own:
        if fact.is_assumed or (place.kind is Kind.CASE and _spells_out(fact, hypotheses)):
            yield fact, True
            continue
        under = _under(fact, hypotheses, place)
        stays = inside.holds(fact) and fact not in hypotheses and not any(h.is_special_value for h in under)
        if place.kind is Kind.RANGE:
            yield _provided(fact, under), stays
            continue
        if fact.names:
            yield _remote(_provided(fact, under)) if is_shut else _provided(fact, under), False
        if stays and not is_shut and _may_carry(fact):
            yield _remote(_provided(fact, under)), True


def _results(place: Place, own: Sequence[Fact], inside: Facts) -> Iterator[Fact]:
    """The relations that a theorem or a section displays, under its hypotheses. A proof's are its own."""
    if place.kind not in (Kind.THEOREM, Kind.SECTION) or place.is_shut_off_from(place.path[0]):
        return
    hypotheses = [fact for fact in own if _is_hypothesis(fact, place)][-_MOST_HYPOTHESES:]
    for fact in own:
        if not (fact.chain and fact.chain.is_display and fact.chain.setting.is_claim) or fact in hypotheses:
            continue
        is_general = isinstance(fact.core, Rel) and not (fact.is_special_value or fact.is_identity)
        if is_general and fact.chain.setting.zone is not Zone.PROOF and not _may_carry(fact):
            under = _under(fact, hypotheses, place)
            if inside.holds(fact) and not any(hypothesis.is_special_value for hypothesis in under):
                yield _remote(_provided(fact, under))


@dataclass(frozen=True)
class Scopes:
    """The open places, from the page inwards. Closed ones keep their facts: a proof reopens one."""

    _frames: tuple[_Frame, ...] = ()
    _closed: "HashTrieMap[Place, tuple[Fact, ...]]" = field(default_factory=HashTrieMap)

    @property
    def here(self) -> Place:
        return self._frames[-1].place

    def with_facts(self, facts: Sequence[Fact]) -> "Scopes":
        *outer, frame = self._frames
        own = reduce(List.push_front, facts, frame.own)
        return replace(self, _frames=(*outer, frame._replace(own=own))) if facts else self

    def _left(self, facts: Facts) -> tuple["Scopes", Facts]:
        place, outside, latest_first = self._frames[-1]
        own = tuple(latest_first)[::-1]
        if _is_transparent(place, own):
            return replace(self, _frames=self._frames[:-1]).with_facts(own), facts
        known, carried = outside.with_records_of(facts), []
        for fact, stays in _legacy(place, own, facts):
            known = known.with_fact(fact) if stays else known.with_record(fact)
            carried += [fact] * stays
        known = reduce(Facts.with_result, _results(place, own, facts), known)
        closed = self._closed.insert(place, tuple(filter(facts.holds, own)))
        return Scopes(self._frames[:-1], closed).with_facts(carried), known

    def from_another_page(self, fact: Fact, said_in: Place) -> Fact:
        """The fact with the hypotheses of all the open places around `said_in`, the page included."""
        seen = fact
        for place, _, own in (frame for frame in self._frames if frame.place in said_in.path):
            hypotheses = [other for other in tuple(own)[::-1] if _is_hypothesis(other, place)]
            seen = _provided(seen, _under(fact, hypotheses[-_MOST_HYPOTHESES:], place))
        return seen

    def _entered(self, facts: Facts, place: Place) -> tuple["Scopes", Facts]:
        own = self._closed.get(place) or ()
        scopes = replace(self, _frames=(*self._frames, _Frame(place, facts, List())))
        return scopes.with_facts(own), reduce(Facts.with_fact, own, facts)

    def moved(self, facts: Facts, place: Place) -> tuple["Scopes", Facts]:
        """The open places and the facts in force at `place`."""
        scopes = self
        while len(scopes._frames) > 1 and scopes.here not in place.path:
            scopes, facts = scopes._left(facts)
        for inner in place.path[len(scopes._frames) :]:
            scopes, facts = scopes._entered(facts, inner)
        return scopes, facts
