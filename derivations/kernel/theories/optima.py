"""What does not move an argmax."""

from derivations.kernel.core.axioms import Equation, axiom
from derivations.terms.applications import Optimum, optimum
from derivations.terms.build import MINUS_ONE, TRUE, add, factors_of, fn, mul, neg
from derivations.terms.nodes import Add, Big, Mul, Num, Pow, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.traverse import families, subterms


def _has_plain_sign(factor: Term) -> bool:
    """Whether `factor` is a number, or is positive where its letters are."""
    parts = subterms(factor.base if isinstance(factor, Pow) else factor)
    return isinstance(factor, Num) or all(
        isinstance(part, Sym | Mul | Pow) or (isinstance(part, Num) and part.value > 0) for part in parts
    )


def _essence(term: Term, names: frozenset[str], dropped: list[Term]) -> Term:
    """`term` without its constant summands and the size of its constant factors, which join `dropped`."""

    def varies(part: Term) -> bool:
        return any(name in names for name, _ in families(part))

    if isinstance(term, Add):
        kept = list(filter(varies, term.args))
        return _essence(kept[0], names, dropped) if len(kept) == 1 else add(*kept)
    if isinstance(term, Big) and term.op == "sum" and term.where is TRUE:
        return Big("sum", term.var, term.domain, TRUE, _essence(term.body, names | {term.var.name}, dropped))
    if isinstance(term, Mul):
        constants = [part for part in factors_of(term) if not varies(part) and _has_plain_sign(part)]
        kept = [part for part in factors_of(term) if part not in constants]
        if any(isinstance(part, Num) and not part.value for part in constants) or not kept:
            return term
        dropped += [part for part in constants if families(part)]
        signs = [MINUS_ONE for part in constants if isinstance(part, Num) and part.value < 0]
        return mul(*signs, _essence(kept[0], names, dropped) if len(kept) == 1 else mul(*kept))
    return term


@axiom("same optimum")
def same_optimum(best: Optimum, take_logarithm: bool) -> Equation | None:
    """A constant summand, a positive constant factor and a logarithm do not move an argmax, and an argmin is
    the argmax of the negative."""
    names = frozenset(name for variable in best.over.terms for name, _ in families(variable))
    body = neg(best.body) if best.kind == "min" else fn("log", best.body) if take_logarithm else best.body
    dropped: list[Term] = []
    value = optimum("max", best.over, _essence(body, names, dropped)).but(shape=best.shape)
    signs = "".join(f", ${latex(factor)} > 0$" for factor in dict.fromkeys(dropped))
    return (
        None if value is best else Equation(best, value, f"what is left out does not move the optimum{signs}")
    )
