"""A verdict with what backs it: premises, side conditions, the proof or the counterexample."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from docutils import nodes

from derivations.decision import Counterexample, Decision, ProofStep
from derivations.sphinxext.elements import (
    Content,
    badge,
    box,
    fold,
    formula,
    listing,
    math,
    paragraph,
    span,
    table,
    words,
)

# Turns the name of a premise into a link to where it is stated.
Cite = Callable[[str], Content]

# Nobody reads more of a proof than this, and a browser would have to typeset it all.
MOST_MOVES = 40
LONGEST_GOAL = 2500


def evidence(
    decision: Decision,
    cite: Cite,
    *,
    remarks: Sequence[nodes.Node] = (),
    details: Sequence[nodes.Node] = (),
    needs: Mapping[str, Counterexample] | None = None,
    hints: Sequence[str] = (),
) -> list[nodes.Node]:
    """`remarks` follow the verdict on its line. `details` are folded away with the proof, and so are `needs`:
    for a premise, the counterexample that shows why the step cannot do without it.
    """
    line = _verdict_line(decision, cite, remarks)
    proof = [_Proof(cite).moves(decision.proof)] if decision.proof else []
    afterword = [
        _counterexample(example, ["False without ", cite(name)]) for name, example in (needs or {}).items()
    ]
    shown: list[nodes.Node] = []
    if proof or details:
        shown.append(fold("verdict has-proof" if proof else "verdict", line, [*details, *proof, *afterword]))
    else:
        shown.append(paragraph("verdict", *line))
    if decision.reason:
        shown.append(paragraph("reason", *words(decision.reason)))
    if decision.counterexample:
        shown.append(_counterexample(decision.counterexample, ["Counterexample"]))
    return shown + [paragraph("hint", nodes.strong("", "Hint: "), *words(hint)) for hint in hints]


def _verdict_line(decision: Decision, cite: Cite, remarks: Sequence[nodes.Node]) -> list[Content]:
    line: list[Content] = [badge(decision.status)]
    conditions: list[Sequence[Content]] = [words(condition.text) for condition in decision.conditions]
    if decision.rests_on:
        conditions.append([*_cited(decision.rests_on, cite), " hold" if decision.rests_on[1:] else " holds"])
    if conditions:
        line += [" ", span("conditions", "if ", *listing(conditions))]
    if decision.uses:
        line += [", " if conditions else " ", span("uses", "from ", *_cited(decision.uses, cite))]
    for remark in remarks:
        line += ["; " if len(line) > 1 else " ", remark]
    return line


def _cited(names: Sequence[str], cite: Cite) -> list[Content]:
    return listing([[cite(name)] for name in names])


def _counterexample(example: Counterexample, heading: list[Content]) -> nodes.Node:
    values: list[list[list[Content]]] = [[[math(symbol)], [value]] for symbol, value in example.values]
    sides: list[list[list[Content]]] = [
        [[name], [nodes.strong("", value)]]
        for name, value in (("left side", example.left), ("right side", example.right))
    ]
    return table("counterexample", [heading, ["Value"]], values + sides)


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
            item += paragraph("goal", formula(step.goal))
        item += paragraph("move", *self._caption(step))
        if step.rewrites:
            item += paragraph("rules", "Rewritten by: ", ", ".join(dict.fromkeys(step.rewrites)), ".")
        if len(step.parts) > 1:
            item.extend(box("branch", self.moves(part)) for part in step.parts)
        return item

    def _caption(self, step: ProofStep) -> list[Content]:
        caption: list[Content] = [nodes.strong("", step.rule[:1].upper() + step.rule[1:])]
        if step.note:
            caption += [": ", *words(step.note)]
        if step.uses:
            caption += [", using ", *_cited(step.uses, self.cite)]
        return caption


def _until_branching(step: ProofStep) -> Iterator[ProofStep]:
    yield step
    while len(step.parts) == 1:
        step = step.parts[0]
        yield step


def _size(step: ProofStep) -> int:
    return 1 + sum(map(_size, step.parts))


def row(latex: str, number: str = "", mark: str = "") -> nodes.paragraph:
    """A formula with its equation number, and a badge for a line that needs no more than that."""
    parts: list[Content] = [formula(latex)]
    if mark:
        parts += [" ", badge(mark)]
    if number:
        parts += [" ", span("number", f"({number})")]
    return paragraph("row", *parts)
