"""Books differ in which way round they write the derivative by a vector."""

from typing import NamedTuple

from derivations.read.conventions.dependence import has_derivative
from derivations.read.shapes.kinds import Kinds
from derivations.terms.build import fn
from derivations.terms.claim import Choice, Option, Weight
from derivations.terms.nodes import Derivative, Term
from derivations.terms.traverse import map_children


class Layout(NamedTuple):
    """Whether a page's gradients, and its Jacobians, are the transposes of ours."""

    gradient: bool
    jacobian: bool

    def apply(self, draft: Term, kinds: Kinds, choices: list[Choice]) -> Term:
        if not kinds.outlines or not has_derivative(draft):
            return draft
        if isinstance(draft, Derivative) and isinstance(draft.body, Derivative) and draft.by is draft.body.by:
            return draft
        term = map_children(draft, lambda child: self.apply(child, kinds, choices))
        if not isinstance(term, Derivative) or not kinds.is_array(term.by):
            return term
        if not kinds.is_array(term.body):
            return fn("transpose", term) if self.gradient else term
        usual, other = ("column", "row") if self.jacobian else ("row", "column")
        axis = kinds.context.choose(
            choices,
            "Jacobian",
            Option(usual, f"a Jacobian has a {usual} for each output"),
            Option(other, f"a Jacobian has a {other} for each output", Weight.REMOTE),
        )
        return fn("transpose", term) if axis == "column" else term


LAYOUTS = (Layout(False, False), Layout(False, True), Layout(True, False))
