"""Factors side by side or between signs. Other notations claim runs of them, as a call does."""

from collections.abc import Sequence
from itertools import pairwise

from derivations.read import hooks
from derivations.read.ellipsis import folded
from derivations.read.hooks import Taken
from derivations.read.interpreter import Reader
from derivations.read.registry import FALLBACK
from derivations.read.templates import not_understood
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
from derivations.read.usage import head
from derivations.terms.nodes import Big, Call, Mul, Sym, Term

Factors = list[Term | None]
"""None stands for an ellipsis."""

ENTRYWISE = {r"\odot": "hadamard", r"\circ": "hadamard", r"\otimes": "kron"}


@hooks.product(precedence=FALLBACK)
def product(reader: Reader, node: Node) -> Term:
    """Juxtaposition binds most tightly. The written signs then apply from left to right."""
    starts = [0]
    for place, op in enumerate(node.ops, 1):
        # A thin space ends a denominator.
        if op.strip() or (op and starts[-1] and node.ops[starts[-1] - 1] == "/"):
            starts.append(place)
    whole: list[Term | None] = []
    is_clear = not any(map(_may_be_operand, node.parts, node.ops, node.parts[1:]))
    for start, end in pairwise([*starts, len(node.parts)]):
        run = _juxtaposed(reader, node.parts[start:end], node.ops[start : end - 1])
        sign = node.ops[start - 1] if start else " "
        is_clear &= not (sign == "/" and len(run) > 1)
        is_clear &= not (
            sign in ENTRYWISE and any(sum(map(_may_be_array, side)) > 1 for side in (whole, run))
        )
        if sign == "/" and reader.context.other_way:
            whole = [*_joined(reader, node, whole, sign, run[:1]), *run[1:]]
        else:
            whole = _joined(reader, node, whole, sign, run)
    factors = closed(whole)
    term = Mul(tuple(factors)) if len(factors) > 1 else factors[0]
    return term if is_clear else reader.read_as(node, term)


def _joined(reader: Reader, node: Node, left: Factors, sign: str, right: Factors) -> Factors:
    return hooks.times.first(sign, reader, node, left, sign, right) or [*left, *right]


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


def closed(factors: list[Term | None]) -> list[Term]:
    return folded(factors, lambda run: Big("product", run.var, run.domain, run.where, run.body))


def _may_be_array(term: Term | None) -> bool:
    return isinstance(term, Sym | Call) and (is_bold(term.name) or is_capital(term.name))


def _is_operator(reader: Reader, part: Node, following: Node) -> bool:
    """The d of dx, and a Δ or an unknown command before a bracket, are no factors."""
    survey = reader.survey
    is_number = part.text in survey.declared | survey.defined | survey.lone_sizes
    if part.text in (r"\mathrm{d}", r"\partial") or (part.text in survey.differentials and not is_number):
        return True
    may_be_function = is_unknown_command(scripts(part)[0]) or (part.text == r"\Delta" and not is_number)
    return may_be_function and is_bracket(scripts(following)[0])


@hooks.factors()
def unknown_operator(reader: Reader, first: Node, rest: list[Node], _gap: str) -> Taken | None:
    if not _is_operator(reader, first, rest[0]):
        return None
    applied = joined("product", [first, rest[0]], [""])
    if not reader.context.unknown_becomes_atom:
        raise not_understood(applied)
    return Taken(reader.atom(applied), 2)


def _juxtaposed(reader: Reader, run: Sequence[Node], gaps: Sequence[str]) -> Factors:
    """The factors of a run. `gaps` tell where a thin space stands."""
    parts, found, place = list(run), Factors(), 0
    while place < len(parts):
        part, rest = parts[place], parts[place + 1 :]
        sign = scripts(part)[0].text
        if rest and (compound := hooks.compound.first(sign, reader, part, rest[0])):
            parts[place + 1] = compound
        elif rest and (taken := hooks.factors.first(sign, reader, part, rest, gaps[place])):
            found.append(taken.term)
            place += taken.length - 1
        else:
            found.append(None if is_ellipsis(part) else reader.value(part))
        place += 1
    return found
