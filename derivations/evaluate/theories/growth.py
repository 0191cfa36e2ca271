"""Classes of growth, by a ratio at three points ever nearer to the limit. That is only an estimate."""

from collections.abc import Callable
from contextlib import suppress
from itertools import count

from flint import arb, ctx, fmpq

from derivations.evaluate import hooks
from derivations.evaluate.closures.binding import moving
from derivations.evaluate.closures.compiler import Compiler, Scope, out_of_reach
from derivations.evaluate.closures.findings import Finding
from derivations.evaluate.numbers.jets import Value
from derivations.evaluate.numbers.matrices import each, entries
from derivations.evaluate.numbers.signals import MISFITS, GiveUpError, NoValueError
from derivations.evaluate.points.rules import RuleWriter
from derivations.evaluate.points.survey import Survey
from derivations.evaluate.points.unknowns import Rule
from derivations.terms.build import INFINITY, MINUS_INFINITY, TRUE, ZERO, mul, num
from derivations.terms.fields.asymptotics import Growth, Tends, has_growth
from derivations.terms.nodes import Big, Call, Fn, Rel, Sym, Term
from derivations.terms.traverse import free_symbols, map_children, subterms

_FAR, _NEAR, _BITS = (2**8, 2**16, 2**32), (4, 16, 64), 768
_UNKNOWN = "the growth of the sides could not be estimated"


@hooks.restates(Tends)
def _no_demand(premise: Tends) -> Term:
    return TRUE


@hooks.plans()
def _smooth_functions(survey: Survey) -> None:
    """An unknown function is read ever nearer to one point."""
    for term in filter(has_growth, survey.terms):
        moved = {part.limit.var for part in subterms(term) if isinstance(part, Growth)}
        for call in (part for part in survey.unfolded(term) if isinstance(part, Call)):
            places = (k for k, arg in enumerate(call.args) if not moved.isdisjoint(free_symbols(arg)))
            survey.unknown(call).continuous.update(places)


def _with(term: Term, member: Callable[[Growth], Term]) -> Term:
    term = map_children(term, lambda child: _with(child, member)) if has_growth(term) else term
    return member(term) if isinstance(term, Growth) else term


@hooks.constructs(Rel)
def _member(writer: RuleWriter, premise: Rel) -> bool:
    """For f(n) = O(n), f is a plain member of the class."""
    classes = [part for part in subterms(premise) if isinstance(part, Growth)] if has_growth(premise) else []
    name, survey = premise.left, writer.survey
    if not classes or not isinstance(name, Call) or name.orders or name.args != (classes[0].limit.var,):
        return False
    unknown = survey.unknown(name)
    member = _with(premise.right, lambda own: ZERO if own.kind == "o" else own.body)
    is_free = not unknown.meaning and not unknown.rules and unknown not in survey.reach(member)
    if not is_free or premise.op not in ("=", "<=", ">=") or any(own.kind == "omega" for own in classes):
        return False
    unknown.formula = Rule("=", name.args, member, (classes[0].limit.fields[0],), TRUE, premise)
    survey.guaranteed.add(writer.fact)
    return True


def _bits(value: Value) -> float:
    """log₂ of its size. Rounding errors count as nothing."""
    size = sum((abs(arb(item)) for item in entries(value)), arb(0))
    return float(size.log() / arb(2).log()) if size > 0 else -float("inf")


def _verdict(kind: str, first: float, second: float, third: float) -> bool | None:
    """The ratio's logarithm is level, or else moves like that of a power, which no constant could explain."""
    is_level, falls = abs(third - second) < 0.02, third < second - 0.5 or third == -float("inf")
    if {"O": is_level or falls, "o": falls, "Theta": is_level, "Omega": third > second - 0.02}.get(kind):
        return True
    explodes = second - first > 3 and 1.9 * (second - first) < third - second < 2.1 * (second - first)
    return False if explodes and kind in ("O", "o", "Theta") else None


@hooks.judges(Rel)
def _between_classes(compiler: Compiler, claim: Rel, scope: Scope) -> Callable[[], Finding] | None:
    if not has_growth(claim):
        return None
    classes = [part for part in subterms(claim.right) if isinstance(part, Growth)]
    parts = [*compiler.survey.unfolded(claim)]
    if claim.op != "=" or len(classes) != 1 or not isinstance(var := classes[0].limit.var, Sym):
        return out_of_reach(_UNKNOWN)
    (growth,), factors, point = classes, count(2), compiler.point
    infinite = {INFINITY: 1, MINUS_INFINITY: -1}.get(growth.limit.point)
    if infinite and any(
        isinstance(p, Call | Sym)
        and p is not var
        and var in free_symbols(p)
        and not compiler.survey.unknown(p).meaning
        for p in parts
    ):
        return out_of_reach(_UNKNOWN)
    if any(isinstance(part, Growth) and part.kind != "O" for part in subterms(claim.left)):
        return out_of_reach(_UNKNOWN)
    example = _with(claim.left, lambda own: mul(num(next(factors)), own.body))
    terms = example, _with(claim.right, lambda _: ZERO), _with(claim.right, lambda own: mul(num(1), own.body))
    left, centre, edge = (moving(compiler, var, term, scope) for term in terms)
    target, own = (
        compiler.compile(ZERO if infinite else growth.limit.point, scope),
        compiler.compile(var, scope),
    )
    is_costly = infinite and any(
        isinstance(p, Big) or (isinstance(p, Fn) and p.name == "binom") for p in parts
    )

    sides = (1,) if infinite else {"+": (1,), "-": (-1,), "": (1, -1)}[growth.limit.side]

    def ratio(side: int, t: int) -> float:
        step = fmpq(side, t)
        x = (
            infinite * t
            if infinite
            else target() + (each(lambda item: item * step, own()) if var.shape else step)
        )
        middle = centre(x)
        return _bits(left(x) - middle) - _bits(edge(x) - middle)

    def estimate() -> Finding:
        verdicts = []
        for side in sides:
            with suppress(NoValueError, *MISFITS), ctx.workprec(_BITS):
                verdicts.append(
                    _verdict(growth.kind, *(ratio(side, t) for t in (_NEAR if is_costly else _FAR)))
                )
        holds = False if False in verdicts else (verdicts and all(verdicts)) or None
        if holds is None or (is_costly and not holds):
            raise GiveUpError(_UNKNOWN)
        return Finding(holds, "=", 0, int(not holds))

    return lambda: point.approximately(estimate)
