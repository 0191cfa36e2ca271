"""Variances, covariances, independence, and the named laws."""

from collections.abc import Iterator
from itertools import combinations, permutations

from derivations.explain.calculation.move import Rewrite, move
from derivations.explain.calculation.moves.matrices import transposed
from derivations.explain.calculation.pieces import (
    difference,
    factors,
    only,
    quotient,
    summands,
    total,
    without,
)
from derivations.explain.calculation.setting import Setting
from derivations.kernel.theories.probability.laws.table import density
from derivations.terms.applications import Density
from derivations.terms.build import ONE, TRUE, TWO, ZERO, fn, is_fn, mul
from derivations.terms.fields.probability import (
    Conditional,
    Information,
    Joint,
    Marginal,
    intersection,
    is_event,
    marginal,
)
from derivations.terms.nodes import Add, Big, Expect, Fn, Pow, Term
from derivations.terms.printing import latex
from derivations.terms.shapes import shape_of


def _outer(left: Term, right: Term) -> Term:
    return Pow(left, TWO) if left is right and not shape_of(left) else mul(left, transposed(right))


@move("Var", "Cov", cost=1.2, always=8)
def _as_moments(term: Fn, _: Setting) -> Iterator[Rewrite]:
    x, y = term.args[0], term.args[-1]
    noun = "variance" if term.name == "Var" else "covariance"
    yield Rewrite(
        difference(Expect(_outer(x, y)), _outer(Expect(x), Expect(y))), f"the {noun} in terms of moments"
    )


@move("Var", "Cov")
def _definition(term: Fn, _: Setting) -> Iterator[Rewrite]:
    x, y = (difference(arg, Expect(arg)) for arg in (term.args[0], term.args[-1]))
    yield Rewrite(
        Expect(_outer(x, y)), f"definition of the {'variance' if term.name == 'Var' else 'covariance'}"
    )


def _constant_part(term: Term, setting: Setting) -> tuple[Term, Term]:
    """The constant factors that can be taken out to the left, and the rest."""
    own = factors(term)
    random = [place for place, factor in enumerate(own) if setting.is_random(factor.term)]
    places = [n for n, f in enumerate(own) if n not in random and (not shape_of(f.term) or n < min(random))]
    return only(term, places), without(term, places)


@move("Var", "Cov", always=3)
def _affine(term: Fn, setting: Setting) -> Iterator[Rewrite]:
    noun = "variance" if term.name == "Var" else "covariance"
    if not all(map(setting.is_random, term.args)):
        yield Rewrite(ZERO, f"a constant has no {noun}")
        return
    moving = [total(filter(setting.is_random, summands(arg))) for arg in term.args]
    if any(len(summands(new)) < len(summands(old)) for new, old in zip(moving, term.args, strict=True)):
        yield Rewrite(fn(term.name, *moving), f"adding a constant does not change the {noun}")
        return
    scales, rests = zip(*(_constant_part(arg, setting) for arg in term.args), strict=True)
    inner = fn(term.name, *rests)
    if any(map(shape_of, scales)):
        yield Rewrite(mul(scales[0], inner, transposed(scales[-1])), f"{noun} of a linear map")
    elif term.name == "Var" and scales[0] is not ONE:
        yield Rewrite(mul(Pow(scales[0], TWO), inner), "a constant factor leaves the variance squared")
    elif set(scales) != {ONE}:
        yield Rewrite(mul(*scales, inner), "the covariance is bilinear")


@move("Var", always=4)
def _of_sum(term: Fn, setting: Setting) -> Iterator[Rewrite]:
    inner, cites = term.args[0], setting.independence
    words = "variances of independent terms add up"
    if isinstance(inner, Big) and inner.op == "sum" and cites is not None:
        yield Rewrite(inner.but(body=fn("Var", inner.body)), words, cites=cites)
    elif isinstance(inner, Add):
        variances = [fn("Var", part) for part in summands(inner)]
        if cites is not None:
            yield Rewrite(total(variances), words, cites=cites)
        pairs = combinations(summands(inner), 2)
        mixed = (
            total([fn("Cov", a, b), fn("Cov", b, a)]) if shape_of(inner) else mul(TWO, fn("Cov", a, b))
            for a, b in pairs
        )
        yield Rewrite(total([*variances, *mixed]), "variance of a sum")


