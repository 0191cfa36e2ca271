"""An expression at a point, or between two."""

from itertools import pairwise

from derivations.read import hooks
from derivations.read.interpreter import Reader
from derivations.read.templates import not_understood, spelled
from derivations.read.tex.parser import respelling
from derivations.read.tex.syntax import Node, factors, letters, scripts
from derivations.read.tex.tokens import Token
from derivations.read.tex.vocabulary import CLOSERS, OPENERS
from derivations.read.usage import free_letters, is_transposing
from derivations.terms.build import INFINITY, MINUS_INFINITY, sub
from derivations.terms.claim import Weight
from derivations.terms.nodes import At, Limit, Sym, Term
from derivations.terms.traverse import free_symbols, sort_key


def _variable_and_value(reader: Reader, bound: Node) -> tuple[Sym | None, Term]:
    if bound.kind == "chain" and bound.ops == ("=",):
        variable = reader.value(bound.parts[0])
        if not isinstance(variable, Sym) or variable.indices:
            raise not_understood(bound)
        return variable, reader.value(bound.parts[1])
    return None, reader.value(bound)


def _are_bounds(below: Node, above: Node) -> bool:
    """[A]_{ij}^2 is the square of an entry."""
    return len(factors(below)) == 1 or below.kind != "product" or not set("ijk").intersection(letters(below))


def _are_limits(reader: Reader, bracket: Node, below: Node, above: Node) -> bool:
    """Those of (F(x))₀ᵗ, where x is a variable of integration. (x_i)_{i=1}^n is a sequence."""
    is_integrated = not reader.survey.variables.isdisjoint(letters(bracket))
    return is_integrated and below.text == "0" and above.text not in ("2", "*")


def _at(variable: Sym, point: Term, body: Term) -> Term:
    return (
        Limit(variable, point, "", body) if point in (INFINITY, MINUS_INFINITY) else At(variable, point, body)
    )


def _is_point(below: Node) -> bool:
    """[z/(z + i)]_{z=i}, but not the (x_i)_{i=1} of a sequence, nor what is held constant."""
    return (
        below.ops == ("=",)
        and below.parts[0].kind == "letter"
        and below.parts[0].text not in "ijn"
        and "const" not in below.parts[1].text
    )


@hooks.scripted("{|", "[]", "()")
def evaluated(reader: Reader, node: Node) -> Term | None:
    """[F(x)]_a^b, or F(x)|_{x=a}."""
    base, below, above = node.parts
    is_between = below and above and not is_transposing(above) and _are_bounds(below, above)
    if base.text == "()" and not (is_between and _are_limits(reader, base, below, above)):
        return None
    if base.text == "[]" and not is_between and (above or not _is_point(below)):
        return None
    body = reader.value(base.parts[0])
    (variable, low), (other, high) = (_variable_and_value(reader, bound) for bound in (below, above or below))
    if not (variable := variable or other):
        candidates = sorted(free_symbols(body) - free_symbols(low) - free_symbols(high), key=sort_key)
        candidates = [var for var in candidates if var.name not in reader.variables] or candidates
        candidates = [var for var in candidates if var.name in reader.survey.variables] or candidates
        integrated = {part.text for own in reader.nodes() if own.text == r"\int" for part in own.parts[3:]}
        candidates = [var for var in candidates if var.name in integrated] or candidates
        if len(candidates) > 1 and (usual := [Sym(name) for name in "xt" if Sym(name) in candidates][:1]):
            reader.doubt(f"the bounds of ${spelled(node)}$ are read as values of ${usual[0].name}$")
            candidates = usual
        if len(candidates) != 1:
            raise not_understood(node)
        variable = candidates[0]
    return sub(_at(variable, high, body), _at(variable, low, body)) if above else _at(variable, low, body)


@hooks.addition()
def bar_after_a_sum(reader: Reader, node: Node) -> Term | None:
    """In t² + t |₀¹ the bar is for both terms, since no t is left after it."""
    *earlier, last = node.parts
    base, below, above = scripts(last)
    if base.text != "{|" or not above or not earlier or any(scripts(p)[0].text == "{|" for p in earlier):
        return None
    moving = set(free_letters(base.parts[0])).difference(letters(below), letters(above), reader.variables)
    moving = (moving & reader.survey.variables) or moving
    if below.ops == ("=",):
        moving = set(letters(below.parts[0]))
    if len(moving) != 1 or not all(moving.intersection(free_letters(part)) for part in earlier):
        return None
    body = Node("group", "()", (node._replace(parts=(*earlier, base.parts[0])),), (), node.start, base.end)
    whole = last._replace(parts=(base._replace(parts=(body,)), below, above))
    narrow = node._replace(parts=(*earlier, Node("group", "()", (last,), (), last.start, last.end)))
    ways = (lambda: reader.value(whole), lambda: reader.value(narrow))
    return reader.either("reach of a bar", node, *ways, rivals=Weight.REMOTE)


@respelling("]", r"\rvert")
def half_bracket(tokens: list[Token]) -> list[Token]:
    """A bracket that closes nothing and has bounds is the bar: x² ]₀¹."""
    kept, opened = list(tokens), list[str]()
    for place, (token, following) in enumerate(pairwise(tokens)):
        partners = {"]": ("[", "("), r"\rvert": (r"\lvert",)}.get(token.text)
        if partners and following.text in ("_", "^") and not (opened and opened[-1] in partners):
            kept[place] = token._replace(text="|")
        elif token.text in OPENERS:
            opened.append(token.text)
        elif token.text in CLOSERS and opened:
            opened.pop()
    return kept
