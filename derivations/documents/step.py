"""One step of a document with its verdict. Plain data, which crosses processes and is cached as JSON."""

from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

from derivations.decision import Condition, Counterexample, Decision, ProofStep, Verdict

if TYPE_CHECKING:
    from derivations.explain.calculation import Calculation


@dataclass(frozen=True)
class Fix:
    """A repair: `text` in place of a stretch of the source, which ends just before `end_column`."""

    line: int
    column: int
    end_line: int
    end_column: int
    text: str


@dataclass(frozen=True)
class CheckedStep:
    """A relation as its author wrote it, and what is known about it.

    `line` and `column` (from 1) hold the relation sign, and `end_line` is where the right side ends. In a
    notebook they count within `cell`. `span` is the place of the step's formula in `Page.spans`.

    `id` is unique on the page and survives edits elsewhere: the label, or else a digest of the text, and a
    count from the second step on (`eq:mean`, `eq:mean#2`). `label` is the equation's own number or label, if
    it has one. `title` is for headings, such as `(18) → (19)`, and may be empty.

    `source` is the whole step in the author's LaTeX with its left side filled in, and `reading` is the LaTeX
    of how it was read, empty if it was not. `notes` say which way an ambiguity was taken and which undecided
    facts a proof rests on. `hints` are proved repairs and missing premises. Both are text with mathematics
    between dollar signs, and a hint quotes the source between backquotes. `assume` holds the LaTeX of
    premises with which the step is proved, for an `assume:` comment. `sides` are the two sides of `source`.
    Of the `fixes`, the likeliest is first, and it is the one that the first hint tells of.
    """

    id: str
    span: int
    line: int
    end_line: int
    column: int
    source: str
    decision: Decision
    cell: int | None = None
    label: str = ""
    title: str = ""
    reading: str = ""
    notes: tuple[str, ...] = ()
    hints: tuple[str, ...] = ()
    assume: tuple[str, ...] = ()
    sides: tuple[str, str] = ("", "")
    fixes: tuple[Fix, ...] = ()

    @property
    def verdict(self) -> Verdict:
        return self.decision.verdict

    def calculation(self) -> "Calculation | None":
        """The lines between its sides, if it is proved. They are worked out now, which loads the prover."""
        from derivations.explain.calculation import calculate

        return calculate(self.decision, self.source)

    def to_data(self) -> dict[str, Any]:
        """The step as JSON values, from which `from_data` rebuilds it."""
        return asdict(self)

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "CheckedStep":
        fixes = tuple(Fix(**fix) for fix in data["fixes"])
        return cls(**_fields(data, decision=_decision(data["decision"]), fixes=fixes))


def _fields(data: dict[str, Any], **rebuilt: Any) -> dict[str, Any]:
    return {key: tuple(value) if isinstance(value, list) else value for key, value in data.items()} | rebuilt


def _proof(data: dict[str, Any]) -> ProofStep:
    return ProofStep(**_fields(data, parts=tuple(map(_proof, data["parts"]))))


def _counterexample(data: dict[str, Any]) -> Counterexample:
    values = tuple((symbol, value) for symbol, value in data["values"])
    return Counterexample(**_fields(data, values=values))


def _decision(data: dict[str, Any]) -> Decision:
    nested = {
        "verdict": Verdict(data["verdict"]),
        "conditions": tuple(Condition(**condition) for condition in data["conditions"]),
        "proof": data["proof"] and _proof(data["proof"]),
        "counterexample": data["counterexample"] and _counterexample(data["counterexample"]),
    }
    return Decision(**_fields(data, **nested))
