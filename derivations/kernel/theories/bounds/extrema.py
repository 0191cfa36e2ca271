"""Suprema, and the products of bounded factors. A supremum is a maximum to the kernel: neither needs to be
attained.
"""

from derivations.kernel.core import facts, hypotheses, signs
from derivations.kernel.core.domains import defined_within, is_unbounded, of_binder, within
from derivations.kernel.core.extensions import decides, learns, sign_of
from derivations.kernel.core.polynomials import Poly, atoms_of
from derivations.kernel.core.randomness import applied
from derivations.kernel.core.scope import Quantifier, Scope, lowers
from derivations.kernel.proof.goals import Goal, require, require_defined, require_equal, rule
from derivations.kernel.proof.lemmas import Statement, trusted_lemma
from derivations.kernel.theories.sums.inequalities import everywhere
from derivations.terms.build import ONE, REALS, ZERO, all_of, conjuncts, sub
from derivations.terms.fields.bounds import UPWARDS
from derivations.terms.nodes import Big, Property, Range, Rel, Term
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import substitute

FINITE = "finite"


def is_maximum(term: Term) -> bool:
    return isinstance(term, Big) and term.op == "max" and not shape_of(term)


@lowers((Big, "sup"), (Big, "inf"))
def _as_maximum(scope: Scope, term: Big) -> Poly:
    return scope.normal(term.but(op="max" if term.op in UPWARDS else "min"))


@defined_within(*((Big, op) for op in ("sup", "inf", "max", "min")))
def _domain(term: Big) -> list[Term] | None:
    """Over the reals, the terms have values and a bound."""
    return [*of_binder(term), Property(FINITE, (term,))] if term.domain is REALS else None


def _suprema(scope: Scope, statement: Property) -> list[Term]:
    atoms = atoms_of(scope.normal(*statement.args))
    return [
        Property(FINITE, (a,)) for a in atoms if isinstance(a, Big) and is_maximum(a) and a.domain is REALS
    ]


@learns((Property, FINITE))
def _learn_finite(scope: Scope, at: Quantifier, statement: Property, light: bool) -> bool:
    """The suprema in the normal form of a finite one are finite."""
    for part in _suprema(at.inner, statement):
        hypotheses.note(scope, at, part)
    return True


@decides((Property, FINITE))
def _is_finite(scope: Scope, statement: Property) -> bool:
    """If the suprema in its normal form are known to be."""
    return all(facts.is_listed(scope, part) for part in _suprema(scope, statement))


@sign_of((Big, "max"))
def _sign(scope: Scope, atom: Big) -> int:
    """A supremum of positive terms is positive. One of terms ≥ 0 or ≤ 0 is so too."""
    if shape_of(atom):
        return signs.ANY
    inner = hypotheses.over(scope, var := scope.fresh_like(atom.var), atom.domain)
    own = signs.sign(inner, inner.normal(substitute(atom.body, {atom.var: var})))
    return (own | signs.NIL if own & signs.NEGATIVE else own) or signs.ANY


def admitted(goal: Goal, binder: Big, value: Term) -> list[Goal]:
    """The goals which show that `value` is among those that `binder` runs through."""
    require(shape_of(value) == shape_of(binder.var), "the shapes differ")
    require(not goal.scope.is_random(value), "the value is random")
    needed = substitute(all_of(within(binder.var, binder.domain), binder.where), {binder.var: value})
    require_defined(goal, value, needed)
    unknown = (part for part in conjuncts(needed) if not facts.holds(goal.scope, part))
    return [subgoal for part in unknown for subgoal in goal.stating(part)]


@rule("a term of a supremum")
def at_most_supremum(goal: Goal, maximum: Big, value: Term) -> list[Goal]:
    """f(c) ≤ sup f(x), if the supremum is finite and c is one of the x."""
    require(is_maximum(maximum) and goal.op == ">=", "no maximum")
    own = applied(goal.scope.random, maximum.body, {maximum.var: value})
    subgoals = admitted(goal, maximum, value)
    require_equal(goal, sub(maximum, own))
    return subgoals


def _is_finite_product(term: Term) -> bool:
    is_product = isinstance(term, Big) and term.op == "product"
    return is_product and isinstance(term.domain, Range) and not is_unbounded(term.domain)  # type: ignore[attr-defined]


@trusted_lemma("smaller factors")
def _smaller_factors(product: Big, larger: Term) -> Statement:
    """Π a ≤ Π b, if 0 ≤ a ≤ b for each factor. b may use the dummy of the product."""
    require(_is_finite_product(product), "no finite product")
    ordered = Rel("<=", ZERO, product.body), Rel("<=", product.body, larger)
    return [everywhere(product, part) for part in ordered], ">=", sub(product.but(body=larger), product)


@trusted_lemma("Weierstrass's product inequality")
def _weierstrass(product: Big) -> Statement:
    """Π a ≥ 1 - Σ (1 - a), if 0 ≤ a ≤ 1 for each factor."""
    require(_is_finite_product(product), "no finite product")
    between = Rel("<=", ZERO, product.body), Rel("<=", product.body, ONE)
    lost = product.but(op="sum", body=sub(ONE, product.body))
    return [everywhere(product, part) for part in between], ">=", sub(product, sub(ONE, lost))
