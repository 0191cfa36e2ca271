"""The prior π(θ) and the likelihood p(y | θ) or f(y | θ) of a page are densities of one joint law."""

from dataclasses import replace

from derivations.read.applications import application
from derivations.terms.claim import Claim
from derivations.terms.nodes import Call, Rel, Sym, Term
from derivations.terms.traverse import children, map_children, per_term, subterms

_PRIOR, _LIKELIHOODS = r"\pi", ("p", "f")


@per_term
def _densities(term: Term) -> frozenset[Call]:
    is_own = isinstance(term, Call) and term.head in (_PRIOR, *_LIKELIHOODS) and not term.is_implicit
    own = [term] if is_own and isinstance(term, Call) else []
    return frozenset(own).union(*map(_densities, children(term)))


def _parameters(*terms: Term) -> set[str]:
    """The Greek letters."""
    letters = (part.parts.letter for term in terms for part in subterms(term) if isinstance(part, Sym))
    return {letter for letter in letters if letter.startswith("\\")}


def _is_likelihood(call: Call, parameters: set[str]) -> bool:
    """The kernel p(θ′ | θ) of a sampler is none, and its π is no marginal of it."""
    is_of_data = not all(map(_parameters, call.leading))
    return is_of_data and not parameters.isdisjoint(_parameters(*call.args)) and ";" not in call.name


def with_one_joint_law(claim: Claim) -> Claim:
    """Nothing changes if the premises speak of these densities, or both sides have the same likelihoods."""
    calls = _densities(claim.statement)
    priors = [call for call in calls if call.head == _PRIOR]
    if not priors or not isinstance(claim.statement, Rel):
        return claim
    if any(_densities(premise.statement) for premise in claim.premises):
        return claim
    parameters = _parameters(*(arg for prior in priors for arg in prior.args))
    left, right = map(_densities, children(claim.statement))
    letters = {call.head for call in (left ^ right).difference(priors) if _is_likelihood(call, parameters)}
    if len(letters) != 1:
        return claim
    (letter,) = letters
    # The f of ∫ f(θ) π(θ) dθ is any function.
    own = [
        call for call in calls if call.head == letter and (letter == "p" or not _parameters(*call.leading))
    ]
    if any(call.orders or call.shape for call in (*priors, *own)):
        return claim

    def renamed(term: Term) -> Term:
        new = map_children(term, renamed) if _densities(term) else term
        is_own = isinstance(new, Call) and (term in priors or term in own)
        return application("p" + new.parts.rest, new.args) if is_own and isinstance(new, Call) else new

    words = rf"$\pi$ and ${letter}$ are densities of one joint law"
    return replace(claim, statement=renamed(claim.statement), conditions=(*claim.conditions, words))
