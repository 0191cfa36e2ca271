"""What stands below and above a sum sign: the dummies, their domains and the conditions on them."""

from itertools import pairwise
from typing import NamedTuple

from derivations.errors import UnsupportedError
from derivations.read import hooks
from derivations.read.conventions.ranges import UNRANGED
from derivations.read.interpreter import Reader
from derivations.read.notations.statements.sets import collection, shared_bounds
from derivations.read.survey import Survey
from derivations.read.templates import not_understood, spelled
from derivations.read.tex import vocabulary as words
from derivations.read.tex.syntax import (
    EMPTY,
    Node,
    braced,
    factors,
    is_ellipsis,
    items,
    letters,
    scripts,
    walk,
)
from derivations.read.tex.tokens import MAX_DEPTH
from derivations.read.usage import dummy_name, head
from derivations.terms.build import (
    INFINITY,
    INTEGERS,
    MINUS_INFINITY,
    ONE,
    REALS,
    TRUE,
    ZERO,
    add,
    all_of,
    conjuncts,
    fn,
    num,
)
from derivations.terms.claim import Option, Weight
from derivations.terms.nodes import Big, Num, Range, Rel, Sym, Term
from derivations.terms.shapes import dimension
from derivations.terms.traverse import free_symbols

_ORDERS = {"<", ">", r"\le", r"\ge", r"\ne"}


class _Dummy(NamedTuple):
    """`relation` and `value` are those of `i = 1` or `i ∈ S`."""

    node: Node
    relation: str = ""
    value: Node = EMPTY


def _is_name(node: Node) -> bool:
    return bool(head(node)) and not scripts(node)[2]


def _undecided(reader: Reader, chain: Node, body: Node) -> list[Node]:
    """The dummies of a bare condition such as j ≠ i or 1 ≤ i < j ≤ n."""
    is_framed = len(chain.parts) > 2 and not _is_name(chain.parts[0])
    sides = chain.parts[1:-1] if is_framed else chain.parts
    names = [side for side in sides if _is_name(side) and not scripts(side)[1]]
    names = [name for name in names if dummy_name(name) not in reader.bound]
    if is_framed or len(names) < 2:
        return names
    inside = {dummy_name(part) for part in walk(body) if head(part)}
    used = [name for name in names if dummy_name(name) in inside] or names
    unseen = [
        name
        for name in used
        if dummy_name(name) not in reader.survey.sizes and not reader.is_free(dummy_name(name))
    ]
    if len(unseen) > 1 and dummy_name(unseen[0]) > dummy_name(unseen[1]):
        reader.doubt(rf"$\sum_{{{spelled(chain)}}}$ is read as a sum over ${spelled(unseen[0])}$ alone")
        return unseen[:1]
    return unseen or used[:1]


def _implied(reader: Reader, node: Node) -> list[_Dummy]:
    """A bare sum sign runs over the one free index of its body."""
    inside = (letter for part in walk(node.parts[2]) for letter in letters(scripts(part)[1]))
    found = {letter for letter in inside if reader.survey.is_index(letter) and letter not in reader.bound}
    if len(found) != 1:
        raise not_understood(node)
    return [_Dummy(Node("letter", found.pop()))]


def _with_shared_bounds(parts: list[Node]) -> list[Node]:
    """0 ≤ i, j ≤ m bounds both letters, also beside other clauses."""
    chains = [place for place, part in enumerate(parts) if part.kind == "chain"]
    for start, end in pairwise(chains):
        if (shared := shared_bounds(parts[start : end + 1])) != parts[start : end + 1]:
            return [*parts[:start], *shared, *_with_shared_bounds(parts[end + 1 :])]
    return parts


def _clauses(node: Node) -> list[Node]:
    """The clauses below the sign, with shorthands such as k ≠ i, j and k ∈ S ∖ {i} written out."""
    below = node.parts[0]
    if below.kind == "list" and not {",", ":", ";", "|", r"\text{and}", r"\land"}.issuperset(below.ops):
        raise not_understood(node)
    found: list[Node] = []
    for part in _with_shared_bounds(list(below.parts)) if below.kind == "list" else (below,):
        if part.kind != "chain" and found and found[-1].ops == (r"\ne",):
            found.append(found[-1]._replace(parts=(found[-1].parts[0], part)))
        elif part.ops == (r"\in",) and part.parts[1].ops == (r"\setminus",):
            name, (whole, excluded) = part.parts[0], part.parts[1].parts
            found += [part._replace(parts=(name, whole)), Node("chain", "", (name, excluded), (r"\notin",))]
        else:
            found.append(part)
    return found


def _addends(reader: Reader, total: Node) -> list[Node]:
    """The dummies of i + j = n."""
    is_plain = total.kind == "sum" and set(total.ops) <= {"", "+"} and all(map(_is_name, total.parts))
    return [name for name in total.parts if dummy_name(name) not in reader.bound] if is_plain else []


def _require_few(indices: int) -> None:
    if indices > MAX_DEPTH:
        raise UnsupportedError(f"a sum has more than {MAX_DEPTH} indices")


