"""Kets side by side, and strings of bits in one ket, are tensor products."""

from functools import partial, reduce

from derivations.read import hooks
from derivations.read.complex_letters import complexity
from derivations.read.conventions.complex_marks import BRA, KET
from derivations.read.hooks import Taken
from derivations.read.interpreter import Reader
from derivations.read.registry import PARTICULAR
from derivations.read.tex.syntax import Node, factors, is_bracket, walk
from derivations.terms.build import ONE, ZERO, fn
from derivations.terms.claim import Option, Weight
from derivations.terms.nodes import Blocks, Term

_BASIS = {"0": Blocks(((ONE,), (ZERO,))), "1": Blocks(((ZERO,), (ONE,)))}
_MOST_BITS = 6


def _ends_in(node: Node, kind: str) -> bool:
    """Whether the value is a ket, or a bra, by the look of it."""
    if node.kind == "command":
        return node.text == kind or (node.text == r"\frac" and _ends_in(node.parts[0], kind))
    if node.kind == "script":
        return not node.parts[2] and _ends_in(node.parts[0], kind)
    if node.kind == "sum":
        return all(_ends_in(part, kind) for part in node.parts)
    if node.kind == "product":
        states = [part for part in factors(node) if _ends_in(part, KET) or _ends_in(part, BRA)]
        return bool(states) and all(_ends_in(part, kind) for part in states)
    return (is_bracket(node) or node.text == "{}") and _ends_in(node.parts[0], kind)


@hooks.factors("{}", "()", "[]", r"\frac", precedence=PARTICULAR)
def side_by_side(reader: Reader, first: Node, rest: list[Node], _gap: str) -> Taken | None:
    for kind in (KET, BRA) if complexity(reader.survey).has_kets else ():
        run = [first, *rest]
        count = next((place for place, part in enumerate(run) if not _ends_in(part, kind)), len(run))
        if count > 1:
            return Taken(reduce(partial(fn, "kron"), map(reader.value, run[:count])), count)
    return None


def _is_bits(label: Node) -> bool:
    return label.kind == "number" and set(label.text) <= _BASIS.keys() and len(label.text) <= _MOST_BITS


@hooks.command(KET, BRA, precedence=PARTICULAR)
def of_bits(reader: Reader, node: Node) -> Term | None:
    """|01⟩ is |0⟩ ⊗ |1⟩. Where no other number labels a ket, those two may be the axes of the plane."""
    (label,) = node.parts
    if not _is_bits(label) or not complexity(reader.survey).has_kets:
        return None
    if len(label.text) > 1:
        bits = (node._replace(parts=(label._replace(text=bit),)) for bit in label.text)
        return reduce(partial(fn, "kron"), map(reader.value, bits))
    states = (part for tree in reader.trees for part in walk(tree) if part.text in (KET, BRA) and part.parts)
    if not reader.context.follows_customs or not all(_is_bits(state.parts[0]) for state in states):
        return None
    unknown = Option("unknown", r"$\lvert 0\rangle$ and $\lvert 1\rangle$ are any states")
    basis = Option("basis", r"$\lvert 0\rangle$ and $\lvert 1\rangle$ are the standard basis", Weight.REMOTE)
    if reader.choose("qubits", unknown, basis) == "unknown":
        return None
    return _BASIS[label.text] if node.text == KET else fn("transpose", _BASIS[label.text])
