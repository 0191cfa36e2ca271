"""A result as text for a terminal and as HTML for a notebook."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from html import escape

from derivations.decision import CONDITIONAL, Counterexample, Decision, Verdict
from derivations.explain.calculation import Calculation, Line
from derivations.terms.claim import Claim
from derivations.terms.plaintext import MARKS
from derivations.terms.printing import latex
from derivations.wording import cited, conditional_verdict, failure, printable, sentence

_WIDTH = 110
_LEFT = 'style="text-align: left"'
_COLOURS = {Verdict.PROVED: "#1a7f37", CONDITIONAL: "#0e7490", Verdict.REFUTED: "#cf222e"}


@dataclass(frozen=True)
class Account:
    """All that is to be shown. `additions` are missing premises, ready to paste, and the lines of
    `pointer` show the repair in the source."""

    claim: Claim | None
    decision: Decision
    unused: tuple[str, ...]
    hints: tuple[str, ...]
    additions: tuple[str, ...]
    needs: Mapping[str, Counterexample | None]
    proof: Calculation | None
    pointer: tuple[str, ...] = ()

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


def _pieces(line: Line) -> list[str]:
    """The plain text of a line, in stretches of which every second one is new."""
    text = sentence(f"{line.relation} {line.marked(*MARKS)}")
    return re.split("|".join(MARKS), text if line.relation else f"  {text}")


def _width(text: str) -> int:
    return sum(not unicodedata.combining(character) for character in text)


def calculation_text(calculation: Calculation) -> Iterator[str]:
    """Each line, and under it a mark on what is new, with the reason."""
    for line in calculation.lines:
        pieces = _pieces(line)
        yield "".join(pieces)
        marks = "".join(" ^"[place % 2] * _width(piece) for place, piece in enumerate(pieces)).rstrip()
        grounds = sentence(line.grounds)
        if len(marks) + len(grounds) > _WIDTH and marks:
            yield from (marks, f"    {grounds}")
        elif grounds:
            yield f"{marks or ' '} {grounds}"


def _html_rows(lines: Iterable[Line]) -> str:
    rows = []
    for line in lines:
        pieces = (f"<mark>{escape(p)}</mark>" if n % 2 else escape(p) for n, p in enumerate(_pieces(line)))
        grounds = escape(sentence(line.grounds))
        if line.finer:
            grounds = f"<details><summary>{grounds}</summary>{_html_rows(line.finer)}</details>"
        rows.append(f"<tr><td {_LEFT}>{''.join(pieces)}</td><td {_LEFT}>{grounds}</td></tr>")
    return f"<table>{''.join(rows)}</table>"


def calculation_html(calculation: Calculation) -> str:
    """A table of text, in which a folded line opens to its finer ones."""
    return _html_rows(calculation.lines)


def as_text(account: Account) -> str:
    lines = [failure(example)] if (example := account.decision.counterexample) else []
    lines += [f"{heading}: {text}" for heading, text in account.remarks()]
    lines += (f"| {line}" for line in account.pointer)
    if account.proof:
        lines += ["proof:", *(f"  {line}" for line in calculation_text(account.proof))]
    headline = ": ".join(filter(None, [conditional_verdict(account.decision), account.statement]))
    return "\n".join([headline, *(f"   {line}" for line in lines)])


def _table(rows: list[tuple[str, str]]) -> str:
    body = "".join(
        f"<tr><th {_LEFT}>{escape(name)}</th><td {_LEFT}>{escape(text)}</td></tr>" for name, text in rows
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
        parts.append(f"<details><summary>proof</summary>{calculation_html(account.proof)}</details>")
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'
