"""Counts in the notations of school books and of combinatorics: ₙCₖ, ⁿPₖ, falling powers, multinomials."""

import re

from derivations.read import hooks
from derivations.read.hooks import Taken
from derivations.read.interpreter import Reader
from derivations.read.templates import spelled
from derivations.read.tex.syntax import Node, core, is_ellipsis, items, letters, scripts
from derivations.terms.build import EULER, div, fn, mul
from derivations.terms.claim import Option, Weight
from derivations.terms.nodes import Term

_UNDERLINED_COUNT = re.compile(r"\\underline\{([i-nr])\}")


def _falling(base: Term, count: Term) -> Term:
    return mul(fn("binom", base, count), fn("factorial", count))


@hooks.factors("{}")
def with_prescript(reader: Reader, first: Node, rest: list[Node], _gap: str) -> Taken | None:
    (empty, *prescripts), (letter, chosen, above) = scripts(first), scripts(rest[0])
    among = list(filter(None, prescripts))
    if empty.parts[0] or len(among) != 1 or not chosen or above or core(letter.text) not in ("C", "P"):
        return None
    sizes = reader.value(among[0]), reader.value(chosen)
    if core(letter.text) == "C":
        return Taken(fn("binom", *sizes), 2)
    reader.doubt(f"${spelled(first)}{spelled(rest[0])}$ is read as a number of permutations")
    return Taken(_falling(*sizes), 2)


@hooks.superscript()
def falling_power(reader: Reader, node: Node, term: Term, above: Node) -> Term | None:
    if letter := _UNDERLINED_COUNT.fullmatch(above.text):
        count = above._replace(text=letter[1])
    elif above.kind == "command" and above.text == r"\underline":
        count = above.parts[0]
    else:
        return None
    falling = Option("falling", f"${spelled(node)}$ is a falling factorial")
    plain = Option("power", f"${spelled(node)}$ is a power", Weight.FAINT)
    is_falling = term is not EULER and reader.choose("underlined exponent", falling, plain) == "falling"
    return _falling(term, reader.value(count)) if is_falling else None


@hooks.command(r"\underline")
def underlined_result(reader: Reader, node: Node) -> Term | None:
    """A line under a number stresses it. Under letters it may make a vector."""
    inside = node.parts[0]
    is_twice = inside.kind == "command" and inside.text == node.text
    return reader.value(inside) if is_twice or not letters(inside) else None


@hooks.command(r"\binom")
def multinomial(reader: Reader, node: Node) -> Term | None:
    counts = items(node.parts[1])
    if len(counts) < 2 or any(map(is_ellipsis, counts)):
        return None
    top, *bottom = (fn("factorial", reader.value(part)) for part in (node.parts[0], *counts))
    return div(top, mul(*bottom))
