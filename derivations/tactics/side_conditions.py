"""Proofs of all the goals of a claim, if need be under signs that authors take for granted."""

from dataclasses import replace

from derivations.kernel.core import facts
from derivations.kernel.proof.goals import Goal, Proof
from derivations.kernel.proof.obligations import Attempt, Obligation
from derivations.tactics.attempt import plainly
from derivations.tactics.methods.analysis import has_explicit_total
from derivations.tactics.search import find_proof
from derivations.terms.build import fn, is_fn, negation, unquantified
from derivations.terms.nodes import Call, Entry, ForAll, Rel, Sym, Term
from derivations.terms.traverse import children, families, free_symbols, size, subterms

_ROUNDS = 3
_LARGEST_SIGN = 40


def _proofs(goals: list[Goal], search_work: int, with_sympy: bool) -> tuple[Proof, ...] | None:
    proofs = []
    for goal in goals:
        if (proof := plainly(goal)) is None:
            with goal.workspace.meter.allowing(search_work):
                proof = find_proof(goal, with_sympy=with_sympy)
        if proof is None:
            return None
        proofs.append(proof)
    return tuple(proofs)


def _customary(goals: list[Goal]) -> list[Term]:
    """Signs of single symbols come first. Larger ones often follow from them."""
    with_table = [
        replace(goal, style=goal.style._replace(closed_forms=True))
        for goal in goals
        if has_explicit_total(goal)
    ]
    wanted = [
        (goal, doubt.statement) for goal in goals + with_table for doubt in goal.doubts if doubt.customary
    ]
    usable = [s for goal, s in wanted if size(s) <= _LARGEST_SIGN and not _is_hopeless(goal, s)]
    return sorted(dict.fromkeys(usable), key=lambda statement: size(unquantified(statement)))


def _is_any_real(var: Sym, statement: ForAll) -> bool:
    """A doubt under an integral forgets the bounds, and no known function has one sign on the whole line."""
    unknowns = (part for part in subterms(statement.body) if isinstance(part, Sym | Call | Entry))
    is_explicit = not any(part is not var and var in free_symbols(part) for part in unknowns)
    return is_explicit and var in free_symbols(statement.body) and var not in free_symbols(statement.where)


def _unbars(goal: Goal, statement: Term) -> bool:
    """Whether it signs what stands between bars, which would make an estimate an identity."""
    if isinstance(statement, Rel) and fn("abs", statement.left) in subterms(goal.term):
        return True
    signed = {key for key in families(children(unquantified(statement))[0]) if key[1]}
    signed |= {key for p in subterms(statement) if isinstance(p, Entry) for key in families(p.matrix)}
    return any(is_fn(part, "abs") and not signed.isdisjoint(families(part)) for part in subterms(goal.term))


def _is_hopeless(goal: Goal, statement: Term) -> bool:
    if not isinstance(unquantified(statement), Rel) or not facts.is_defined(goal.scope, statement):
        return True
    # Who writes |X| does not take the sign of X for granted.
    if isinstance(statement, Rel) and goal.scope.is_random(statement):
        if fn("abs", statement.left) in subterms(goal.term):
            return True
    if goal.op in (">=", ">") and _unbars(goal, statement):
        return True
    if isinstance(statement, ForAll) and any(_is_any_real(var, statement) for var in statement.vars):
        return True
    return isinstance(statement, Rel) and facts.holds(goal.scope, negation(statement))


def find_proofs(
    obligation: Obligation, *, assume_signs: bool, with_sympy: bool, search_work: int | None = None
) -> Attempt | None:
    """`search_work` limits what tactics may spend after the normal form has failed."""
    goals = obligation.goals()
    if search_work is None:
        search_work = max((goal.workspace.meter.left for goal in goals), default=0)
    signs: list[Term] = []
    plain = goals
    for _ in range(_ROUNDS if assume_signs else 0):
        settled = all(facts.holds(goal.scope, goal.statement) for goal in goals)
        if settled or not (wanted := _customary(goals)):
            break
        simplest = [
            sign for sign in wanted if size(unquantified(sign)) <= max(4, size(unquantified(wanted[0])))
        ]
        signs += simplest if len(simplest) < len(wanted) and not signs else wanted
        goals = obligation.goals(*signs)
    if signs:  # a proof without them is better, and gets a share of the budget
        if (proofs := _proofs(plain, search_work // 4, False)) is not None:
            return Attempt(proofs, ())
        if any(goal.scope.absurd is not None for goal in goals):
            goals, signs = plain, []
    proofs = _proofs(goals, search_work, with_sympy)
    return None if proofs is None else Attempt(proofs, tuple(signs))
