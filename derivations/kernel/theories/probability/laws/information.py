"""Densities, entropies and divergences of the named laws."""

from collections.abc import Iterator

from derivations.errors import UnsupportedError
from derivations.kernel.core import facts
from derivations.kernel.core.axioms import Equation, axiom
from derivations.kernel.core.domains import conditions, defined_where, defined_within
from derivations.kernel.core.elaboration import Elaborator, elaborates, requiring
from derivations.kernel.core.hooks import EARLY
from derivations.kernel.core.polynomials import Poly
from derivations.kernel.core.record import rewrite
from derivations.kernel.core.scope import Scope, lowers
from derivations.kernel.theories.probability.laws.closure import law_of
from derivations.kernel.theories.probability.laws.means import mean_under
from derivations.kernel.theories.probability.laws.stated import has_laws
from derivations.kernel.theories.probability.laws.table import density, log, pi
from derivations.terms.algebra import Expr, call
from derivations.terms.applications import Density
from derivations.terms.build import ONE, conjuncts, fn, neg, sub
from derivations.terms.fields.laws import Law, described
from derivations.terms.fields.probability import Average, Information
from derivations.terms.nodes import ForAll, Sym, Term
from derivations.terms.shapes import shape_of, sides
from derivations.terms.traverse import Family, free_symbols


@axiom("named density")
def named_density(call: Term) -> Equation | None:
    """The density of a named law is its formula."""
    if not isinstance(call, Density) or any(call.orders) or call.is_certain:
        return None
    args = tuple(Sym(name, (), shape_of(arg)) for name, arg in zip("xabc", call.args, strict=False))
    if "normal" not in call.law.split() and any(map(shape_of, args)):
        return None
    meanings = " and ".join(described(call.law).parameters.split(", "))
    condition = f"${call.parts._replace(rest='').spelling}$ is the {call.law} density, by {meanings}"
    return Equation(
        call.but(args=args, orders=(), shape=None), density(Law(call.law, args[1:]), args[0]), condition
    )


@defined_where(Density)
def _of_density(term: Density) -> list[Term]:
    """If it is certain: the parameters are in their ranges, and the point is in the support."""
    law = term.distribution
    return [*law.requirements, *conjuncts(law.contains(term.point, "<="))] if term.is_certain else []


@elaborates(Density)
def _by_formula(elaborator: Elaborator, term: Density, held: frozenset[Family]) -> Term | None:
    """Where it certainly is that of its law, it is its formula."""
    if not term.is_certain or any(term.orders):
        return None
    written = term.but(args=tuple(elaborator.written_out(arg, held) for arg in term.args))
    return requiring(written, density(written.distribution, written.point))


def _has_law(term: Average) -> bool:
    own = term.density
    is_named = isinstance(own, Density) and term.vars == (own.point,) and not any(own.orders)
    return is_named and isinstance(own, Density) and own.point not in free_symbols(own.distribution)


def _normal_entropy(variance: Term) -> Expr:
    return (Expr(sides(variance)[0]) * (1 + log(2 * pi)) + log(call("det", variance))) / 2


def _normal_cross_entropy(first: Law, second: Law) -> Expr:
    (mean, variance), (other_mean, other) = (map(Expr, law.parameters) for law in (first, second))
    gap = mean - other_mean
    square = call("transpose", gap) * other**-1 * gap if shape_of(gap.term) else 0
    return (
        _normal_entropy(other.term) + (call("tr", other**-1 * variance) + square - sides(other.term)[0]) / 2
    )


@elaborates(Average)
def _under_law(elaborator: Elaborator, term: Average, held: frozenset[Family]) -> Term | None:
    """A divergence is the mean of a logarithm. Between normal vectors it has a closed form."""
    if not _has_law(term) or not isinstance(first := term.density, Density):
        return None
    law, second = first.distribution, term.body
    if law.is_multivariate:
        if term.kind == "E" or not (isinstance(second, Density) and law.name == second.law == "normal"):
            return None
        if not _has_law(term.but(density=second)):
            return None
        own = _normal_entropy(law.parameters[1]) if term.kind == "KL" else 0
        value = requiring(
            fn("", law, second.distribution), (_normal_cross_entropy(law, second.distribution) - own).term
        )
        return elaborator.written_out(value, held)
    if (
        term.kind != "E"
        and isinstance(second, Density)
        and second.distribution.is_discrete != law.is_discrete
    ):
        raise UnsupportedError("a discrete law is compared with a continuous one")
    surprise = neg(fn("log", second))
    body = {"E": second, "H": surprise, "KL": sub(surprise, neg(fn("log", density(law, first.point))))}[
        term.kind
    ]
    return elaborator.written_out(Average("E", term.vars, law, body), held)


@defined_within(Average)
def _of_average(term: Average) -> Iterator[Term]:
    """The parameters are in their ranges, and the body has a value on the support."""
    if isinstance(law := term.density, Law):
        yield from conditions(law)
        inside = law.contains(term.vars[0])
        for part in (part for part in conditions(term.body) if part not in conjuncts(inside)):
            is_general = term.vars[0] in free_symbols(part)
            yield ForAll(term.vars, inside, part) if is_general else part


@lowers(Average)
def _average(scope: Scope, term: Average) -> Poly | None:
    value = isinstance(term.density, Law) and mean_under(scope, term.density, term.vars[0], term.body, True)
    return scope.normal(value) if value else None


@lowers(Information, rank=EARLY)
@rewrite("entropy of a named law")
def _entropy(scope: Scope, term: Information) -> Poly | None:
    """It is the mean of -log f(X), where f is the density of X for h, and its mass function for H."""
    members = term.groups[0].members
    if term.kind == "I" or term.given.members or term.event is not ONE or members[1:] or not has_laws(scope):
        return None
    if not (law := law_of(scope, members[0])) or law.is_discrete != (term.kind == "H"):
        return None
    if law.is_multivariate:
        value: Term | None = _normal_entropy(law.parameters[1]).term
    else:
        x = Sym("the value of a random variable")
        value = mean_under(scope, law, x, neg(fn("log", density(law, x))), True)
    is_regular = not law.is_discrete or facts.is_defined(scope, fn("log", density(law, law.support.low)))
    return scope.normal(value) if value and is_regular and facts.is_defined(scope, value) else None
