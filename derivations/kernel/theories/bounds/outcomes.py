"""Reasoning at one outcome, where a random variable is just a number."""

from contextlib import suppress
from dataclasses import replace

from derivations.errors import IllegalRuleError
from derivations.kernel.core.dummies import unused_names
from derivations.kernel.core.hypotheses import Hypothesis
from derivations.kernel.proof.goals import Goal, rule
from derivations.terms import nodes
from derivations.terms.nodes import Sym, Term
from derivations.terms.traverse import Family, bound_by, family, map_children, subterms

_POINTWISE = (nodes.Add, nodes.Mul, nodes.Pow, nodes.Fn, nodes.Cases, nodes.Entry, nodes.Big, nodes.Call, Sym)
_STATEMENTS = (nodes.Rel, nodes.Logic, nodes.Member, nodes.ForAll)


@rule("at one outcome")
def at_an_outcome(goal: Goal) -> list[Goal]:
    """Outside expectations, the random variables of the goal may be replaced by new constants, of which the
    comparisons among the hypotheses hold too.
    """
    scope, new = goal.scope, dict[Family, str]()
    terms = goal.term, *(hypothesis.statement for hypothesis in goal.hypotheses)
    names = unused_names("wxyz", (part for term in terms for part in subterms(term)))

    def realised(term: Term) -> Term:
        if not scope.is_random(term):
            return term
        is_moment = isinstance(term, nodes.Fn) and term.name in ("Var", "Cov")
        is_function = isinstance(term, nodes.Call) and family(term) in scope.random
        binds_one = any(family(var) in scope.random for var in bound_by(term))
        if type(term) not in (*_POINTWISE, *_STATEMENTS) or is_moment or is_function or binds_one:
            raise IllegalRuleError("a term is not taken outcome by outcome")
        if isinstance(term, Sym) and family(term) in scope.random:
            term = term.but(name=new.get(family(term)) or new.setdefault(family(term), next(names)))
        return map_children(term, realised)

    term, copies = realised(goal.term), []
    for statement, sources in goal.hypotheses:
        with suppress(IllegalRuleError):
            if (copy := realised(statement)) is not statement:
                copies.append(Hypothesis(copy, sources))
    return [replace(goal, term=term, hypotheses=(*goal.hypotheses, *copies))]
