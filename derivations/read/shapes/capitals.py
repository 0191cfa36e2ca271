"""Undeclared capitals that are multiplied, as in AB = BA, may be matrices. So may letters with hats."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from derivations.read.conventions.randomness import has_moment
from derivations.read.shapes.kinds import Kinds
from derivations.read.shapes.outlines import MATRIX
from derivations.terms.build import is_fn
from derivations.terms.claim import Choice, Option, Weight
from derivations.terms.nodes import Mul, Pow, Sort, Sym, Term
from derivations.terms.traverse import Family, children, families, family, subterms

_KINDRED = ({*"ABCD"}, {*"MN"}, {*"PQ"}, {*"UV"}, {*"WX"})
"""Letters that name matrices together. P V and I R are products of numbers."""
_CONJUGATE = ({*"xp"}, {*"qp"})


def _mixed(term: Term, capitals: set[Family]) -> Iterator[frozenset[Family]]:
    """The groups of capitals whose order matters if they are matrices."""
    for part in subterms(term):
        inside = [own for child in children(part) if (own := families(child) & capitals)]
        is_product = isinstance(part, Mul) and len(inside) > 1
        if inside and (is_product or isinstance(part, Pow) or is_fn(part, "exp")):
            if len(group := frozenset[Family]().union(*inside)) > 1:
                yield group


def _are_kindred(group: frozenset[Family]) -> bool:
    names = [Sym(name).parts for name, _ in group]
    is_operator = all("hat" in name.accents for name in names)
    return is_operator or any({name.letter for name in names} <= letters for letters in _KINDRED)


def _operators(drafts: Sequence[Term], hatted: set[Family]) -> list[frozenset[Family]]:
    """Most letters with hats are estimates. Those that are written in both orders are not, nor x̂ with p̂."""
    products = (part.args for draft in drafts for part in subterms(draft) if isinstance(part, Mul))
    letters = ([own for arg in args for own in families(arg) & hatted] for args in products)
    pairs = {pair for row in letters for pair in pairwise(row) if pair[0] != pair[1]}
    groups = {frozenset(pair) for pair in pairs if pair[::-1] in pairs}
    mixed = (group for draft in drafts for group in _mixed(draft, hatted))
    return [
        *groups,
        *(group for group in mixed if {Sym(name).parts.letter for name, _ in group} in _CONJUGATE),
    ]


def with_capitals(kinds: Kinds, drafts: Sequence[Term], choices: list[Choice]) -> Kinds:
    """`kinds`, in which such capitals are matrices if that is the option taken."""
    parts = (part for draft in drafts for part in subterms(draft) if isinstance(part, Sym))
    symbols = [symbol for symbol in parts if symbol.sort is not Sort.EVENT]
    known = kinds.outlines.keys() | kinds.scalars | kinds.definitions.keys()
    capitals = {family(symbol) for symbol in symbols if symbol.parts.is_capital} - known
    groups = [group for draft in drafts for group in _mixed(draft, capitals)] if len(capitals) > 1 else []
    hatted = {family(s) for s in symbols if "hat" in s.parts.accents and not s.indices}
    hatted -= {family(s) for s in symbols if s.parts.label.isdigit()}
    hatted -= {*kinds.outlines, *kinds.declared, *kinds.definitions}
    if len(hatted) > 1 and not any(map(has_moment, drafts)):
        groups += _operators(drafts, hatted)
    if not groups:
        return kinds
    keys = sorted(frozenset[Family]().union(*groups))
    names = ", ".join(f"${name}$" for name, _ in keys)
    weight = Weight.PLAUSIBLE if any(map(_are_kindred, groups)) else Weight.NONE
    matrices = Option("matrices", f"{names} are matrices", weight, is_wider=True)
    if (
        kinds.context.choose(choices, "capitals", Option("scalars", f"{names} are scalars"), matrices)
        == "scalars"
    ):
        return kinds
    kinds = kinds.extended(())
    kinds.scalars -= set(keys)
    kinds.outlines |= dict.fromkeys(keys, MATRIX)
    return kinds.extended(drafts)
