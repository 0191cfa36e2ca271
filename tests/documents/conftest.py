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

    def steps(text, format="markdown", **options):
        return Steps(check_page(parse_page(dedent(text).lstrip("\n"), format=format), **options))

    return steps
