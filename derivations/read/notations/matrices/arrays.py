"""Entries set out in rows: tuples and matrices, perhaps with ellipses."""

from collections.abc import Sequence

from derivations.read import hooks
from derivations.read.ellipsis import counted_from_one, whole_run
from derivations.read.interpreter import Reader
from derivations.read.registry import FALLBACK
from derivations.read.survey import Survey
from derivations.read.templates import not_understood
from derivations.read.tex.syntax import Node, is_bold, is_capital, is_ellipsis, items, letters
from derivations.read.usage import head, is_transposing, small_head
from derivations.terms.build import ONE, ZERO, fn
from derivations.terms.nodes import Blocks, Identity, Sym, Table, Term
from derivations.terms.traverse import children, fresh, sort_key, subterms

_TUPLES = "tuples"


def listed_terms(reader: Reader, nodes: Sequence[Node]) -> list[Term | None]:
    return [None if is_ellipsis(node) else reader.value(node) for node in nodes]


def _diagonal(reader: Reader, node: Node, rows: list[list[Term | None]]) -> Term | None:
    """A square array with zeros off its diagonal, and an ellipsis on it."""
    cells = [(place == other, cell) for place, row in enumerate(rows) for other, cell in enumerate(row)]
    off = {cell for is_on, cell in cells if not is_on}
    on = [cell for is_on, cell in cells if is_on]
    if len(rows) != len(rows[0]) or off - {None} != {ZERO} or None not in on:
        return None
    if set(on) == {ONE, None}:
        return Identity(reader.unknown_size())
    return fn("diag", matrix_of(reader, node, [[cell] for cell in on]))


def matrix_of(reader: Reader, node: Node, rows: list[list[Term | None]]) -> Term:
    if len({len(row) for row in rows}) != 1:
        raise not_understood(node)
    if all(None not in row for row in rows):
        return Blocks(tuple(tuple(cell for cell in row if cell) for row in rows))
    if diagonal := _diagonal(reader, node, rows):
        return diagonal
    if len(rows[0]) > 1 and all(None not in row or not any(row) for row in rows):
        return Blocks(
            (tuple(matrix_of(reader, node, [[cell] for cell in line]) for line in zip(*rows, strict=True)),)
        )
    taken = {part for row in rows for cell in row if cell for part in subterms(cell) if isinstance(part, Sym)}
    if any(is_bold(symbol.name) for symbol in taken):
        raise not_understood(node)
    row_var, column_var = fresh(Sym("i"), taken), fresh(Sym("j"), taken)
    lines = [_line(reader, node, row, column_var) if any(row) else None for row in rows]
    widths = {line[1] for line in lines if line}
    if len(widths) != 1:
        raise not_understood(node)
    body, height = _line(reader, node, [line and line[0] for line in lines], row_var)
    return Table(row_var, column_var, body, (height, widths.pop()))


def _line(reader: Reader, node: Node, cells: list[Term | None], var: Sym) -> tuple[Term, Term]:
    """The general cell of a row or column, and its length."""
    if None in cells and len(set(cells)) == 2 and cells[0] and cells[-1]:
        return cells[0], reader.unknown_size()
    if None in cells:
        return counted_from_one(whole_run(cells, var))
    if len(cells) > 1 or not cells[0]:
        raise not_understood(node)
    return cells[0], ONE


@hooks.group("()", "[]")
def row_vector(reader: Reader, node: Node) -> Term | None:
    (content,) = node.parts
    if content.kind != "list":
        return None
    if len(items(content)) == 1 or any(part.kind in ("chain", "empty") for part in content.parts):
        raise not_understood(content)
    cells = listed_terms(reader, content.parts)
    is_column = node.text == "()" and reader.survey.marked.get(_TUPLES) == {"named", "of columns"}
    is_column &= not any(is_bold(name) or is_capital(name) for name in letters(content))
    return matrix_of(reader, content, [[cell] for cell in cells] if is_column else [cells])


def _is_vector(node: Node) -> bool:
    return is_bold(small_head(node))


@hooks.declaration("=")
def note_named_tuple(survey: Survey, subject: Node, _relation: str, value: Node) -> None:
    if survey.context.follows_customs and _is_vector(subject) and value.text == "()":
        survey.marked[_TUPLES].add("named")


@hooks.usage("")
def note_use_of_tuples(survey: Survey, node: Node) -> None:
    """A page that writes v = (1, 2), and then Av or u · v, means its tuples as columns."""
    if node.kind == "script" and node.parts[0].text == "()" and is_transposing(node.parts[2]):
        survey.marked[_TUPLES].update(["of rows"] * (node.parts[0].parts[0].kind == "list"))
    for first, op, second in zip(node.parts, node.ops, node.parts[1:], strict=False):
        if node.kind != "product":
            break
        is_dotted = _is_vector(first) and op in (r"\cdot", r"\times")
        if _is_vector(second) and (is_dotted or is_capital(head(first))):
            survey.marked[_TUPLES].add("of columns")
        elif _is_vector(first) and (is_capital(head(second)) or second.kind == "table"):
            survey.marked[_TUPLES].add("of rows")


@hooks.table(precedence=FALLBACK)
def written_matrix(reader: Reader, node: Node) -> Term | None:
    if not node.parts or not all(cell for line in node.parts for cell in line.parts):
        return None
    matrix = matrix_of(reader, node, [listed_terms(reader, line.parts) for line in node.parts])
    return fn("det", matrix) if node.text == "vmatrix" else matrix


@hooks.side("()", "[]", r"\{\}")
def matrix_of_entries(reader: Reader, node: Node) -> Term:
    """As a whole side of a relation, (w_{ij}) is the matrix of the w_{ij}."""
    term = reader.value(node)
    indices = [index for index in children(term) if isinstance(index, Sym) and index.name in "ijkl"]
    if isinstance(term, Sym) and len(set(indices)) == len(term.indices) == 2:
        row, column = sorted(indices, key=sort_key)
        return Table(row, column, term, (reader.unknown_size(), reader.unknown_size()))
    return term
