from derivations.documents.context.finding import undecided
from derivations.documents.policy.costs import Cost
from derivations.documents.policy.weighing import Lead, cheapest
from derivations.errors import UnsupportedError


def lead(name, *grounds, **options):
    return Lead(grounds, lambda: undecided(name), **options)


def winner(*leads):
    return cheapest(leads).decision.reason


def test_a_dearer_lead_is_never_verified():
    assert winner(Lead((Cost.UNSAID,), lambda: 1 / 0), lead("cheap", Cost.ROUNDED)) == "cheap"


def test_a_lead_that_fails_gives_way_to_the_next():
    def unsupported():
        raise UnsupportedError("no")

    failing = Lead((Cost.HOLDS,), lambda: None), Lead((Cost.HOLDS,), unsupported)
    assert winner(*failing, lead("last", Cost.UNSAID)) == "last"


def test_a_lead_that_turns_out_dearer_waits_its_turn():
    copy = Lead((Cost.SIGN_OR_EXPONENT,), lambda: lead("edit", Cost.SIGN_OR_EXPONENT, Cost.COPY))
    assert winner(copy, lead("premise", Cost.USUAL_PREMISE)) == "premise"


def test_the_author_has_the_benefit_of_a_tie():
    assert (
        winner(lead("alarm", Cost.BLUNDER, is_alarm=True), lead("excuse", Cost.UNUSUAL_PREMISE)) == "excuse"
    )
