"""A cited statement as it stands on its own page: whether it is proved there, and under what."""

import re
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain as joined
from typing import NamedTuple

from derivations.decision import Condition, Verdict
from derivations.documents.book.conventions import with_conventions
from derivations.documents.context.agenda import Step
from derivations.documents.context.context import Context
from derivations.documents.context.equations.patterns import is_name
from derivations.documents.context.facts import Fact, Facts, Proviso
from derivations.documents.context.finding import Finding, Judged
from derivations.documents.context.new_facts import new_facts
from derivations.documents.context.readings import Readings
from derivations.documents.sources.page import Citation, Page
from derivations.documents.structure.chains import Chain, chains_of
from derivations.documents.structure.outline import Kind
from derivations.documents.structure.prose import Cue, Gist, Zone
from derivations.errors import OutOfTimeError
from derivations.terms.nodes import Call, Rel, Sym
from derivations.terms.printing import latex
from derivations.terms.traverse import children, families, family, subterms

Wanted = Callable[[Step, Context], bool]
Fold = Callable[
    [Page, Sequence[Chain], Readings, Callable[[], None], Wanted], Iterator[tuple[Step, Context, Finding]]
]
"""Checks the wanted steps of a page, takes the others as undecided, and says that it is still at work."""

_MOST_CHAINS, _MOST_DEFINITIONS = 8, 6
_LINE = re.compile(r"\bline \d+\b(?! of )")


class Statement(NamedTuple):
    """A fact for other pages, and the definitions of its names. Their chains are still those of home."""

    fact: Fact
    definitions: tuple[Fact, ...]


class _Outcome(NamedTuple):
    context: Context
    judged: list[Judged]


def as_proviso(fact: Fact) -> Proviso:
    return Proviso(Condition(f"${latex(fact.statement)}$", "reading"), fact.statement)


def _is_definition(fact: Fact, conclusions: Container[Chain]) -> bool:
    """A theorem that gives a formula for a name asserts it, even where nothing else ties the name down."""
    if not (fact.chain and fact.is_laid_down and fact.sides and is_name(fact.sides[0])) or fact.doubts:
        return False
    setting = fact.chain.setting
    if fact.chain in conclusions:
        return False
    is_result = setting.cue is Cue.CONSEQUENCE and len(fact.chain.links) == 1
    return fact.chain.is_premise or not (setting.zone is Zone.THEOREM or is_result)


def _is_proved(fact: Fact) -> bool:
    """What is partly given is among its own grounds."""
    is_whole = fact.grounds is not None and all(ground.chain is not fact.chain for ground in fact.grounds)
    return is_whole and not fact.doubts


def _definitions(facts: Facts, fact: Fact) -> list[Fact]:
    """Those that its proof used, and those of the names in it and in them."""
    found = [fact, *(ground for ground in fact.grounds or () if ground.defines)]
    for known in found:
        for use in filter(None, map(facts.definition_of, subterms(known.statement))):
            is_new = use[1].sides[0] not in (other.sides[0] for other in found if other.sides)
            if is_new and use[1].defines and not use[1].is_remote and len(found) <= _MOST_DEFINITIONS:
                found.append(use[1])
    return [other for other in found[1:] if other.chain and other.chain is not fact.chain]


def _premises(facts: Facts, fact: Fact, is_sure: bool) -> Iterator[Fact]:
    """What its proof used, or, if it has none, the comments on its letters."""
    if fact.grounds is not None:
        others = (ground for ground in fact.grounds if ground.chain is not fact.chain)
        yield from (ground for ground in others if not (ground.defines or ground.doubts))
    if not is_sure:
        yield from (other for other in facts.standing_about(families(fact.statement)) if other.is_assumed)


def _is_trivial(fact: Fact) -> bool:
    """Whether a condition relates the very sides of the fact, and so would do the work of a step."""
    relations = (proviso.statement for proviso in fact.provisos if isinstance(proviso.statement, Rel))
    return any({*children(relation)} == {*children(fact.core)} for relation in relations)


def _conclusions(chains: Sequence[Chain]) -> set[Chain]:
    """The last display of each theorem whose displays all pass for premises, as after "is given by"."""
    shown = [chain for chain in chains if chain.is_display and chain.setting.zone is Zone.THEOREM]
    concluded = {chain.setting.part for chain in shown if not chain.is_premise}
    last = {chain.setting.part: chain.span for chain in shown if chain.setting.part not in concluded}
    return {chain for chain in shown if last.get(chain.setting.part) == chain.span}


def _may_define(step: Step, context: Context) -> bool:
    chain = step.turn.chain
    terms = None if step.place else context.readings.terms(chain, step.link)
    is_new = terms and isinstance(terms[0], Sym | Call) and not context.facts.relates(family(terms[0]))
    return chain.is_premise or bool(is_new)


def _outcomes(checked: Iterable[tuple[Step, Context, Finding]]) -> Iterator[tuple[Chain, _Outcome]]:
    judged: list[Judged] = []
    for step, context, finding in checked:
        if finding.decision.timed_out:
            raise OutOfTimeError
        judged.append((step.link, finding))
        if len(judged) == len(step.turn.chain.links):
            yield step.turn.chain, _Outcome(context, judged)
            judged = []


