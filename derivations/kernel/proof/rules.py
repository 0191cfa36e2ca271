"""The rules on goals. Each checks its own side conditions, so tactics need not be trusted."""

from dataclasses import replace

from derivations.kernel.core import arithmetic, facts
from derivations.kernel.core.domains import conditions, domain_of, within
from derivations.kernel.core.matching import label
from derivations.kernel.core.polynomials import minus, term_of
from derivations.kernel.core.randomness import applied, random_families
from derivations.kernel.core.scope import Style
from derivations.kernel.proof import lemmas
from derivations.kernel.proof.goals import Goal, require, require_defined, rule
from derivations.kernel.theories.matrices import inverses, matrices
from derivations.kernel.theories.sums import sums
from derivations.terms.build import (
    ONE,
    REALS,
    TRUE,
    ZERO,
    add,
    all_of,
    conjuncts,
    fn,
    inside,
    is_integer,
    mul,
    negation,
    power,
    sub,
)
from derivations.terms.nodes import Big, Entry, Expect, ForAll, Identity, Interval, Range, Rel, Sym, Term
from derivations.terms.shapes import shape_of, sides
from derivations.terms.traverse import bound_by, children, free_symbols, substitute, subterms
from derivations.terms.traverse import replace as replaced


def _require_equal(goal: Goal, term: Term) -> None:
    require_defined(goal, term)
    difference = minus(goal.residual, goal.scope.normal(term))
    require(arithmetic.is_zero(goal.scope, difference), "the term is not the goal's")


@rule("normal form")
def by_normal_form(goal: Goal) -> list[Goal]:
    """The goal's normal form is 0 or has the wanted sign, or the hypotheses of this case are at odds."""
    if goal.scope.absurd is not None:
        goal.scope.trail.extend(goal.scope.absurd)
    else:
        require(facts.holds(goal.scope, goal.statement), "the normal form does not settle the goal")
    return []


@rule("another normal form")
def restyle(goal: Goal, style: Style) -> list[Goal]:
    """Any of the normal forms may be used."""
    require(style.angle_parts >= 1, "an angle has at least one part")
    return [replace(goal, style=style)]


@rule("simplify")
def simplify(goal: Goal) -> list[Goal]:
    """The goal may be replaced by its normal form, which is defined wherever the goal is."""
    term = term_of(goal.residual)
    return [goal.about(term).assuming(*(c for c in conditions(term) if not facts.holds(goal.scope, c)))]


@rule("cases")
def cases(goal: Goal, condition: Term) -> list[Goal]:
    """Prove the goal where a condition holds and where it fails. The condition is defined, and not random."""
    require_defined(goal, condition)
    require(not goal.scope.is_random(condition), "a random condition does not hold everywhere")
    require(not any(isinstance(part, ForAll) for part in subterms(condition)), "the condition is quantified")
    return [goal.assuming(condition), goal.assuming(negation(condition))]


@rule("intermediate claim")
def have(goal: Goal, statement: Term) -> list[Goal]:
    """Prove a statement that is defined, then the goal with its help."""
    require_defined(goal, statement)
    return [*goal.stating(statement), goal.assuming(statement)]


@rule("instance of a premise")
def instantiate(goal: Goal, general: ForAll, values: tuple[Term, ...]) -> list[Goal]:
    """A general hypothesis holds at any defined values that lie in its domain."""
    sources = next((h.sources for h in goal.hypotheses if h.statement is general), None)
    require(sources is not None and len(values) == len(general.vars), "no such hypothesis")
    change = dict(zip(general.vars, values, strict=True))
    require(all(shape_of(var) == shape_of(value) for var, value in change.items()), "the shapes differ")
    require_defined(goal, *values, substitute(general.where, change))
    require(facts.holds(goal.scope, substitute(general.where, change)), "the values are outside the domain")
    goal.scope.trail.extend(sources or ())
    return [goal.assuming(applied(goal.scope.random, general.body, change))]


@rule("split off")
def split(goal: Goal, part: Term, op: str) -> list[Goal]:
    """If a defined part is 0, it may be subtracted. So may a part that is ≥ 0 or > 0, from an inequality."""
    require_defined(goal, part)
    require(op == "=" or (op in (">=", ">") and goal.op in (">=", ">")), "only zero leaves an equation")
    shape_of(rest := sub(goal.term, part))
    return [goal.about(part, op), goal.about(rest, ">=" if op == ">" else goal.op)]


