"""Things set out in rows: tuples, matrices, cases and sets."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from derivations.errors import UnsupportedError
from derivations.read import drafts
from derivations.read.ellipsis import counted_from_one, whole_run
from derivations.read.templates import not_understood
from derivations.read.tex.syntax import EMPTY, Node, is_bold, is_capital, is_ellipsis, items, joined, scripts
from derivations.read.usage import head
from derivations.terms.build import INFINITY, INTEGERS, ONE, REALS, TRUE, ZERO, fn
from derivations.terms.nodes import Blocks, Cases, Finite, Identity, Range, Sym, Table, Term
from derivations.terms.traverse import fresh, subterms

if TYPE_CHECKING:
    from derivations.read.interpreter import Meaning

_OTHERWISE = {"otherwise", "else", "elsewhere", "o.w.", "o.w", "other", "others", "其他", "其它", "否则"}
_IF = {"if", "for", "when", "where", "如果", "若", "当"}


def listed_terms(meaning: Meaning, nodes: Sequence[Node]) -> list[Term | None]:
    return [None if is_ellipsis(node) else meaning.value(node) for node in nodes]


def _diagonal(meaning: Meaning, node: Node, rows: list[list[Term | None]]) -> Term | None:
    """A square array with zeros off its diagonal, and an ellipsis on it."""
    cells = [(place == other, cell) for place, row in enumerate(rows) for other, cell in enumerate(row)]
    off = {cell for is_on, cell in cells if not is_on}
    on = [cell for is_on, cell in cells if is_on]
    if len(rows) != len(rows[0]) or off - {None} != {ZERO} or None not in on:
        return None
    if set(on) == {ONE, None}:
        return Identity(meaning.unknown_size())
    return fn("diag", _matrix(meaning, node, [[cell] for cell in on]))


def _matrix(meaning: Meaning, node: Node, rows: list[list[Term | None]]) -> Term:
    if len({len(row) for row in rows}) != 1:
        raise not_understood(node)
    if all(None not in row for row in rows):
        return Blocks(tuple(tuple(cell for cell in row if cell) for row in rows))
    if diagonal := _diagonal(meaning, node, rows):
        return diagonal
    if len(rows[0]) > 1 and all(None not in row or not any(row) for row in rows):
        return Blocks(
            (tuple(_matrix(meaning, node, [[cell] for cell in line]) for line in zip(*rows, strict=True)),)
        )
    taken = {part for row in rows for cell in row if cell for part in subterms(cell) if isinstance(part, Sym)}
    if any(is_bold(symbol.name) for symbol in taken):
        raise not_understood(node)
    row_var, column_var = fresh(Sym("i"), taken), fresh(Sym("j"), taken)
    lines = [_line(meaning, node, row, column_var) if any(row) else None for row in rows]
    widths = {line[1] for line in lines if line}
    if len(widths) != 1:
        raise not_understood(node)
    body, height = _line(meaning, node, [line and line[0] for line in lines], row_var)
    return Table(row_var, column_var, body, (height, widths.pop()))


def _line(meaning: Meaning, node: Node, cells: list[Term | None], var: Sym) -> tuple[Term, Term]:
    """The general cell of a row or column, and its length."""
    if None in cells and len(set(cells)) == 2 and cells[0] and cells[-1]:
        return cells[0], meaning.unknown_size()
    if None in cells:
        return counted_from_one(whole_run(cells, var))
    if len(cells) > 1 or not cells[0]:
        raise not_understood(node)
    return cells[0], ONE


def row(meaning: Meaning, content: Node) -> Term:
    if len(items(content)) == 1 or any(part.kind in ("chain", "empty") for part in content.parts):
        raise not_understood(content)
    return _matrix(meaning, content, [listed_terms(meaning, content.parts)])


def _words(op: str) -> str:
    return op.removeprefix(r"\text{").removesuffix("}").strip(" ,.()").lower()


def _branch(meaning: Meaning, line: Node) -> tuple[Term, Term]:
    """A row of cases: the value, and all that follows it as its condition."""
    parts: list[Node] = []
    ops: list[str] = []
    for cell in filter(None, line.parts):
        parts += cell.parts if cell.kind == "list" else (cell,)
        ops += [*(cell.ops if cell.kind == "list" else ()), ","]
    pairs = [(op, part) for op, part in zip(ops, parts[1:], strict=False) if part or op != ","]
    if len(pairs) == 1 and _words(pairs[0][0] if not pairs[0][1] else pairs[0][1].text) in _OTHERWISE:
        return meaning.value(parts[0]), TRUE
    if (
        not pairs
        or not parts[0]
        or not all(part for _, part in pairs)
        or _words(pairs[0][0]) not in _IF | {""}
    ):
        raise not_understood(line)
    condition = joined("list", [part for _, part in pairs], [op for op, _ in pairs[1:]])
    return meaning.value(parts[0]), meaning.statement(condition)


def table(meaning: Meaning, node: Node) -> Term:
    if not node.parts:
        raise not_understood(node)
    if node.text == "cases":
        branches = [_branch(meaning, line) for line in node.parts]
        return Cases(tuple(sorted(branches, key=lambda branch: branch[1] is TRUE)))
    if not all(cell for line in node.parts for cell in line.parts):
        raise not_understood(node)
    matrix = _matrix(meaning, node, [listed_terms(meaning, line.parts) for line in node.parts])
    return fn("det", matrix) if node.text == "vmatrix" else matrix


def _values_in(node: Node) -> Iterator[Node]:
    """The parts outside subscripts."""
    yield node
    for part in node.parts[::2] if node.kind == "script" else node.parts:
        yield from _values_in(part)


def bars(meaning: Meaning, content: Node) -> Term:
    base = scripts(content)[0]
    if base.kind == "letter" and (r"\mathcal" in base.text or base.text in meaning.survey.sets):
        return fn("size", meaning.value(content))
    is_factor = any(
        part.kind == "product" and any(x.text == "i" for x in part.parts) for part in _values_in(content)
    )
    if is_factor and "i" not in {*meaning.bound, *meaning.survey.integers, *meaning.survey.declared}:
        raise UnsupportedError("the modulus of a complex number is not handled")
    return drafts.bars(meaning.value(content))


def enumerated(meaning: Meaning, nodes: Sequence[Node]) -> Term:
    """The set of the listed values: 1, …, n is a range."""
    terms = listed_terms(meaning, nodes)
    if None not in terms:
        return Finite(tuple(term for term in terms if term))
    run = whole_run(terms)
    if run.body is not run.var:
        raise not_understood(joined("list", list(nodes), [","] * (len(nodes) - 1)))
    return run.domain


def collection(meaning: Meaning, node: Node) -> Term:
    """The set that a sum runs over, or that a value is a member of."""
    content = node.parts[0] if node.kind == "group" else EMPTY
    if (
        node.text == r"\{\}"
        and content
        and all(item.kind not in ("list", "chain") for item in items(content))
    ):
        if content.kind == "sum" and content.ops == (r"\pm",):
            return enumerated(meaning, [content._replace(ops=(sign,)) for sign in "-+"])
        return enumerated(meaning, items(content))
    if node.text == "[]" and content.kind == "letter":
        return Range(ONE, meaning.value(content))
    known = {r"\mathbb{N}": Range(ZERO, INFINITY), r"\mathbb{Z}": INTEGERS, r"\mathbb{R}": REALS}
    if node.text in known:
        return known[node.text]
    base, _, above = scripts(node)
    if base.kind == "letter" and not above and r"\mathbb" not in base.text:
        return meaning.value(node) if node is not base else Sym(node.text)
    is_call = node.kind == "product" and node.ops == ("",) and node.parts[1].text == "()"
    if is_call and (is_capital(scripts(node.parts[0])[0].text) or r"\mathrm" in node.parts[0].text):
        return meaning.value(node)
    if not meaning.survey.on_page:
        raise not_understood(node)
    return meaning.atom(node)


def shared_bounds(parts: list[Node]) -> list[Node]:
    """1 ≤ i, j ≤ n bounds both letters on both sides."""
    first, *middle, last = parts
    if first.kind == "chain" == last.kind and len(first.ops) == 1 == len(last.ops):
        names, ops = [first.parts[1], *middle, last.parts[0]], first.ops + last.ops
        is_order = {"<", r"\le"}.issuperset(ops) and first.parts[0].kind in ("number", "sum")
        if is_order and all(map(head, names)) and head(names[0]) != head(last.parts[1]):
            return [Node("chain", "", (first.parts[0], name, last.parts[1]), ops) for name in names]
    return parts
