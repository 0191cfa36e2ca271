"""∑ and ∏, and where the body of a product ends."""

from itertools import pairwise

from derivations.read import hooks
from derivations.read.interpreter import Reader
from derivations.read.notations.calculus.binders import bind
from derivations.read.notations.matrices.products import joined_by
from derivations.read.registry import GENERAL
from derivations.read.templates import spelled
from derivations.read.tex.syntax import Node, cut_at, factors, is_bracket, items, letters, scripts, walk
from derivations.read.usage import free_letters, head
from derivations.terms.claim import Option, Weight
from derivations.terms.fields.bounds import OVER_REALS
from derivations.terms.nodes import Term

_OPTIMA = tuple(rf"\mathrm{{{op}}}" for op in ("max", "min", *OVER_REALS))
_OPEN_ENDED = (r"\sum", r"\mathrm{lim}")
_FACTOR_BINDERS = (r"\prod", r"\sum", r"\mathrm{max}", r"\mathrm{min}")


@hooks.operator(r"\sum")
def big_sum(reader: Reader, node: Node) -> Term:
    return bind(reader, "sum", node)


def _dummies(sign: Node) -> set[str]:
    """The letters of `i`, `i = 1` and `1 ≤ i < j ≤ n`."""
    below = items(sign.parts[0])[0]
    if below.kind != "chain":
        return set(letters(below))
    is_framed = len(below.parts) > 2 and not head(below.parts[0])
    return {
        letter for side in (below.parts[1:-1] if is_framed else below.parts[:1]) for letter in letters(side)
    }


def _last_sum(term: Node) -> Node | None:
    """The sum sign, the limit or the optimum whose body ends the term."""
    last = term.parts[-1] if term.kind == "product" else term
    is_binder = last.kind == "operator" and (
        last.text in _OPEN_ENDED or (last.text in _OPTIMA and last.parts[0])
    )
    return last if is_binder else None


def _before_rebinding(terms: tuple[Node, ...], dummies: set[str]) -> tuple[Node, ...]:
    signs = map(_last_sum, terms)
    rebinding = (place for place, sign in enumerate(signs) if sign and not dummies.isdisjoint(_dummies(sign)))
    return terms[: next(rebinding, None)]


def _length_of_tail(terms: tuple[Node, ...], dummies: set[str]) -> int:
    """How many `terms` it takes to the last with a dummy. A sign among them brings its own tail along."""
    length = 0
    for count, term in enumerate(terms, 1):
        if dummies & free_letters(term):
            sign, rest = _last_sum(term), terms[count:]
            own = _dummies(sign) if sign else set()
            length = max(length, count + (_length_of_tail(_before_rebinding(rest, own), own) if own else 0))
    return length


def _is_free(reader: Reader, letter: str, without: Node) -> bool:
    """Whether the letter is free elsewhere, as the i of j ≠ i is."""
    signs = (part for part in reader.nodes() if part.kind == "operator" and part.text in _FACTOR_BINDERS)
    limited = (set(letters(sign.parts[0])) - _dummies(sign) for sign in signs)
    return reader.is_free(letter, without) or any(letter in names for names in limited)


def _applied(node: Node, dummies: set[str]) -> set[str]:
    """The letters that have a dummy in their subscript, or stand before a bracket with one."""
    found = {head(part) for part in walk(node) if dummies & set(letters(scripts(part)[1]))}
    for before, after in (pair for part in walk(node) for pair in pairwise(factors(part))):
        if is_bracket(after) and dummies & set(letters(after)) and head(before) not in dummies:
            found.add(head(before))
    return found - {""}


def _ends_early(reader: Reader, node: Node, sign: Node, later: tuple[Node, ...], dummies: set[str]) -> bool:
    """Whether the dummy is another letter in the `later` terms, as in max_a Q(a) - Q(a)."""
    if sign.text.startswith(r"\mathrm{arg"):
        return False
    is_repeated = not _applied(sign.parts[2], dummies).isdisjoint(
        n for term in later for n in _applied(term, dummies)
    )
    return (sign.text in _OPTIMA and is_repeated) or any(_is_free(reader, dummy, node) for dummy in dummies)


def _going_on(term: Node, more: Node) -> Node:
    """`term`, with the terms of `more` added to the body of the sum that ends it."""
    if term.kind == "product":
        return term._replace(parts=(*term.parts[:-1], _going_on(term.parts[-1], more)))
    below, above, body = term.parts
    return term._replace(parts=(below, above, more._replace(parts=(body, *more.parts), ops=("", *more.ops))))


