"""How tightly a printed term holds together, and the one entry to the printers of all kinds."""

import re
from collections.abc import Iterable
from functools import singledispatch

from derivations.terms.nodes import (
    Term,
)
from derivations.terms.registry import prints
from derivations.terms.traverse import children, per_term

# How tightly a printed term holds together. An OPEN one, such as a sum, swallows the factors after it.
STATEMENT, SUM, OPEN, PRODUCT, POWER, ATOM = range(6)
Printed = tuple[str, int]

TALL = re.compile(r"\\(frac|sum|prod|int|binom|begin)")


@singledispatch
def by_class(term: Term) -> Printed:
    """The files beside this one register the classes of `nodes`, for their subclasses too."""
    if hasattr(term, "readable"):
        return printed(term.readable())
    return rf"\operatorname{{{type(term).__name__.strip('_')}}}({listed(children(term))})", POWER


@per_term
def printed(term: Term) -> Printed:
    """Its LaTeX, and how tightly that holds together."""
    return (prints.of(term) or by_class.dispatch(type(term)))(term)


def latex(term: Term) -> str:
    r"""The LaTeX of any term.

    >>> from derivations.terms.nodes import Mul, Pow, Sym
    >>> from derivations.terms.build import num
    >>> latex(Mul((Sym("x", (Sym("i"),)), Pow(Sym("n"), num(-1)))))
    '\\frac{x_i}{n}'
    """
    return printed(term)[0]


def fenced(text: str, left: str = "(", right: str = ")") -> str:
    return rf"\left{left}{text}\right{right}" if TALL.search(text) else f"{left}{text}{right}"


def at_level(term: Term, level: int) -> str:
    text, own = printed(term)
    return text if own >= level else fenced(text)


def script(text: str) -> str:
    return text if len(text) == 1 else f"{{{text}}}"


def listed(terms: Iterable[Term]) -> str:
    return ", ".join(map(latex, terms))
