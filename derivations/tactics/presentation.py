"""Proofs, for people."""

from collections.abc import Sequence

from derivations.decision import ProofStep
from derivations.kernel.core.record import Applied, Event
from derivations.kernel.core.scope import Style
from derivations.kernel.proof.goals import Goal, Proof
from derivations.kernel.verdict.notation import balanced, ordinary
from derivations.kernel.verdict.reported import labels
from derivations.terms.build import (
    ZERO,
    as_difference,
)
from derivations.terms.claim import Premise
from derivations.terms.nodes import (
    Rel,
    Term,
)
from derivations.terms.printing import latex
from derivations.terms.traverse import size

_LARGEST_SHOWN = 600


def _sides(goal: Goal) -> tuple[Term, Term]:
    return as_difference(goal.term) or (goal.term, ZERO)


def _shown(goal: Goal) -> str:
    if size(goal.term) > _LARGEST_SHOWN:
        return rf"\dots {latex(Rel(goal.op, ZERO, ZERO))[1:]}"
    return latex(ordinary(Rel(goal.op, *_sides(goal))))


def _style_note(style: Style, before: Style) -> str:
    notes = {
        "first": f"start every range at {style.first}",
        "trim": f"peel the last {style.trim} terms",
        "axes": "order the indices",
        "entries": "write matrices by their entries",
        "closed_forms": "use the table of sums and integrals",
        "descending": "use a premise in the other direction",
        "aligned": "start every series at the same index",
        "angle_parts": f"count angles in parts of 1/{style.angle_parts}",
    }
    changed = [note for name, note in notes.items() if getattr(style, name) != getattr(before, name)]
    return ", ".join(changed + [switch for switch in style.switches if switch not in before.switches])


def _common_form(goal: Goal) -> str:
    if goal.scope.absurd is not None:
        return "this case cannot occur"
    left, right = _sides(goal)
    both = goal.op == "=" and right is not ZERO
    form = goal.scope.tidy(left if both else goal.term)
    if size(form) > _LARGEST_SHOWN // 4 or (goal.op == "=" and not both):
        return ""
    return f"{'both sides are' if both else 'the difference is'} ${latex(ordinary(form))}$"


def _note(proof: Proof) -> str:
    if proof.step.rule == "normal form":
        return _common_form(proof.step.goal)
    notes = []
    for argument in proof.step.about:
        if isinstance(argument, Style):
            notes.append(_style_note(argument, proof.step.goal.style))
        elif (
            isinstance(argument, Term)
            and size(argument) <= _LARGEST_SHOWN // 10
            and proof.step.rule != "lemma"
        ):
            notes.append(f"${latex(ordinary(balanced(argument)))}$")
        elif isinstance(argument, str) and argument[0] not in "=>":
            notes.append(argument)
    return ", ".join(notes)


def outline(proof: Proof, premises: Sequence[Premise], earlier: Sequence[Event] = ()) -> ProofStep:
    events = (*earlier, *proof.step.events)
    rewrites = tuple(dict.fromkeys(event.rewrite for event in events if isinstance(event, Applied)))
    parts = tuple(outline(part, premises) for part in proof.parts)
    return ProofStep(
        proof.step.rule, _shown(proof.step.goal), _note(proof), rewrites, labels(events, premises), parts
    )
