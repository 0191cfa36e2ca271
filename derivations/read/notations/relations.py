"""Statements: relations, memberships, words such as "symmetric", and lists of these."""

from __future__ import annotations

from typing import TYPE_CHECKING

from derivations.read.conventions.completion import definition, subscripts
from derivations.read.notations import properties
from derivations.read.notations.arrangements import collection, enumerated, shared_bounds
from derivations.read.templates import not_understood
from derivations.read.tex.syntax import Node, braced, is_ellipsis, joined, letters
from derivations.read.usage import head
from derivations.terms.build import all_of, any_of, conjuncts, inside
from derivations.terms.nodes import Call, Define, ForAll, Member, Rel, Sym, Term
from derivations.terms.traverse import children, free_symbols, subterms

if TYPE_CHECKING:
    from derivations.read.interpreter import Meaning

_SIGNS = {"=": "=", r"\equiv": "=", "<": "<", ">": ">", r"\le": "<=", r"\ge": ">=", r"\ne": "!="}
_FOR_ALL = {r"\forall", "for all", "for every", "for each", "for any", "for"}
_IF = {"if", "when", "whenever", "如果", "若", "当"}
_AND = {",", ";", ":", "and", r"\land", "where", "with", "其中", "且"}


def _said(op: str) -> str:
    return op[len(r"\text{") : -1].strip(" ,.").lower() if op.startswith(r"\text{") else op


def _relation(meaning: Meaning, op: str, left: Node, right: Node) -> Term:
    if op == "=" and head(left) and right.kind == "sum" and right.ops == (r"\pm",):
        return Member(meaning.value(left), collection(meaning, braced([right])))
    if op in _SIGNS:
        return Rel(_SIGNS[op], meaning.side(left), meaning.side(right))
    if op in (":=", "=:"):
        name, value = (meaning.value(side) for side in ((left, right) if op == ":=" else (right, left)))
        return definition(name, value) or Rel("=", name, value)
    return properties.related(meaning, op, left, right)


def _chain(meaning: Meaning, node: Node) -> Term:
    if node.kind == "group" and node.text in ("()", "{}", r"\{\}"):
        return statement(meaning, node.parts[0])
    if node.kind != "chain":
        raise not_understood(node)
    if set(node.ops) == {r"\perp"}:
        return properties.independent(meaning, node.parts)
    pairs = zip(node.ops, node.parts, node.parts[1:], strict=False)
    links = [_relation(meaning, op, left, right) for op, left, right in pairs]
    if len(node.ops) == 2 and set(node.ops) == {r"\ne"}:
        meaning.doubt(r"in $a \ne b \ne c$, $a$ may equal $c$")
    return all_of(*links)


def _is_clause(node: Node) -> bool:
    return (
        node.kind == "chain"
        or (node.kind == "group" and _is_clause(node.parts[0]))
        or (node.kind == "list" and any(part.kind == "chain" for part in node.parts))
    )


def _values_end(parts: list[Node], ops: list[str], start: int) -> int:
    """Where a clause that lists values, such as i = 1, …, n, ends. Any other is one part long."""
    end = start + 1
    while end < len(parts) and ops[end - 1] == "," and parts[end] and not _is_clause(parts[end]):
        end += 1
    is_listed = end == len(parts) or any(map(is_ellipsis, parts[start:end]))
    return end if parts[start].ops == ("=",) and is_listed else start + 1


def _clause(meaning: Meaning, subjects: list[Node], clause: Node, values: list[Node]) -> list[Term]:
    """The clause, and the same of each of the bare `subjects` before it."""
    if values:
        domain = enumerated(meaning, [clause.parts[1], *values])
        return [inside(meaning.value(name), domain) for name in (*subjects, clause.parts[0])]
    if not subjects:
        return [_chain(meaning, clause)]
    if clause.kind != "chain" or r"\perp" in clause.ops or not letters(subjects[0]):
        raise not_understood(joined("list", [*subjects, clause], [","] * len(subjects)))
    names = properties.generic(subjects, clause.parts[0])
    return [_chain(meaning, clause._replace(parts=(name, *clause.parts[1:]))) for name in names]


