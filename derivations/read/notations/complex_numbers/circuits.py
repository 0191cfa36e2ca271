"""The shorthands of circuits: the phasor 5∠30°, and the resistances R₁ ‖ R₂ in parallel."""

import re

from derivations.read import hooks
from derivations.read.interpreter import Reader
from derivations.read.registry import PARTICULAR
from derivations.read.tex.parser import respelling
from derivations.read.tex.syntax import Node, letters, unbraced
from derivations.read.tex.tokens import Token
from derivations.read.usage import value_letters
from derivations.terms.build import add, fn, mul, power
from derivations.terms.fields.complex_numbers import UNIT
from derivations.terms.nodes import Term

_ANGLE, _PARALLEL = r"\angle", r"\|"
_DEGREES = re.compile(r"(?:- )?\d[\d.]* \^ (?:\\circ|\{ \\circ \})")


@respelling(_ANGLE)
def with_whole_angles(tokens: list[Token]) -> list[Token]:
    """The minus of ∠-30° subtracts nothing."""
    for place in reversed(range(1, len(tokens))):
        if tokens[place].text == _ANGLE:
            found = _DEGREES.match(" ".join(token.text for token in tokens[place + 1 : place + 7]))
            if end := found and place + 1 + len(found[0].split()):
                opener, closer = tokens[place + 1]._replace(text="{"), tokens[end - 1]._replace(text="}")
                tokens = [*tokens[: place + 1], opener, *tokens[place + 1 : end], closer, *tokens[end:]]
    return tokens


@hooks.command(_ANGLE)
def phase(reader: Reader, node: Node) -> Term | None:
    angle = node.parts[0].parts[0] if node.parts[0].ops == ("-",) else node.parts[0]
    if len(node.parts) > 1 or letters(angle) or angle.kind != "script" or angle.parts[2].text != r"\circ":
        return None
    return fn("exp", mul(UNIT, reader.value(node.parts[0])))


def _in_parallel(reader: Reader, node: Node) -> Term | None:
    if node.kind != "list" or set(node.ops) != {_PARALLEL}:
        return None
    if any(unbraced(part).kind in ("sum", "chain", "empty") for part in node.parts):
        return None
    names = {name for part in node.parts for name in value_letters(part)}
    # Other things are parallel lines, or strings that are joined.
    if not names <= {"R", "Z", "r"} or not (names or "R" in reader.survey.letters):
        return None
    reader.conditions.append(r"$\parallel$ joins resistances in parallel")
    return power(add(*(power(reader.value(part), -1) for part in node.parts)), -1)


hooks.side(_PARALLEL)(_in_parallel)


@hooks.group("()", "[]", precedence=PARTICULAR)
def bracket_in_parallel(reader: Reader, node: Node) -> Term | None:
    return _in_parallel(reader, node.parts[0])
