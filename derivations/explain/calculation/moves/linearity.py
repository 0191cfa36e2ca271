"""Sums, integrals, expectations, derivatives, limits and traces are linear."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from derivations.explain.calculation.move import Rewrite, move
from derivations.explain.calculation.pieces import (
    Factor,
    base_and_exponent,
    coefficient,
    difference,
    edited,
    exponent_sum,
    factors,
    led_by,
    only,
    product,
    raised,
    scaled,
    summands,
    total,
    without,
)
from derivations.explain.calculation.setting import Setting
from derivations.terms.build import INFINITY, MINUS_INFINITY, ONE, TRUE, ZERO, fn, mul, sub
from derivations.terms.fields.calculus import Antiderivative
from derivations.terms.fields.probability import Average, Conditional, is_event
from derivations.terms.nodes import Add, At, Big, Derivative, Expect, Fn, Interval, Limit, Mul, Range, Term
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import free_symbols, map_children

_KINDS = Add, Big, Expect, Conditional, Average, Antiderivative, Derivative, Limit, "tr", "vec"


class _Operator(NamedTuple):
    """A linear map applied to `body`. `of_one` is its value at the constant 1, if that is known."""

    noun: str
    body: Term
    apply: Callable[[Term], Term]
    is_constant: Callable[[Term], bool]
    of_one: Term | None = None


def _extent(term: Big) -> Term | None:
    domain = term.domain
    if term.where is not TRUE or not isinstance(domain, Range | Interval):
        return None
    if domain.high is INFINITY or domain.low is MINUS_INFINITY:
        return None
    return exponent_sum([difference(domain.high, domain.low), ONE if isinstance(domain, Range) else ZERO])


def _with_known(term: Term, given: tuple[Term, ...]) -> Term:
    """What is known to one who knows `given` counts as a number."""
    if term in given or (isinstance(term, Conditional) and set(term.given) <= set(given)):
        return ONE
    return map_children(term, lambda child: _with_known(child, given))


def _operator(term: Term, setting: Setting) -> _Operator | None:
    def inside(body: Term) -> Term:
        return term.but(body=body)

    match term:
        case Big("sum", var, body=body):
            return _Operator("sum", body, inside, lambda part: var not in free_symbols(part), _extent(term))
        case Big("integral", var, body=body):
            return _Operator(
                "integral", body, inside, lambda part: not setting.depends(part, var), _extent(term)
            )
        case Antiderivative(body, var):
            return _Operator("integral", body, inside, lambda part: not setting.depends(part, var))
        case Derivative(body, var):
            return _Operator("derivative", body, inside, lambda part: not setting.depends(part, var), ZERO)
        case Limit(var, body=body):
            return _Operator("limit", body, inside, lambda part: not setting.depends(part, var), ONE)
        case Expect(body, law) if not is_event(body):
            return _Operator("expectation", body, inside, lambda part: not setting.is_random(part, law), ONE)
        case Average("E", variables, body=body):
            return _Operator(
                "expectation", body, inside, lambda part: free_symbols(part).isdisjoint(variables), ONE
            )
        case Conditional("E", (body,), given=given, law=law) if not is_event(body):
            return _Operator(
                "expectation",
                body,
                lambda new: term.but(args=(new,)),
                lambda part: not setting.is_random(_with_known(part, given), law),
                ONE,
            )
        case Add((At(var, _, body) as upper, Mul((_, At(_, low) as lower)))) if term is sub(upper, lower):
            if lower is upper.but(value=low):
                return _Operator(
                    "bracket",
                    body,
                    lambda new: sub(upper.but(body=new), lower.but(body=new)),
                    lambda part: not setting.depends(part, var),
                )
        case Fn("tr" | "vec" as name, (body,)):
            noun = "trace" if name == "tr" else "vec operator"
            return _Operator(noun, body, lambda new: fn(name, new), lambda part: not shape_of(part))
    return None


@move(*_KINDS, always=3)
def _split(term: Term, setting: Setting) -> Iterator[Rewrite]:
    if (own := _operator(term, setting)) and isinstance(own.body, Add):
        kept = [part for part in summands(own.body) if own.of_one is not ZERO or not own.is_constant(part)]
        signs = [(part, -1 if coefficient(part) < 0 else 1) for part in kept]
        parts = (
            mul(scaled(ONE, sign), own.apply(scaled(part, -1) if sign < 0 else part)) for part, sign in signs
        )
        words = (
            ("split the sum", "join the sums") if own.noun == "sum" else (f"linearity of the {own.noun}",) * 2
        )
        rule = "sum rule" if len(kept) == len(summands(own.body)) else "sum rule, in which constants drop out"
        yield Rewrite(total(parts), *((rule, rule) if own.noun == "derivative" else words))


def _leaving(own: _Operator) -> tuple[str, str]:
    return f"take constant factors out of the {own.noun}", f"move constant factors into the {own.noun}"


def _constant_ends(own: _Operator, by_matrix: bool) -> tuple[list[int], list[int]]:
    """The places of the constant factors that can leave to the left, and of those that can to the right."""
    parts = factors(own.body)
    matrices = [place for place, factor in enumerate(parts) if shape_of(factor.term)]
    moving = [place for place in matrices if by_matrix or not own.is_constant(parts[place].term)]
    constant = [place for place, factor in enumerate(parts) if own.is_constant(factor.term)]
    left = [n for n in constant if n not in matrices or not moving or n < moving[0]]
    return left, [n for n in constant if n in matrices and moving and n > moving[-1]]


@move(*_KINDS, always=3)
def _constant_factor(term: Term, setting: Setting) -> Iterator[Rewrite]:
    if not (own := _operator(term, setting)) or (own.is_constant(own.body) and own.of_one):
        return
    left, right = _constant_ends(own, isinstance(term, Derivative) and shape_of(term.by) is not None)
    words = _leaving(own)
    if isinstance(term, Conditional) and setting.is_random(only(own.body, left + right)):
        words = "take out what is known", "move what is known into the expectation"
    if (left or right) and only(own.body, left + right) is not ONE and own.body is not ZERO:
        inner = own.apply(without(own.body, left + right))
        yield Rewrite(led_by(only(own.body, left), inner, only(own.body, right)), *words)


@move(*_KINDS, always=2)
def _of_constant(term: Term, setting: Setting) -> Iterator[Rewrite]:
    if (own := _operator(term, setting)) and own.of_one and own.is_constant(own.body):
        words = "all terms of the sum are equal" if own.noun == "sum" else f"{own.noun} of a constant"
        yield Rewrite(ZERO if own.of_one is ZERO else product(own.of_one, own.body), words)


@move(Expect, Conditional, Derivative, "tr", always=3)
def _into_a_sum(term: Term, setting: Setting) -> Iterator[Rewrite]:
    if (own := _operator(term, setting)) and isinstance(inner := own.body, Big | Expect):
        if isinstance(inner, Expect) and isinstance(term, Fn):
            yield Rewrite(inner.but(body=own.apply(inner.body)), "the trace and the expectation commute")
        elif (
            isinstance(inner, Big)
            and inner.op in ("sum", "integral")
            and own.is_constant(inner.domain) | isinstance(term, Fn)
        ):
            if isinstance(term, Derivative) and inner.var in free_symbols(term.by):
                inner = setting.with_new_dummy(inner, term)
            words = f"linearity of the {own.noun}"
            if isinstance(term, Derivative):
                words = (
                    "differentiate term by term" if inner.op == "sum" else "differentiate under the integral"
                )
            yield Rewrite(inner.but(body=own.apply(inner.body)), words)


@move(Big, Expect, always=4)
def _constant_in_exponent(term: Term, setting: Setting) -> Iterator[Rewrite]:
    if not (own := _operator(term, setting)):
        return
    for place, factor in enumerate(factors(own.body)):
        base, exponent = base_and_exponent(factor.term)
        constant = [part for part in summands(exponent) if own.is_constant(part)]
        if constant and own.is_constant(base) and not own.is_constant(exponent) and not shape_of(factor.term):
            outside, inside = (
                raised(base, total(parts))
                for parts in (constant, [p for p in summands(exponent) if p not in constant])
            )
            split = own.apply(edited(own.body, {place: mul(outside, inside)}))
            new = mul(Factor(outside, factor.divides).value, own.apply(edited(own.body, {place: inside})))
            yield Rewrite(
                new, *_leaving(own), first=Rewrite(split, "split the exponent", "add the exponents")
            )
