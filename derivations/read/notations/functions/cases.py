"""A function that is given by cases, and the indicator of a condition."""

from unicodedata import normalize

from derivations.read import hooks
from derivations.read.interpreter import Reader
from derivations.read.templates import not_understood
from derivations.read.tex.syntax import Node, joined
from derivations.terms.build import ONE, TRUE, ZERO
from derivations.terms.nodes import Cases, Term

_OTHERWISE = {"otherwise", "else", "elsewhere", "o.w.", "o.w", "other", "others", "其他", "其它", "否则"}
_OTHERWISE |= {"sonst", "sinon", "caso contrário", "c.c", "en otro caso", "si no", "それ以外", "その他"}
_IF = {"if", "for", "when", "where", "如果", "若", "当", "falls", "für", "wenn", "si", "pour", "se", "para"}


def indicator(reader: Reader, condition: Node) -> Term:
    return Cases(((ONE, reader.statement(condition)), (ZERO, TRUE)))


@hooks.group("[]")
def iverson_bracket(reader: Reader, node: Node) -> Term | None:
    return indicator(reader, node.parts[0]) if node.parts[0].kind == "chain" else None


def _words(op: str) -> str:
    words = op.removeprefix(r"\text{").removeprefix(r"\mathrm{").removesuffix("}")
    return normalize("NFC", words).strip(" ,.()").lower()


def _branch(reader: Reader, line: Node) -> tuple[Term, Term]:
    """A row of cases: the value, and all that follows it as its condition."""
    parts: list[Node] = []
    ops: list[str] = []
    for cell in filter(None, line.parts):
        parts += cell.parts if cell.kind == "list" else (cell,)
        ops += [*(cell.ops if cell.kind == "list" else ()), ","]
    pairs = [(op, part) for op, part in zip(ops, parts[1:], strict=False) if part or op != ","]
    if len(pairs) == 1 and _words(pairs[0][0] if not pairs[0][1] else pairs[0][1].text) in _OTHERWISE:
        return reader.value(parts[0]), TRUE
    if (
        not pairs
        or not parts[0]
        or not all(part for _, part in pairs[:-1] or pairs)
        or _words(pairs[0][0]) not in _IF | {""}
    ):
        raise not_understood(line)
    condition = joined("list", [part for _, part in pairs], [op for op, _ in pairs[1:]])
    return reader.value(parts[0]), reader.statement(condition)


@hooks.table("cases")
def by_cases(reader: Reader, node: Node) -> Term:
    if not node.parts:
        raise not_understood(node)
    branches = [_branch(reader, line) for line in node.parts]
    return Cases(tuple(sorted(branches, key=lambda branch: branch[1] is TRUE)))