@rule("gather sums")
def gather(goal: Goal, over: Term, summands: tuple[Term, ...]) -> list[Goal]:
    """Defined sums over one range may be subtracted if the sum of their summands is 0.

    With `termwise`, this adds a multiple of a hypothesis under a sum whose guards entail its domain.
    """
    parts = [lemmas.with_body(over, summand) for summand in summands]
    require_defined(goal, *parts)
    shape_of(rest := sub(goal.term, add(*parts)))
    return [goal.about(lemmas.with_body(over, add(*summands)), "="), goal.about(rest)]


@rule("term by term")
def termwise(goal: Goal) -> list[Goal]:
    """A sum, a forward integral or an expectation is 0 or ≥ 0 if each of its terms is."""
    require(goal.op in ("=", ">="), "a sum may be empty")
    term, symbols = goal.term, goal.new_symbols()
    if isinstance(term, Expect):
        return [goal.about(term.body)]
    require(isinstance(term, Big) and term.op in ("sum", "integral", "total"), "the goal is not a sum")
    known: list[Term] = []
    while isinstance(term, Big) and (not known or term.op == "joint"):
        var = Sym(next(symbols).name, (), term.var.shape)
        domain = domain_of(term)
        if not isinstance(domain, Interval) or sums.is_forward(goal.scope, domain):
            known += [within(var, domain), substitute(term.where, {term.var: var})]
        else:  # either way round, and nothing is known of the variable
            require(goal.op == "=" and not conditions(term.body), "the integral may run backwards")
            known += [within(var, REALS)]
        require(not goal.scope.is_random(all_of(*known)), "the range is random")
        term = substitute(term.body, {term.var: var})
    return [goal.about(term).assuming(*conjuncts(all_of(*known)), *conditions(term))]


@rule("factor by factor")
def factorwise(goal: Goal, first: Big, second: Big) -> list[Goal]:
    """Two defined products over one range are equal if their factors are."""
    require(
        goal.op == "=" and first.op == second.op == "product" and first.domain is second.domain,
        "other ranges",
    )
    require(first.where is second.where is TRUE, "a product has a condition")
    _require_equal(goal, sub(first, second))
    var = Sym(next(goal.new_symbols(first, second)).name, (), first.var.shape)
    factors = [substitute(product.body, {product.var: var}) for product in (first, second)]
    inner = goal.assuming(*conjuncts(within(var, first.domain)), *conditions(sub(*factors)))
    return [inner.about(sub(*factors))]


@rule("factors")
def factors(goal: Goal, first: Term, second: Term) -> list[Goal]:
    """A product of defined scalars is > 0, ≥ 0 or ≠ 0 if both are, and 0 if the first is."""
    require(not shape_of(first) and not shape_of(second), "the factors are not scalars")
    _require_equal(goal, mul(first, second))
    return [goal.about(first)] + [goal.about(second)] * (goal.op != "=")


@rule("monotone function")
def monotone(goal: Goal, left: Term, right: Term, function: str) -> list[Goal]:
    """Compare two scalars by their exponentials; if positive, by their logarithms; if the greater is ≥ 0, by
    their squares.
    """
    require(not shape_of(left) and not shape_of(right), "the sides are not scalars")
    _require_equal(goal, sub(left, right))
    if function == "exp":
        return [goal.about(sub(fn("exp", left), fn("exp", right)))]
    require(function in ("log", "square"), "no such function")
    op = ">" if function == "log" else ">="
    if function == "square" and goal.op in (">=", ">"):
        return [goal.about(left, op), goal.about(sub(power(left, 2), power(right, 2)))]
    images = [fn("log", side) if function == "log" else power(side, 2) for side in (left, right)]
    signed = goal.assuming(Rel(op, left, ZERO), Rel(op, right, ZERO))
    return [goal.about(left, op), goal.about(right, op), signed.about(sub(*images))]


