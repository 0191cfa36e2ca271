"""Relations, and what is built from them."""

from derivations.terms.build import (
    INTEGERS,
    conjuncts,
)
from derivations.terms.nodes import (
    Define,
    ForAll,
    Logic,
    Member,
    Property,
    Rel,
    Term,
)
from derivations.terms.printing.levels import STATEMENT, Printed, by_class, fenced, latex, listed

_RELATIONS = {"!=": r"\ne", "<=": r"\le", ">=": r"\ge"}


def _for_all(term: ForAll) -> str:
    obvious = {Member(var, INTEGERS) for var in term.vars}
    guards = [guard for guard in conjuncts(term.where) if guard not in obvious]
    return rf"{latex(term.body)} \text{{ for all }} {listed(guards or term.vars)}"


def _statement(term: Term) -> str:
    match term:
        case Rel(op, left, right):
            return f"{latex(left)} {_RELATIONS.get(op, op)} {latex(right)}"
        case Logic("not", (Member(element, collection),)):
            return rf"{latex(element)} \notin {latex(collection)}"
        case Logic("not", (inner,)):
            return r"\neg " + fenced(latex(inner))
        case Logic(op, ()):
            return r"\text{true}" if op == "and" else r"\text{false}"
        case Logic(op, args):
            parts = (fenced(latex(arg)) if isinstance(arg, Logic) else latex(arg) for arg in args)
            return rf" \text{{ {op} }} ".join(parts)
        case Member(element, collection):
            return rf"{latex(element)} \in {latex(collection)}"
        case ForAll():
            return _for_all(term)
        case Define(name, value):
            return f"{latex(name)} := {latex(value)}"
        case Property(name, args):
            return rf"{listed(args)} \text{{ {name.removesuffix(' entries')}}}"
    raise AssertionError("each kind of statement has a case")


@by_class.register(Rel | Logic | Member | ForAll | Define | Property)
def _stated(term: Term) -> Printed:
    return _statement(term), STATEMENT
