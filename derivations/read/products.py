"""Factors side by side: a product, a call, or an expectation."""

from __future__ import annotations

from typing import TYPE_CHECKING

from derivations.read import calls, derivatives, drafts
from derivations.read.ellipsis import folded
from derivations.read.spelling import not_understood
from derivations.read.syntax import Node, is_bold, is_bracket, is_capital, is_ellipsis, joined, scripts
from derivations.terms.build import fn, mul, power
from derivations.terms.nodes import Add, Big, Call, Derivative, Fn, Mul, Num, Sym, Term

if TYPE_CHECKING:
    from derivations.read.meaning import Meaning

_ENTRYWISE = {r"\odot": "hadamard", r"\circ": "hadamard", r"\otimes": "kron"}


def product(meaning: Meaning, node: Node) -> Term:
    """Juxtaposition binds most tightly. The written signs then apply from left to right."""
    if slashed := derivatives.slashed_derivative(meaning, node):
        return slashed
    runs, signs = [[node.parts[0]]], []
    spaces: list[list[str]] = [[]]
    for op, part in zip(node.ops, node.parts[1:], strict=True):
        if op.strip() or (op and signs[-1:] == ["/"]):
            runs.append([part])
            spaces.append([])
            signs.append(op)
        else:
            runs[-1].append(part)
            spaces[-1].append(op)
    terms = [juxtaposed(meaning, run, gaps) for run, gaps in zip(runs, spaces, strict=True)]
    whole = terms[0]
    is_ambiguous = False
    for sign, run in zip(signs, terms[1:], strict=True):
        if sign == "/":
            is_ambiguous |= len(run) > 1
            whole = _divided(_closed(whole), _closed(run))
        elif sign in _ENTRYWISE:
            left, right = _closed(whole), _closed(run)
            if sign == r"\circ" and not any(map(is_bold, _names(*left, *right))) and not meaning.survey.axes:
                raise not_understood(node)
            is_ambiguous |= sum(map(_may_be_array, left)) > 1 or sum(map(_may_be_array, right)) > 1
            whole = [fn(_ENTRYWISE[sign], mul(*left), mul(*right))]
        elif sign != " " and _ends_in_vector(meaning, whole) and _ends_in_vector(meaning, run):
            if sign != r"\cdot":
                raise not_understood(node)
            whole = [drafts.inner(mul(*_closed(whole)), mul(*_closed(run)))]
        else:
            whole = [*whole, *run]
    factors = _closed(whole)
    term = Mul(tuple(factors)) if len(factors) > 1 else factors[0]
    return meaning.read_as(node, term) if is_ambiguous else term


def _closed(factors: list[Term | None]) -> list[Term]:
    return folded(factors, lambda run: Big("product", run.var, run.domain, run.where, run.body))


def _names(*terms: Term) -> list[str]:
    return [term.name for term in terms if isinstance(term, Sym | Call)]


def _may_be_array(term: Term) -> bool:
    return any(is_bold(name) or is_capital(name) for name in _names(term))


def _divided(above: list[Term], below: list[Term]) -> list[Term | None]:
    """x/2σ has 2σ below the line, but 1/2 x is half of x."""
    if isinstance(above[-1], Num) and isinstance(below[0], Num):
        return [*above[:-1], drafts.quotient(above[-1], below[0]), *below[1:]]
    return [*above, power(mul(*below), -1)]


def _is_vector(meaning: Meaning, term: Term | None) -> bool:
    match term:
        case Sym(name, indices):
            is_declared = meaning.survey.axes.get(name) == 1
            return (is_declared and not indices) or (is_bold(name) and not is_capital(name))
        case Add(args):
            return any(_is_vector(meaning, arg) for arg in args)
        case Mul(args):
            return _ends_in_vector(meaning, list(args))
        case Derivative(_, by):
            return _is_vector(meaning, by)
        case Big("sum", body=body):
            return _is_vector(meaning, body)
    return False


def _ends_in_vector(meaning: Meaning, factors: list[Term | None]) -> bool:
    """Whether the product is plainly a column, so that a dot after or before it is an inner product."""
    has_transpose = any(isinstance(factor, Fn) and factor.name == "transpose" for factor in factors)
    return not has_transpose and any(_is_vector(meaning, factor) for factor in factors)


def _increment(meaning: Meaning, part: Node, following: Node) -> Node | None:
    r"""\Delta E is one symbol."""
    base = scripts(following)[0]
    if part.kind != "letter" or part.text != r"\Delta" or base.kind != "letter":
        return None
    if part.text in meaning.survey.defined | meaning.survey.declared:
        return None
    letter = base._replace(text=rf"\Delta {base.text}", start=part.start)
    return following._replace(parts=(letter, *following.parts[1:])) if following.parts else letter


def juxtaposed(meaning: Meaning, parts: list[Node], gaps: list[str]) -> list[Term | None]:
    """The factors of a run, with None for an ellipsis. `gaps` tell where a thin space stands."""
    parts, found, place = list(parts), list[Term | None](), 0
    while place < len(parts):
        part, rest = parts[place], parts[place + 1 :]
        place += 1
        if is_ellipsis(part):
            found.append(None)
        elif not rest:
            found.append(meaning.value(part))
        elif increment := _increment(meaning, part, rest[0]):
            parts[place] = increment
        elif part.text == r"\mathrm{d}" or part.text == r"\partial":
            found.append(_unknown(meaning, joined("product", [part, rest[0]], [""])))
            place += 1
        elif is_bracket(scripts(rest[0])[0]) and (
            call := calls.applied(meaning, part, rest, gaps[place - 1])
        ):
            found.append(call)
            place += 1
        elif calls.acts_without_bracket(meaning, part, rest[0]):
            found.append(calls.unbracketed_moment(meaning, part, rest))
            place += 1
        else:
            found.append(meaning.value(part))
    return found


def _unknown(meaning: Meaning, node: Node) -> Term:
    if not meaning.survey.on_page:
        raise not_understood(node)
    return meaning.atom(node)
