"""Statements other than comparisons: membership, independence, laws, and properties in words."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from derivations.errors import UnsupportedError
from derivations.read import drafts
from derivations.read.conventions.completion import subscripts
from derivations.read.notations.arrangements import collection
from derivations.read.templates import not_understood, spelled
from derivations.read.tex.syntax import EMPTY, Node, factors, is_bold, is_ellipsis, items, scripts
from derivations.read.usage import REAL_SPACES, head
from derivations.terms.build import (
    INFINITY,
    INTEGERS,
    MINUS_INFINITY,
    ONE,
    TRUE,
    ZERO,
    all_of,
    fn,
    inside,
    is_integer,
    mul,
    neg,
    negation,
    sub,
)
from derivations.terms.nodes import Entry, Expect, Identity, Member, Property, Rel, Sym, Term
from derivations.terms.traverse import family

if TYPE_CHECKING:
    from derivations.read.interpreter import Meaning

_FILLER = re.compile(
    r"\b(is|are|an?|and|be|variables?|numbers?|mutually|jointly|real|function|valued)\b|[,()]"
)
_SYNONYMS = {
    "semi definite": "semidefinite",
    "non ": "non",
    "skew symmetric": "antisymmetric",
    "anti symmetric": "antisymmetric",
    "nonsingular": "invertible",
    "matrices": "matrix",
    "vectors": "vector",
    "constants": "constant",
    "scalars": "scalar",
    "integers": "integer",
    "deterministic": "constant",
    "i.i.d": "iid",
    "spd": "positive definite",
    "psd": "positive semidefinite",
}
_PHRASE = re.compile(r"positive (?:semi)?definite|pairwise independent|\S+")
_OF_EACH: dict[str, Callable[[Term], Term]] = {
    "positive": lambda x: Rel(">", x, ZERO),
    "negative": lambda x: Rel("<", x, ZERO),
    "nonnegative": lambda x: Rel(">=", x, ZERO),
    "nonzero": lambda x: Rel("!=", x, ZERO),
    "integer": is_integer,
}
_OF_MATRIX: dict[str, Callable[[Term], Term]] = {
    "symmetric": lambda a: Rel("=", fn("transpose", a), a),
    "antisymmetric": lambda a: Rel("=", fn("transpose", a), neg(a)),
    "idempotent": lambda a: Rel("=", mul(a, a), a),
    "diagonal": lambda a: Rel("=", a, fn("diag", fn("diagonal", a))),
    "square": lambda _: TRUE,
}
_KEPT = {"random", "constant", "matrix", "vector", "scalar"}
_OF_SQUARE = {"positive definite", "positive semidefinite", "invertible"}


def generic(subjects: Sequence[Node], last: Node) -> list[Node]:
    """The subjects of a shared statement. X_1, …, X_n stands for every X_i."""
    nodes = [*subjects, last]
    if not any(map(is_ellipsis, nodes)):
        return nodes
    if len({head(node) for node in nodes if not is_ellipsis(node)}) != 1 or not scripts(last)[1]:
        raise not_understood(last)
    return [last._replace(parts=(last.parts[0], Node("letter", "i"), last.parts[2]))]


def _mutually(terms: list[Term], is_pairwise: bool) -> Term:
    if len(terms) == 1:
        return Property("pairwise " * is_pairwise + "independent entries", (terms[0],))
    if is_pairwise:
        pairs = ((first, second) for place, first in enumerate(terms) for second in terms[place + 1 :])
        return all_of(*(Property("independent", pair) for pair in pairs))
    return Property("independent", tuple(terms))


def independent(meaning: Meaning, nodes: Sequence[Node], *, is_pairwise: bool = False) -> Term:
    terms = [meaning.value(node) for node in nodes]
    first, last = terms[0], terms[-1]
    names = [term.name for term in terms if isinstance(term, Sym)]
    is_vector = all(name in meaning.survey.axes or is_bold(name) for name in names)
    if len(names) == 2 and is_vector and not meaning.survey.has_moments:
        return Rel("=", drafts.inner(first, last), ZERO)
    indices = [subscripts(term) for term in terms]
    if isinstance(first, Sym) and isinstance(last, Sym) and family(first) == family(last) and all(indices):
        if len(terms) == 2 and set(indices[0]).isdisjoint(indices[1]):
            return _mutually([first], is_pairwise)
    elif len({var for own in indices for var in own}) == sum(map(len, indices)):
        return _mutually(terms, is_pairwise)
    raise UnsupportedError("independence at a shared index is not understood")


def _of_matrix(meaning: Meaning, node: Node, phrase: str) -> Term:
    survey, matrix = meaning.survey, meaning.value(node)
    is_bare = node.kind == "letter" and node.text not in survey.values and node.text not in survey.axes
    if is_bare and (node.text, 2) in survey.indexed and phrase.endswith("symmetric"):
        entry, mirrored = (Sym(node.text, (Sym(row), Sym(column))) for row, column in ("ij", "ji"))
        return Rel("=", entry, mirrored if phrase == "symmetric" else neg(mirrored))
    size = meaning.unknown_size()
    if phrase == "orthogonal":
        pair = fn("transpose", matrix), matrix
        said = all_of(*(Rel("=", mul(*order), Identity(size)) for order in (pair, pair[::-1])))
    else:
        said = _OF_MATRIX[phrase](matrix) if phrase in _OF_MATRIX else Property(phrase, (matrix,))
    return all_of(Member(matrix, drafts.space(size, size)), said)


def described(meaning: Meaning, subjects: Sequence[Node], words: str) -> Term:
    """A statement in words, such as "symmetric positive definite" or "are independent random variables"."""
    text = words.replace("-", " ")
    for other, name in _SYNONYMS.items():
        text = text.replace(other, name)
    nodes = generic(subjects[:-1], subjects[-1])
    found: list[Term] = []
    for phrase in _PHRASE.findall(_FILLER.sub(" ", text)):
        if phrase in _OF_MATRIX or phrase in _OF_SQUARE or phrase == "orthogonal":
            found += [_of_matrix(meaning, node, phrase) for node in nodes]
        elif phrase in _OF_EACH:
            found += [_OF_EACH[phrase](meaning.value(node)) for node in nodes]
        elif phrase in _KEPT:
            found += [Property(phrase, (meaning.value(node),)) for node in nodes]
        elif phrase in ("independent", "pairwise independent", "iid"):
            terms = [meaning.value(node) for node in nodes]
            found.append(_mutually(terms, phrase.startswith("pairwise")))
            if phrase == "iid":
                meaning.doubt("of i.i.d., only the independence is used: state the common moments")
        elif phrase not in ("differentiable", "smooth", "continuous", "twice", "continuously"):
            raise UnsupportedError(f'the words "{words}" are not understood')
    return all_of(*found)


def _interval(meaning: Meaning, element: Term, node: Node) -> Term:
    low, high = map(meaning.value, node.parts[0].parts)
    above = TRUE if low is MINUS_INFINITY else Rel("<=" if node.text[0] == "[" else "<", low, element)
    below = TRUE if high is INFINITY else Rel("<=" if node.text[1] == "]" else "<", element, high)
    return all_of(above, below)


def _sign_of(meaning: Meaning, element: Term, name: str, mark: Node) -> Term:
    """What the mark of ℝ₊ or ℤ_{≥0} says."""
    text = spelled(mark)
    if text == "+" and name != r"\mathbb{R}":
        return Rel(">=", element, ONE)
    if text == "+":
        meaning.doubt(r"$\mathbb{R}_+$ is read as including 0")
    signs = {"+": ">=", "0": ">=", r"\ge0": ">=", "++": ">", ">0": ">", "*": "!="}
    if text not in signs:
        raise not_understood(mark)
    return Rel(signs[text], element, ZERO)


def _member(meaning: Meaning, element: Term, node: Node) -> Term:
    base, below, above = scripts(node)
    if node.kind == "group" and node.text[0] in "([" and node.parts[0].ops == (",",):
        return _interval(meaning, element, node)
    extent = above if above.kind != "sign" else EMPTY
    mark = below or (above if not extent else EMPTY)
    if extent and (base.text in REAL_SPACES or base.kind == "group"):
        sizes = [meaning.index(size) for size in (extent.parts if r"\times" in extent.ops else (extent,))]
        if len(sizes) > 2 or (r"\times" in extent.ops and len(extent.ops) > 1):
            raise not_understood(node)
        entry = Entry(element, Sym("i"), Sym("j") if sizes[1:] else ONE)
        said = _member(meaning, entry, base) if base.kind == "group" else TRUE
        said = _sign_of(meaning, entry, r"\mathbb{R}", mark) if mark else said
        return all_of(Member(element, drafts.space(sizes[0], sizes[1] if sizes[1:] else ONE)), said)
    if base.text in (r"\mathbb{R}", r"\mathbb{N}", r"\mathbb{Z}") and not extent:
        sign = _sign_of(meaning, element, base.text, mark) if mark else TRUE
        if base.text == r"\mathbb{R}":
            return all_of(Member(element, drafts.space(ONE, ONE)), sign)
        return all_of(inside(element, collection(meaning, base)), sign)
    domain = collection(meaning, node)
    return is_integer(element) if domain is INTEGERS else inside(element, domain)


def _distributed(meaning: Meaning, element: Term, law: Node) -> Term:
    """Of a law, only that the variable is random and, for a normal one, its mean and variance."""
    meaning.doubt(f"the law ${spelled(law)}$ is used only in part")
    said: list[Term] = [Property("random", (element,))]
    parts = factors(law)
    if len(parts) == 2 and parts[0].text in (r"\mathcal{N}", "N", r"\mathrm{N}") and parts[1].text == "()":
        if len(moments := items(parts[1].parts[0])) == 2:
            mean, variance = map(meaning.value, moments)
            said += [Rel("=", Expect(element), mean), Rel("=", fn("Var", element), variance)]
    return all_of(*said)


def related(meaning: Meaning, op: str, left: Node, right: Node) -> Term:
    match op:
        case r"\in":
            *others, last = items(left)
            return all_of(*(_member(meaning, meaning.side(node), right) for node in generic(others, last)))
        case r"\notin":
            return negation(_member(meaning, meaning.value(left), right))
        case r"\sim" if head(left):
            return _distributed(meaning, meaning.value(left), right)
        case r"\succ" | r"\succeq" | r"\prec" | r"\preceq":
            larger, smaller = (
                meaning.value(side) for side in ((left, right) if "succ" in op else (right, left))
            )
            matrix, size = sub(larger, smaller), meaning.unknown_size()
            name = "positive semidefinite" if op.endswith("eq") else "positive definite"
            return all_of(Member(matrix, drafts.space(size, size)), Property(name, (matrix,)))
    raise UnsupportedError(f"the relation ${op}$ is not understood")
