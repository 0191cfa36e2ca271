"""Means under a named law that its table does not know."""

from derivations.kernel.core.polynomials import term_of
from derivations.kernel.proof import rules
from derivations.kernel.proof.goals import Goal, Proof
from derivations.kernel.theories.probability.laws.stated import has_laws
from derivations.tactics.attempt import Search, step, tactic, then
from derivations.terms.nodes import Expect
from derivations.terms.traverse import subterms


@tactic(rank=140)
def by_densities(goal: Goal, search: Search) -> Proof | None:
    if goal.style.closed_forms or not has_laws(goal.scope):
        return None
    if not any(isinstance(part, Expect) for part in subterms(term_of(goal.residual))):
        return None
    return then(step(rules.restyle, goal, goal.style._replace(closed_forms=True)), search.again)