@move("Cov", always=4)
def _covariance(term: Fn, setting: Setting) -> Iterator[Rewrite]:
    x, y = term.args
    if x is y:
        yield Rewrite(fn("Var", x), "the covariance of a variable with itself")
    elif isinstance(x, Add) or isinstance(y, Add):
        yield Rewrite(
            total(fn("Cov", a, b) for a in summands(x) for b in summands(y)), "the covariance is bilinear"
        )
    elif isinstance(x, Big) and x.op == "sum":
        x = setting.with_new_dummy(x, term) if isinstance(y, Big) else x
        yield Rewrite(x.but(body=fn("Cov", x.body, y)), "the covariance is bilinear")
    elif isinstance(y, Big) and y.op == "sum":
        yield Rewrite(y.but(body=fn("Cov", x, y.body)), "the covariance is bilinear")
    elif setting.independence is not None:
        yield Rewrite(ZERO, "independent variables have no covariance", cites=setting.independence)


@move(Expect, always=6)
def _independent_factors(term: Expect, setting: Setting) -> Iterator[Rewrite]:
    if setting.independence is None:
        return
    body, parts = term.body, [factor.value for factor in factors(term.body)]
    if isinstance(body, Big) and body.op == "product":
        yield Rewrite(body.but(body=term.but(body=body.body)), "independence", cites=setting.independence)
    elif is_fn(body, "intersection") or (len(parts) > 1 and all(map(setting.is_random, parts))):
        parts = list(body.args) if is_fn(body, "intersection") else parts
        yield Rewrite(
            mul(*(term.but(body=part) for part in parts)), "independence", cites=setting.independence
        )


@move(Expect, always=5)
def _events(term: Expect, _: Setting) -> Iterator[Rewrite]:
    match term.body:
        case Fn("complement", (event,)):
            yield Rewrite(difference(ONE, term.but(body=event)), "probability of the complement")
        case Fn("union", (a, b)):
            both = term.but(body=intersection(a, b))
            yield Rewrite(
                difference(total([term.but(body=a), term.but(body=b)]), both), "inclusion and exclusion"
            )


@move(Conditional, say="definition of conditional probability", always=5)
def _conditional_probability(term: Conditional, _: Setting) -> Iterator[Term]:
    if term.kind == "E" and is_event(term.args[0]) and not term.given:
        yield quotient(Expect(intersection(term.args[0], term.event), term.law), Expect(term.event, term.law))


@move(Density, always=4)
def _density(term: Density, _: Setting) -> Iterator[Rewrite]:
    if term.is_certain and not any(term.orders):
        yield Rewrite(density(term.distribution, term.point), f"formula of the {term.law} density")


@move(Big, always=2)
def _marginal(term: Big, _: Setting) -> Iterator[Rewrite]:
    joint = term.body
    if isinstance(joint, Marginal) and term.where is TRUE and not any(joint.orders):
        kept = {axis: value for axis, value in joint.values.items() if value is not term.var}
        if len(kept) == len(joint.values) - 1:
            words = f"marginalise over ${latex(term.var)}$" if kept else "a law has total mass 1"
            yield Rewrite(marginal(joint.law, joint.parameters, kept), words)


@move(Information, always=5)
def _information(term: Information, _: Setting) -> Iterator[Rewrite]:
    given = term.given.members
    if term.kind == "I":
        for own, other in permutations(term.groups):
            alone = term.but(kind="H", groups=(own,))
            new = difference(alone, alone.but(given=Joint((*other.members, *given))))
            yield Rewrite(new, "mutual information is the entropy that a condition removes")
    elif given:
        both, below = (Joint((*members, *given)) for members in (term.groups[0].members, ()))
        new = difference(*(term.but(groups=(group,), given=Joint(())) for group in (both, below)))
        yield Rewrite(new, "chain rule for entropy")
