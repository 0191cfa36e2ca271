"""∑ and ∏, and where the body of a product ends."""

from derivations.read import hooks
from derivations.read.interpreter import Reader
from derivations.read.notations.calculus.binders import bind
from derivations.read.notations.matrices.products import joined_by
from derivations.read.tex.syntax import Node, cut_at, is_bracket, items, letters
from derivations.terms.nodes import Term

_FACTOR_BINDERS = (r"\prod", r"\sum", r"\mathrm{max}", r"\mathrm{min}")


@hooks.operator(r"\sum")
def big_sum(reader: Reader, node: Node) -> Term:
    return bind(reader, "sum", node)


@hooks.operator(r"\prod")
def big_product(reader: Reader, node: Node) -> Term:
    return bind_factors(reader, "product", node)


def _end_of_product(node: Node) -> tuple[int, bool]:
    """How many factors stand under a product sign, and whether that is clear.

    In ∏ a_i ∏ b_i the second sign begins a factor of its own. So, on a page, does the c of ∏ a_i · c.
    """
    below, _, body = node.parts
    dummies = set(letters(below.parts[0] if below.kind == "chain" else below))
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
        below = items(node.parts[0])[0]
        found -= set(letters(below.parts[0] if below.kind == "chain" else below))
    return found
