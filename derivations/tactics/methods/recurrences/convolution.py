"""The product of two series, against the series of their diagonal sums."""

from derivations.kernel.proof import rules
from derivations.kernel.proof.goals import Goal, Proof
from derivations.kernel.theories.recurrences.convolution import is_plain_series
from derivations.tactics.attempt import Search, plainly, step, tactic, then
from derivations.tactics.methods.estimation.sources import written_parts
from derivations.terms.build import MINUS_ONE, ONE, mul, sub
from derivations.terms.nodes import Big, Rel, Sym
from derivations.terms.traverse import subterms


@tactic(rank=250)
def by_cauchy_product(goal: Goal, search: Search) -> Proof | None:
    series = [part for part in written_parts(goal.term) if isinstance(part, Big) and is_plain_series(part)]
    if goal.op != "=" or len(series) not in (2, 3):
        return None
    if not any(isinstance(part, Sym) and part.indices for part in subterms(goal.term)):
        return None  # whether series of formulas converge is a fact, and not ours to assume
    for product in series:
        a, *others = (own for own in series if own is not product)
        if not any(isinstance(part, Big) for own in (a, *others) for part in subterms(own.body)):
            b = others[0] if others else a

            def by_lemma(own: Goal, a: Big = a, b: Big = b, product: Big = product) -> Proof | None:
                return then(step(rules.lemma, own, "Cauchy product", a, b, product), search.again)

            for sign in (ONE, MINUS_ONE):
                part = mul(sign, sub(mul(a, b), product))
                if not goal.scope.normal(sub(goal.term, part)):
                    return then(step(rules.have, goal, Rel("=", mul(a, b), product)), by_lemma, plainly)
    return None
