"""Letters with a usual meaning: e, π, δ, I, 1 and 0. Each yields to a text that uses it otherwise."""

from collections.abc import Callable
from functools import wraps

from derivations.read import drafts, hooks
from derivations.read.interpreter import Reader
from derivations.read.notations.arithmetic.brackets import after_bracket, with_superscript
from derivations.read.notations.arithmetic.powers import raised
from derivations.read.notations.functions.calls import argument_of
from derivations.read.notations.functions.cases import indicator
from derivations.read.notations.letters.naming import index_parts
from derivations.read.templates import not_understood
from derivations.read.tex.syntax import Node, is_bold, is_capital, is_word, letters, scripts, walk
from derivations.read.usage import is_transposing, subscript_parts, upper_index
from derivations.terms.build import EULER, PI, ZERO, fn
from derivations.terms.nodes import Identity, Sym, Term
from derivations.terms.traverse import subterms

IDENTITIES = ("I", r"\mathbf{I}", r"\mathbb{I}", r"\mathrm{I}", r"\mathrm{Id}")
ONES = ("1", r"\mathbf{1}", r"\mathbb{1}")

_Read = Callable[[Reader, Node], Term | None]


def constant(*names: str) -> Callable[[_Read], _Read]:
    """Register a usual meaning. The superscript is applied to it, and a primed letter is another letter."""

    def register(read: _Read) -> _Read:
        @hooks.letter(*names)
        @wraps(read)
        def unprimed(reader: Reader, node: Node) -> Term | None:
            term = None if node.kind == "script" and node.text else read(reader, node)
            return term and raised(reader, node, term, scripts(node)[2])

        return read

    return register


def _is_taken(reader: Reader, name: str) -> bool:
    """Whether the text uses this head for a symbol of its own."""
    survey = reader.survey
    return any(
        name in uses
        for uses in (survey.defined, survey.declared, survey.variables, survey.dummies, survey.lone_sizes)
    )


def _extent(reader: Reader, below: Node) -> list[Term]:
    """The sizes in a subscript such as n or n × p."""
    parts = below.parts if r"\times" in below.ops else subscript_parts(below)
    sizes = [reader.index(part) for part in parts]
    is_ragged = any(isinstance(part, Sym) and part.indices for size in sizes for part in subterms(size))
    return [reader.unknown_size() for _ in sizes] if is_ragged else sizes


def _is_entry(reader: Reader, below: Node) -> bool:
    parts = subscript_parts(below)
    return (
        len(parts) == 2
        and all(reader.survey.is_index(part.text) for part in parts)
        and not (reader.survey.sizes.issuperset(letters(below)))
    )


def _identity(reader: Reader, base: Node, below: Node) -> Term | None:
    survey, name = reader.survey, base.text + "_" * bool(below)
    # A page that says I ∈ ℝ^{n×n} is telling the size of the identity.
    is_described = reader.context.follows_customs and (not below if name in survey.axes else is_bold(name))
    if _is_taken(reader, name) and not is_described:
        return None
    if not below:
        return Identity(reader.unknown_size())
    if _is_entry(reader, below):
        return fn("delta", *map(reader.index, subscript_parts(below)))
    is_counted = any(letter in reader.bound or letter in ("i", "j") for letter in letters(below))
    if is_counted or below.text in ("0", "1") or any(part.kind in ("sign", "chain") for part in walk(below)):
        return None
    sizes = _extent(reader, below)
    is_size = not is_capital(below.text) or below.text in survey.sizes or below.text in "NMKDT"
    return Identity(sizes[0]) if len(set(sizes)) == 1 and is_size and not is_word(below.text) else None


@constant(*IDENTITIES)
def identity(reader: Reader, node: Node) -> Term | None:
    return _identity(reader, *scripts(node)[:2])


def _ones(reader: Reader, below: Node) -> Term:
    condition = below.parts[0] if below.kind == "group" else below
    if condition.kind == "chain":
        return indicator(reader, condition)
    if len(sizes := _extent(reader, below) if below else [reader.unknown_size()]) > 2:
        raise not_understood(below)
    return drafts.ones(*sizes)


@constant(*ONES)
def all_ones(reader: Reader, node: Node) -> Term:
    base, below, _ = scripts(node)
    if base.text in reader.survey.axes and not below:
        return drafts.ones(drafts.unknown_size(base.text))
    return _ones(reader, below)


@constant("0", r"\mathbf{0}")
def zero(_: Reader, _node: Node) -> Term:
    return ZERO


@hooks.scripted("0", "1")
def digit_with_size(reader: Reader, node: Node) -> Term | None:
    base, below, _ = node.parts
    if not below:
        return None
    return with_superscript(reader, node, ZERO if base.text == "0" else _ones(reader, below))


@constant(r"\delta")
def kronecker(reader: Reader, node: Node) -> Term | None:
    base, below, above = scripts(node)
    if not below or (base.text, 2) in reader.survey.named_arrays or upper_index(above):
        return None
    parts = index_parts(reader, base.text, below)
    is_counted = all(part.kind != "sign" and not is_word(part.text) for part in parts)
    return fn("delta", *map(reader.index, parts)) if len(parts) == 2 and is_counted else None


def is_unclaimed(reader: Reader, node: Node) -> bool:
    """Whether the letter has no subscript, and the text no use of its own for it."""
    base, below, _ = scripts(node)
    return not below and not _is_taken(reader, base.text) and base.text not in reader.survey.axes


@constant("e", r"\mathrm{e}")
def euler(reader: Reader, node: Node) -> Term | None:
    is_vector = is_transposing(scripts(node)[2]) and "T" not in reader.survey.values
    return EULER if is_unclaimed(reader, node) and not is_vector else None


@constant(r"\pi")
def pi(reader: Reader, node: Node) -> Term | None:
    return PI if is_unclaimed(reader, node) and scripts(node)[2].kind != "sign" else None


@hooks.applied(*ONES, *IDENTITIES, r"\delta", r"\chi")
def indicator_function(reader: Reader, _letter: Node, rest: list[Node], _gap: str) -> Term | None:
    argument = argument_of(rest[0])
    return after_bracket(reader, rest[0], indicator(reader, argument)) if argument.kind == "chain" else None
