"""Checks a step with the facts that its page cites from others."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

from derivations.decision import Verdict
from derivations.documents.book.home import Fold, Home, Statement, as_proviso
from derivations.documents.book.sizes import resized, sizes_for
from derivations.documents.context.agenda import Step
from derivations.documents.context.context import Context
from derivations.documents.context.dependence import moving_definitions
from derivations.documents.context.equations.patterns import quantities
from derivations.documents.context.equations.rules import occurs
from derivations.documents.context.facts import Fact, Facts
from derivations.documents.context.finding import Finding
from derivations.documents.context.readings import Readings
from derivations.documents.policy.judge import Judge
from derivations.documents.sources.page import Citation, Page
from derivations.documents.structure.chains import Chain, Link
from derivations.documents.structure.prose import Setting
from derivations.terms.nodes import Big, Derivative, Limit, Rel, Term
from derivations.terms.traverse import subterms

_MOST_CITATIONS, _MOST_HOMES = 6, 128
_HOMES: dict[tuple[str, str], Home] = {}
"""The pages that this process has been sent to, the latest last. They save work, and change no finding."""


class _Loan(NamedTuple):
    """`said` is where the citation stands. It is direct if the step's own sentence cites a statement."""

    citation: Citation
    said: Setting
    is_direct: bool


def _concerns(fact: Fact, sides: Sequence[Term]) -> bool:
    if any(occurs(rule, side) for rule in fact.rules for side in sides):
        return True
    return quantities(fact.statement) <= quantities(sides[0]) | quantities(sides[1])


def _used(facts: Sequence[Fact], finding: Finding) -> list[Fact]:
    """The next step may take over a proof that leaps this one."""
    labels = {label for it in (finding, finding.bypass) if it for label in it.decision.uses}
    return [fact for fact in facts if fact.label in labels]


def _covers(fact: Fact, sides: Sequence[Term]) -> bool:
    """Whether the fact has all the quantities that only one side has."""
    return _concerns(fact, sides) and quantities(sides[0]) ^ quantities(sides[1]) <= quantities(
        fact.statement
    )


def _may_change(alone: Finding, step: Step, sides: Sequence[Term], is_direct: bool) -> bool:
    """A proof may have held a name constant that the cited page defines by the variable."""
    chain = step.turn.chain
    if alone.verdict is Verdict.PROVED:
        return is_direct and any(isinstance(p, Derivative | Big | Limit) for s in sides for p in subterms(s))
    if alone.verdict is Verdict.GIVEN:
        return is_direct and chain.is_display and not chain.is_premise
    return is_direct or chain.is_display


def _tried(
    judge: Judge, step: Step, context: Context, facts: Sequence[Fact], alone: Finding, is_direct: bool
) -> Finding:
    """The finding with `facts` at hand, or the one without them if they add nothing to it."""
    known = replace(reduce(Facts.with_fact, reversed(facts), context.facts), borrowed=tuple(facts))
    sides = context.readings.terms(step.turn.chain, step.link)
    if not (facts and sides):
        return alone
    is_moving = any(fact in facts for _, fact in moving_definitions(known, Rel("=", *sides)))
    if alone.verdict is Verdict.PROVED and not is_moving:
        return alone
    found = judge(step, replace(context, facts=known))
    if found.verdict is Verdict.PROVED:
        return found
    is_news = alone.verdict is not Verdict.GIVEN or found.verdict is Verdict.REFUTED
    return found if is_direct and is_news else alone


