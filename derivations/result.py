"""What `verify` returns."""

from dataclasses import dataclass, field
from functools import cached_property

from derivations import explain
from derivations.decision import Condition, Counterexample, Decision, ProofStep, Verdict
from derivations.errors import LemmaError
from derivations.evaluate import Effort, examine
from derivations.explain.calculation import Calculation, calculate
from derivations.explain.display import Account, as_html, as_text
from derivations.lemmas.lemma import Lemma
from derivations.lemmas.using import lemma_of
from derivations.terms.build import REALS, unquantified
from derivations.terms.claim import Claim
from derivations.terms.fields.asymptotics import Tends
from derivations.terms.nodes import Member, Property, Term
from derivations.terms.printing import latex


def _only_declares(statement: Term) -> bool:
    if isinstance(body := unquantified(statement), Tends):
        return True
    return (isinstance(body, Member) and body.set is REALS) or (
        isinstance(body, Property) and body.name == "random"
    )


@dataclass(frozen=True, repr=False)
class Result:
    """True only when proved. Each explanation is computed when it is first asked for.

    `claim` is None if it could not be read. `found` is the decision as the prover left it, and `lemmas`
    are those that it was offered. `source` is the LaTeX that it was given, whose signs a calculation keeps.
    `written` has the claim and its premises as they were given.
    """

    claim: Claim | None
    found: Decision
    lemmas: tuple[Lemma, ...] = ()
    source: str = ""
    written: tuple[object, ...] = field(default=(), compare=False)

    @property
    def verdict(self) -> Verdict:
        return self.found.verdict

    @property
    def conditions(self) -> tuple[Condition, ...]:
        return self.found.conditions

    @property
    def outright(self) -> bool:
        """Proved with no condition but that both sides are defined."""
        return self.found.outright

    @property
    def reason(self) -> str:
        return self.found.reason

    @property
    def counterexample(self) -> Counterexample | None:
        return self.found.counterexample

    @cached_property
    def decision(self) -> Decision:
        """The decision, with a proof from as few premises as will do."""
        if not self.claim or self._cited:
            return self.found
        return explain.with_fewest_premises(self.claim, self.found)

    @property
    def _cited(self) -> set[str]:
        return {lemma.name for lemma in self.lemmas}.intersection(self.found.uses)

    def as_lemmas(self) -> tuple[Lemma, ...]:
        """This result as a lemma, which goes by its statement."""
        return (self._lemma,)

    @cached_property
    def _lemma(self) -> Lemma:
        if not (self and self.claim):
            raise LemmaError(f"a lemma must be proved, but this is not:\n{self.explain(hints=False)}")
        return lemma_of(latex(self.claim.statement), self.claim, self.found, self.lemmas)

    @property
    def proof(self) -> ProofStep | None:
        return self.decision.proof

    @cached_property
    def calculation(self) -> Calculation | None:
        """The proof for a person: the lines between the two sides, each with its reason."""
        return calculate(self.decision, self.source)

    @property
    def uses(self) -> tuple[str, ...]:
        return self.decision.uses

    @property
    def unused(self) -> tuple[str, ...]:
        """The stated premises and the lemmas that the proof does without, apart from mere declarations."""
        premises = self.claim.premises if self.claim and self else ()
        stated = (p.label for p in premises if not p.implicit and not _only_declares(p.statement))
        offered = (lemma.name for lemma in self.lemmas if self)
        return tuple(label for label in dict.fromkeys((*stated, *offered)) if label not in self.uses)

    @cached_property
    def needs(self) -> dict[str, Counterexample | None]:
        """For each premise used, the smallest counterexample without it, if one is found."""
        if not (claim := self.claim):
            return {}
        labels = (label for label in self.uses if label not in self._cited)
        return {
            label: examine(explain.without(claim, label), Effort.SEARCH).counterexample for label in labels
        }

    @cached_property
    def repairs(self) -> tuple[explain.Repair, ...]:
        return tuple(explain.repairs(self.claim)) if self.claim and self.verdict is Verdict.REFUTED else ()

    @cached_property
    def fix(self) -> explain.Rewording | None:
        """The likeliest repair as a change to the claim's LaTeX. Its `result` is the edited claim."""
        text, *premises = self.written or [None]
        if not (self.claim and isinstance(text, str) and self.repairs):
            return None
        return explain.in_source(self.repairs[0], self.claim, text, premises)

    @cached_property
    def missing_premises(self) -> tuple[explain.MissingPremise, ...]:
        return tuple(explain.missing_premises(self.claim)) if self.claim and self.counterexample else ()

    @property
    def hints(self) -> tuple[str, ...]:
        """The proved ways to mend the claim, as text with mathematics between dollar signs."""
        return (
            *(f"it is proved if {missing.text}" for missing in self.missing_premises),
            *(f"it is proved {repair.text}" for repair in self.repairs),
        )

    def _account(self, proof: bool, needs: bool, hints: bool) -> Account:
        return Account(
            self.claim,
            self.decision,
            self.unused,
            self.hints if hints else (),
            tuple(text for missing in (self.missing_premises if hints else ()) for text in missing.latex),
            self.needs if needs else {},
            self.calculation if proof else None,
            self.fix.shown() if hints and self.fix else (),
        )

    def explain(self, proof: bool = False, needs: bool = False, hints: bool = True) -> str:
        """The verdict and its grounds. `needs` shows what fails without each premise used."""
        return as_text(self._account(proof, needs, hints))

    def __bool__(self) -> bool:
        return self.verdict is Verdict.PROVED

    def __repr__(self) -> str:
        return self.explain()

    def _repr_html_(self) -> str:
        return as_html(self._account(proof=True, needs=False, hints=True))
