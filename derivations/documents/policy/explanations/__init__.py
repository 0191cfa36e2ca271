"""The explanations of a failed step. A kind is a file whose `leads` takes the failure."""

from derivations.documents.context.finding import Finding
from derivations.documents.policy.explanations import (
    assume,
    edit,
    no_claim,
    none,
    reread,
    rounding,
    shorthand,
    units,
)
from derivations.documents.policy.failure import Failure
from derivations.documents.policy.weighing import cheapest

# Of two explanations that cost the same, the earlier kind is taken.
_KINDS = (no_claim, units, rounding, reread, shorthand, assume, edit, none)


def explained(failure: Failure) -> Finding:
    searched = failure.outcome.decision
    found = None if searched.timed_out else cheapest(lead for kind in _KINDS for lead in kind.leads(failure))
    return found or Finding(searched)
