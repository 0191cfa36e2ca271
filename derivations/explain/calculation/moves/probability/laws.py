"""The moments of a variable with a named law."""

from collections.abc import Iterator
from functools import lru_cache

from derivations.explain.calculation.move import Rewrite, move
from derivations.explain.calculation.pieces import difference, scaled
from derivations.explain.calculation.setting import Setting
from derivations.kernel.theories.probability.laws.table import density
from derivations.proving import WORK
from derivations.tactics.closed_forms import guesses
from derivations.terms.build import TWO, add, fn, is_fn, mul
from derivations.terms.claim import Premise
from derivations.terms.fields.laws import Distributed, Law
from derivations.terms.fields.probability import Information, is_event, is_moment
from derivations.terms.nodes import Big, Expect, Fn, Pow, Property, Sym, Term
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import family, free_symbols, replace, substitute, subterms

_VARIABLE = Sym(r"\mathrm{variable}")


def _laws(variable: Term, setting: Setting) -> Iterator[tuple[Law, tuple[str, ...]]]:
    for fact, cites in setting.stating(Distributed) if isinstance(variable, Sym) else ():
        own = fact.variable
        if isinstance(own, Sym) and isinstance(variable, Sym) and family(own) == family(variable):
            pairs = zip(own.indices, variable.indices, strict=True)
            law = substitute(fact.law, {a: b for a, b in pairs if isinstance(a, Sym)})
            if isinstance(law, Law):
                yield law, cites


@lru_cache(maxsize=64)
def _moment(term: Term, law: Law) -> Term | None:
    facts = Property("random", (_VARIABLE,)), Distributed(_VARIABLE, law), *law.requirements
    premises = tuple(Premise(fact, "", implicit=True) for fact in facts)
    value = next(guesses(term, premises, WORK // 60, with_sympy=False), term)
    return None if any(map(is_moment, subterms(value))) else value


@move(Expect, "Var", always=2)
def _from_the_table(term: Expect | Fn, setting: Setting) -> Iterator[Rewrite]:
    """Unless the step is about that very moment."""
    variable, noun = (term.body, "mean") if isinstance(term, Expect) else (term.args[0], "variance")
    for law, cites in _laws(variable, setting) if term not in setting.ends and not shape_of(term) else ():
        if value := _moment(replace(term, variable, _VARIABLE), law):
            yield Rewrite(value, f"{noun} of the {law.name} law", cites=cites)


@move(Expect, say="the second moment by the variance and the mean", always=5)
def _second_moment(term: Expect, setting: Setting) -> Iterator[Term]:
    if isinstance(square := term.body, Pow) and square.exponent is TWO and any(_laws(square.base, setting)):
        yield add(fn("Var", square.base), Pow(term.but(body=square.base), TWO))


def _weighted(term: Term, variable: Sym, law: Law, x: Sym) -> tuple[Term, str] | None:
    """What is summed or integrated over the values x, and the name of the result."""
    weight = density(law, x)
    if isinstance(term, Information) and term.kind != "I" and not term.given.members:
        return mul(weight, fn("log", weight)), "entropy"
    if is_fn(term, "Var") and term.args[0] is variable:
        return mul(Pow(difference(x, Expect(variable)), TWO), weight), "variance"
    if isinstance(term, Expect) and not is_event(term.body):
        return mul(replace(term.body, variable, x), weight), "expectation"
    return None


@move(Expect, "Var", Information, always=0)
def _by_the_density(term: Term, setting: Setting) -> Iterator[Rewrite]:
    """Where the other side is a sum or an integral over the values."""
    other = setting.ends[setting.ends[0] is term]
    totals = [part for part in subterms(other) if isinstance(part, Big) and part.op in ("sum", "integral")]
    variables = [part for part in free_symbols(term) if any(_laws(part, setting))] if totals else []
    for law, cites in _laws(variables[0], setting) if len(variables) == 1 and term in setting.ends else ():
        x, op = totals[0].var, "sum" if law.is_discrete else "integral"
        if (
            totals[0].op == op
            and not law.is_multivariate
            and (found := _weighted(term, variables[0], law, x))
        ):
            words = f"definition of the {found[1]}, under the {law.name} law"
            sign = -1 if isinstance(term, Information) else 1
            yield Rewrite(scaled(totals[0].but(domain=law.support, body=found[0]), sign), words, cites=cites)
