"""Notation that looks like real arithmetic and is not. A notation that does understand it goes first."""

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
_KNOWN_SPACES = {*REAL_SPACES, *(rf"\mathbb{{{letter}}}" for letter in "NZQSC")}
_NO_VALUES = {r"\mathrm{mod}", *(rf"\mathbb{{{letter}}}" for letter in "NZQRC")}
_SPACES_OF_MATRICES = {rf"\mathrm{{{name}}}" for name in ("GL", "SL", "SO", "SU", "SE", "Mat", "End")}
_PERMUTATIONS = (r"\sigma", r"\tau", r"\pi", r"\rho")
# The usual names of groups, each with those of its elements. The x of x ∈ S_k is a point.
_GROUPS = {"G": (*"abcghxy", *_PERMUTATIONS), "S_": _PERMUTATIONS, "A_": _PERMUTATIONS}
_GROWTH = ("O", "o", r"\mathcal{O}", r"\mathrm{O}", r"\tilde{O}", r"\Theta", r"\Omega")


@hooks.declaration(r"\in", precedence=LAST)
def note_unknown_space(survey: Survey, subject: Node, _relation: str, space: Node) -> None:
    name = scripts(factors(space)[0])[0].text
    is_space = name.startswith((r"\mathbb", r"\mathfrak")) or name in _SPACES_OF_MATRICES
    is_space |= head(subject) in _GROUPS.get(head(space), ())
    if is_space and name not in _KNOWN_SPACES and head(subject):
        survey.marked["not understood"].add(scripts(subject)[0].text)


@hooks.declaration("=", ":=", precedence=LAST)
def note_made_of_unknowns(survey: Survey, subject: Node, _relation: str, value: Node) -> None:
    """What equals something of an unknown space lies there too."""
    unknown = survey.marked["not understood"]
    if head(subject) and not scripts(subject)[2] and not unknown.isdisjoint(value_letters(value)):
        if all(part.text != r"\lvert\rvert" for part in walk(value)):
            unknown.add(scripts(subject)[0].text)


@hooks.letter(precedence=LAST)
def of_unknown_space(reader: Reader, node: Node) -> Term | None:
    base = scripts(node)[0]
    if base.text not in _NO_VALUES and base.text not in reader.survey.marked.get("not understood", ()):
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


@hooks.side(r"\land", precedence=LAST)
def wedge_product(_reader: Reader, node: Node) -> Term | None:
    """As an atom it would be a new name, and a claim about it a definition."""
    raise NoAtomError(f"${spelled(node)}$ is not understood")
