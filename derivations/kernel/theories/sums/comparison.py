"""The rules on goals that compare sums and products term by term."""

from derivations.errors import IllegalRuleError
from derivations.kernel.core import facts
from derivations.kernel.core.domains import conditions, domain_of, within
from derivations.kernel.proof.goals import Goal, require, require_defined, require_equal, rule
from derivations.kernel.theories.sums import totals
from derivations.terms.build import REALS, TRUE, add, all_of, conjuncts, sub
from derivations.terms.nodes import Big, Expect, Interval, Sym, Term
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import substitute


def with_body(over: Term, body: Term) -> Term:
    """The same range, with another summand."""
    if isinstance(over, Expect):
        return Expect(body, over.law)
    if not isinstance(over, Big) or over.op not in ("sum", "total", "joint"):
        raise IllegalRuleError("not a sum or an expectation")
    inner = with_body(over.body, body) if totals.is_joint(over.body) else body
    return Big(over.op, over.var, over.domain, over.where, inner)


@rule("gather sums")
def gather(goal: Goal, over: Term, summands: tuple[Term, ...]) -> list[Goal]:
    """Defined sums over one range may be subtracted if the sum of their summands is 0.

    With `termwise`, this adds a multiple of a hypothesis under a sum whose guards entail its domain.
    """
    parts = [with_body(over, summand) for summand in summands]
    require_defined(goal, *parts)
    shape_of(rest := sub(goal.term, add(*parts)))
    return [goal.about(with_body(over, add(*summands)), "="), goal.about(rest)]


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
        if not isinstance(domain, Interval) or facts.is_forward(goal.scope, domain):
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
    require_equal(goal, sub(first, second))
    var = Sym(next(goal.new_symbols(first, second)).name, (), first.var.shape)
    factors = [substitute(product.body, {product.var: var}) for product in (first, second)]
    inner = goal.assuming(*conjuncts(within(var, first.domain)), *conditions(sub(*factors)))
    return [inner.about(sub(*factors))]