def _chosen_end(reader: Reader, node: Node, place: int, last: int, is_early: bool) -> int:
    """How many terms of `node` there are up to the end of the body. `last` is the last with the dummy."""
    long = Option("long", f"the body in ${spelled(node)}$ goes on while its dummy occurs")
    short = Option("short", f"the body in ${spelled(node)}$ ends at the next sign")
    whole = Option("whole", f"the body takes in all of ${spelled(node)}$", Weight.REMOTE)
    if is_early:
        # The dummy may seem free only because another body is cut short, so they all go on together.
        end = reader.choose("end of a body", short, long._replace(weight=Weight.FAINT))
    else:
        rivals = [*[whole] * (last < len(node.parts)), short._replace(weight=Weight.FAINT)]
        end = reader.choose(f"end of a sum at {node.start}", long, *rivals)
    return {"short": place, "long": last, "whole": len(node.parts)}[end]


@hooks.addition(precedence=GENERAL)
def unbracketed_body(reader: Reader, node: Node) -> Term | None:
    """In ∑ a_i + b_i the body goes on while its dummy occurs, unless that letter is also free elsewhere."""
    for place, term in enumerate(node.parts[:-1], 1):
        dummies = _dummies(sign).difference(reader.bound) if (sign := _last_sum(term)) else set()
        if not dummies:
            continue
        # A later sign with the same dummy takes over: lim a + b + lim c + d.
        reach = _before_rebinding(node.parts[place:], dummies)
        if not (length := _length_of_tail(reach, dummies)):
            continue
        is_early = bool(sign and _ends_early(reader, node, sign, node.parts[place:], dummies))
        if (end := _chosen_end(reader, node, place, place + length, is_early)) == place:
            return None
        more = node._replace(parts=node.parts[place:end], ops=node.ops[place:end])
        parts = (*node.parts[: place - 1], _going_on(term, more), *node.parts[end:])
        return reader.value(node._replace(parts=parts, ops=(*node.ops[:place], *node.ops[end:])))
    return None


@hooks.operator(r"\prod")
def big_product(reader: Reader, node: Node) -> Term:
    return bind_factors(reader, "product", node)


def _end_of_product(node: Node) -> tuple[int, bool]:
    """How many factors stand under a product sign, and whether that is clear.

    In ∏ a_i ∏ b_i the second sign begins a factor of its own. So, on a page, does the c of ∏ a_i · c.
    """
    below, _, body = node.parts
    dummies = _dummies(node) if below.kind == "chain" else set(letters(below))
    end = len(body.parts)
    while end > 1 and dummies.isdisjoint(_free(body.parts[end - 1])):
        end -= 1
    is_used = any(not dummies.isdisjoint(letters(part)) for part in body.parts[:end])
    for place in range(end, len(body.parts)):
        part, op = body.parts[place], body.ops[place - 1]
        if part.kind == "operator" and part.text in _FACTOR_BINDERS:
            if is_used or not dummies.isdisjoint(letters(part.parts[0])):
                return place, True
        elif op in (r"\cdot", r"\times") or (place == 1 and is_used and is_bracket(body.parts[0])):
            return place, False
    return len(body.parts), True


def bind_factors(reader: Reader, op: str, node: Node) -> Term:
    below, above, body = node.parts
    cut, is_clear = _end_of_product(node) if body.kind == "product" else (len(body.parts), True)

    def whole() -> Term:
        return bind(reader, op, node)

    def in_part() -> Term:
        inside, sign, outside = cut_at(body, cut)
        first = bind(reader, op, node._replace(parts=(below, above, inside)))
        return joined_by(reader, node, first, sign, reader.value(outside))

    if is_clear:
        return whole() if cut == len(body.parts) else in_part()
    ways = (in_part, whole) if reader.context.follows_customs else (whole, in_part)
    return reader.either("end of a product", node, *ways)


def _free(node: Node) -> set[str]:
    """The letters of `node`, without the dummy of any sum such as ∑_{i=1} in it."""
    found = {node.text} if node.kind == "letter" else set[str]().union(*map(_free, node.parts))
    if node.kind == "operator" and node.text in _FACTOR_BINDERS:
        found -= _dummies(node)
    return found
