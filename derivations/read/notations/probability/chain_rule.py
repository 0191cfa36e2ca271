"""The product P(A_1) P(A_2 | A_1) ⋯ P(A_n | A_1, …, A_{n-1}), whose factors grow longer."""

from collections.abc import Sequence

from derivations.read import hooks
from derivations.read.hooks import Taken
from derivations.read.interpreter import Reader
from derivations.read.notations.probability.events import PROBABILITY_SIGNS, before_and_after_bar
from derivations.read.registry import PARTICULAR
from derivations.read.templates import spelled
from derivations.read.tex.syntax import Node, is_ellipsis, joined, scripts
from derivations.terms.applications import Probability
from derivations.terms.build import ONE, TRUE, sub
from derivations.terms.fields.probability import Conditional
from derivations.terms.nodes import Big, Range, Sym, Term
from derivations.terms.traverse import free_symbols, fresh, substitute

_DOTS = "…"


def _places(node: Node, letter: str) -> list[str] | None:
    """The subscripts of A_1 ∩ A_2 or x_1, …, x_{n-1}."""
    is_list = node.kind in ("list", "infix") and set(node.ops) <= {",", r"\cap"}
    parts = node.parts if is_list else (node,) if node else ()
    is_own = all(is_ellipsis(p) or (scripts(p)[0].text == letter and not scripts(p)[2]) for p in parts)
    return [_DOTS if is_ellipsis(part) else spelled(scripts(part)[1]) for part in parts] if is_own else None


def _is_at(bracket: Node, letter: str, place: str) -> bool:
    """Whether it holds the member at `place`, given all the earlier ones."""
    own, given = (_places(part, letter) for part in before_and_after_bar(bracket.parts[0]))
    if own != [place] or given is None:
        return False
    last = str(int(place) - 1) if place.isdigit() else f"{place}-1"
    if _DOTS in given:
        return any(run in (["1", _DOTS, last], ["1", "2", _DOTS, last]) for run in (given, given[::-1]))
    return place.isdigit() and sorted(given) == [*map(str, range(1, int(place)))]


def _product(last: Term) -> Term | None:
    """The product whose last factor is `last`."""
    var = fresh(Sym("k"), free_symbols(last))
    match last:
        case Conditional("E", (Sym(_, (count,)) as event,), Big("product"), ()):
            other = fresh(Sym("j"), free_symbols(last))
            earlier = Big("product", other, Range(ONE, sub(var, ONE)), TRUE, event.but(indices=(other,)))
            body: Term = last.but(args=(event.but(indices=(var,)),), event=earlier)
        case Probability(args=(Sym(_, (Sym() as count,)), *_)):
            body = substitute(last, {count: var})
        case _:
            return None
    return Big("product", var, Range(ONE, count), TRUE, body)


def _are_calls(parts: Sequence[Node], sign: Node) -> bool:
    is_paired = len(parts) % 2 == 0 and all(
        part.text == "()" and part.kind == "group" for part in parts[1::2]
    )
    return is_paired and all(part.kind == "letter" and part.text == sign.text for part in parts[::2])


@hooks.factors("p", *PROBABILITY_SIGNS, precedence=PARTICULAR)
def growing_product(reader: Reader, sign: Node, rest: list[Node], _gap: str) -> Taken | None:
    parts = [sign, *rest]
    gap = next((place for place, part in enumerate(parts) if is_ellipsis(part)), 0)
    before, after = parts[:gap], parts[gap + 1 : gap + 3]
    if gap < 4 or len(after) < 2 or not _are_calls(before, sign) or not _are_calls(after, sign):
        return None
    member, below, _ = scripts(before_and_after_bar(after[1].parts[0])[0])
    places = [*map(str, range(1, gap // 2 + 1)), spelled(below)]
    brackets = [*before[1::2], after[1]]
    if not all(_is_at(bracket, member.text, place) for bracket, place in zip(brackets, places, strict=True)):
        return None
    term = _product(reader.value(joined("product", after, [""])))
    return Taken(term, gap + 3) if term else None
