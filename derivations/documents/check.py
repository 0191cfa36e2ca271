"""From a page to its checked steps: a fold of `check_step` over the page's agenda."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from types import MappingProxyType
from typing import Any, NamedTuple, TypeVar

from derivations.decision import Decision, Verdict
from derivations.documents.book.conventions import with_conventions
from derivations.documents.book.home import Wanted
from derivations.documents.book.loans import Loans
from derivations.documents.context.agenda import Step, agenda
from derivations.documents.context.context import Context
from derivations.documents.context.finding import Finding, undecided
from derivations.documents.context.progress import after_chain, after_step, before_chain
from derivations.documents.context.readings import Readings
from derivations.documents.fixes import Fixer, Offer
from derivations.documents.policy.judge import Judge, check_step
from derivations.documents.sources.page import Page
from derivations.documents.step import CheckedStep
from derivations.documents.structure.chains import Chain, Link, chains_of
from derivations.documents.telling import told
from derivations.errors import OutOfTimeError
from derivations.recall import Answers, recalling
from derivations.terms.printing import latex

_TIMED_OUT = Finding(Decision(Verdict.OPEN, "the time for this step ran out", timed_out=True))
_PASSED_OVER = undecided("it was not looked at")
_Result = TypeVar("_Result")


class Guard(NamedTuple):
    """A step that is stuck or that crashes costs only itself. For the fields, see `checking`."""

    skip: Mapping[str, Decision] = MappingProxyType({})
    starting: Callable[[str], None] = lambda _: None

    def run(self, link: Link, work: Callable[[], _Result]) -> _Result | Finding:
        if link.id in self.skip:
            return Finding(self.skip[link.id])
        try:
            self.starting(link.id)
            return work()
        except OutOfTimeError:
            return _TIMED_OUT
        except RecursionError:
            return undecided("the formula is nested too deeply")
        except Exception as error:
            return undecided(f"internal error: {type(error).__name__}: {error}")


class Checked(NamedTuple):
    """A step with the context that it was checked in."""

    step: Step
    context: Context
    finding: Finding


def _read_links(chains: Sequence[Chain], readings: Readings, guard: Guard) -> dict[Link, Finding]:
    """Read every link, and return the findings on those whose reading was stuck or crashed."""
    failures = {}
    for chain in chains:
        for link in chain.links:
            if isinstance(failure := guard.run(link, partial(readings.terms, chain, link)), Finding):
                failures[link] = failure
                readings.give_up(link, failure.decision.reason)
    # A step that the memo answers reads nothing, so what a step reads must leave no trace.
    for chain in chains:
        readings.scope(chain).settle()
    return failures


def _fold(
    page: Page, chains: Sequence[Chain], readings: Readings, guard: Guard, is_wanted: Wanted, judge: Judge
) -> Iterator[Checked]:
    context, loans = Context(readings), Loans(page, chains, readings, _at_home, guard.starting, judge)
    failures = _read_links(chains, readings, guard)
    for turn in agenda(chains, readings):
        context, findings = before_chain(context, turn), []
        for step in turn.steps:
            cited = loans.for_step(step)
            work = partial(loans.check, step, context, cited) if cited else partial(judge, step, context)
            finding = failures.get(step.link) if is_wanted(step, context) else _PASSED_OVER
            finding = finding or guard.run(step.link, work)
            yield Checked(step, context, finding)
            context = after_step(loans.recorded(context, step), step, finding)
            findings.append(finding)
        guard.starting("")
        context = after_chain(context, turn, findings)


def _at_home(
    page: Page, chains: Sequence[Chain], readings: Readings, at_work: Callable[[], None], is_wanted: Wanted
) -> Iterator[Checked]:
    """The work on a cited page counts as work on the step that cites it."""
    return _fold(page, chains, readings, Guard(starting=lambda _: at_work()), is_wanted, check_step)


def check_chains(
    page: Page, chains: Sequence[Chain], guard: Guard, judge: Judge = check_step
) -> Iterator[Checked]:
    """Every link of the page's `chains`, in the order of the agenda."""
    return _fold(page, chains, Readings(page, chains), guard, lambda *_: True, judge)


