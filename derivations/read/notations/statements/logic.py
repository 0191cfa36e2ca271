"""Lists of statements: joined by commas, "or" or an arrow, or limited by "for all" and "if"."""

from derivations.read import hooks
from derivations.read.conventions.completion import subscripts
from derivations.read.interpreter import Reader
from derivations.read.notations.statements.descriptions import described, generic
from derivations.read.notations.statements.sets import enumerated, shared_bounds
from derivations.read.registry import FALLBACK
from derivations.read.templates import not_understood
from derivations.read.tex.syntax import Node, is_ellipsis, joined, letters
from derivations.read.usage import said
from derivations.terms.build import all_of, any_of, conjuncts, inside
from derivations.terms.nodes import Call, Define, ForAll, Member, Rel, Sym, Term
from derivations.terms.traverse import children, free_symbols, subterms

_FOR_ALL = {r"\forall", "for all", "for every", "for each", "for any", "for"}
_IF = {"if", "when", "whenever", "如果", "若", "当"}
_AND = {",", ";", ":", "and", r"\land", "where", "with", "其中", "且"}
_OR = {"or", "或", r"\lor"}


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


def _clause(reader: Reader, subjects: list[Node], clause: Node, values: list[Node]) -> list[Term]:
    """The clause, and the same of each of the bare `subjects` before it."""
    if values and all(map(letters, (*subjects, clause.parts[0]))):
        domain = enumerated(reader, [clause.parts[1], *values])
        return [inside(reader.value(name), domain) for name in (*subjects, clause.parts[0])]
    if not subjects and not values:
        return [reader.statement(clause)]
    if values or clause.kind != "chain" or r"\perp" in clause.ops or not letters(subjects[0]):
        raise not_understood(joined("list", [*subjects, clause], [","] * len(subjects)))
    names = generic(subjects, clause.parts[0])
    return [reader.statement(clause._replace(parts=(name, *clause.parts[1:]))) for name in names]


def _clauses(reader: Reader, parts: list[Node], ops: list[str]) -> list[Term]:
    """Statements between commas. Bare letters share the statement or the words that follow them."""
    if len(parts) > 1 and set(ops) == {","}:
        parts = shared_bounds(parts)
    found: list[Term] = []
    subjects: list[Node] = []
    end = 0
    while (start := end) < len(parts):
        part, end = parts[start], _values_end(parts, ops, start)
        words = said(ops[end - 1]) if end <= len(ops) else ","
        signs = (*part.ops, words)
        if not subjects and (taken := hooks.clause.first(signs, reader, parts[start:], ops[start:])):
            found.append(taken.term)
            end = start + taken.length
            continue
        if _is_clause(part):
            found += _clause(reader, subjects, part, parts[start + 1 : end])
            subjects = []
        elif part and not (words == ":" and reader.context.follows_customs):
            subjects.append(part)
        if words not in _AND:
            if not subjects:
                raise not_understood(joined("list", parts, ops))
            found.append(described(reader, subjects, words))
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
    return [var for var in letters if var and (var in arguments or var in subscripts(body))]


def _quantifier(reader: Reader, body: Term, parts: list[Node], ops: list[str], is_for_all: bool) -> Term:
    named = []
    while parts and parts[0].kind == "letter" and not any(map(_is_clause, parts[1:2])):
        named.append(Sym(parts[0].text))
        parts, ops = parts[1:], ops[1:]
    guard = all_of(*_clauses(reader, parts, ops)) if parts else all_of()
    named += _subject(guard, body) if is_for_all else []
    return _guarded(body, guard, list(dict.fromkeys(named)))


def _is_about_indices(clause: Term, indices: list[Sym]) -> bool:
    is_plain = not any(isinstance(part, Sym | Call) and children(part) for part in subterms(clause))
    return is_plain and not free_symbols(clause).isdisjoint(indices)


def _between(reader: Reader, node: Node, start: int, end: int) -> Term:
    """The statement that some items of a list make."""
    while end - start > 1 and not node.parts[end - 1] and said(node.ops[end - 2]) in _AND:
        end -= 1
    return reader.statement(joined("list", node.parts[start:end], node.ops[start : end - 1]))


def _around(reader: Reader, node: Node, signs: set[str]) -> tuple[Term, Term]:
    """The statements before and after the first of the signs."""
    cut = next(place for place, op in enumerate(node.ops, 1) if said(op) in signs)
    return _between(reader, node, 0, cut), _between(reader, node, cut, len(node.parts))


@hooks.statement("()", "{}", r"\{\}")
def bracketed(reader: Reader, node: Node) -> Term | None:
    return reader.statement(node.parts[0]) if node.kind == "group" else None


# The next three are in order from the one that binds most loosely.
@hooks.statement(r"\Rightarrow")
def implication(reader: Reader, node: Node) -> Term:
    guard, body = _around(reader, node, {r"\Rightarrow"})
    return _guarded(body, guard, [])


@hooks.statement(*_FOR_ALL, *_IF)
def quantified(reader: Reader, node: Node) -> Term | None:
    parts, ops = list(node.parts), list(node.ops)
    for place, word in enumerate(map(said, ops)):
        if word in _FOR_ALL | _IF and (place or parts[0]):
            body = _between(reader, node, 0, place + 1)
            return _quantifier(reader, body, parts[place + 1 :], ops[place + 1 :], word in _FOR_ALL)
        if word in _FOR_ALL:
            return _quantifier(reader, reader.statement(parts[-1]), parts[1:-1], ops[1:-1], True)
    return None


@hooks.statement(*_OR)
def alternatives(reader: Reader, node: Node) -> Term:
    return any_of(*_around(reader, node, _OR))


@hooks.statement(precedence=FALLBACK)
def conjunction(reader: Reader, node: Node) -> Term | None:
    if node.kind != "list":
        return None
    clauses = _clauses(reader, list(node.parts), list(node.ops))
    # In "x_i > 0, i = 1, …, n" the second clause limits the first.
    indices = [var for clause in clauses for var in subscripts(clause) if var.name not in reader.survey.sizes]
    guards = [clause for clause in clauses if _is_about_indices(clause, indices)]
    if not guards or reader.bound:
        return all_of(*clauses)
    return _guarded(all_of(*(clause for clause in clauses if clause not in guards)), all_of(*guards), [])
