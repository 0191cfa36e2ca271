"""Notation that looks like real arithmetic and is not. A notation that does understand it goes first."""

from derivations.errors import UnsupportedError
from derivations.read import hooks
from derivations.read.hooks import Taken
from derivations.read.interpreter import Reader
from derivations.read.notations.arithmetic.powers import raised
from derivations.read.notations.arithmetic.products import Factors, closed
from derivations.read.notations.functions.calls import called
from derivations.read.notations.letters.naming import name_of
from derivations.read.registry import FALLBACK
from derivations.read.survey import Survey
from derivations.read.templates import NoAtomError, spelled
from derivations.read.tex.syntax import Node, factors, joined, letters, scripts, walk
from derivations.read.usage import REAL_SPACES, head, value_letters
from derivations.terms.build import mul
from derivations.terms.claim import Option, Weight
from derivations.terms.nodes import Call, Sym, Term
from derivations.terms.traverse import subterms

LAST = FALLBACK - 1
_UNITS = ("i", "j", r"\mathrm{i}", r"\mathrm{j}", r"\imath", r"\jmath")
_KNOWN_SPACES = {*REAL_SPACES, *(rf"\mathbb{{{letter}}}" for letter in "NZQS")}
_SPACES_OF_MATRICES = {rf"\mathrm{{{name}}}" for name in ("GL", "SL", "SO", "SU", "SE", "Mat", "End")}
_GROWTH = ("O", "o", r"\mathcal{O}", r"\mathrm{O}", r"\tilde{O}", r"\Theta", r"\Omega")


@hooks.declaration(r"\in", precedence=LAST)
def note_unknown_space(survey: Survey, subject: Node, _relation: str, space: Node) -> None:
    name = scripts(factors(space)[0])[0].text
    is_space = name.startswith((r"\mathbb", r"\mathfrak")) or name in _SPACES_OF_MATRICES
    if is_space and name not in _KNOWN_SPACES and head(subject):
        survey.marked["not understood"].add(scripts(subject)[0].text)


@hooks.declaration("=", ":=", precedence=LAST)
def note_made_of_unknowns(survey: Survey, subject: Node, _relation: str, value: Node) -> None:
    """After j = √-1 or j² = -1, neither j nor z = a + jb is real."""
    name, above = scripts(subject)[0].text, scripts(subject)[2]
    if name in _UNITS and (spelled(above), spelled(value)) in (("2", "-1"), ("", r"\sqrt{-1}")):
        survey.marked["not understood"].add(name)
    elif head(subject) and not above and all(part.text != r"\lvert\rvert" for part in walk(value)):
        is_complex = any(_is_a_plus_bi(part, survey) for part in walk(value))
        if is_complex or not survey.marked["not understood"].isdisjoint(value_letters(value)):
            survey.marked["not understood"].add(name)


def _is_a_plus_bi(node: Node, survey: Survey) -> bool:
    """A sum whose last term has the factor i, and whose others lack it."""
    if node.kind != "sum" or len(node.parts) != 2 or node.parts[1].kind != "product":
        return False
    first, second = set(value_letters(node.parts[0])), {part.text for part in node.parts[1].parts}
    return any(
        unit in second and unit not in first and unit not in survey.marked["subscript"] for unit in _UNITS
    )


def _is_phase(node: Node, unit: str) -> bool:
    base, _, above = scripts(node)
    exponent = node.parts[2] if node.text == r"\mathrm{exp}" and node.parts else above
    is_exponential = base.text in ("e", r"\mathrm{e}", r"\mathrm{exp}")
    return is_exponential and unit in value_letters(exponent)


def _looks_imaginary(reader: Reader, unit: str) -> bool:
    survey = reader.survey
    if unit in survey.marked["not understood"] or len(unit) > 1 or r"\mathbb{C}" in survey.letters:
        return True
    return any(_is_phase(part, unit) or _is_a_plus_bi(part, survey) for part in reader.nodes())


@hooks.letter(*_UNITS, precedence=LAST)
def imaginary_unit(reader: Reader, node: Node) -> Term | None:
    base, below, above = scripts(node)
    unit, survey = base.text, reader.survey
    is_index = any(unit in letters(scripts(part)[1]) for part in reader.nodes() if part.kind == "script")
    is_counted = not reader.context.letters_are_reused and unit in survey.dummies | survey.sizes
    is_own = is_counted or unit in survey.declared | survey.defined | survey.variables
    if below or unit in reader.bound or is_index or (is_own and unit not in survey.marked["not understood"]):
        return None
    weight = Weight.STATED if _looks_imaginary(reader, unit) else Weight.REMOTE
    is_counter = unit in survey.marked["subscript"] | survey.dummies and weight is Weight.REMOTE
    real = Option("real", f"${unit}$ is real")
    imaginary = Option("imaginary", f"${unit}$ is the imaginary unit", Weight.NONE if is_counter else weight)
    if reader.choose(unit, real, imaginary) == "real":
        return None
    if not reader.context.unknown_becomes_atom:
        raise UnsupportedError("complex numbers are not handled")
    return raised(reader, node, reader.unknown(base, Sym(unit)), above)


@hooks.letter(precedence=LAST)
def of_unknown_space(reader: Reader, node: Node) -> Term | None:
    base = scripts(node)[0]
    if base.text != r"\mathrm{mod}" and base.text not in reader.survey.marked.get("not understood", ()):
        return None
    if base.text in _UNITS:
        return None
    name = name_of(reader, node)
    return raised(
        reader, node, reader.unknown(base, Sym(name.template + name.primes, name.indices)), name.power
    )


@hooks.factors(*_GROWTH, precedence=LAST - 10)
def growth_class(reader: Reader, letter: Node, rest: list[Node], _gap: str) -> Taken | None:
    """Each O(n) is another function. The Ω(f) of a penalty and the Θ(x) of a step are not classes."""
    survey, name = reader.survey, head(letter)
    if name not in _GROWTH or scripts(rest[0])[0].text != "()" or name in survey.functions | survey.values:
        return None
    if name in (r"\Theta", r"\Omega") and set("nNmT").isdisjoint(letters(rest[0])):
        return None
    raise NoAtomError(f"${spelled(joined('product', [letter, rest[0]], ['']))}$ is not understood")


@hooks.applied(r"\delta", precedence=LAST)
def impulse(reader: Reader, letter: Node, rest: list[Node], gap: str) -> Term | None:
    """Where δ never stands alone, δ(x - a) is no product."""
    survey = reader.survey
    is_number = r"\delta" in survey.values and (r"\delta" not in survey.called or gap)
    if letter.kind != "letter" or is_number or r"\delta" in survey.functions | survey.declared:
        return None
    reader.doubt(r"$\delta$ is read as an unknown function")
    return called(reader, letter, rest[0])


def _is_signal(side: Factors) -> bool:
    parts = (part for factor in side if factor for part in subterms(factor))
    return any(
        type(part) is Call or (isinstance(part, Sym) and part.name in ("f", "g", "h")) for part in parts
    )


@hooks.times("*", precedence=LAST)
def convolution(reader: Reader, node: Node, left: Factors, _sign: str, right: Factors) -> Factors | None:
    if not (_is_signal(left) and _is_signal(right)):
        return None
    options = (
        Option("convolution", "$*$ is a convolution"),
        Option("product", "$*$ is a product", Weight.REMOTE),
    )
    if reader.choose("star", *options) == "product":
        return None
    reader.doubt("a convolution is not understood")
    return [Call("(#1)*(#2)", (mul(*closed(left)), mul(*closed(right))))]
