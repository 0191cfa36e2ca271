"""Laplace's transform, ℒ{f(t)}, as its integral."""

from derivations.read import hooks
from derivations.read.hooks import Taken
from derivations.read.interpreter import Reader
from derivations.read.notations.signals.impulses import without_impulses
from derivations.read.registry import PARTICULAR
from derivations.read.tex.syntax import Node, letters, scripts, walk
from derivations.terms.build import INFINITY, MINUS_INFINITY, TRUE, ZERO, fn, mul, neg
from derivations.terms.claim import Option, Weight
from derivations.terms.nodes import Big, Interval, Sym
from derivations.terms.traverse import free_symbols

_S, _T = Sym("s"), Sym("t")
_FUNCTIONS = frozenset("fghiquvxy")


def _start(reader: Reader) -> Interval:
    integrals = (node for tree in reader.survey.trees for node in walk(tree) if node.text == r"\int")
    is_possible = any(
        node.parts[0].ops == ("-",) and "s" in letters(node) for node in integrals if node.parts
    )
    half = Option("half", "the Laplace transform is one-sided")
    whole = Option(
        "whole", "the Laplace transform is two-sided", Weight.PLAUSIBLE if is_possible else Weight.NONE
    )
    return Interval(ZERO if reader.choose("Laplace", half, whole) == "half" else MINUS_INFINITY, INFINITY)


@hooks.factors(r"\mathcal{L}", r"\mathscr{L}", precedence=PARTICULAR)
def transform(reader: Reader, sign: Node, rest: list[Node], _gap: str) -> Taken | None:
    """Braces tell it from a loss or a Lagrangian. A bare f may be a function of t, and is left alone."""
    bracket = rest[0]
    if (
        sign.kind != "letter"
        or bracket.text != r"\{\}"
        or bracket.parts[0].kind in ("list", "chain", "empty")
    ):
        return None
    if "s" in (names := letters(bracket)) or (names and "t" not in names):
        return None
    if any(name.parts.letter in _FUNCTIONS for name in free_symbols(reader.aside().value(bracket.parts[0]))):
        return None
    start, has_point = len(reader.notes), bool(rest[1:]) and scripts(rest[1])[0].text == "()"
    is_at_s = has_point and rest[1].parts[0].text == "s"
    body = mul(fn("exp", neg(mul(_S, _T))), reader.varying(bracket.parts[0], ["t"]))
    term = without_impulses(reader, Big("integral", _T, _start(reader), TRUE, body), start)
    reader.doubt("a Laplace transform is read as its integral, at a real $s$")
    return Taken(term, 2 + is_at_s)
