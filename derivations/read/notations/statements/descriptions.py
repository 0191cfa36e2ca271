"""Statements in words, cut into phrases, and the phrases that belong to no one field."""

import re
from collections.abc import Callable, Sequence

from derivations.errors import UnsupportedError
from derivations.read import hooks
from derivations.read.interpreter import Reader
from derivations.read.registry import GENERAL
from derivations.read.templates import not_understood
from derivations.read.tex.syntax import Node, is_ellipsis, scripts
from derivations.read.usage import head
from derivations.terms.build import TRUE, ZERO, all_of, is_integer
from derivations.terms.nodes import Property, Rel, Term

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
_OF_EACH: dict[str, Callable[[Term], Term]] = {
    "positive": lambda x: Rel(">", x, ZERO),
    "negative": lambda x: Rel("<", x, ZERO),
    "nonnegative": lambda x: Rel(">=", x, ZERO),
    "nonzero": lambda x: Rel("!=", x, ZERO),
    "integer": is_integer,
}


def generic(subjects: Sequence[Node], last: Node) -> list[Node]:
    """The subjects of a shared statement. X_1, …, X_n stands for every X_i."""
    nodes = [*subjects, last]
    if not any(map(is_ellipsis, nodes)):
        return nodes
    if len({head(node) for node in nodes if not is_ellipsis(node)}) != 1 or not scripts(last)[1]:
        raise not_understood(last)
    return [last._replace(parts=(last.parts[0], Node("letter", "i"), last.parts[2]))]


def described(reader: Reader, subjects: Sequence[Node], words: str) -> Term:
    """A statement in words, such as "symmetric positive definite" or "are independent random variables"."""
    text = words.replace("-", " ")
    for other, name in _SYNONYMS.items():
        text = text.replace(other, name)
    nodes = generic(subjects[:-1], subjects[-1])
    found: list[Term] = []
    phrases = sorted((phrase for phrase in hooks.words.signs if " " in phrase), reverse=True)
    for phrase in re.findall("|".join([*map(re.escape, phrases), r"\S+"]), _FILLER.sub(" ", text)):
        if not (term := hooks.words.first(phrase, reader, nodes, phrase)):
            raise UnsupportedError(f'the words "{words}" are not understood')
        found.append(term)
    return all_of(*found)


@hooks.words(*_OF_EACH)
def sign_or_integer(reader: Reader, subjects: Sequence[Node], phrase: str) -> Term:
    return all_of(*(_OF_EACH[phrase](reader.value(node)) for node in subjects))


@hooks.words("random", "constant", "matrix", "vector", "scalar")
def kept_as_property(reader: Reader, subjects: Sequence[Node], phrase: str) -> Term:
    return all_of(*(Property(phrase, (reader.value(node),)) for node in subjects))


@hooks.words("differentiable", "smooth", "continuous", "twice", "continuously", precedence=GENERAL)
def taken_for_granted(_: Reader, _subjects: Sequence[Node], _phrase: str) -> Term:
    return TRUE
