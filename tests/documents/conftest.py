from textwrap import dedent

import pytest

from derivations.documents.check import check_page
from derivations.documents.sources.library import parse_page


class Steps(list):
    @property
    def verdicts(self):
        return " ".join(step.verdict for step in self)

    def conditions(self, place):
        return [each.text for each in self[place].decision.conditions if each.kind != "defined"]


@pytest.fixture
def check():
    """The checked steps of a page that is given as text."""

    def steps(text, format="markdown", may_crash=False, **options):
        found = Steps(check_page(parse_page(dedent(text).lstrip("\n"), format=format), **options))
        # A crash leaves its step open, which many tests expect.
        assert may_crash or not [step for step in found if "internal error" in step.decision.reason]
        return found

    return steps
