"""Functions that obey a differential equation: by its solution, or else at one point by their derivatives."""

from functools import reduce
from itertools import combinations_with_replacement

from derivations.evaluate import hooks
from derivations.evaluate.points.rules import RuleWriter, isolated
from derivations.evaluate.points.unknowns import Rule
from derivations.terms.build import MINUS_ONE, ONE, TRUE, ZERO, div, fn, mul, neg, num, sub
from derivations.terms.fields import calculus  # noqa: F401
from derivations.terms.nodes import (
    Add,
    Big,
    Blocks,
    Call,
    Derivative,
    Entry,
    Interval,
    Mul,
    Pow,
    Rel,
    Sym,
    Term,
)
from derivations.terms.printing import latex
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import children, family, free_symbols, replace, subterms

_FURTHER_ORDERS = 2


def _is_explicit(call: Call, value: Term) -> bool:
    """Whether `value` holds only lower derivatives of the function, at the same point."""
    own = (part for part in subterms(value) if isinstance(part, Call) and family(part) == family(call))
    is_plain = not any(isinstance(part, Derivative) for part in subterms(value))
    return is_plain and all(part.args == call.args and sum(part.orders) < sum(call.orders) for part in own)


def _degrees(term: Term, calls: list[Call]) -> set[int]:
    """Those of its summands in the calls, with 2 for anything that is not linear."""
    if term in calls or set(subterms(term)).isdisjoint(calls):
        return set() if term is ZERO else {int(term in calls)}
    parts = [_degrees(child, calls) for child in children(term)]
    is_linear = isinstance(term, Mul) and sum(own != {0} for own in parts) == 1
    return (
        next(own for own in parts if own != {0})
        if is_linear
        else set().union(*parts)
        if isinstance(term, Add)
        else {2}
    )


def _solution(defect: Term, calls: list[Call], t: Sym, start: list[Sym], everywhere: bool) -> Term | None:
    """With constant coefficients, (y, y′, …, 1) is exp(t M) times its start. For y′ = a y it is exp ∫ a."""

    def with_one_at(place: int) -> Term:
        return reduce(
            lambda term, call: replace(term, call, num(int(sum(call.orders) == place))), calls, defect
        )

    order, forcing, degrees = len(start), with_one_at(-1), _degrees(defect, calls)
    *lower, lead = (sub(with_one_at(place), forcing) for place in range(order + 1))
    slopes = tuple(neg(div(own, lead)) for own in (*lower, forcing))
    if t in free_symbols(forcing):
        is_polynomial = not any(
            isinstance(part, Pow) and part.exponent is MINUS_ONE for part in subterms(defect)
        )
        is_monic = any(call.orders == (1,) and call in (defect, *children(defect)) for call in calls)
        if order > 1 or degrees != {1} or not (everywhere and is_polynomial and is_monic):
            return None
        return mul(start[0], fn("exp", Big("integral", t, Interval(ZERO, t), TRUE, slopes[0])))
    rows = [tuple(ONE if c == r + 1 else ZERO for c in range(order + 1)) for r in range(order - 1)]
    system = Blocks((*rows, slopes, (ZERO,) * (order + 1)))
    flow = mul(fn("expm", mul(t, system)), Blocks(tuple((own,) for own in (*start, ONE))))
    return None if 2 in degrees else Entry(flow, ONE, ONE)


@hooks.constructs(Rel)
def _solved(writer: RuleWriter, premise: Rel) -> bool:
    """A linear equation for one function of one number."""
    survey, variables, defect = writer.survey, writer.fact.variables, sub(premise.left, premise.right)
    calls = [part for part in subterms(defect) if isinstance(part, Call)] if variables else []
    if premise.op != "=" or len(variables) != 1 or {call.args for call in calls} != {variables}:
        return False
    (t,), order, unknown = variables, max(sum(call.orders) for call in calls), survey.unknown(calls[0])
    others = [other for other in survey.reach(defect) if other is not unknown and other.atom is not t]
    if not order or shape_of(defect) or shape_of(t) or unknown.meaning or unknown.rules or calls[0].shape:
        return False
    if any(other.meaning or children(other.atom) for other in others):
        return False
    start = [Sym(latex(calls[0].but(args=(ZERO,), orders=(place,)))) for place in range(order)]
    if not (solution := _solution(defect, calls, t, start, writer.fact.where is TRUE)):
        return False
    unknown.formula = Rule("=", variables, solution, variables, TRUE, premise)
    for own in start:
        survey.unknown(own)
    survey.guaranteed.add(writer.fact)
    return True


@hooks.constructs(Rel)
def _solved_for_a_derivative(writer: RuleWriter, premise: Rel) -> bool:
    """A premise that gives a derivative at all points also gives the higher ones."""
    variables = writer.fact.variables
    if premise.op != "=" or not variables or not all(map(writer.fact.is_real, variables)):
        return False
    if writer.survey.analytic:  # under an integral a function is a curve, with no table of derivatives
        return False
    for call, _, value in isolated(premise):
        if not isinstance(call, Call) or not any(call.orders) or call.shape or not _is_explicit(call, value):
            continue
        unknown = writer.survey.unknown(call)
        if (
            unknown.meaning
            or sorted(call.args, key=id) != sorted(variables, key=id)
            or any(v.shape for v in variables)
        ):
            continue
        slopes = [(place, 0) for place, order in enumerate(call.orders) for _ in range(order)]
        for count in range(_FURTHER_ORDERS + 1):
            for places in combinations_with_replacement(range(len(call.args)), count):
                table, higher = unknown.part(tuple(sorted(slopes + [(place, 0) for place in places]))), value
                for place in places:
                    higher = Derivative(higher, call.args[place])
                if not table.rules:
                    table.rules.append(Rule("=", call.args, higher, variables, writer.fact.where, premise))
        return True
    return False
