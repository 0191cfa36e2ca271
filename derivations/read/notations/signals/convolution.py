"""Convolution: (f * g)(t) and f(t) * g(t) are integrals, and with square brackets they are sums."""

from functools import reduce

from derivations.read import hooks
from derivations.read.hooks import Taken
from derivations.read.interpreter import Reader
from derivations.read.notations.arithmetic.brackets import after_bracket
from derivations.read.notations.functions.calls import argument_of, called
from derivations.read.notations.signals.impulses import DELTA, without_impulses
from derivations.read.registry import PARTICULAR
from derivations.read.survey import Survey
from derivations.read.tex.syntax import Node, cut_at, is_bracket, is_capital, joined, letters, scripts, walk
from derivations.read.usage import head
from derivations.terms.build import INFINITY, MINUS_INFINITY, TRUE, ZERO, add, fn, mul, neg, sub
from derivations.terms.claim import Option, Weight
from derivations.terms.nodes import Big, Interval, Range, Rel, Sym, Term
from derivations.terms.traverse import free_symbols, fresh, substitute

_TIMES = ("t", "n", "k", "x", r"\tau", r"\omega")
_FUNCTIONS = frozenset(("f", "g", "h", DELTA))


def _is_causal(reader: Reader) -> bool:
    """Books on Laplace's transform integrate from 0 to t."""
    ends = (
        node.parts[:2]
        for tree in reader.survey.trees
        for node in walk(tree)
        if node.text in (r"\int", r"\sum")
    )
    is_likely = any(low.text == "0" and high.text == "t" for low, high, *_ in filter(None, ends))
    whole = Option(
        "whole", "a convolution runs over the whole line", Weight.REMOTE if is_likely else Weight.PLAUSIBLE
    )
    causal = Option("causal", "a convolution runs from 0", Weight.PLAUSIBLE if is_likely else Weight.REMOTE)
    return reader.choose("convolution", whole, causal) == "causal"


def _convolved(reader: Reader, t: Sym, is_discrete: bool, first: Term, second: Term) -> Term:
    """Of two terms in `t`."""
    taken = free_symbols(first) | free_symbols(second) | {t, *map(Sym, reader.survey.letters)}
    u = fresh(Sym("m" if is_discrete else r"\tau"), taken)
    ends = (ZERO, t) if _is_causal(reader) else (MINUS_INFINITY, INFINITY)
    body = mul(substitute(first, {t: u}), substitute(second, {t: sub(t, u)}))
    return (
        Big("sum", u, Range(*ends), TRUE, body)
        if is_discrete
        else Big("integral", u, Interval(*ends), TRUE, body)
    )


def _signal(reader: Reader, node: Node, time: Node) -> Term | None:
    """The value at `time`, a letter in brackets, of functions that are written without their arguments."""
    is_discrete, t = time.text == "[]", Sym(time.parts[0].text)
    if head(node):
        return fn("delta", t, ZERO) if is_discrete and node.text == DELTA else called(reader, node, time)
    if node.kind == "product" and "*" not in node.ops:
        *coefficients, last = node.parts
        is_scaled = not any(op.strip() for op in node.ops) and _FUNCTIONS.isdisjoint(map(head, coefficients))
        own = _signal(reader, last, time) if is_scaled else None
        return own and mul(*map(reader.value, coefficients), own)
    if node.kind == "product":
        before, _, after = cut_at(node, len(node.ops) - node.ops[::-1].index("*"))
        pieces = [before, after]
    elif node.text == "()" or (node.kind == "sum" and {"", "+", "-"}.issuperset(node.ops)):
        pieces = list(node.parts)
    else:
        return None
    if len(terms := [*filter(None, (_signal(reader, piece, time) for piece in pieces))]) < len(pieces):
        return None
    if node.kind == "product":
        return _convolved(reader, t, is_discrete, *terms)
    return add(*(neg(term) if op == "-" else term for op, term in zip(node.ops or "+", terms, strict=True)))


def _has_star(node: Node) -> bool:
    return any(part.kind == "product" and "*" in part.ops for part in walk(node))


def _time(reader: Reader, brackets: str) -> Node:
    name = fresh(Sym("t"), set(map(Sym, reader.survey.letters))).name
    return Node("group", brackets, (Node("letter", name),))