@rule("congruence")
def congruence(goal: Goal, old: Term, new: Term) -> list[Goal]:
    """An atom may be replaced by the same function of other defined arguments, once they are proved equal."""
    require(type(old) is type(new) and label(old) == label(new), "the functions differ")
    require(shape_of(old) == shape_of(new), "the shapes differ")
    require(children(old) and len(children(old)) == len(children(new)) and not bound_by(old), "no arguments")
    pairs = [(a, b) for a, b in zip(children(old), children(new), strict=True) if a is not b]
    require(all(shape_of(a) == shape_of(b) for a, b in pairs), "the shapes of the arguments differ")
    require_defined(goal, *(side for pair in pairs for side in pair))
    equal = [goal.about(sub(a, b), "=") for a, b in pairs]
    changed = replaced(goal.term, old, new)
    return [
        *equal,
        goal.about(changed).assuming(*(c for c in conditions(changed) if c not in conditions(goal.term))),
    ]


@rule("induction")
def induction(goal: Goal, n: Sym, start: Term) -> list[Goal]:
    """For an integer n ≥ start, in no shape: prove the goal at the start, and at n + 1 from the goal at n.

    Every hypothesis that mentions n is dropped, and the goal must be defined without them.
    """
    require_defined(goal, start)
    require(n not in free_symbols(start) and not goal.scope.is_random(add(n, start)), "a bad start")
    known = is_integer(n), is_integer(start), Rel(">=", n, start)
    require(all(facts.holds(goal.scope, part) for part in known), "n is not an integer from the start on")
    kept = tuple(h for h in goal.hypotheses if n not in free_symbols(h.statement))
    require(random_families(h.statement for h in kept) == goal.scope.random, "what is random depends on n")
    everything = [part for term in (goal.term, *(h.statement for h in kept)) for part in subterms(term)]
    require(
        all(n not in free_symbols(size) for part in everything for size in _sizes(part)), "n is a dimension"
    )
    without = replace(goal, hypotheses=kept)
    general = without.assuming(*known)
    mark = len(general.scope.trail)
    require(facts.is_defined(general.scope, goal.term), "the goal may be undefined for a smaller n")
    goal.scope.trail.extend(general.scope.trail[mark:])
    step = general.assuming(goal.statement).about(substitute(goal.term, {n: add(n, ONE)}))
    return [without.about(substitute(goal.term, {n: start})), step]


def _sizes(term: Term) -> tuple[Term, ...]:
    return (term.size,) if isinstance(term, Identity) else getattr(term, "shape", None) or ()


@rule("entry by entry")
def entrywise(goal: Goal) -> list[Goal]:
    """A matrix is 0 if its entry at any row and column is."""
    require(goal.op == "=" and shape_of(goal.term), "the goal is not a matrix equation")
    symbols = goal.new_symbols()
    indices = [ONE if size is ONE else next(symbols) for size in sides(goal.term)]
    known = [inside(index, Range(ONE, size)) for index, size in zip(indices, sides(goal.term), strict=True)]
    inner = goal.assuming(*(part for index, part in zip(indices, known, strict=True) if index is not ONE))
    return [inner.about(Entry(goal.term, *indices))]


@rule("multiply by a matrix")
def cancel_inverse(goal: Goal, inverse: Term, side: str) -> list[Goal]:
    """A matrix equation may be multiplied, on the left or the right, by a matrix whose inverse is defined."""
    require(goal.op == "=" and inverses.is_inverse(inverse) and side in ("left", "right"), "not an inverse")
    require_defined(goal, inverse)
    matrix, end = children(inverse)[0], 0 if side == "left" else -1
    require(sides(goal.term)[end] is sides(matrix)[0], "the shapes do not fit")
    return [goal.about(inverses.multiplied(matrices.by_word(goal.residual), inverse, end))]


@rule("lemma")
def lemma(goal: Goal, name: str, *arguments: Term) -> list[Goal]:
    """The goal is an instance of a trusted lemma. The lemma's conditions are left to prove."""
    needed, op, term = lemmas.LEMMAS[name](*arguments)
    require(goal.op == op or (goal.op, op) == (">=", ">"), "the lemma states another relation")
    _require_equal(goal, term)
    require_defined(goal, *needed)
    return [subgoal for condition in needed for subgoal in goal.stating(condition)]
