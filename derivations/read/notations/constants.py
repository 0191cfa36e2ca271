"""Letters with a usual meaning: e, π, δ, I and 1. Each yields to a text that uses it otherwise."""

from __future__ import annotations

from typing import TYPE_CHECKING

from derivations.read import drafts
from derivations.read.letters import index_parts
from derivations.read.templates import not_understood
from derivations.read.tex.syntax import Node, is_bold, is_capital, is_word, letters, scripts, walk
from derivations.read.usage import is_transposing, subscript_parts, upper_index
from derivations.terms.build import EULER, ONE, PI, TRUE, ZERO, fn
from derivations.terms.nodes import Cases, Identity, Sym, Term
from derivations.terms.traverse import subterms

if TYPE_CHECKING:
    from derivations.read.interpreter import Meaning

IDENTITIES = ("I", r"\mathbf{I}", r"\mathbb{I}", r"\mathrm{I}", r"\mathrm{Id}")
ONES = ("1", r"\mathbf{1}", r"\mathbb{1}")


def indicator(meaning: Meaning, condition: Node) -> Term:
    return Cases(((ONE, meaning.statement(condition)), (ZERO, TRUE)))


def _is_taken(meaning: Meaning, name: str) -> bool:
    """Whether the text uses this head for a symbol of its own."""
    survey = meaning.survey
    return any(
        name in uses
        for uses in (survey.defined, survey.declared, survey.variables, survey.dummies, survey.lone_sizes)
    )


def _extent(meaning: Meaning, below: Node) -> list[Term]:
    """The sizes in a subscript such as n or n × p."""
    parts = below.parts if r"\times" in below.ops else subscript_parts(below)
    sizes = [meaning.index(part) for part in parts]
    is_ragged = any(isinstance(part, Sym) and part.indices for size in sizes for part in subterms(size))
    return [meaning.unknown_size() for _ in sizes] if is_ragged else sizes


def _is_entry(meaning: Meaning, below: Node) -> bool:
    parts = subscript_parts(below)
    return (
        len(parts) == 2
        and all(meaning.survey.is_index(part.text) for part in parts)
        and not (meaning.survey.sizes.issuperset(letters(below)))
    )


def _identity(meaning: Meaning, base: Node, below: Node) -> Term | None:
    survey, name = meaning.survey, base.text + "_" * bool(below)
    # A page that says I ∈ ℝ^{n×n} is telling the size of the identity.
    is_described = survey.on_page and (not below if name in survey.axes else is_bold(name))
    if _is_taken(meaning, name) and not is_described:
        return None
    if not below:
        return Identity(meaning.unknown_size())
    if _is_entry(meaning, below):
        return fn("delta", *map(meaning.index, subscript_parts(below)))
    is_counted = any(letter in meaning.bound or letter in ("i", "j") for letter in letters(below))
    if is_counted or below.text in ("0", "1") or any(part.kind in ("sign", "chain") for part in walk(below)):
        return None
    sizes = _extent(meaning, below)
    is_size = not is_capital(below.text) or below.text in survey.sizes or below.text in "NMKDT"
    return Identity(sizes[0]) if len(set(sizes)) == 1 and is_size and not is_word(below.text) else None


def _ones(meaning: Meaning, below: Node) -> Term:
    condition = below.parts[0] if below.kind == "group" else below
    if condition.kind == "chain":
        return indicator(meaning, condition)
    if len(sizes := _extent(meaning, below) if below else [meaning.unknown_size()]) > 2:
        raise not_understood(below)
    return drafts.ones(*sizes)


def constant_of(meaning: Meaning, node: Node) -> Term | None:
    base, below, above = scripts(node)
    name = base.text
    if name in IDENTITIES:
        return _identity(meaning, base, below)
    if name in ONES and name in meaning.survey.axes and not below:
        return drafts.ones(drafts.unknown_size(name))
    if name in ONES:
        return _ones(meaning, below)
    if name in ("0", r"\mathbf{0}"):
        return ZERO
    if (
        name == r"\delta"
        and below
        and (name, 2) not in meaning.survey.named_arrays
        and not upper_index(above)
    ):
        parts = index_parts(meaning, name, below)
        is_counted = all(part.kind != "sign" and not is_word(part.text) for part in parts)
        return fn("delta", *map(meaning.index, parts)) if len(parts) == 2 and is_counted else None
    if below or _is_taken(meaning, name) or name in meaning.survey.axes:
        return None
    if name in ("e", r"\mathrm{e}") and not (is_transposing(above) and "T" not in meaning.survey.values):
        return EULER
    return PI if name == r"\pi" and (not above or above.kind != "sign") else None
