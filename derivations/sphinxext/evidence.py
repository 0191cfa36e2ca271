"""A verdict with what backs it: premises, side conditions, the proof or the counterexample."""

from collections.abc import Iterator, Mapping, Sequence

from docutils import nodes

from derivations.decision import Counterexample, Decision, ProofStep
from derivations.explain.calculation import Calculation
from derivations.sphinxext.calculation import on_paper, on_screen, to_copy
from derivations.sphinxext.citing import Cite, cited, with_links
from derivations.sphinxext.elements import (
    Content,
    as_nodes,
    badge,
    box,
    fold,
    formula,
    joined,
    listing,
    math,
    paragraph,
    span,
    table,
    words,
)
from derivations.sphinxext.typesetting import pieces, value_as_latex

# Nobody reads more of a proof than this, and a browser would have to typeset it all.
MOST_MOVES = 40
LONGEST_GOAL = 2500


def evidence(
    decision: Decision,
    cite: Cite,
    *,
    calculation: Calculation | None = None,
    place: str = "",
    remarks: Sequence[nodes.Node] = (),
    notes: Sequence[str] = (),
    details: Sequence[nodes.Node] = (),
    needs: Mapping[str, Counterexample] | None = None,
    hints: Sequence[str] = (),
) -> list[nodes.Node]:
    """`place` and `remarks` stand on the verdict's line. `details` are folded away with the proof, and so
    are `needs`: for a premise, the counterexample that shows why the step cannot do without it.
    """
    line = _verdict_line(decision, cite, remarks)
    if place:
        line[1:1] = [" ", span("place", place)]
    proof = _proof(decision, calculation, cite, details)
    afterword = [
        _counterexample(example, ["False without ", cite(name)]) for name, example in (needs or {}).items()
    ]
    shown: list[nodes.Node] = []
    if proof or details:
        shown.append(
            fold("verdict has-proof" if proof else "verdict", line, [*(proof or details), *afterword])
        )
    else:
        shown.append(paragraph("verdict", *line))
    if calculation:
        shown.append(on_paper(calculation, cite))
    shown += [paragraph("reason", *with_links(text, cite)) for text in (decision.reason, *notes) if text]
    if decision.counterexample:
        shown.append(_counterexample(decision.counterexample, ["Counterexample"]))
    return shown + [paragraph("hint", nodes.strong("", "Hint: "), *with_links(it, cite)) for it in hints]


def _proof(
    decision: Decision, calculation: Calculation | None, cite: Cite, details: Sequence[nodes.Node]
) -> list[nodes.Node]:
    """The calculation, and folded beneath it the kernel's own proof."""
    kernel = [*details, _Proof(cite).moves(decision.proof)] if decision.proof else []
    if not calculation:
        return kernel
    asides = [to_copy(calculation), *([fold("aside", ["the kernel’s proof"], kernel)] if kernel else [])]
    return [on_screen(calculation, cite), box("asides", *asides)]


def _verdict_line(decision: Decision, cite: Cite, remarks: Sequence[nodes.Node]) -> list[Content]:
    line: list[Content] = [badge(decision.status)]
    conditions: list[Sequence[Content]] = [
        with_links(condition.text, cite) for condition in decision.conditions
    ]
    if decision.rests_on:
        conditions.append([*cited(decision.rests_on, cite), " hold" if decision.rests_on[1:] else " holds"])
    if conditions:
        line += [" ", span("conditions", "if ", *listing(conditions))]
    if decision.uses:
        line += [", " if conditions else " ", span("uses", "from ", *cited(decision.uses, cite))]
    for remark in remarks:
        line += ["; " if len(line) > 1 else " ", remark]
    return line


def _counterexample(example: Counterexample, heading: list[Content]) -> nodes.Node:
    values = joined([[_value(symbol, value)] for symbol, value in example.values], ", ")
    sides: list[list[list[Content]]] = [[["left side"], [example.left]], [["right side"], [example.right]]]
    point = paragraph("", nodes.strong("", "", *as_nodes(heading)), *([": ", *values] if values else []))
    return box("counterexample", point, table("values", [], sides))


def _value(symbol: str, value: str) -> nodes.Node:
    latex = value_as_latex(value)
    return math(f"{symbol} = {latex}") if latex else span("", math(f"{symbol} = {{}}"), value)


class _Proof:
    """Numbers the moves that follow one another, and indents only where the proof branches."""

    def __init__(self, cite: Cite) -> None:
        self.cite, self.room = cite, MOST_MOVES

    def moves(self, first: ProofStep) -> nodes.enumerated_list:
        moves = nodes.enumerated_list(enumtype="arabic", classes=["dv-proof"])
        for step in _until_branching(first):
            if self.room <= 0:
                moves += nodes.list_item("", paragraph("rules", f"{_size(step)} more moves are not shown."))
                break
            moves += self._move(step)
        return moves

    def _move(self, step: ProofStep) -> nodes.list_item:
        self.room -= 1
        item = nodes.list_item()
        if step.goal and len(step.goal) <= LONGEST_GOAL:
            item += paragraph("goal", formula(*pieces(step.goal)))
        item += paragraph("move", *self._caption(step))
        if step.rewrites:
            item += paragraph("rules", "Rewritten by: ", *words(", ".join(dict.fromkeys(step.rewrites))), ".")
        if len(step.parts) > 1:
            item.extend(box("branch", self.moves(part)) for part in step.parts)
        return item

    def _caption(self, step: ProofStep) -> list[Content]:
        caption: list[Content] = [nodes.strong("", step.rule[:1].upper() + step.rule[1:])]
        if step.note:
            caption += [": ", *words(step.note)]
        if step.uses:
            caption += [", using ", *cited(step.uses, self.cite)]
        return caption


def _until_branching(step: ProofStep) -> Iterator[ProofStep]:
    yield step
    while len(step.parts) == 1:
        step = step.parts[0]
        yield step


def _size(step: ProofStep) -> int:
    return 1 + sum(map(_size, step.parts))


def row(shown: nodes.Node, number: str = "", mark: str = "") -> nodes.paragraph:
    """A formula with its equation number, and a badge for a line that needs no more than that."""
    parts: list[Content] = [shown]
    if mark:
        parts += [" ", badge(mark)]
    if number:
        parts += [" ", span("number", f"({number})")]
    return paragraph("row", *parts)
