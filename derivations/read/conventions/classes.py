"""Relations between sets of functions that say nothing as they stand."""

from collections.abc import Sequence

from derivations.errors import UnsupportedError
from derivations.read.context import Context
from derivations.terms.claim import Premise
from derivations.terms.fields.asymptotics import Growth, has_growth
from derivations.terms.fields.calculus import UpToConstant
from derivations.terms.nodes import Call, Define, Rel, Term
from derivations.terms.printing import latex
from derivations.terms.traverse import families, family, free_symbols, subterms


def _check(statement: Term, premises: Sequence[Term], context: Context) -> None:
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


def usable(statement: Term, premises: Sequence[Premise], context: Context) -> Sequence[Premise]:
    """The premises, less those of a page's bounds on growth that the statement can have no use for."""
    _check(statement, [premise.statement for premise in premises], context)
    if context.premises_are_complete:
        return premises

    def is_of_use(fact: Term) -> bool:
        return has_growth(statement) and isinstance(fact, Rel) and isinstance(fact.left, Call)

    return [p for p in premises if not has_growth(p.statement) or is_of_use(p.statement)]
