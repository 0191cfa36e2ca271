from pathlib import Path

import pytest

from derivations.documents.check import check_page
from derivations.runner.discovery import read_paths


@pytest.fixture
def last(project):
    """The last step of the last of some files."""

    def step(files):
        project(files)
        steps = check_page(read_paths([Path(list(files)[-1])])[0])
        assert not [step for step in steps if "internal error" in step.decision.reason]
        return steps[-1]

    return step
