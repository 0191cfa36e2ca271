"""The claim that a variable has a law, as equations between parameters."""

from collections.abc import Iterator

from derivations.errors import UnsupportedError
from derivations.kernel.core.elaboration import Elaborator, restates
from derivations.kernel.core.polynomials import Poly
from derivations.kernel.core.scope import Scope, lowers
from derivations.kernel.theories.probability.laws.closure import law_of
from derivations.terms.build import all_of, conjuncts
from derivations.terms.fields.laws import Distributed, Parameter
from derivations.terms.nodes import Rel, Term
from derivations.terms.printing import latex


@restates()
def _by_parameters(elaborator: Elaborator, statement: Term, is_claim: bool) -> Term | None:
    """A variable has a law if the law that it is known to have is of that family, with those parameters."""
    parts = conjuncts(statement)
    if not is_claim or not any(isinstance(part, Distributed) for part in parts):
        return None

    def equations(part: Distributed) -> Iterator[Term]:
        for place, value in enumerate(part.law.general.parameters):
            yield Rel("=", Parameter(part, place), value)

    return all_of(*(new for p in parts for new in (equations(p) if isinstance(p, Distributed) else [p])))


@lowers(Parameter)
def _parameter(scope: Scope, term: Parameter) -> Poly:
    variable = term.claim.variable
    found = law_of(scope, variable) or law_of(scope, scope.tidy(variable))
    if not found or found.name != term.claim.law.general.name:
        raise UnsupportedError(f"${latex(variable)}$ is not known to have a law of this family")
    return scope.normal(found.parameters[term.place])
