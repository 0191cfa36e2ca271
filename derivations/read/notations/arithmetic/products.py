"""Factors side by side or between signs. Other notations claim runs of them, as a call does."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise

from derivations.read import drafts, hooks
from derivations.read.ellipsis import folded
from derivations.read.hooks import Taken
from derivations.read.interpreter import Reader
from derivations.read.registry import FALLBACK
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
from derivations.read.tex.units import powers_of
from derivations.read.usage import head
from derivations.terms.build import ONE
from derivations.terms.claim import Weight
from derivations.terms.nodes import Big, Call, Mul, Num, Sym, Term
from derivations.terms.printing import latex

Factors = list[Term | None]
"""None stands for an ellipsis."""

ENTRYWISE = {r"\odot": "hadamard", r"\circ": "hadamard", r"\otimes": "kron"}


def product(reader: Reader, node: Node) -> Term:
    """Juxtaposition binds most tightly. The written signs then apply from left to right."""
    starts = [0]
    for place, op in enumerate(node.ops, 1):
        # A thin space ends a denominator.
        if op.strip() or (op and starts[-1] and node.ops[starts[-1] - 1] == "/"):
            starts.append(place)
    runs = [
        (
            node.ops[start - 1] if start else " ",
            _juxtaposed(reader, node.parts[start:end], node.ops[start : end - 1]),
        )
        for start, end in pairwise([*starts, len(node.parts)])
    ]
    if divisors := [run for sign, run in runs if sign == "/" and len(run) > 1]:
        ways = (partial(_multiplied, reader, node, runs, is_usual) for is_usual in (True, False))
        is_open = len(node.parts) == 3 and node.parts[0].kind == "number" and bool(head(node.parts[2]))
        is_open = is_open or not isinstance(divisors[0][0], Num)
        term = reader.either("slash", node, *ways, rivals=Weight.PLAUSIBLE if is_open else Weight.REMOTE)
    else:
        term = _multiplied(reader, node, runs)
    is_crowded = any(sum(map(_may_be_array, run)) > 1 for _, run in runs)
    if any(map(_may_be_operand, node.parts, node.ops, node.parts[1:])) or (
        is_crowded and any(sign in ENTRYWISE for sign, _ in runs)
    ):
        reader.doubt(f"${spelled(node)}$ is ambiguous, and is read as ${latex(drafts.printable(term))}$")
    return term


# As a decorator, the hook would tell other callers that the result may be None.
hooks.product(precedence=FALLBACK)(product)


def _multiplied(reader: Reader, node: Node, runs: list[tuple[str, Factors]], is_usual: bool = True) -> Term:
    """As a rule x/2σ has 2σ below the line, but 1/2 x is half of x."""
    whole: Factors = []
    for sign, run in runs:
        is_number = sign == "/" and isinstance(whole[-1], Num) and isinstance(run[0], Num)
        cut = 1 if sign == "/" and is_number == is_usual else len(run)
        whole = [*_joined(reader, node, whole, sign, run[:cut]), *run[cut:]]
    factors = closed(whole)
    if factors[1:] and factors[-1] is ONE and powers_of(node.parts[-1].text):
        del factors[-1]  # A unit that is only a label leaves a plain number.
    return Mul(tuple(factors)) if len(factors) > 1 else factors[0]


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
