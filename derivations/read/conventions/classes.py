"""Relations between sets of functions that say nothing as they stand."""

from collections.abc import Sequence

from derivations.errors import UnsupportedError
from derivations.read.context import Context
from derivations.terms.fields.asymptotics import Growth, has_growth
from derivations.terms.fields.calculus import UpToConstant
from derivations.terms.nodes import Define, Rel, Term
from derivations.terms.printing import latex
from derivations.terms.traverse import families, family, free_symbols, subterms


def check_classes(statement: Term, premises: Sequence[Term], context: Context) -> None:
    """Antiderivatives have no order. On a page, the x of x = O(n) is not meant to be a constant."""
    if not isinstance(statement, Rel):
        return
    if statement.op != "=" and isinstance(statement.left, UpToConstant):
        raise UnsupportedError("antiderivatives are compared only by =")
    if context.premises_are_complete or not has_growth(statement):
        return
    moving = {part.limit.var for part in subterms(statement) if isinstance(part, Growth)}
    defined = {family(premise.name) for premise in premises if isinstance(premise, Define)}
    names = families(statement.left)
    if names and names.isdisjoint(defined) and moving.isdisjoint(free_symbols(statement.left)):
        raise UnsupportedError(f"nothing tells how ${latex(statement.left)}$ grows")
