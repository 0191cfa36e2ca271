"""The kernel's word on one line, under the premises and the conditions of its step."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from derivations.decision import Condition, Decision, Verdict
from derivations.errors import DerivationsError, OutOfBudgetError, OutOfTimeError
from derivations.evaluate import Effort, examine
from derivations.kernel.core.record import Meter
from derivations.kernel.proof.obligations import Obligation
from derivations.kernel.verdict.judge import Findings, judge
from derivations.kernel.verdict.notation import ordinary
from derivations.kernel.verdict.reported import described
from derivations.proving import WORK
from derivations.tactics.candidates import evident
from derivations.tactics.presentation import outline
from derivations.tactics.side_conditions import find_proofs
from derivations.terms.build import unquantified
from derivations.terms.claim import Claim, Premise
from derivations.terms.nodes import Rel, Term

_WORK, _SEARCH_WORK = WORK // 10, WORK // 60


class _StepsModel(NamedTuple):
    """The proof of the step has found a point that meets its premises, so no line needs one of its own."""

    has_model: bool = True
    agreed: int = 1
    disagreed: bool = False
    reason: str = ""


def _is_equation(premise: Premise) -> bool:
    return isinstance(core := unquantified(premise.statement), Rel) and core.op == "="


class Checker:
    """That both ends of the step have a value is a premise of each line. `granted` are its conditions."""

    def __init__(self, claim: Claim, granted: Sequence[Condition]) -> None:
        defined = Obligation(claim, Meter(WORK)).conditions
        self.premises = claim.premises + tuple(Premise(ordinary(c), "", implicit=True) for c in defined)
        self._granted = {condition.text for condition in granted}.union(map(described, defined))
        self._known: dict[Claim, Decision | None] = {}
        self._proved: dict[tuple[Term, Term | None], list[Decision]] = {}

    def proof(
        self, statement: Term, cites: Sequence[str] | None, given: Term | None = None
    ) -> Decision | None:
        """From no stated equation but those that it `cites`, or else from all. Definitions always hold.

        Its conditions are those that the step does not imply.
        """
        kept = (
            p for p in self.premises if cites is None or p.implicit or p.label in cites or not _is_equation(p)
        )
        claim = Claim(statement, (*kept, *([Premise(given, "", implicit=True)] if given else [])))
        if claim not in self._known:
            found = _proof(claim)
            self._known[claim] = found and replace(found, conditions=self._new(claim, found.conditions))
            if kept_proof := self._known[claim]:
                self._proved.setdefault((statement, given), []).append(kept_proof)
        return self._known[claim]

    def known_proof(self, statement: Term, given: Term | None = None) -> Decision | None:
        """Of the proofs found so far, one with the fewest conditions."""
        proofs = self._proved.get((statement, given), ())
        return min(proofs, key=lambda proof: len(proof.conditions), default=None)

    def any_proof(self, statement: Term, given: Term | None = None) -> Decision | None:
        return self.known_proof(statement, given) or self.proof(statement, None, given)

    def holds(self, statement: Term) -> bool:
        """With no condition of its own."""
        return (proof := self.any_proof(statement)) is not None and not proof.conditions

    def _new(self, claim: Claim, conditions: Sequence[Condition]) -> tuple[Condition, ...]:
        texts = {condition.text for condition in conditions} - self._granted
        for term in Obligation(claim, Meter(WORK)).conditions if texts else ():
            if described(term) in texts and _proof(Claim(ordinary(term), self.premises)):
                texts.remove(described(term))
        return tuple(condition for condition in conditions if condition.text in texts)


def _proof(claim: Claim) -> Decision | None:
    def findings(asked: Claim) -> Findings:
        return _StepsModel() if asked.statement is claim.statement else examine(asked, Effort.CONFIRM)

    search = partial(find_proofs, assume_signs=False, with_sympy=False, search_work=_SEARCH_WORK)
    try:
        found = judge(claim, _WORK, search, evident, findings)
        if found.decision.verdict is not Verdict.PROVED:
            return None
        return replace(found.decision, proof=outline(found.proofs[0], claim.premises, found.earlier))
    except (DerivationsError, OutOfBudgetError, OutOfTimeError, RecursionError):
        return None
