"""What stands below and above a sum sign: the dummies, their domains and the conditions on them."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from derivations.errors import UnsupportedError
from derivations.read.arrangements import collection, enumerated
from derivations.read.ranges import UNRANGED
from derivations.read.spelling import not_understood, spelled
from derivations.read.syntax import Node, factors, is_ellipsis, letters, scripts, walk
from derivations.read.tokens import MAX_DEPTH
from derivations.terms.build import (
    INFINITY,
    INTEGERS,
    MINUS_INFINITY,
    ONE,
    REALS,
    TRUE,
    add,
    all_of,
    conjuncts,
    num,
)
from derivations.terms.nodes import Big, Num, Range, Rel, Sym, Term
from derivations.terms.shapes import dimension
from derivations.terms.traverse import free_symbols

if TYPE_CHECKING:
    from derivations.read.meaning import Meaning

_ORDERS = {"<", ">", r"\le", r"\ge", r"\ne"}


class _Dummy(NamedTuple):
    """`start` is the a of `i = a`, and `members` the S of `i ∈ S` or the list of `i = 1, …, n`."""

    node: Node
    start: Node | None = None
    members: tuple[Node, ...] = ()


def _is_name(node: Node) -> bool:
    base, below, above = scripts(node)
    return base.kind == "letter" and not above and (node is base or (bool(below) and not node.text))


def _undecided(meaning: Meaning, chain: Node, body: Node) -> list[Node]:
    """The dummies of a bare condition such as j ≠ i or 1 ≤ i < j ≤ n."""
    sides = chain.parts[1:-1] if len(chain.parts) > 2 and chain.parts[0].kind != "letter" else chain.parts
    names = [side for side in sides if side.kind == "letter" and spelled(side) not in meaning.bound]
    if sides is not chain.parts or len(names) < 2:
        return names
    used = [name for name in names if scripts(name)[0].text in letters(body)] or names[:1]
    unseen = [
        name for name in used if not meaning.is_free(name.text) and name.text not in meaning.survey.sizes
    ]
    if len(unseen) > 1 and unseen[0].text > unseen[1].text:
        meaning.doubt(rf"$\sum_{{{spelled(chain)}}}$ is read as a sum over ${unseen[0].text}$ alone")
        return unseen[:1]
    return unseen or used[:1]


def _implied(meaning: Meaning, node: Node) -> list[_Dummy]:
    """A bare sum sign runs over the one free index of its body."""
    inside = (letter for part in walk(node.parts[2]) for letter in letters(scripts(part)[1]))
    found = {letter for letter in inside if meaning.survey.is_index(letter) and letter not in meaning.bound}
    if len(found) != 1:
        raise not_understood(node)
    return [_Dummy(Node("letter", found.pop()))]


def _header(meaning: Meaning, node: Node) -> tuple[list[_Dummy], list[Node]]:
    below, _, body = node.parts
    if not below:
        return _implied(meaning, node), []
    if below.kind == "list" and not {",", ":", ";", "|", r"\text{and}", r"\land"}.issuperset(below.ops):
        raise not_understood(node)
    parts = list(below.parts if below.kind == "list" else (below,))
    if len(parts) > 2 and parts[0].ops == ("=",) and any(map(is_ellipsis, parts)):
        return [_Dummy(parts[0].parts[0], members=(parts[0].parts[1], *parts[1:]))], []
    if len(parts) == 2 and all(part.kind == "chain" and _ORDERS.issuperset(part.ops) for part in parts):
        (low, first), (second, high) = ((*part.parts,)[:2] for part in parts)
        if (
            low.kind == "number"
            and _is_name(first)
            and _is_name(second)
            and len(parts[0].ops + parts[1].ops) == 2
        ):
            ops = parts[0].ops + parts[1].ops
            parts = [Node("chain", "", (low, name, high), ops) for name in (first, second)]
    dummies: list[_Dummy] = []
    guards: list[Node] = []
    waiting: list[Node] = []
    for part in parts:
        is_new = part.kind == "chain" and spelled(part.parts[0]) not in (
            spelled(known.node) for known in dummies
        )
        if part.kind != "chain":
            waiting += factors(part)
        elif is_new and part.ops in (("=",), (r"\in",)) and _is_name(part.parts[0]):
            start, members = (part.parts[1], ()) if part.ops == ("=",) else (None, part.parts[1:])
            if start and start.ops == (r"\pm",):
                start, members = None, tuple(start._replace(ops=(sign,)) for sign in "-+")
            dummies += [_Dummy(name, start, members) for name in (*waiting, part.parts[0])]
            waiting = []
        else:
            guards.append(part)
            known = [spelled(dummy.node) for dummy in dummies] + [spelled(name) for name in waiting]
            if _ORDERS.issuperset(part.ops) and not set(known).intersection(letters(part)):
                dummies += map(_Dummy, _undecided(meaning, part, body))
    dummies += map(_Dummy, waiting)
    if not dummies or not all(_is_name(dummy.node) for dummy in dummies):
        raise not_understood(node)
    return dummies, guards


def _bound(var: Sym, guards: list[Term], dummies: list[Sym], *, is_upper: bool) -> Term | None:
    """A bound on `var` that no other dummy is part of, looking through i < j ≤ n."""
    reached, strict = [var], 0
    for current in reached:
        for guard in guards:
            if not isinstance(guard, Rel) or guard.op in ("=", "!="):
                continue
            near, far = (
                (guard.left, guard.right) if ("<" in guard.op) == is_upper else (guard.right, guard.left)
            )
            if near is current and free_symbols(far).isdisjoint(dummies):
                strict = int("=" not in guard.op)
                return dimension(add(far, num(-strict if is_upper else strict))) if strict else far
            if near is current and isinstance(far, Sym) and far not in reached:
                reached.append(far)
    return None


def _domain(meaning: Meaning, node: Node, dummy: _Dummy, low: Term | None, high: Term | None) -> Term:
    above = node.parts[1]
    if dummy.members:
        many = len(dummy.members) > 1
        domain = enumerated(meaning, dummy.members) if many else collection(meaning, dummy.members[0])
        if above or domain is REALS:
            raise not_understood(node)
        return Range(MINUS_INFINITY, INFINITY) if domain is INTEGERS else domain
    if dummy.start and dummy.start.kind == "letter" and dummy.start.text == dummy.node.text:
        raise not_understood(node)
    low = meaning.value(dummy.start) if dummy.start else low
    if above:
        return Range(low or ONE, meaning.value(above))
    if low and high:
        return Range(low, high)
    if isinstance(low, Num) and not dummy.start:
        return Range(low, INFINITY)
    if dummy.start and low is not ONE:
        raise not_understood(node)
    return UNRANGED


def _is_implied(guard: Term, var: Sym, domain: Term) -> bool:
    if not isinstance(domain, Range):
        return False
    ends = ((domain.low, False), (domain.high, True))
    return any(_bound(var, [guard], [var], is_upper=is_upper) is end for end, is_upper in ends)


def bind(meaning: Meaning, op: str, node: Node) -> Term:
    """A sum, product or extremum, with one `Big` for each of its dummies."""
    dummies, conditions = _header(meaning, node)
    if len(dummies) > MAX_DEPTH:
        raise UnsupportedError(f"a sum has more than {MAX_DEPTH} indices")
    with meaning.binding([dummy.node for dummy in dummies]) as variables:
        if len(set(variables)) != len(dummies):
            raise not_understood(node)
        guards = [part for condition in conditions for part in conjuncts(meaning.statement(condition))]
        term = meaning.value(node.parts[2])
    bounds = [[_bound(var, guards, variables, is_upper=side) for side in (False, True)] for var in variables]
    for dummy, var, (low, high) in reversed(list(zip(dummies, variables, bounds, strict=True))):
        domain = _domain(meaning, node, dummy, low, high)
        own = [guard for guard in guards if var in free_symbols(guard) or var is variables[0]]
        guards = [guard for guard in guards if guard not in own]
        where = all_of(*(guard for guard in own if not _is_implied(guard, var, domain))) if own else TRUE
        term = Big(op, var, domain, where, term)
    return term
