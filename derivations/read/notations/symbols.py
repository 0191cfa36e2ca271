"""A letter with its scripts: a variable, a power or a transpose."""

from __future__ import annotations

from typing import TYPE_CHECKING

from derivations.read import drafts
from derivations.read.letters import dummy_name, is_label, name_of
from derivations.read.notations.constants import constant_of
from derivations.read.templates import not_understood, spelled
from derivations.read.tex.marks import DOT
from derivations.read.tex.syntax import EMPTY, Node, core, is_bold, is_capital, is_word, letters, scripts
from derivations.read.usage import head, is_transposing, subscript_parts, upper_index
from derivations.terms.build import EULER, MINUS_ONE, ONE, PI, ZERO, div, fn, mul, num
from derivations.terms.nodes import Derivative, Entry, Pow, Sym, Table, Term
from derivations.terms.traverse import free_symbols, fresh

if TYPE_CHECKING:
    from derivations.read.interpreter import Meaning


def looks_like_array(meaning: Meaning, name: str) -> bool:
    return (
        is_bold(name)
        or is_capital(name)
        or any(name + mark in meaning.survey.axes for mark in ("", "_", "^"))
    )


def _transposes(meaning: Meaning, base: Node, above: Node) -> bool:
    """A raised T is an exponent only where T is a number, as the last step of a sum over time is."""
    survey, inside = meaning.survey, letters(scripts(base)[0])
    if above.text == "t":
        return "t" not in survey.values and any(looks_like_array(meaning, letter) for letter in inside)
    if (
        above.text != "T"
        or "T" not in survey.values
        or any(looks_like_array(meaning, name) for name in inside)
    ):
        return is_transposing(above)
    if survey.powered.issuperset(inside):
        return False
    if not survey.on_page and not survey.axes:
        meaning.doubt(f"the $T$ of ${spelled(base)}$ is read as an exponent")
    return survey.on_page or bool(survey.axes)


def raised(meaning: Meaning, node: Node, term: Term, above: Node) -> Term:
    """`term`, which `node` means, with the superscript `above`."""
    if not above:
        return term
    if term is not EULER and _transposes(meaning, node, above):
        return fn("transpose", term)
    if (
        above.kind == "sum"
        and above.ops == ("-",)
        and term is not EULER
        and _transposes(meaning, node, above.parts[0])
    ):
        return fn("transpose", drafts.inverse(term))
    if above.text == r"\circ":
        return mul(term, div(PI, num(180)))
    if above.text == "+" and not any(looks_like_array(meaning, name) for name in letters(node)):
        return fn("max", term, ZERO)
    if above.kind == "sign" and above.text != r"\infty":
        raise not_understood(node)
    exponent = meaning.value(above)
    if term is EULER:
        if (
            "i" in letters(above)
            and "i" in meaning.survey.values
            and Sym("i") in _summands(exponent, meaning)
        ):
            meaning.doubt("$i$ is read as a real number")
        return fn("exp", exponent)
    return drafts.inverse(term) if exponent is MINUS_ONE else Pow(term, exponent)


def _summands(exponent: Term, meaning: Meaning) -> frozenset[Sym]:
    """The free letters of an exponent that nothing shows to be integers."""
    survey = meaning.survey
    return frozenset(s for s in free_symbols(exponent) if s.name not in survey.dummies | survey.integers)


def _is_rate(meaning: Meaning, name: str) -> bool:
    survey = meaning.survey
    return "t" in survey.differentiated_by or ("t" in survey.values and core(name) in survey.defined)


def _rate(meaning: Meaning, node: Node) -> Term:
    """Newton's dot, in a text that differentiates by t."""
    base, below, _ = scripts(node)
    dots, _, inner = base.text[:-1].partition("{")
    letter = base._replace(text=inner)
    term = Derivative(
        symbol(meaning, node._replace(parts=(letter, below, EMPTY)) if below else letter), Sym("t")
    )
    return Derivative(term, Sym("t")) if dots == r"\ddot" else term


def _row_or_column(meaning: Meaning, node: Node) -> Term | None:
    """A_{:,j} is A times the j-th unit vector."""
    parts = subscript_parts(node.parts[1])
    picked = [part for part in parts if part.text not in (DOT, "*")]
    if len(parts) != 2 or len(picked) != 1:
        return None
    index, matrix = meaning.index(picked[0]), Sym(node.parts[0].text)
    row, column = (fresh(Sym(name), free_symbols(index)) for name in "kl")
    unit = Table(row, column, fn("delta", row, index), (meaning.unknown_size(), ONE))
    return mul(matrix, unit) if picked[0] is parts[1] else mul(fn("transpose", unit), matrix)


def _acts_on_matrix(node: Node) -> bool:
    """Aᵀ_{ij} and A⁻¹_{ij} are entries of the transpose and of the inverse."""
    _, below, above = node.parts
    return is_transposing(above) or (bool(above) and spelled(above) == "-1" and above.start < below.start)


def _is_binomial(meaning: Meaning, node: Node) -> bool:
    """C_n^k, in a text that has no C_n."""
    base, below, above = node.parts
    is_unused = base.text in ("C", r"\mathrm{C}") and base.text not in meaning.survey.unraised
    is_count = above.kind in ("letter", "number", "sum") and not is_transposing(above) and above.ops != ("-",)
    return (
        is_unused
        and bool(below)
        and is_count
        and not is_word(above.text)
        and head(node) not in meaning.survey.axes
    )


def symbol(meaning: Meaning, node: Node) -> Term:
    base, _, above = scripts(node)
    primes = node.text if node.kind == "script" else ""
    if not primes and (constant := constant_of(meaning, node)):
        return raised(meaning, node, constant, above)
    if base.text.startswith((r"\dot{", r"\ddot{")) and _is_rate(meaning, base.text) and not primes:
        return raised(meaning, node, _rate(meaning, node), above)
    if node is base:
        return Sym(node.text)
    survey = meaning.survey
    if (dummy := dummy_name(node)) in meaning.bound and not is_label(above) and not upper_index(above):
        return raised(meaning, node, Sym(dummy), above)
    if survey.axes.get(base.text) == 2 and len(subscript_parts(node.parts[1])) == 2 and _acts_on_matrix(node):
        row, column = map(meaning.index, subscript_parts(node.parts[1]))
        return Entry(raised(meaning, node, Sym(base.text), above), row, column)
    if survey.axes.get(base.text) == 2 and (line := _row_or_column(meaning, node)):
        return raised(meaning, node, line, above)
    if _is_binomial(meaning, node):
        return meaning.read_as(node, fn("binom", meaning.value(node.parts[1]), meaning.value(above)))
    name = name_of(meaning, node)
    is_matrix = base.text in survey.axes and not survey.on_page and survey.axes[base.text] == 2
    if not name.indices and not survey.on_page:
        meaning.conditions += [
            f"${name.template}$ does not depend on ${var}$" for var in meaning.moving(node.parts[1])
        ]
    if is_matrix and above.kind == "sign" and not name.power:
        meaning.doubt(f"${spelled(node)}$ is read as unrelated to ${base.text}$")
    if primes == "'" and (survey.primes_transpose or is_matrix):
        return raised(meaning, node, fn("transpose", Sym(name.template, name.indices)), name.power)
    is_function = head(node) in survey.called or (head(node) in survey.defined and not survey.on_page)
    if primes and is_function and head(node) + primes not in survey.defined:
        meaning.doubt(f"${spelled(node)}$ is read as a symbol of its own, not as a derivative")
    template = f"{{{name.template}}}" if primes and "^" in name.template else name.template
    return raised(meaning, node, Sym(template + primes, name.indices), name.power)
