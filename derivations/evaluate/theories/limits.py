"""Limits of functions and of sequences."""

from derivations.evaluate import hooks
from derivations.evaluate.closures.binding import moving
from derivations.evaluate.closures.compiler import Compiler, Scope
from derivations.evaluate.numbers import estimates
from derivations.evaluate.points.point import Closure
from derivations.evaluate.points.survey import Survey, is_infinite
from derivations.terms.nodes import Limit, Range
from derivations.terms.traverse import free_symbols


@hooks.evaluates(Limit)
def _limit(compiler: Compiler, term: Limit, scope: Scope) -> Closure:
    function, point = moving(compiler, term.var, term.body, scope), compiler.compile(term.point, scope)
    ranges = [part for part in compiler.survey.unfolded(term.body) if isinstance(part, Range)]
    if is_infinite(term.point) and any(term.var in free_symbols(part) for part in ranges):
        return lambda: estimates.limit_of_sequence(function)
    return lambda: estimates.limit(function, point(), term.side)


@hooks.surveys(Limit)
def _note_limit(survey: Survey, term: Limit) -> None:
    survey.analytic.append(term)
