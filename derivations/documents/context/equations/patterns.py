"""What kind of thing a side of an equation is."""

from derivations.read.conventions.completion import subscripts
from derivations.terms.build import MINUS_ONE, ONE
from derivations.terms.fields.probability import Conditional
from derivations.terms.nodes import (
    Call,
    Const,
    Derivative,
    Entry,
    Expect,
    Fn,
    Mul,
    Num,
    Pow,
    Sym,
    Term,
)
from derivations.terms.traverse import (
    Family,
    children,
    families,
    family,
    per_term,
)


@per_term
def quantities(term: Term) -> frozenset[Family]:
    """The variables, arrays and functions of `term`, without its indices."""
    return families(term).difference(map(family, subscripts(term)))


def is_letter(term: Term) -> bool:
    return isinstance(term, Sym) and not term.indices and term.parts.is_bare


def is_name(term: Term) -> bool:
    """Whether an equation with `term` on its left may simply define it."""
    match term:
        case Derivative(body, by):
            return is_name(body) and (isinstance(body, Call) or families(by).isdisjoint(families(body)))
        case Fn("Var" | "Cov" | "log") | Expect() | Entry() | Pow(_, Num()):
            return is_name(children(term)[0])
        case Conditional("Var" | "Cov", args, event, ()) if event is ONE:
            return is_name(args[0])
    return isinstance(term, Sym | Call)


def is_bare(term: Term) -> bool:
    """Whether `term` is one symbol or number, perhaps with a minus sign."""
    if isinstance(term, Mul) and len(term.args) == 2 and term.args[0] is MINUS_ONE:
        return is_bare(term.args[1])
    return isinstance(term, Sym | Num | Const)
