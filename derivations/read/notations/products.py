"""Factors side by side: a product, a call, or an expectation."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from derivations.read import drafts
from derivations.read.ellipsis import folded
from derivations.read.notations import calls, derivatives
from derivations.read.notations.signs import is_column
from derivations.read.templates import not_understood, spelled
from derivations.read.tex.syntax import (
    Node,
    is_bold,
    is_bracket,
    is_capital,
    is_ellipsis,
    is_unknown_command,
    is_word,
    joined,
    letters,
    scripts,
)
from derivations.read.tex.vocabulary import UNITS
from derivations.read.usage import head
from derivations.terms.build import fn, mul, power
from derivations.terms.nodes import Big, Call, Mul, Num, Sym, Term

if TYPE_CHECKING:
    from derivations.read.interpreter import Meaning

_ENTRYWISE = {r"\odot": "hadamard", r"\circ": "hadamard", r"\otimes": "kron"}


def product(meaning: Meaning, node: Node) -> Term:
    """Juxtaposition binds most tightly. The written signs then apply from left to right."""
    if slashed := derivatives.slashed_derivative(meaning, node):
        return slashed
    starts = [0]
    for place, op in enumerate(node.ops, 1):
        # A thin space ends a denominator.
        if op.strip() or (op and starts[-1] and node.ops[starts[-1] - 1] == "/"):
            starts.append(place)
    whole: list[Term | None] = []
    is_clear = not any(map(_may_be_operand, node.parts, node.ops, node.parts[1:]))
    for start, end in pairwise([*starts, len(node.parts)]):
        run = _juxtaposed(meaning, node.parts[start:end], node.ops[start : end - 1])
        sign = node.ops[start - 1] if start else " "
        is_clear &= not (sign == "/" and len(run) > 1)
        is_clear &= not (
            sign in _ENTRYWISE and any(sum(map(_may_be_array, side)) > 1 for side in (whole, run))
        )
        if sign == "/" and meaning.other_way:
            whole = [*_joined(meaning, node, whole, sign, run[:1]), *run[1:]]
        else:
            whole = _joined(meaning, node, whole, sign, run)
    factors = _closed(whole)
    term = Mul(tuple(factors)) if len(factors) > 1 else factors[0]
    return term if is_clear else meaning.read_as(node, term)


def _joined(
    meaning: Meaning, node: Node, left: list[Term | None], sign: str, right: list[Term | None]
) -> list[Term | None]:
    if sign == "/":
        return _divided(_closed(left), _closed(right))
    if sign in _ENTRYWISE:
        if sign == r"\circ" and not any(map(is_bold, letters(node))) and not meaning.survey.axes:
            raise not_understood(node)
        return [fn(_ENTRYWISE[sign], mul(*_closed(left)), mul(*_closed(right)))]
    if sign != " " and is_column(meaning, left) and is_column(meaning, right):
        if sign == "*":
            raise not_understood(node)
        return [
            (drafts.inner if sign == r"\cdot" else drafts.cross)(mul(*_closed(left)), mul(*_closed(right)))
        ]
    return [*left, *right]


def _may_be_operand(function: Node, sign: str, factor: Node) -> bool:
    """log p/q, a sine of a fraction with x right after it, or the 0 of x^10."""
    if function.kind == "script" and factor.kind == "number" and not sign:
        return any(part.kind == "number" and part.end == factor.start for part in function.parts[1:])
    if function.kind != "operator" or not is_word(function.text) or factor.kind == "operator":
        return False
    operand = function.parts[2]
    if sign == "/":
        return bool(head(operand) or operand.kind == "number") and set(letters(operand)).isdisjoint(
            letters(factor)
        )
    if head(factor) == "e" and not sign:
        return bool(head(operand))
    return not sign and operand.text == r"\frac" and function.text != r"\mathrm{log}" and bool(head(factor))


def _closed(factors: list[Term | None]) -> list[Term]:
    return folded(factors, lambda run: Big("product", run.var, run.domain, run.where, run.body))


def _may_be_array(term: Term | None) -> bool:
    return isinstance(term, Sym | Call) and (is_bold(term.name) or is_capital(term.name))


def _divided(above: list[Term], below: list[Term]) -> list[Term | None]:
    """x/2σ has 2σ below the line, but 1/2 x is half of x."""
    if isinstance(above[-1], Num) and isinstance(below[0], Num):
        return [*above[:-1], drafts.quotient(above[-1], below[0]), *below[1:]]
    return [*above, power(mul(*below), -1)]


def _increment(meaning: Meaning, part: Node, following: Node) -> Node | None:
    r"""\Delta E is one symbol."""
    base = scripts(following)[0]
    if part.kind != "letter" or part.text != r"\Delta" or base.kind != "letter":
        return None
    if part.text in meaning.survey.defined | meaning.survey.declared:
        return None
    letter = base._replace(text=rf"\Delta {base.text}", start=part.start)
    return following._replace(parts=(letter, *following.parts[1:])) if following.parts else letter


def _is_operator(meaning: Meaning, part: Node, following: Node) -> bool:
    """The d of dx, and a Δ or an unknown command before a bracket, are no factors."""
    survey = meaning.survey
    is_number = part.text in survey.declared | survey.defined | survey.lone_sizes
    if part.text in (r"\mathrm{d}", r"\partial") or (part.text in survey.differentials and not is_number):
        return True
    may_be_function = is_unknown_command(scripts(part)[0]) or (part.text == r"\Delta" and not is_number)
    return may_be_function and is_bracket(scripts(following)[0])


def _may_be_quantity(following: Node, gap: str) -> bool:
    """After a number: the fraction of 3½, or a unit."""
    if following.text == r"\frac":
        return all(part.kind == "number" for part in following.parts)
    return bool(gap) and following.kind == "letter" and following.text in UNITS


def _pair(meaning: Meaning, part: Node, rest: list[Node], gap: str) -> Term | None:
    """The meaning of `part` together with the factor after it, if the two belong together."""
    following = rest[0]
    if _is_operator(meaning, part, following):
        applied = joined("product", [part, following], [""])
        if not meaning.survey.on_page:
            raise not_understood(applied)
        return meaning.atom(applied)
    if part.kind == "number" and _may_be_quantity(following, gap):
        meaning.doubt(f"${part.text}$ is read as multiplying ${spelled(following)}$")
    if following.text == "!" and is_bracket(following.parts[0]):
        call = calls.applied(meaning, part, [following.parts[0]], gap)
        return call and fn("factorial", call)
    if is_bracket(scripts(following)[0]) and (call := calls.applied(meaning, part, rest, gap)):
        return call
    if calls.acts_without_bracket(meaning, part, following):
        return calls.unbracketed_moment(meaning, part, rest)
    return None


def _juxtaposed(meaning: Meaning, run: Sequence[Node], gaps: Sequence[str]) -> list[Term | None]:
    """The factors of a run, with None for an ellipsis. `gaps` tell where a thin space stands."""
    parts, found, place = list(run), list[Term | None](), 0
    while place < len(parts):
        part, rest = parts[place], parts[place + 1 : place + 3]
        if rest and (increment := _increment(meaning, part, rest[0])):
            parts[place + 1] = increment
        elif rest and (pair := _pair(meaning, part, rest, gaps[place])):
            found.append(pair)
            place += 1
        else:
            found.append(None if is_ellipsis(part) else meaning.value(part))
        place += 1
    return found
