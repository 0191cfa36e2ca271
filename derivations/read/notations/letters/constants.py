"""Letters with a usual meaning: e, π, δ, I, 1 and 0. Each yields to a text that uses it otherwise."""

import re
from collections.abc import Callable
from functools import wraps

from derivations.read import drafts, hooks
from derivations.read.interpreter import Reader
from derivations.read.notations.arithmetic.brackets import after_bracket, with_superscript
from derivations.read.notations.arithmetic.powers import raised
from derivations.read.notations.functions.calls import argument_of
from derivations.read.notations.functions.cases import indicator
from derivations.read.notations.letters.naming import index_parts
from derivations.read.templates import not_understood, spelled
from derivations.read.tex.syntax import Node, core, is_bold, is_capital, is_word, letters, scripts, walk
from derivations.read.usage import is_transposing, subscript_parts, upper_index
from derivations.terms.build import EULER, PI, ZERO, fn
from derivations.terms.claim import Option, Weight
from derivations.terms.nodes import Identity, Sym, Term
from derivations.terms.traverse import subterms

IDENTITIES = ("I", r"\mathbf{I}", r"\mathbb{I}", r"\mathrm{I}", r"\mathrm{Id}")
ONES = ("1", r"\mathbf{1}", r"\mathbb{1}")

_MATRIX_SIGNS = {r"\mathrm{tr}", r"\mathrm{det}", r"\mathrm{diag}", r"\mathrm{rank}", r"\lVert\rVert"}
_MATRIX_WORDS = re.compile(
    r"matri|symmetric|orthogonal|invertible|definite|idempotent|\\succ|\\prec|\\otimes"
)
_USUAL_MATRICES = {*"ABHMQUX", r"\Sigma", r"\Lambda"}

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


def _shows_matrices(reader: Reader, node: Node) -> bool:
    base, _, above = scripts(node)
    is_inverse = above.ops == ("-",) and any(map(is_capital, letters(base)))
    return (
        node.kind == "table"
        or is_inverse
        or is_transposing(above)
        or node.text in _MATRIX_SIGNS
        or (node.kind == "letter" and (is_bold(node.text) or node.text in reader.survey.axes))
        or any(_MATRIX_WORDS.search(op) for op in node.ops)
    )


def _is_among_matrices(reader: Reader, has_size: bool = False) -> bool:
    """Whether a plain I is the identity. It may as well be a current, an intensity or an integral."""
    survey, nodes = reader.survey, list(reader.nodes())
    near = {core(node.text) for node in nodes if node.kind == "letter"}
    is_certain = any(_shows_matrices(reader, node) for node in nodes)
    is_likely = (
        has_size
        or survey.has_transpose
        or not survey.letters.isdisjoint(survey.axes)
        or bool(near & _USUAL_MATRICES)
    )
    unlikely = Weight.FAINT if any(map(is_capital, near - {*"IPRV"})) else Weight.NONE
    identity = Option(
        "constant", "$I$ is the identity", Weight.PLAUSIBLE if is_certain or is_likely else unlikely
    )
    variable = Option("variable", "$I$ is a number", Weight.NONE if is_certain else Weight.PLAUSIBLE)
    is_identity = reader.choose("I", identity, variable) == "constant"
    if is_certain and not is_identity:
        reader.doubt("$I$ is read as a number, though it stands among matrices")
    return is_identity


def _identity(reader: Reader, base: Node, below: Node) -> Term | None:
    survey, name = reader.survey, base.text + "_" * bool(below)
    # A page that says I ∈ ℝ^{n×n} is telling the size of the identity.
    is_described = reader.context.follows_customs and (not below if name in survey.axes else is_bold(name))
    if _is_taken(reader, name) and not is_described:
        return None
    if not below:
        return Identity(reader.unknown_size()) if base.text != "I" or _is_among_matrices(reader) else None
    if _is_entry(reader, below):
        return fn("delta", *map(reader.index, subscript_parts(below)))
    is_counted = any(letter in reader.bound or letter in ("i", "j") for letter in letters(below))
    if is_counted or below.text in ("0", "1") or any(part.kind in ("sign", "chain") for part in walk(below)):
        return None
    sizes = _extent(reader, below)
    is_size = not is_capital(below.text) or below.text in survey.sizes or below.text in "NMKDT"
    if len(set(sizes)) > 1 or not is_size or is_word(below.text):
        return None
    return (
        Identity(sizes[0]) if base.text != "I" or _is_among_matrices(reader, bool(letters(below))) else None
    )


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
    is_usual = len(parts) == 2 and is_counted and _is_constant(reader, base.text)
    return fn("delta", *map(reader.index, parts)) if is_usual else None


def is_unclaimed(reader: Reader, node: Node) -> bool:
    """Whether the letter has no subscript, and the text no use of its own for it."""
    base, below, _ = scripts(node)
    return not below and not _is_taken(reader, base.text) and base.text not in reader.survey.axes


@constant("e", r"\mathrm{e}")
def euler(reader: Reader, node: Node) -> Term | None:
    is_vector = is_transposing(scripts(node)[2]) and "T" not in reader.survey.values
    return EULER if is_unclaimed(reader, node) and not is_vector and _is_constant(reader, "e") else None


def _is_constant(reader: Reader, name: str, variable: Weight = Weight.NONE) -> bool:
    options = (
        Option("constant", f"${name}$ is the constant"),
        Option("variable", f"${name}$ is a variable", variable),
    )
    if reader.choose(name, *options) == "constant":
        return True
    reader.doubt(f"nothing says which values ${name}$ may take")
    return False


def _is_of_a_circle(node: Node) -> bool:
    """sin π, 2π, or a bound of an integral."""
    is_angle = node.kind == "operator" and node.text in (r"\mathrm{sin}", r"\mathrm{cos}", r"\mathrm{tan}")
    is_multiple = node.kind == "product" and node.parts[0].kind == "number" and node.parts[1].text == r"\pi"
    is_bound = node.text == r"\int" and any(part.text == r"\pi" for part in node.parts[:2])
    return is_multiple or is_bound or (is_angle and r"\pi" in letters(node))


@constant(r"\pi")
def pi(reader: Reader, node: Node) -> Term | None:
    """A page that says π = C/d or π = 180° is not giving the letter to a variable."""
    _, below, above = scripts(node)
    if below or above.kind == "sign":
        return None
    if not is_unclaimed(reader, node):
        is_kept = reader.context.letters_are_reused and any(map(_is_of_a_circle, reader.nodes()))
        if is_kept and r"\pi" in reader.survey.declared:
            is_kept = _is_constant(reader, r"\pi", Weight.PLAUSIBLE)
        return PI if is_kept and r"\pi" not in {*reader.bound, *reader.survey.variables} else None
    has_complement = any(part.ops == ("", "-") and spelled(part) == r"1-\pi" for part in reader.nodes())
    return PI if _is_constant(reader, r"\pi", Weight.REMOTE if has_complement else Weight.NONE) else None


@hooks.applied(*ONES, *IDENTITIES, r"\delta", r"\chi")
def indicator_function(reader: Reader, _letter: Node, rest: list[Node], _gap: str) -> Term | None:
    argument = argument_of(rest[0])
    return after_bracket(reader, rest[0], indicator(reader, argument)) if argument.kind == "chain" else None