def _is_reported(chain: Chain, finding: Finding) -> bool:
    """An inline formula is context, and a step only where something was found."""
    is_decided = finding.verdict in (Verdict.PROVED, Verdict.REFUTED)
    is_faulty_comment = chain.is_assumed and finding.verdict is not Verdict.GIVEN
    return chain.is_display or is_decided or is_faulty_comment or finding.decision.timed_out


def _as_read(readings: Readings, chain: Chain, link: Link, finding: Finding) -> tuple[str, tuple[str, ...]]:
    if readings.terms(chain, link) is None:
        return "", ()
    reading = finding.reading or readings.sides(chain, link.left, link.right)
    sides = zip(map(latex, reading.terms), (link.left, link.right), strict=True)
    left, right = (text + r" + \mathrm{const}" * side.has_constant for text, side in sides)
    return f"{left} {link.sign} {right}", tuple(reading.notes)


def _reported(step: Step, context: Context, finding: Finding) -> CheckedStep:
    link = step.link
    reading, notes = _as_read(context.readings, step.turn.chain, link, finding)
    notes += finding.notes
    if finding.doubts:
        notes += (f"the proof rests on line {', '.join(finding.doubts)}, which is not proved",)
    place = link.span, link.line, link.end_line, link.column
    said = reading, tuple(dict.fromkeys(notes)), finding.hints, finding.assume
    rests_on = tuple(f"line {line}" for line in finding.doubts)
    decision = replace(told(finding, step, context), rests_on=rests_on)
    found = CheckedStep(link.id, *place, link.source, decision, link.cell, link.label, finding.title, *said)
    return replace(found, sides=(link.left.source, link.right.source))


def _with_repairs(step: CheckedStep, finding: Finding, offers: list[Offer]) -> CheckedStep:
    """The likeliest repair is told in the source's own LaTeX, where that can be done."""
    hint = offers[0].hint if offers else f"{finding.mendings[0].edit}, {finding.mendings[0].outcome}"
    return replace(step, hints=(hint, *step.hints), fixes=tuple(dict.fromkeys(it.fix for it in offers)))


def checking(
    page: Page,
    *,
    skip: Mapping[str, Decision] = MappingProxyType({}),
    starting: Callable[[str], None] = lambda _: None,
    judge: Judge = check_step,
    answers: Answers | None = None,
) -> Iterator[tuple[int, CheckedStep]]:
    """Each step of `page` as soon as it has its verdict, with its rank in the order written.

    `starting` is told the id of each step before work on it begins, and the empty string before other work. A
    step whose id is in `skip` is not looked at, and gets that decision. `answers` are those of the prover and
    the evaluator that are known already, and gain the new ones.
    """
    page, shift = with_conventions(page)
    chains, known = chains_of(page, starting), {} if answers is None else answers
    ranks = {link: rank for rank, link in enumerate(link for chain in chains for link in chain.links)}

    def judge_recalling(step: Step, context: Context) -> Finding:
        with recalling(known):
            return judge(step, context)

    guard = Guard(skip, starting)
    for step, context, finding in check_chains(page, chains, guard, judge_recalling):
        if _is_reported(step.turn.chain, finding) and step.link.span >= shift:
            starting("")
            found = _reported(step, context, finding)
            if finding.mendings:
                fixer = Fixer(page, shift, context.readings, step.turn.chain, step.link)
                offers = guard.run(step.link, partial(fixer.offers, finding))
                found = _with_repairs(found, finding, [] if isinstance(offers, Finding) else offers)
            yield ranks[step.link], replace(found, span=found.span - shift)


def check_page(page: Page, **options: Any) -> list[CheckedStep]:
    """The steps of `page` in the order written. The `options` are those of `checking`."""
    return [step for _, step in sorted(checking(page, **options))]