class Loans:
    """The citations of one page. `starting` is told for which step another page is worked on."""

    def __init__(
        self,
        page: Page,
        chains: Sequence[Chain],
        readings: Readings,
        fold: Fold,
        starting: Callable[[str], None],
        judge: Judge,
    ) -> None:
        self._readings, self._fold, self._starting, self._judge = readings, fold, starting, judge
        own = [chain for chain in chains if not chain.is_assumed] if page.citations else []
        settings = {
            span: chain.setting for chain in own for span in (chain.span, *(it.span for it in chain.links))
        }
        self._cited = [(it, settings[it.span]) for it in page.citations if it.span in settings]
        self._cited.sort(key=lambda cited: -cited[0].span)
        self._stand_ins: dict[tuple[Chain, int], Chain] = {}
        self._used: dict[Link, list[Fact]] = {}

    def for_step(self, step: Step) -> list[_Loan]:
        """The latest citations of the step's sentence, and the exact ones of its section so far."""
        chain, found = step.turn.chain, dict[object, _Loan]()
        here = chain.setting
        for citation, said in () if chain.is_assumed else self._cited:
            is_near = said.sentence == here.sentence or citation.span == step.link.span
            is_open = said.place.part in here.place.path and not said.place.is_shut_off_from(here.place)
            if is_near or (said.sentence < here.sentence and is_open and not citation.is_loose):
                loan = _Loan(citation, said, is_near and not citation.is_loose)
                found.setdefault((citation.home.path, citation.targets, citation.label), loan)
        return list(found.values())[:_MOST_CITATIONS]

    def _home(self, page: Page, step: Step) -> Home:
        def at_work() -> None:
            self._starting(step.link.id)

        key = page.digest, page.path.name
        home = _HOMES.pop(key) if key in _HOMES else Home(page, self._fold, at_work)
        _HOMES[key] = home
        if len(_HOMES) > _MOST_HOMES:
            del _HOMES[next(iter(_HOMES))]
        home.at_work = at_work
        return home

    def _moved(self, fact: Fact, home: Home, said: Setting) -> Fact:
        """The fact as if it were said at the citation. It rests on nothing else here."""
        assert fact.chain
        if (key := (fact.chain, said.sentence)) not in self._stand_ins:
            setting = replace(fact.chain.setting, place=said.place, sentence=said.sentence, frame=said.frame)
            self._stand_ins[key] = replace(fact.chain, setting=setting, is_assumed=False)
            self._readings.adopt(self._stand_ins[key], home.readings, fact.chain)
        alone = replace(fact, chain=self._stand_ins[key], grounds=None)
        return replace(alone, grounds=fact.grounds and (alone,))

    def _facts(
        self, loan: _Loan, home: Home, statement: Statement, known: Facts, sides: Sequence[Term]
    ) -> Iterator[Fact]:
        """A definition of a name that means something else here becomes a condition of the fact."""
        sizes = sizes_for([statement.fact, *statement.definitions], sides)
        fact = self._moved(resized(statement.fact, sizes), home, loan.said)
        is_own = bool(fact.sides and known.definition_of(fact.sides[0])) or not known.holds(fact)
        if fact.doubts and loan.citation.is_circular:
            return
        if not loan.is_direct and (is_own or not _concerns(fact, sides)):
            return
        kept, provisos = [], list(fact.provisos)
        for other in statement.definitions:
            other = self._moved(resized(other, sizes), home, replace(loan.said, sentence=-1))
            if not known.definition_of(other.sides[0]) and known.holds(other):
                kept.append(other)
            else:
                provisos.append(as_proviso(other))
        for each in (replace(fact, provisos=tuple(provisos)), *kept):
            # Only a statement that the step itself cites can raise an alarm.
            yield each if loan.is_direct else replace(each, is_remote=True)

    def _borrow(self, step: Step, context: Context, loans: Sequence[_Loan], is_sketch: bool) -> list[Fact]:
        sides, found = context.readings.terms(step.turn.chain, step.link), dict[Term, Fact]()
        for loan in loans if sides else ():
            home = self._home(loan.citation.home, step)
            statements = home.sketch(loan.citation)[0] if is_sketch else home.statements(loan.citation)
            for statement in reversed(statements):
                for fact in self._facts(loan, home, statement, context.facts, sides or ()):
                    found.setdefault(fact.statement, fact)
        return list(found.values())

    def check(self, step: Step, context: Context, loans: Sequence[_Loan]) -> Finding:
        """Another page is read only for a step that needs it, and checked only if that decides the step."""
        alone, sides = self._judge(step, context), context.readings.terms(step.turn.chain, step.link)
        if not (sides and _may_change(alone, step, sides, any(loan.is_direct for loan in loans))):
            return alone
        loans = [loan for loan in loans if self._borrow(step, context, [loan], is_sketch=True)]
        is_direct = any(loan.is_direct for loan in loans)
        facts = self._borrow(step, context, loans, is_sketch=True)
        found = _tried(self._judge, step, context, facts, alone, is_direct)
        # A fact that is in doubt raises no alarm, so a failure may be one once the fact is proved.
        may_be_slip = is_direct and found.verdict is Verdict.OPEN and any(_covers(it, sides) for it in facts)
        is_settled = all(self._home(it.citation.home, step).sketch(it.citation)[1] for it in loans)
        if not is_settled and (may_be_slip or found.verdict is not alone.verdict or _used(facts, found)):
            facts = self._borrow(step, context, loans, is_sketch=False)
            found = _tried(self._judge, step, context, facts, alone, is_direct)
        self._used[step.link] = _used(facts, found)
        return found

    def recorded(self, context: Context, step: Step) -> Context:
        """The context in which what is proved from a cited fact can find its grounds."""
        for fact in self._used.pop(step.link, ()):
            context = replace(context, facts=context.facts.with_record(fact, is_citable=False))
        return context
