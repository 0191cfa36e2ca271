"""From a page to its checked steps: the order in which chains are judged and become facts."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from types import MappingProxyType

from derivations.decision import Decision, Verdict
from derivations.documents.context.announcements import announcements, sequels
from derivations.documents.context.customs import Customs
from derivations.documents.context.facts import Fact, Facts
from derivations.documents.context.patterns import is_name
from derivations.documents.context.readings import Meanings
from derivations.documents.context.similarity import outline
from derivations.documents.policy.finding import GIVEN, Finding, undecided
from derivations.documents.policy.links import LinkJudge
from derivations.documents.policy.new_facts import Judged, is_equality, lessons
from derivations.documents.policy.roles import Context
from derivations.documents.sources.page import Page
from derivations.documents.step import CheckedStep
from derivations.documents.structure.chains import Chain, Link, chains_of
from derivations.documents.structure.rows import Joint
from derivations.errors import OutOfTimeError
from derivations.terms.nodes import Term
from derivations.terms.printing import latex

# How many chains after a display may still belong to its "where ...".
_LOOK_AHEAD = 12
# How many earlier links a link knows of, so that a long chain takes linear time.
_LOOK_BACK = 8
_TIMED_OUT = Finding(Decision(Verdict.OPEN, "the time for this step ran out", timed_out=True))


class _PageJudge:
    def __init__(self, page: Page, skip: Mapping[str, Decision], starting: Callable[[str], None]) -> None:
        self.skip, self.starting = skip, starting
        self.chains = chains_of(page, starting)
        self.meanings = Meanings(page, self.chains)
        self.findings: dict[Link, Finding] = {}
        self._read_links()
        self.announced = announcements(self.chains, self.meanings.members)
        places = sequels(self.chains, self.meanings.members).items()
        self.sequels = {self.chains[place]: self.chains[later] for place, later in places}
        self.results = {self._equation(chain, -1) for chain in self.announced} - {()}
        self.facts, self.customs = Facts(), Customs()
        self.above: Fact | None = None
        self.rearranged: Judged | None = None
        self.spoiled: set[Term] = set()
        self.learnt: set[Chain] = set()

    def _guarded(self, link: Link, work: Callable[[], Finding | None]) -> Finding | None:
        """A step that is stuck or that crashes costs only itself."""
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

    def _read_links(self) -> None:
        for chain in self.chains:
            for link in chain.links:
                if failure := self._guarded(link, partial(self.meanings.prepare, chain, link)):
                    self.findings[link] = failure
                    self.meanings.give_up(link, failure.decision.reason)

    def _equation(self, chain: Chain, place: int) -> tuple[str, ...]:
        """The outlines of the chain's first side and of the side at `place`. Empty if either is unread."""
        members = self.meanings.members(chain)
        sides = [side for side in (members[0], members[place]) if side] if chain.links else []
        return tuple(map(outline, sides)) if len(sides) == 2 else ()

    def _explanations(self, place: int) -> Iterator[Chain]:
        """The equations that follow a display to explain it, as in "..., where $a = b$"."""
        chain = self.chains[place]
        for later in self.chains[place + 1 : place + 1 + _LOOK_AHEAD]:
            if later.setting.sentence != chain.setting.sentence and not later.setting.explains:
                return
            is_beside = later.span == chain.span and later.joint is Joint.BESIDE
            if (is_beside or (later.span > chain.span and later.is_premise)) and later.links:
                yield later

    def _learn_ahead(self, place: int) -> None:
        """Take each explanation as a fact, unless it restates a step or the page knows its left side."""
        members = self.meanings.members(self.chains[place])
        for later in self._explanations(place):
            link, left = later.links[0], self.meanings.members(later)[0]
            if not left or not is_equality(link) or later in self.learnt or later in self.announced:
                continue
            is_definition = is_name(left) and left is not members[0]
            is_reason = later.setting.explains and not later.is_display and left not in members
            if (is_definition or is_reason) and not any(self.facts.rules_for(left)):
                self.learnt.add(later)
                for fact in lessons(self.meanings, later, [(link, self.findings.setdefault(link, GIVEN))]):
                    self.facts.add(fact)

    def _context(self, chain: Chain) -> Context:
        context = Context(self.meanings, self.facts, self.customs, chain, spoiled=self.spoiled)
        if chain in self.announced:
            return replace(context, is_result=True)
        is_later_row = self.rearranged is not None and self.rearranged[0].span == chain.span
        verdict = self.rearranged[1].verdict if self.rearranged and is_later_row else None
        return replace(
            context,
            above=self.above,
            sequel=self.sequels.get(chain),
            is_result=bool(chain.links) and self._equation(chain, 1) in self.results,
            is_rearranging=verdict is Verdict.PROVED,
            is_after_slip=verdict is Verdict.REFUTED and chain.joint is not Joint.BESIDE,
        )

    def _judge(self, chain: Chain) -> None:
        context = self._context(chain)
        judged: list[Judged] = []
        for link in chain.links:
            judge = LinkJudge(context, link, judged[-_LOOK_BACK:], len(judged))
            finding = self.findings.get(link) or self._guarded(link, judge.finding) or GIVEN
            if context.is_result and finding.doubts and (not judged or chain in self.announced):
                finding = undecided(f"its derivation is not proved at line {', '.join(finding.doubts)}")
            self.findings[link] = finding
            judged.append((link, finding))
        self.starting("")
        self._learn(chain, judged)

    def _learn(self, chain: Chain, judged: list[Judged]) -> None:
        facts = list(lessons(self.meanings, chain, judged))
        for fact in facts:
            self.facts.add(fact)
            self.customs.notice(fact)
        if not (chain.is_display and judged) or chain in self.announced or chain.joint is Joint.BESIDE:
            return
        is_refuted = any(finding.verdict is Verdict.REFUTED for _, finding in judged)
        if is_refuted:
            self.spoiled.update(filter(None, self.meanings.members(chain)[:1]))
        if judged[0][1].is_rearrangement:
            self.rearranged = judged[0]
        self.above = facts[-1] if facts and not is_refuted else None

    def run(self) -> None:
        due: dict[int, list[Chain]] = defaultdict(list)
        for place, chain in enumerate(self.chains):
            if chain in self.announced:
                due[self.announced[chain]].append(chain)
            else:
                if chain.is_display:
                    self._learn_ahead(place)
                self._judge(chain)
            for result in due.pop(place, ()):
                self._judge(result)

    def _reading(self, chain: Chain, link: Link) -> tuple[str, tuple[str, ...]]:
        if self.meanings.terms(chain, link) is None:
            return "", ()
        reading = self.findings[link].reading or self.meanings.sides(chain, link.left, link.right)
        sides = zip(map(latex, reading.terms), (link.left, link.right), strict=True)
        left, right = (text + r" + \mathrm{const}" * side.has_constant for text, side in sides)
        return f"{left} {link.sign} {right}", tuple(reading.notes)

    def _step(self, chain: Chain, link: Link) -> CheckedStep:
        finding = self.findings[link]
        reading, notes = self._reading(chain, link)
        notes += finding.notes
        if finding.doubts:
            notes += (f"the proof rests on line {', '.join(finding.doubts)}, which is not proved",)
        place = link.span, link.line, link.end_line, link.column
        told = reading, notes, finding.hints, finding.assume
        return CheckedStep(
            link.id, *place, link.source, finding.decision, link.cell, link.label, finding.title, *told
        )

    def steps(self) -> Iterator[CheckedStep]:
        """An inline formula is context, and a step only where something was found."""
        for chain in self.chains:
            for link in chain.links:
                finding = self.findings[link]
                is_decided = finding.verdict in (Verdict.PROVED, Verdict.REFUTED)
                is_faulty_comment = chain.is_assumed and finding.verdict is not Verdict.GIVEN
                if chain.is_display or is_decided or is_faulty_comment or finding.decision.timed_out:
                    yield self._step(chain, link)


def check_page(
    page: Page,
    *,
    skip: Mapping[str, Decision] = MappingProxyType({}),
    starting: Callable[[str], None] = lambda _: None,
) -> list[CheckedStep]:
    """The steps of `page` in the order written, each with its verdict.

    `starting` is told the id of each step before work on it begins, and the empty string before other work. A
    step whose id is in `skip` is not looked at, and gets that decision.
    """
    judge = _PageJudge(page, skip, starting)
    judge.run()
    return list(judge.steps())
