"""Limits of functions and of sequences."""

from derivations.evaluate import hooks
from derivations.evaluate.closures.binding import moving
from derivations.evaluate.closures.compiler import Compiler, Scope
from derivations.evaluate.numbers import enclosures, estimates
from derivations.evaluate.numbers.jets import Value
from derivations.evaluate.numbers.signals import GiveUpError
from derivations.evaluate.points.point import Closure
from derivations.evaluate.points.survey import Survey, is_infinite
from derivations.terms.nodes import Entry, Limit, Num, Range, Sym
from derivations.terms.traverse import free_symbols

_MAX_EARLY = 24  # of the constants in a sequence whose terms are only computed up to about 60


@hooks.evaluates(Limit)
def _limit(compiler: Compiler, term: Limit, scope: Scope) -> Closure:
    function, point = moving(compiler, term.var, term.body, scope), compiler.compile(term.point, scope)
    parts = [*compiler.survey.unfolded(term.body)] if is_infinite(term.point) else []
    uses = [part for part in parts if part is not term.var and term.var in free_symbols(part)]

    def estimate() -> Value:
        if not any(isinstance(part, Range) for part in uses):
            is_index = any(isinstance(part, Sym | Entry) for part in uses)
            return estimates.limit(function, point(), term.side, is_index)
        if any(isinstance(part, Num) and abs(part.value) > _MAX_EARLY for part in parts):
            raise GiveUpError("a limit may turn too late to be estimated")
        return estimates.limit_of_sequence(function)

    return lambda: compiler.point.approximately(
        estimate, lambda: enclosures.limit(function, point(), term.side, compiler.point.spend)
    )


@hooks.surveys(Limit)
def _note_limit(survey: Survey, term: Limit) -> None:
    survey.analytic.append(term)
