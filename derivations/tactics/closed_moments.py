"""A claim about named laws, with proved closed forms for the moments that the evaluator cannot reach."""

from collections.abc import Callable
from dataclasses import replace

from derivations.tactics.closed_forms import guesses
from derivations.terms.applications import Density
from derivations.terms.build import all_of, power, unquantified
from derivations.terms.claim import Claim
from derivations.terms.fields.laws import Distributed
from derivations.terms.fields.probability import Average, is_moment
from derivations.terms.nodes import Add, Expect, Fn, Logic, Mul, Pow, Rel, Sym, Term
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import free_symbols, fresh, map_children, subterms


def _is_mean(term: Term) -> bool:
    return is_moment(term) or isinstance(term, Average)


def has_laws(claim: Claim) -> bool:
    is_stated = any(isinstance(unquantified(premise.statement), Distributed) for premise in claim.premises)
    parts = subterms(claim.statement)
    return is_stated or any(isinstance(part, Average) and isinstance(part.density, Density) for part in parts)


def _two_moments(claim: Distributed) -> Term:
    """What follows from the claim, where these moments exist."""
    x = fresh(Sym("x"), free_symbols(claim))
    density = Density("f(#1)", (x, *claim.law.parameters)).but(law=claim.law.name, is_certain=True)
    own = (Expect(power(claim.variable, k)) for k in (1, 2))
    return all_of(
        *(Rel("=", left, Average("E", (x,), density, power(x, k))) for k, left in enumerate(own, 1))
    )


def with_closed_moments(claim: Claim, is_proved: Callable[[Term], bool], work: int) -> Claim | None:
    """A consequence of the claim that holds no moment, if the kernel gives one."""

    def closed(term: Term) -> Term:
        if isinstance(term, Distributed) and not shape_of(term.variable):
            return closed(_two_moments(term))
        if _is_mean(term) and not isinstance(term, Distributed):
            forms = (
                f for f in guesses(term, claim.premises, work, False) if not any(map(_is_mean, subterms(f)))
            )
            return next((form for form in forms if is_proved(Rel("=", term, form))), term)
        return (
            map_children(term, closed)
            if isinstance(term, Rel | Add | Mul | Pow | Fn) or _is_and(term)
            else term
        )

    statement = closed(claim.statement)
    return None if any(map(_is_mean, subterms(statement))) else replace(claim, statement=statement)


def _is_and(term: Term) -> bool:
    return isinstance(term, Logic) and term.op == "and"
