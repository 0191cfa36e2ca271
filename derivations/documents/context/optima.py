"""The custom that constants, positive factors and logarithms do not move an argmax."""

import re
from collections.abc import Iterator, Sequence

from derivations.documents.context.patterns import Custom, Rule
from derivations.documents.context.similarity import has_logarithm
from derivations.terms.build import MINUS_ONE, TRUE, add, factors_of, fn, mul, neg
from derivations.terms.nodes import Add, Big, Call, Mul, Num, Pow, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.traverse import families, subterms

_OPTIMUM = re.compile(r"\\mathrm\{arg(max|min)\}(_\{.*\}\(#\d+\))")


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


def optima(sides: Sequence[Term]) -> Iterator[Custom]:
    """Both sides as the argmax of what matters, if each is an argmax or an argmin."""
    calls = [side for side in sides if isinstance(side, Call) and _OPTIMUM.fullmatch(side.name)]
    for call in calls if len(calls) == len(sides) else ():
        kind, rest = _OPTIMUM.findall(call.name)[0]
        *variables, body = call.args
        names = frozenset(name for variable in variables for name, _ in families(variable))
        if not has_logarithm(body) and any(map(has_logarithm, calls)) and kind == "max":
            body = fn("log", body)
        dropped: list[Term] = []
        essence = _essence(body if kind == "max" else neg(body), names, dropped)
        words = "what is left out does not move the optimum"
        words += "".join(f", ${latex(factor)} > 0$" for factor in dict.fromkeys(dropped))
        if (value := Call(rf"\mathrm{{argmax}}{rest}", (*variables, essence), (), call.shape)) is not call:
            yield Rule(call, value), words