def _header(reader: Reader, node: Node) -> tuple[list[_Dummy], list[Node]]:
    below, _, body = node.parts
    if not below:
        return _implied(reader, node), []
    parts = _clauses(node)
    if len(parts) > 2 and parts[0].ops == ("=",) and any(map(is_ellipsis, parts)):
        name, first = parts[0].parts
        parts = [Node("chain", "", (name, braced([first, *parts[1:]])), (r"\in",))]
    if parts[0].ops == ("=",) and (addends := _addends(reader, parts[0].parts[0])):
        return [_Dummy(name, "+", parts[0].parts[1]) for name in addends], parts
    dummies: list[_Dummy] = []
    guards: list[Node] = []
    waiting: list[Node] = []
    for part in parts:
        _require_few(len(waiting) + len(dummies))
        known = {spelled(name) for name in (*waiting, *(dummy.node for dummy in dummies))}
        if part.kind == "list":
            guards.append(part)
        elif part.kind != "chain":
            waiting += factors(part)
        elif (
            part.ops in (("=",), (r"\in",))
            and _is_name(part.parts[0])
            and spelled(part.parts[0]) not in known
        ):
            dummies += [_Dummy(name, part.ops[0], part.parts[1]) for name in (*waiting, part.parts[0])]
            waiting = []
        else:
            guards.append(part)
            if (
                _ORDERS.issuperset(part.ops)
                and known.isdisjoint(map(spelled, part.parts))
                and known.isdisjoint(letters(part))
            ):
                dummies += map(_Dummy, _undecided(reader, part, body))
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


def _whole(reader: Reader, end: Term, rounding: str) -> Term:
    """A bound that is declared real is no integer by convention."""
    survey = reader.survey
    reals = (
        survey.marked["real"] - survey.sizes if reader.context.letters_are_reused else survey.marked["real"]
    )
    return fn(rounding, end) if any(symbol.name in reals for symbol in free_symbols(end)) else end


def _is_size(reader: Reader, end: Term) -> bool:
    return all(symbol.name not in ("i", "j", *reader.bound) for symbol in free_symbols(end))


def _domain(reader: Reader, node: Node, dummy: _Dummy, low: Term | None, high: Term | None) -> Term:
    above = node.parts[1]
    if set(above.ops) == {"="} and spelled(above.parts[0]) == spelled(dummy.node):
        above = above.parts[1]
    if dummy.relation == r"\in" or dummy.value.ops == (r"\pm",):
        domain = collection(reader, dummy.value if dummy.relation == r"\in" else braced([dummy.value]))
        if above or domain is REALS:
            raise not_understood(node)
        return Range(MINUS_INFINITY, INFINITY) if domain is INTEGERS else domain
    if dummy.relation == "+":
        if low is not None and not (isinstance(low, Num) and low.value >= 0):
            raise not_understood(node)
        if low is None and dummy.node.text not in reader.survey.integers:
            firsts = (
                Option("0", "the addends count from 0"),
                Option("1", "the addends count from 1", Weight.FAINT),
            )
            low = num(int(reader.choose("first addend", *firsts)))
        return Range(low or ZERO, high or reader.value(dummy.value))
    low = reader.value(dummy.value) if dummy.relation else low
    low, high = (
        end and _whole(reader, end, rounding)
        for end, rounding in ((low, "ceil"), (reader.value(above) if above else high, "floor"))
    )
    if high and (low or above):
        return Range(low or ONE, high)
    # With no array to tell the range, k ≤ n and k ≥ n are all that limit k.
    is_unbound = not any(dummy.node.text in letters(scripts(part)[1]) for part in walk(node.parts[2]))
    if high and is_unbound and _is_size(reader, high):
        starts = (Option(start, f"${spelled(dummy.node)}$ counts from {start}") for start in "10")
        return Range(num(int(reader.choose("first index", *starts))), high)
    if low and not dummy.relation and (isinstance(low, Num) or (is_unbound and _is_size(reader, low))):
        return Range(low, INFINITY)
    if dummy.relation and low is not ONE:
        raise not_understood(node)
    return UNRANGED


def _is_implied(guard: Term, var: Sym, domain: Term) -> bool:
    if not isinstance(domain, Range):
        return False
    ends = ((domain.low, False), (domain.high, True))
    return any(_bound(var, [guard], [var], is_upper=is_upper) is end for end, is_upper in ends)


def bind(reader: Reader, op: str, node: Node) -> Term:
    """A sum, product or extremum, with one `Big` for each of its dummies."""
    dummies, conditions = _header(reader, node)
    _require_few(len(dummies))
    if any(dummy.node.text == "p" and not dummy.relation for dummy in dummies) and conditions:
        reader.doubt("$p$ is read as running over all integers, though it may run over the primes")
    with reader.binding([dummy.node for dummy in dummies]) as variables:
        if len(set(variables)) != len(dummies):
            raise not_understood(node)
        guards = [part for condition in conditions for part in conjuncts(reader.statement(condition))]
        term = reader.value(node.parts[2])
    bounds = [[_bound(var, guards, variables, is_upper=side) for side in (False, True)] for var in variables]
    for dummy, var, (low, high) in reversed(list(zip(dummies, variables, bounds, strict=True))):
        domain = _domain(reader, node, dummy, low, high)
        own = [guard for guard in guards if var in free_symbols(guard) or var is variables[0]]
        guards = [guard for guard in guards if guard not in own]
        where = all_of(*(guard for guard in own if not _is_implied(guard, var, domain))) if own else TRUE
        term = Big(op, var, domain, where, term)
    return term


@hooks.usage(*words.BIG_OPERATORS, r"\mathrm{max}", r"\mathrm{min}")
def note_dummies(survey: Survey, node: Node) -> None:
    if node.kind != "operator":
        return
    below, above = node.parts[:2]
    for item in items(below):
        survey.dummies.update(
            filter(None, map(head, factors(item.parts[0] if item.kind == "chain" else item)))
        )
        if item.kind == "chain" and _ORDERS.issuperset(item.ops):
            survey.integers.update(letters(item))
        elif item.ops == (r"\in",):
            survey.declared.add(head(item.parts[1]))
            survey.sets.add(scripts(item.parts[1])[0].text)
    above = above.parts[1] if set(above.ops) == {"="} else above
    survey.sizes.update(letters(above))
    survey.lone_sizes.add(above.text)
