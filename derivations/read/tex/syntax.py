r"""The syntax tree: how a formula is bracketed, before anything is known of what it means.

| kind       | text                     | parts                                          |
|------------|--------------------------|------------------------------------------------|
| `number`   | its digits               |                                                |
| `letter`   | its name, with accents   |                                                |
| `sign`     | `\ldots`, `\infty`, `*`  |                                                |
| `prose`    | the words                |                                                |
| `list`     |                          | items, between separators such as `,` or `\mid` |
| `chain`    |                          | sides, between relations                       |
| `infix`    |                          | operands, between signs such as `\cup`         |
| `sum`      |                          | terms, each after its sign                     |
| `product`  |                          | factors, between `\cdot`, `/`, a space or nothing |
| `group`    | both brackets            | the content                                    |
| `script`   | its primes               | base, subscript, superscript                   |
| `operator` | `\sum`, `\mathrm{log}`   | subscript, superscript, operand, differentials |
| `command`  | `\frac`, `\sqrt`, `!`    | arguments                                      |
| `table`    | the environment          | rows, each a `list` of cells                   |
"""

from collections.abc import Iterator
from typing import NamedTuple

from derivations.read.tex.vocabulary import DIFFERENTIALS, KNOWN_SIGNS


class Node(NamedTuple):
    """`ops` stand between the parts. `start` and `end` are offsets in the source."""

    kind: str
    text: str
    parts: tuple["Node", ...] = ()
    ops: tuple[str, ...] = ()
    start: int = 0
    end: int = 0

    def __bool__(self) -> bool:
        return self.kind != "empty"


EMPTY = Node("empty", "")


def joined(kind: str, parts: list[Node] | tuple[Node, ...], ops: list[str] | tuple[str, ...]) -> Node:
    """A list, chain or product. A single part stands for itself."""
    if len(parts) == 1:
        return parts[0]
    return Node(kind, "", tuple(parts), tuple(ops), parts[0].start, parts[-1].end)


def braced(members: list[Node]) -> Node:
    """The set of the listed members."""
    return Node("group", r"\{\}", (joined("list", members, [","] * (len(members) - 1)),))


def cut_at(product: Node, place: int) -> tuple[Node, str, Node]:
    """The factors before `place`, the sign there, and the rest."""
    parts, ops = product.parts, product.ops
    return (
        joined("product", parts[:place], ops[: place - 1]),
        ops[place - 1],
        joined("product", parts[place:], ops[place:]),
    )


def walk(node: Node) -> Iterator[Node]:
    pending = [node]
    while pending:
        yield (current := pending.pop())
        pending += current.parts[::-1]


def unbraced(node: Node) -> Node:
    while node.kind == "group" and node.text == "{}":
        node = node.parts[0]
    return node


def scripts(node: Node) -> tuple[Node, Node, Node]:
    """The base, the subscript and the superscript."""
    return (node.parts[0], node.parts[1], node.parts[2]) if node.kind == "script" else (node, EMPTY, EMPTY)


def factors(node: Node) -> tuple[Node, ...]:
    """The parts of a product that is written without signs."""
    return node.parts if node.kind == "product" and not any(op.strip() for op in node.ops) else (node,)


def items(node: Node) -> tuple[Node, ...]:
    """The parts of a list that is written with commas."""
    return node.parts if node.kind == "list" and set(node.ops) == {","} else (node,)


def letters(node: Node) -> list[str]:
    return [part.text for part in walk(node) if part.kind == "letter"]


def is_bracket(node: Node) -> bool:
    return node.kind == "group" and node.text in ("()", "[]", r"\{\}")


def is_ellipsis(node: Node) -> bool:
    return node.kind == "sign" and node.text in (r"\ldots", r"\vdots", r"\ddots")


def is_unknown_command(node: Node) -> bool:
    is_command = node.kind in ("sign", "command") and node.text[:1] == "\\" and node.text[1:].isalpha()
    return is_command and node.text not in KNOWN_SIGNS


def is_word(name: str) -> bool:
    return name.startswith(r"\mathrm{")


def is_bold(name: str) -> bool:
    return r"\mathbf{" in name or r"\boldsymbol{" in name or r"\vec{" in name


def core(name: str) -> str:
    r"""The letter under the accents and fonts: `\beta` of `\hat{\boldsymbol{\beta}}_{0}`."""
    for mark in "_^'(":
        name = name.partition(mark)[0]
    return name.rstrip("}").rpartition("{")[2].rpartition(" ")[2]


def is_capital(name: str) -> bool:
    letter = core(name).removeprefix("\\var").lstrip("\\")
    return letter[:1].isupper() and not (is_word(name) and len(letter) > 1)


def is_derivative(node: Node) -> bool:
    """A fraction such as d/dx or ∂²f/∂x∂y."""
    if node.kind != "command" or node.text != r"\frac":
        return False
    top, bottom = (factors(part) for part in node.parts)
    first = (unbraced(scripts(part[0])[0]).text for part in (top, bottom))
    is_product = bottom[0].text == "d" and any(part.text == "()" and "d" in letters(part) for part in bottom)
    return (
        len(bottom) > 1
        and not is_product
        and all(sign in DIFFERENTIALS or sign == r"\partial" for sign in first)
    )
