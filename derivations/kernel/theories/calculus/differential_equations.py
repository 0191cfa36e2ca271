"""Premises that hold at all times: they may be differentiated, and linear ones have one solution."""

from dataclasses import replace

from derivations.kernel.core import facts
from derivations.kernel.core.domains import conditions
from derivations.kernel.core.hypotheses import Hypothesis
from derivations.kernel.proof.goals import Goal, require, require_defined, rule
from derivations.kernel.theories.calculus.derivatives import derivative
from derivations.kernel.theories.calculus.theorems import is_rough, smooth_slope
from derivations.terms.build import ZERO, add, conjuncts, mul, sub
from derivations.terms.nodes import ForAll, Interval, Rel, Sym, Term
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import free_symbols, substitute


def _has_no_isolated_point(where: Term, var: Sym) -> bool:
    """The values of `var` are a whole line, a half-line or an open interval."""
    own = [part for part in conjuncts(where) if var in free_symbols(part)]
    bounds = [
        part.op
        for part in own
        if isinstance(part, Rel) and part.op != "=" and var in (part.left, part.right)
        if not (var in free_symbols(part.left) and var in free_symbols(part.right))
    ]
    return len(bounds) == len(own) and sum(op in ("<=", ">=") for op in bounds) <= 1


@rule("derivative of a premise")
def differentiated(goal: Goal, general: ForAll, var: Sym) -> list[Goal]:
    """An equation between smooth functions that holds on an interval may be differentiated there."""
    sources = next((h.sources for h in goal.hypotheses if h.statement is general), None)
    equation = general.body
    require(sources is not None and var in general.vars and not var.shape, "no such hypothesis")
    require(isinstance(equation, Rel) and equation.op == "=", "it is no equation")
    require(_has_no_isolated_point(general.where, var), "it does not hold on an interval")
    require(not is_rough(equation, var) and not goal.scope.is_random(general), "it may not be smooth")
    start = len(goal.scope.trail)
    slopes = [derivative(side, var, goal.scope.trail, goal.workspace.meter) for side in equation.fields[1:]]
    consequence = general.but(body=Rel("=", *slopes))
    require_defined(goal, consequence)
    known = Hypothesis(consequence, (*(sources or ()), *dict.fromkeys(goal.scope.trail[start:])))
    return [replace(goal, hypotheses=(*goal.hypotheses, known))]


@rule("uniqueness of solutions")
def unique_solution(goal: Goal, t: Sym, start: Term, s: Sym, coefficients: tuple[Term, ...]) -> list[Goal]:
    """Let g⁽ᵏ⁾ = Σ cᵢ g⁽ⁱ⁾ between a and t, with smooth g and cᵢ. If g and its derivatives below the k-th
    are 0 at a, then g(t) = 0. The cᵢ are scalars or matrices, written in the new symbol s.
    """
    require(goal.op == "=" and coefficients and not shape_of(t) and not shape_of(start), "not an equation")
    require(s is next(goal.new_symbols(start, t)), "the symbol is not new")
    require(not goal.scope.is_random(add(t, start)) and not goal.scope.is_random(goal.term), "it is random")
    require_defined(goal, start)
    path, slopes = Interval(start, t), [substitute(goal.term, {t: s})]
    for coefficient in coefficients:
        smooth_slope(goal, coefficient, s, path)
        slopes.append(smooth_slope(goal, slopes[-1], s, path))
    terms = (mul(c, slope) for c, slope in zip(coefficients, slopes, strict=False) if ZERO not in (c, slope))
    shape_of(defect := sub(slopes.pop(), add(*terms)))
    between = [Rel("<", start, s), Rel("<", s, t)] if facts.is_forward(goal.scope, path) else []
    initial = [goal.about(substitute(slope, {s: start})) for slope in slopes]
    return [*initial, goal.assuming(*between, *conditions(defect)).about(defect)]