@hooks.usage("")
def note_convolved(survey: Survey, node: Node) -> None:
    """The letters of (f * g)(t) are functions."""
    if node.kind == "product":
        for first, op, after in zip(node.parts, node.ops, node.parts[1:], strict=False):
            if first.text == "()" and not op and is_bracket(after) and first.parts[0].ops == ("*",):
                if (
                    all(part.kind == "letter" for part in first.parts[0].parts)
                    and after.parts[0].kind == "letter"
                ):
                    survey.functions.update(set(letters(first)) - {DELTA, *letters(after)})


@hooks.scripted("()", precedence=PARTICULAR)
def circular_index(reader: Reader, node: Node) -> Term | None:
    """((n - m))_N is (n - m) mod N."""
    outer, below, above = node.parts
    if outer.parts[0].text != "()" or below.kind != "letter" or not is_capital(below.text) or above:
        return None
    return reader.value(joined("infix", [outer, below], [r"\bmod"]))


@hooks.factors("()", precedence=PARTICULAR)
def at_a_time(reader: Reader, first: Node, rest: list[Node], gap: str) -> Taken | None:
    bracket = scripts(rest[0])[0]
    if first.kind != "group" or gap or not is_bracket(bracket) or not _has_star(first):
        return None
    if set(letters(first)) & set(letters(bracket)) or any(
        part.kind == "number" for part in first.parts[0].parts
    ):
        return None
    start, time = len(reader.notes), _time(reader, bracket.text)
    if not (signal := _signal(reader, first, time)):
        return None
    term = substitute(signal, {Sym(time.parts[0].text): reader.value(argument_of(bracket))})
    return Taken(after_bracket(reader, rest[0], without_impulses(reader, term, start)), 2)


@hooks.relation("=", precedence=PARTICULAR)
def between_functions(reader: Reader, left: Node, _op: str, right: Node) -> Term | None:
    """f * g = g * f holds at each time."""
    names = {*letters(left), *letters(right)}
    if (
        len(names & _FUNCTIONS) < 2
        or not names <= _FUNCTIONS | {"a", "b", "c"}
        or not any(map(_has_star, (left, right)))
    ):
        return None
    start, time = len(reader.notes), _time(reader, "()")
    first, second = (_signal(reader, side, time) for side in (left, right))
    return without_impulses(reader, Rel("=", first, second), start) if first and second else None


def _arguments(node: Node) -> list[Node]:
    """The brackets that follow a letter."""
    products = (part for part in walk(node) if part.kind == "product")
    return [
        after
        for part in products
        for before, op, after in zip(part.parts, part.ops, part.parts[1:], strict=False)
        if head(before) and not op and is_bracket(after)
    ]


@hooks.product("*", precedence=PARTICULAR)
def between_signals(reader: Reader, node: Node) -> Term | None:
    """x[n] * h[n], in the one letter that every factor has among its arguments."""
    if {op.strip() for op in node.ops} - {"", "*"}:
        return None
    sides, rest = [], node
    while rest.kind == "product" and "*" in rest.ops:
        side, _, rest = cut_at(rest, rest.ops.index("*") + 1)
        sides.append(side)
    sides.append(rest)
    shared = set(_TIMES).intersection(*({n for a in _arguments(side) for n in letters(a)} for side in sides))
    # Where the factors are formulas in t, and no calls, a product is the likelier.
    is_written_out = not shared and all("t" in letters(side) for side in sides)
    if len(shared := {"t"} if is_written_out else shared) != 1:
        return None
    options = (
        Option("convolution", "$*$ is a convolution", Weight.REMOTE if is_written_out else Weight.PLAUSIBLE),
        Option("product", "$*$ is a product", Weight.PLAUSIBLE if is_written_out else Weight.REMOTE),
    )
    if reader.choose("star", *options) == "product":
        return None
    t, is_discrete = Sym(shared.pop()), any(bracket.text == "[]" for bracket in _arguments(node))
    start, terms = len(reader.notes), [reader.value(side) for side in sides]
    whole = reduce(lambda first, second: _convolved(reader, t, is_discrete, first, second), terms)
    return without_impulses(reader, whole, start)
