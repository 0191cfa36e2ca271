"""Books differ in which way round they write the derivative by a vector."""

from typing import NamedTuple

from derivations.read.conventions.dependence import has_derivative
from derivations.read.shapes.kinds import Kinds
from derivations.terms.build import fn
from derivations.terms.nodes import Derivative, Term
from derivations.terms.traverse import map_children


class Layout(NamedTuple):
    """Whether a page's gradients, and its Jacobians, are the transposes of ours."""

    gradient: bool
    jacobian: bool

    def apply(self, draft: Term, kinds: Kinds, notes: list[str]) -> Term:
        if not kinds.outlines or not has_derivative(draft):
            return draft
        if isinstance(draft, Derivative) and isinstance(draft.body, Derivative) and draft.by is draft.body.by:
            return draft
        term = map_children(draft, lambda child: self.apply(child, kinds, notes))
        if not isinstance(term, Derivative) or not kinds.is_array(term.by):
            return term
        is_jacobian = kinds.is_array(term.body)
        if is_jacobian:
            axis = "column" if self.jacobian else "row"
            notes.append(f"the layout of a Jacobian is ambiguous, and is read as a {axis} for each output")
        return fn("transpose", term) if (self.jacobian if is_jacobian else self.gradient) else term


LAYOUTS = (Layout(False, False), Layout(False, True), Layout(True, False))
