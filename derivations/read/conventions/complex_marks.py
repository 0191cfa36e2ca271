"""The marks of complex numbers in one formula: phases, bars and daggers, and the letters that they are on.

A letter goes by a key: `z` alone, `z_` with a subscript, or `z(` before a bracket. The first covers all.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from derivations.read.templates import spelled
from derivations.read.tex.syntax import (
    Node,
    factors,
    is_bracket,
    is_capital,
    scripts,
)
from derivations.read.usage import head, value_letters

PLANE = r"\mathbb{C}"
UNITS = ("i", "j", r"\mathrm{i}", r"\mathrm{j}", r"\imath", r"\jmath")
PARTS = (r"\mathrm{Re}", r"\mathrm{Im}", r"\mathrm{arg}", r"\mathrm{Arg}")
STARS, DAGGERS = ("*", r"\star"), (r"\dagger", r"\dag", r"\mathrm{H}", "H")
LADDERS = ("a", "b", "c")
"""In quantum mechanics, these are operators where they have a dagger."""
BRA, KET, BRACKET = r"\bra", r"\ket", r"\bracket"
EXPONENTIALS = ("e", r"\mathrm{e}")
CONSTANTS = (
    *UNITS,
    *EXPONENTIALS,
    r"\pi",
    r"\hbar",
    "I",
    r"\mathbf{I}",
    r"\mathbb{I}",
    r"\delta",
    r"\mathrm{d}",
)
_FREQUENCIES = (r"\omega", r"\Omega", r"\hbar", r"\pi")
COMPLEX_WORDS = re.compile(r"complex|hermitian|unitary|self.adjoint")
REAL_VALUED = (*PARTS, r"\lvert\rvert", r"\lVert\rVert")


def unbarred(letter: str) -> str:
    return letter[len(r"\bar{") : -1] if letter.startswith(r"\bar{") else letter


def is_operator(letter: str) -> bool:
    return is_capital(letter) or letter.startswith(r"\hat{")


def _multipliers(node: Node) -> set[str]:
    """The letters that multiply the whole of some term of `node`."""
    if node.kind == "letter":
        return {node.text}
    is_spread = node.kind in ("sum", "product") or node.text in ("()", "{}", "[]", r"\frac")
    return set[str]().union(*map(_multipliers, node.parts)) if is_spread else set()


def phase_units(node: Node) -> set[str]:
    """The units in the exponent, if `node` is a power of e."""
    base, _, above = scripts(node)
    if node.kind == "operator" and node.text == r"\mathrm{exp}":
        return _multipliers(node.parts[2]).intersection(UNITS)
    return _multipliers(above).intersection(UNITS) if base.text in EXPONENTIALS else set()


def cartesian_units(node: Node) -> set[str]:
    """The unit of a + bi or cos θ + i sin θ."""
    if node.kind != "sum" or len(node.parts) != 2 or node.parts[1].kind != "product":
        return set()
    if not set(UNITS).isdisjoint(value_letters(node.parts[0])):
        return set()  # a i + b j is a vector
    found = {part.text for part in node.parts[1].parts}
    return set() if found == {"j", "t"} else found.intersection(UNITS)  # a + j t has a jerk


def customary_units(node: Node) -> set[str]:
    """Those of jω and iħ, and one that is an entry of a matrix by itself."""
    if node.kind == "table":
        cells = (cell.parts[0] if cell.ops == ("-",) else cell for row in node.parts for cell in row.parts)
        own = {cell.text for cell in cells if cell.kind == "letter"}
        return own.intersection(UNITS) if len(own) == 1 else set()
    pairs = pairwise(scripts(part)[0].text for part in node.parts) if node.kind == "product" else ()
    return {unit for unit, after in pairs if unit in UNITS and after in _FREQUENCIES}


def stated_unit(left: Node, right: Node) -> str | None:
    """The j of j² = -1 or j = √-1."""
    base, below, above = scripts(left)
    is_stated = (above.text, spelled(right)) in (("2", "-1"), ("", r"\sqrt{-1}")) if base.text in UNITS else 0
    return base.text if is_stated and not below else None


def value_keys(node: Node, stop_at: tuple[str, ...] = ()) -> Iterator[str]:
    """Those of the letters whose values make up `node`: not its subscripts, exponents or arguments."""
    if head(node):
        yield unbarred(scripts(node)[0].text) + "_" * bool(scripts(node)[1])
    elif node.kind == "product":
        parts, ops = list(node.parts), [*node.ops, "*"]
        while parts:
            part, op = parts.pop(0), ops.pop(0)
            if head(part) and not op and _is_argument(parts[0]) and scripts(part)[0].text not in CONSTANTS:
                yield unbarred(scripts(part)[0].text) + "("
                del parts[0], ops[0]
            else:
                yield from value_keys(part, stop_at)
    elif node.text not in (*stop_at, BRA, KET):
        inner = (
            node.parts[:1]
            if node.kind == "script"
            else node.parts[2:3]
            if node.kind == "operator"
            else node.parts
        )
        yield from (key for part in inner for key in value_keys(part, stop_at))


def _is_argument(node: Node) -> bool:
    bracket = scripts(node)[0]
    if not is_bracket(bracket) or bracket.parts[0].kind == "list":
        return False
    return bracket.text == "[]" or bracket.parts[0].kind != "sum" or len(bracket.parts[0].parts) == 1


def lone_key(side: Node) -> str | None:
    """That of a side that is one letter or one call."""
    first, *rest = factors(side)
    if not head(first) or len(rest) > 1 or (rest and not is_bracket(rest[0])):
        return None
    return scripts(first)[0].text + "(" if rest else None if scripts(first)[2] else head(first)
