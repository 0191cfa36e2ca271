"""The unit impulse δ[n], and Dirac's δ(x), which has a meaning only under an integral."""

from derivations.read import hooks
from derivations.read.interpreter import Reader
from derivations.read.notations.arithmetic.brackets import after_bracket
from derivations.read.notations.functions.calls import argument_of
from derivations.read.registry import PARTICULAR
from derivations.read.tex.syntax import Node, letters, scripts
from derivations.terms.build import (
    INFINITY,
    MINUS_INFINITY,
    ONE,
    TRUE,
    ZERO,
    add,
    all_of,
    any_of,
    div,
    factors_of,
    fn,
    mul,
    neg,
)
from derivations.terms.nodes import Add, At, Big, Call, Cases, Derivative, Interval, Mul, Rel, Sym, Term
from derivations.terms.traverse import families, free_symbols, map_children

DELTA = r"\delta"
IMPULSE = (r"\delta(#1)", 1)
"""The family of the unknown function that δ is, until an integral takes it away."""


def is_free(reader: Reader) -> bool:
    """Whether the text has no δ of its own."""
    survey = reader.survey
    return DELTA not in survey.functions | survey.declared | survey.defined


@hooks.applied(DELTA)
def unit_impulse(reader: Reader, letter: Node, rest: list[Node], _gap: str) -> Term | None:
    argument = argument_of(rest[0])
    if letter.kind != "letter" or scripts(rest[0])[0].text != "[]" or argument.kind in ("list", "chain"):
        return None
    if not is_free(reader) or DELTA in reader.survey.values:
        return None
    return after_bracket(reader, rest[0], fn("delta", reader.value(argument), ZERO))


def _line(term: Term, x: Sym) -> tuple[Term, Term] | None:
    """The slope and the value at 0 of a term that is linear in `x`."""
    if x not in free_symbols(term):
        return ZERO, term
    if term is x:
        return ONE, ZERO
    if isinstance(term, Add):
        lines = [*filter(None, (_line(arg, x) for arg in term.args))]
        return (
            (add(*(a for a, _ in lines)), add(*(b for _, b in lines)))
            if len(lines) == len(term.args)
            else None
        )
    moving = [factor for factor in factors_of(term) if x in free_symbols(factor)]
    if not isinstance(term, Mul) or len(moving) > 1 or not (line := _line(moving[0], x)):
        return None
    others = [factor for factor in factors_of(term) if factor is not moving[0]]
    return mul(*others, line[0]), ZERO if line[1] is ZERO else mul(*others, line[1])


def _within(point: Term, path: Interval, value: Term) -> Term:
    """An impulse at an end of the path has no agreed integral."""
    bounds = [(path.low, point)] * (path.low is not MINUS_INFINITY)
    bounds += [(point, path.high)] * (path.high is not INFINITY)
    if not bounds:
        return value
    inside, beyond = all_of(*(Rel("<", *pair) for pair in bounds)), [Rel(">", *pair) for pair in bounds]
    forwards = Rel("<", path.low, path.high) if bounds[1:] else TRUE
    return Cases(((value, inside), (ZERO, all_of(forwards, any_of(*beyond)))))


def _integrated(integral: Big, factors: list[Term]) -> Term | None:
    x, path = integral.var, integral.domain
    for place, factor in enumerate(factors):
        if IMPULSE not in families(factor) or x not in free_symbols(factor) or not isinstance(path, Interval):
            continue
        before, after = factors[:place], factors[place + 1 :]
        if isinstance(factor, Add):
            parts = ([*before, *factors_of(arg), *after] for arg in factor.args)
            return add(*(_integrated(integral, own) or integral.but(body=mul(*own)) for own in parts))
        if isinstance(factor, Call) and factor.name == IMPULSE[0] and (line := _line(factor.args[0], x)):
            slope, start = line
            if any(factor.orders) and (slope is not ONE or factor.orders != (1,)):
                return None
            point = ZERO if start is ZERO else div(neg(start), slope)
            rest = mul(*before, *after)
            value = At(x, point, neg(Derivative(rest, x)) if any(factor.orders) else rest)
            return _within(point, path, value if slope is ONE else div(value, fn("abs", slope)))
    return None


def sifted(term: Term) -> Term:
    """∫ f(x) δ(a x + b) dx is f(-b/a) / |a|."""
    if IMPULSE not in families(term):
        return term
    term = map_children(term, sifted)
    if (
        isinstance(term, Big)
        and term.op == "integral"
        and term.where is TRUE
        and isinstance(term.domain, Interval)
    ):
        if term.domain.low is not INFINITY and term.domain.high is not MINUS_INFINITY:
            return _integrated(term, factors_of(term.body)) or term
    return term


def without_impulses(reader: Reader, term: Term, start: int) -> Term:
    """`term`, sifted. If no δ is left, nor are the doubts about it that were noted from `start` on."""
    if IMPULSE not in families(term := sifted(term)):
        reader.notes[start:] = [note for note in reader.notes[start:] if DELTA not in note]
    return term


@hooks.operator(r"\int", precedence=PARTICULAR - 1)
def against_impulse(reader: Reader, node: Node) -> Term | None:
    if DELTA not in letters(node) or not is_free(reader):
        return None
    start, handlers = len(reader.notes), hooks.operator.handlers(node.text)
    others = (read(reader, node) for read in handlers[handlers.index(against_impulse) + 1 :])
    term = next(filter(None, others), None)
    return term and without_impulses(reader, term, start)
