"""Guesses at the value of an integral, a series or a limit. Each has yet to be proved."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from derivations.errors import OutOfBudgetError, ShapeError, UnsupportedError
from derivations.kernel.core.polynomials import term_of
from derivations.kernel.core.record import Meter
from derivations.kernel.proof.obligations import Obligation
from derivations.kernel.theories.calculus.theorems import is_analytic
from derivations.kernel.verdict.notation import ordinary
from derivations.tactics.methods.estimation.extrema import places
from derivations.terms.build import REALS, ZERO
from derivations.terms.claim import Claim, Premise
from derivations.terms.fields.bounds import PLACES
from derivations.terms.nodes import Big, Limit, Num, Rel, Sym, Term
from derivations.terms.traverse import substitute, subterms


def is_estimated(term: Term) -> bool:
    """Whether the evaluator may have no more than an estimate of it."""
    return is_analytic(term) or (isinstance(term, Big) and term.domain is REALS)


def guesses(term: Term, premises: tuple[Premise, ...], work: int, with_sympy: bool) -> Iterator[Term]:
    """From the kernel's table, then 0 for a limit, then SymPy's, which is told what the premises set."""
    with suppress(OutOfBudgetError, ShapeError, UnsupportedError):
        goal = Obligation(Claim(Rel("=", term, ZERO), premises), Meter(work)).goals()[0]
        if isinstance(term, Big) and term.domain is REALS and isinstance(own := goal.term, Big):
            for place in places(goal, own):
                yield ordinary(
                    goal.scope.tidy(place if own.op in PLACES else substitute(own.body, {own.var: place}))
                )
            return
        form = ordinary(term_of(replace(goal, style=goal.style._replace(closed_forms=True)).residual))
        if not any(map(is_analytic, subterms(form))):
            yield form
            return
        if isinstance(term, Limit):
            yield ZERO
        if with_sympy:
            from derivations.tactics import oracle  # SymPy is slow to import

            values: dict[Sym, Term] = {}
            for premise in premises:
                match premise.statement:
                    case Rel("=", Sym(_, ()) as symbol, Num() as value):
                        values[symbol] = value
            if value_there := oracle.closed_form(goal, substitute(term, values)):
                yield value_there
