"""Signs in how a step is written that it does not mean what it was read as.

An author writes nothing idly. A mark that the reading ignores, or an operation that it makes pointless, is
more likely to have been misread.
"""

from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import groupby, pairwise

from derivations.documents.context.defaults import multiplied_letters
from derivations.documents.policy.costs import Cost
from derivations.documents.policy.ingredients import functions
from derivations.documents.policy.weighing import Grounds, given
from derivations.documents.structure.chains import Formula, Link
from derivations.read.tex.syntax import factors, letters, unbraced
from derivations.read.tex.vocabulary import KNOWN_SIGNS, STANDARD
from derivations.terms.build import ZERO, is_fn
from derivations.terms.fields.probability import is_moment
from derivations.terms.nodes import Big, Call, Const, Fn, Num, Pow, Sym, Term
from derivations.terms.traverse import bound_by, children, families, subterms

_STARS = frozenset(("*", r"\ast", r"\star"))
_UNSEEN = frozenset(("{", "}", r"\left", r"\right"))
_BRACKETS = {("[", "]"), (r"\{", r"\}")}


def _texts(side: Formula) -> list[str]:
    return [token.text for token in side.tokens if token.text not in _UNSEEN]


def _ignores_a_mark(ours: Sequence[str], theirs: Sequence[str]) -> bool:
    """Brackets round a lone number or letter, as in [2] and (6), or a star in place of a dot."""
    has_star = any(text in _STARS and before not in ("^", "_") for before, text in pairwise(ours))
    has_two_products = has_star and r"\cdot" in theirs and _STARS.isdisjoint(theirs)
    is_bracketed = len(ours) == 3 and (
        (ours[0], ours[2]) in _BRACKETS or (ours[0] == "(" and ours[1].isdigit())
    )
    return has_two_products or is_bracketed


def _has_tensor_of_a_number(texts: Sequence[str]) -> bool:
    """The 1 of v ⊗ 1 is the unit of an algebra."""
    is_number = [text.isdigit() and before not in ("^", "_") for before, text in pairwise(["", *texts])]
    return any(text == r"\otimes" and any(is_number[at - 1 : at + 2]) for at, text in enumerate(texts))


def _is_bracketed_fraction(side: Formula) -> bool:
    """As a Legendre symbol is."""
    is_bracketed = side.is_parsed and side.tree.kind == "group" and side.tree.text == "()"
    return is_bracketed and unbraced(side.tree.parts[0]).text == r"\frac"


def _has_lost_its_letters(written: Formula, read: Term) -> bool:
    """As p(0) has, if it is read as p · 0."""
    return (
        isinstance(read, Num)
        and written.is_parsed
        and written.unitless == written.tokens
        and any(letters(written.tree))
    )


def _is_pointless(side: Term) -> bool:
    """In Var(1/2) the operator names a function, in a side p⁰ the 0 is a label, and π! is an exclamation."""
    is_labelled = isinstance(side, Pow) and isinstance(side.base, Sym) and side.exponent is ZERO
    is_exclaimed = is_fn(side, "factorial") and isinstance(children(side)[0], Const)
    return is_labelled or is_exclaimed or any(is_moment(p) and not families(p) for p in subterms(side))


def _keeps_a_letter_apart(written: Formula, read: Term) -> bool:
    """As b⁻¹ a b does, which no one writes of numbers."""
    is_juxtaposed = written.is_parsed and len(factors(written.tree)) > 1
    if not is_juxtaposed or any(token.text == r"\frac" for token in written.tokens):
        return False
    runs = [letter for letter, _ in groupby(multiplied_letters(read))]
    return len(set(runs)) < len(runs)


def _summand(binder: Term) -> list[Term]:
    """Its parts, without the domains, which are named after their variables."""
    parts = [*subterms(children(binder)[-1])]
    domains = {part.domain for part in parts if isinstance(part, Big)}
    return [part for part in parts if part not in domains]


def _has_two_parts_for_a_letter(side: Term) -> bool:
    """Whether a bound variable is also a function, or the label of a symbol that it should index."""
    return any(
        (isinstance(name, Call) and name.parts.letter == variable.name)
        or (isinstance(name, Sym) and name.parts.label == variable.name and name in _summand(binder))
        for binder in subterms(side)
        for variable in bound_by(binder)
        for name in subterms(side)
    )


def _is_foreign(part: Term) -> bool:
    """Whether it is a command that nothing defines, or a sign that was taken for a quantity."""
    command = part.parts.letter.split(" ")[0] if isinstance(part, Sym | Call) else ""
    is_sign = command in KNOWN_SIGNS and isinstance(part, Sym) and part.parts.is_bare
    return command.startswith("\\") and (command not in STANDARD or is_sign)


def _writes_a_zero(link: Link, left: Sequence[str], right: Sequence[str]) -> bool:
    """As a + p(x) = a + 0 does."""
    is_sum = link.right.is_parsed and link.right.tree.kind == "sum"
    if not is_sum or "0" not in (part.text for part in link.right.tree.parts):
        return False
    changes = SequenceMatcher(None, left, right, autojunk=False).get_opcodes()
    return all(right[begin:stop] in ([], ["0"]) for kind, _, _, begin, stop in changes if kind != "equal")


def oddities(link: Link, read: Sequence[Term], unfolded: Sequence[Term]) -> Grounds:
    """What speaks against the reading of the link's sides, as they are and with their definitions."""
    left, right = _texts(link.left), _texts(link.right)
    is_lost = any(map(_has_lost_its_letters, (link.left, link.right), read))
    is_lost |= any(map(_is_bracketed_fraction, (link.left, link.right)))
    ours, theirs = ({*filter(_is_foreign, subterms(side))} for side in unfolded)
    return given(
        (Cost.IGNORED_MARK, is_lost or _ignores_a_mark(left, right) or _ignores_a_mark(right, left)),
        (
            Cost.POINTLESS,
            any(map(_is_pointless, unfolded)) or any(map(_has_tensor_of_a_number, (left, right))),
        ),
        (Cost.KEPT_APART, any(map(_keeps_a_letter_apart, (link.left, link.right), read))),
        (Cost.ONE_OF_TWO, r"\pm" in left and {r"\pm", r"\mp"}.isdisjoint(right)),
        (Cost.WRITTEN_ZERO, functions(read[0]) and _writes_a_zero(link, left, right)),
        (Cost.TWO_KINDS, _has_two_parts_for_a_letter(Fn("", tuple(unfolded)))),
        (Cost.NOT_UNDERSTOOD, ours != theirs),
    )


def changed_tokens(link: Link) -> int | None:
    """The length of the one run of tokens in which the sides differ, if they differ in no other."""
    changes = SequenceMatcher(None, _texts(link.left), _texts(link.right), autojunk=False).get_opcodes()
    runs = [max(end - start, stop - begin) for kind, start, end, begin, stop in changes if kind != "equal"]
    return runs[0] if len(runs) == 1 < len(changes) else None
