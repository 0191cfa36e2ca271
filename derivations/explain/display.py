"""A result as text for a terminal and as HTML for a notebook."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from html import escape

from derivations.decision import CONDITIONAL, Counterexample, Decision, ProofStep, Verdict
from derivations.terms.claim import Claim
from derivations.terms.printing import latex
from derivations.wording import cited, conditional_verdict, failure, printable, sentence

_MAX_PROOF_LINES, _MAX_GOAL = 200, 400
_COLOURS = {Verdict.PROVED: "#1a7f37", CONDITIONAL: "#0e7490", Verdict.REFUTED: "#cf222e"}


@dataclass(frozen=True)
class Account:
    """All that is to be shown. `additions` are missing premises, ready to paste."""

    claim: Claim | None
    decision: Decision
    unused: tuple[str, ...]
    hints: tuple[str, ...]
    additions: tuple[str, ...]
    needs: Mapping[str, Counterexample | None]
    proof: ProofStep | None

    @property
    def statement(self) -> str:
        return sentence(latex(self.claim.statement)) if self.claim else ""

    def remarks(self) -> Iterator[tuple[str, str]]:
        """Pairs of a heading and a line of plain text."""
        if self.decision.reason:
            yield "reason", sentence(self.decision.reason)
        if self.decision.uses:
            yield "uses", cited(self.decision.uses)
        if self.unused:
            yield "unused", cited(self.unused)
        for label, example in self.needs.items():
            yield f"without {cited([label])}", failure(example) if example else "no counterexample was found"
        yield from (("note", sentence(note)) for note in (self.claim.notes if self.claim else ()))
        yield from (("help", sentence(hint)) for hint in self.hints)
        yield from (("assume", printable(addition)) for addition in self.additions)


def _proof_lines(step: ProofStep, depth: int = 0) -> Iterator[str]:
    goal = sentence(step.goal)
    yield "  " * depth + (goal if len(goal) <= _MAX_GOAL else goal[:_MAX_GOAL] + "…")
    rules = ", ".join(dict.fromkeys([*step.rewrites, step.rule]))
    grounds = [sentence(step.note), f"from {cited(step.uses)}" if step.uses else ""]
    yield "  " * depth + "; ".join(filter(None, [f"  by {rules}", *grounds]))
    for part in step.parts:
        yield from _proof_lines(part, depth + (len(step.parts) > 1))


def _proof(step: ProofStep) -> list[str]:
    lines = [*_proof_lines(step)]
    return lines if len(lines) <= _MAX_PROOF_LINES else [*lines[:_MAX_PROOF_LINES], "…"]


def as_text(account: Account) -> str:
    lines = [failure(example)] if (example := account.decision.counterexample) else []
    lines += [f"{heading}: {text}" for heading, text in account.remarks()]
    if account.proof:
        lines += ["proof:", *(f"  {line}" for line in _proof(account.proof))]
    headline = ": ".join(filter(None, [conditional_verdict(account.decision), account.statement]))
    return "\n".join([headline, *(f"   {line}" for line in lines)])


def _table(rows: list[tuple[str, str]]) -> str:
    cell = 'style="text-align: left"'
    body = "".join(
        f"<tr><th {cell}>{escape(name)}</th><td {cell}>{escape(text)}</td></tr>" for name, text in rows
    )
    return f"<table>{body}</table>" if rows else ""


def as_html(account: Account) -> str:
    """All of it is text, so neither the browser nor MathJax acts on anything in a claim."""
    decision, colour = account.decision, _COLOURS.get(account.decision.status, "#9a6700")
    verdict = f'<strong style="color: {colour}">{escape(conditional_verdict(decision))}</strong>'
    parts = [f"<p>{verdict}{': ' * bool(account.claim)}{escape(account.statement)}</p>"]
    if example := decision.counterexample:
        values = [(sentence(symbol), value) for symbol, value in example.values]
        parts.append(_table([*values, ("left side", example.left), ("right side", example.right)]))
    parts.append(_table([*account.remarks()]))
    if account.proof:
        lines = escape("\n".join(_proof(account.proof)))
        parts.append(f"<details><summary>proof</summary><pre>{lines}</pre></details>")
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'