class Home:
    """A cited page. It is read once, and checked at most once, as far as the statements that are asked for.

    `at_work` is called before each piece of that work.
    """

    def __init__(self, page: Page, fold: Fold, at_work: Callable[[], None]) -> None:
        self.at_work, self._fold, self._name = at_work, fold, page.path.name
        self._page, self._shift = with_conventions(page)
        self._chains = chains_of(self._page, lambda _: at_work())
        self.readings = Readings(self._page, self._chains)
        self._conclusions = _conclusions(self._chains)
        self._sketches: dict[tuple[range, str], tuple[list[Statement], bool]] = {}
        self._found: dict[Chain, _Outcome] = {}
        self._rest = self._checked(lambda *_: True)

    def _checked(self, is_wanted: Wanted) -> Iterator[tuple[Chain, _Outcome]]:
        fold = self._fold(self._page, self._chains, self.readings, lambda: self.at_work(), is_wanted)
        return _outcomes(fold)

    def _cited(self, citation: Citation) -> list[Chain]:
        """The chains of one formula, or what a theorem concludes and a definition lays down."""
        held = [c for c in self._chains if any(it.span - self._shift in citation.targets for it in c.links)]
        held = [chain for chain in held if not chain.is_assumed]
        if named := [chain for chain in held if any(citation.label in link.names for link in chain.links)]:
            return named
        held = [chain for chain in held if chain.setting.is_claim and chain.setting.zone is not Zone.PROOF]
        if citation.is_loose:
            held = [
                chain for chain in held if chain.is_display and not chain.setting.place.nearest(Kind.EXAMPLE)
            ]
            held = [chain for chain in held if chain.setting.zone is Zone.THEOREM] or held
        return held if len(held) <= _MOST_CHAINS else []

    def _placed(self, text: str) -> str:
        return _LINE.sub(lambda line: f"{line[0]} of {self._name}", text)

    def _exported(self, fact: Fact, context: Context, label: str = "") -> Fact:
        assert fact.chain
        place, links = fact.chain.setting.place, fact.chain.links
        last = next((link for link in reversed(links) if link.name == fact.label), links[-1])
        where = f"{last.line} of {self._name}"
        label = label or (fact.label if last.span < self._shift else f"line {where}")
        setting = fact.chain.setting
        is_exact = not any(
            it.gist is Gist.LOOSE and it.sentence == setting.sentence for it in setting.remarks
        )
        is_sure = (is_exact and _is_definition(fact, self._conclusions)) or _is_proved(fact)
        doubts = tuple(it if " of " in it else f"{it} of {self._name}" for it in fact.doubts)
        provisos = joined(
            context.scopes.from_another_page(fact, place).provisos,
            map(as_proviso, _premises(context.facts, fact, is_sure)),
        )
        conditions = tuple(map(self._placed, fact.conditions))
        is_local = place.nearest(Kind.EXAMPLE) is not None and not fact.is_identity
        seen = replace(fact, label=label, names=(label,), provisos=tuple(dict.fromkeys(provisos)))
        return replace(
            seen,
            doubts=() if is_sure else doubts or (where,),
            conditions=(*conditions, *[f"{seen.citation} still holds"] * is_local),
            is_remote=is_local,
        )

    def _statements(self, citation: Citation, chain: Chain, outcome: _Outcome) -> Iterator[Statement]:
        context, judged = outcome
        is_named = any(citation.label in link.names for link in chain.links)
        is_whole = len(citation.targets) == 1 and chain.is_display and not citation.is_loose
        is_asserted = not chain.is_premise or chain in self._conclusions
        is_conclusion = is_asserted and (chain.is_display or chain.setting.cue is Cue.CONSEQUENCE)
        for fact in new_facts(context, chain, judged):
            # What a theorem lays down for itself comes along with its conclusion, and not alone.
            is_definition = fact.defines and chain.setting.zone is not Zone.THEOREM
            is_stated = is_whole or is_conclusion or is_definition or (fact.sides and is_asserted)
            if citation.label in fact.names if is_named else is_stated:
                definitions = (self._exported(it, context) for it in _definitions(context.facts, fact))
                label = "" if citation.is_loose else citation.label
                if not _is_trivial(exported := self._exported(fact, context, label)):
                    yield Statement(exported, tuple(definitions))

    def sketch(self, citation: Citation) -> tuple[list[Statement], bool]:
        """What is cited, with only itself, premises and definitions checked, and whether that settles it."""
        key = citation.targets, citation.label
        if key not in self._sketches:
            cited, found = self._cited(citation), {}
            checked = self._checked(
                lambda step, context: step.turn.chain in cited or _may_define(step, context)
            )
            for chain, outcome in checked if cited else ():
                found[chain] = outcome
                if chain in cited and all(each in found for each in cited):
                    break
            statements = [it for chain in cited for it in self._statements(citation, chain, found[chain])]
            verdicts = {finding.verdict for chain in cited for _, finding in found[chain].judged}
            doubts = (fact.doubts for it in statements for fact in (it.fact, *it.definitions))
            self._sketches[key] = statements, verdicts <= {Verdict.GIVEN, Verdict.PROVED} and not any(doubts)
        return self._sketches[key]

    def statements(self, citation: Citation) -> list[Statement]:
        """What is cited, as the check of its own page finds it."""
        statements, is_settled = self.sketch(citation)
        if is_settled:
            return statements
        cited = self._cited(citation)
        try:
            while not all(chain in self._found for chain in cited):
                self._found.update([next(self._rest)])
        except BaseException:  # That ends the iterator, and no later page may find less for it.
            self._found, self._rest = {}, self._checked(lambda *_: True)
            raise
        return [it for chain in cited for it in self._statements(citation, chain, self._found[chain])]