def _clauses(meaning: Meaning, parts: list[Node], ops: list[str]) -> list[Term]:
    """Statements between commas. Bare letters share the statement or the words that follow them."""
    if len(parts) > 1 and set(ops) == {","}:
        parts = shared_bounds(parts)
    found: list[Term] = []
    subjects: list[Node] = []
    end = 0
    while (start := end) < len(parts):
        part, end = parts[start], _values_end(parts, ops, start)
        words = _said(ops[end - 1]) if end <= len(ops) else ","
        if (
            part.ops == (r"\perp",)
            and words.removesuffix(" independent") in ("pairwise", "mutually")
            and not subjects
        ):
            found.append(properties.independent(meaning, part.parts, is_pairwise="pairwise" in words))
            continue
        if _is_clause(part):
            found += _clause(meaning, subjects, part, parts[start + 1 : end])
            subjects = []
        elif part and not (words == ":" and meaning.survey.on_page):
            subjects.append(part)
        if words not in _AND:
            if not subjects:
                raise not_understood(joined("list", parts, ops))
            found.append(properties.described(meaning, subjects, words))
            subjects = []
    if subjects:
        raise not_understood(joined("list", parts, ops))
    return found


def _guarded(body: Term, guard: Term, variables: list[Sym]) -> Term:
    """`body` for the values of `variables`, and of its subscripts, that satisfy `guard`."""
    parts = [
        Rel("=", part.name, part.value) if isinstance(part, Define) else part for part in conjuncts(body)
    ]
    return all_of(*(ForAll(tuple(variables), guard, part) for part in parts))


def _subject(clause: Term, body: Term) -> list[Sym]:
    """The letters that "for 0 < x < 1" or "for x > a" is about."""
    sides = (children(part) for part in conjuncts(clause) if isinstance(part, Rel | Member))
    arguments = {arg for part in subterms(body) if isinstance(part, Call) for arg in part.args}
    letters = (
        next((side for side in pair if isinstance(side, Sym) and not side.indices), None) for pair in sides
    )
    return [var for var in letters if var and var in arguments and var not in subscripts(body)]


def _quantifier(meaning: Meaning, body: Term, parts: list[Node], ops: list[str], is_for_all: bool) -> Term:
    named = []
    while parts and parts[0].kind == "letter" and not any(map(_is_clause, parts[1:2])):
        named.append(Sym(parts[0].text))
        parts, ops = parts[1:], ops[1:]
    guard = all_of(*_clauses(meaning, parts, ops)) if parts else all_of()
    named += _subject(guard, body) if is_for_all else []
    return _guarded(body, guard, [var for var in dict.fromkeys(named) if var not in subscripts(body)])


def _is_about_indices(clause: Term, indices: list[Sym]) -> bool:
    is_plain = not any(isinstance(part, Sym | Call) and children(part) for part in subterms(clause))
    return is_plain and not free_symbols(clause).isdisjoint(indices)


def statement(meaning: Meaning, node: Node) -> Term:
    if node.kind != "list":
        return _chain(meaning, node)
    parts, ops = list(node.parts), list(node.ops)
    said = [_said(op) for op in ops]

    def side(start: int, end: int) -> Node:
        while end - start > 1 and not parts[end - 1] and said[end - 2] in _AND:
            end -= 1
        return joined("list", parts[start:end], ops[start : end - 1])

    for place, word in enumerate(said):
        if word == r"\Rightarrow":
            guard, body = (
                statement(meaning, side(0, place + 1)),
                statement(meaning, side(place + 1, len(parts))),
            )
            return _guarded(body, guard, [])
    for place, word in enumerate(said):
        if word in _FOR_ALL | _IF and (place or parts[0]):
            body = statement(meaning, side(0, place + 1))
            return _quantifier(meaning, body, parts[place + 1 :], ops[place + 1 :], word in _FOR_ALL)
        if word in _FOR_ALL:
            return _quantifier(meaning, statement(meaning, parts[-1]), parts[1:-1], ops[1:-1], True)
    for place, word in enumerate(said):
        if word in ("or", "或", r"\lor"):
            return any_of(
                statement(meaning, side(0, place + 1)), statement(meaning, side(place + 1, len(parts)))
            )
    clauses = _clauses(meaning, parts, ops)
    # In "x_i > 0, i = 1, …, n" the second clause limits the first.
    indices = [
        var for clause in clauses for var in subscripts(clause) if var.name not in meaning.survey.sizes
    ]
    guards = [clause for clause in clauses if _is_about_indices(clause, indices)]
    if not guards or meaning.bound:
        return all_of(*clauses)
    return _guarded(all_of(*(clause for clause in clauses if clause not in guards)), all_of(*guards), [])
