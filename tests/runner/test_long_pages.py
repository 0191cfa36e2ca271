"""One long page: on several cores, and again after an edit."""

import os
import sys
from pathlib import Path

import pytest

from derivations.documents.check import check_page
from derivations.documents.context.finding import GIVEN
from derivations.documents.sources.library import parse_page
from derivations.runner.run import check_paths
from derivations.runner.scouts import Scouts

SECTION = (
    "# Part {0}\n\nLet $u = {0}a$.\n\n$$ u + u = {1}a $$\n\nSo\n$$ (b + {0})^2 = b^2 + {1}b + {2} $$\n\n"
)
TEXT = "".join(SECTION.format(n, 2 * n, n * n + (n == 30)) for n in range(2, 38))


def steps(**options):
    return check_paths([Path("long.md")], **options)[0].steps


def test_verdicts_depend_on_neither_the_cores_nor_the_cache(project, tmp_path, monkeypatch):
    monkeypatch.setenv("DERIVATIONS_CACHE_DIR", str(tmp_path / "cache"))
    project({"long.md": TEXT})
    first = steps(jobs=3)
    assert first == steps(jobs=1, cache=False) and len(list((tmp_path / "cache").glob("*/*.memo"))) == 1
    project({"long.md": "Some words.\n\n" + TEXT.replace("u = 20a", "u = 21a").replace("901", "900")})
    second = steps(jobs=1)
    assert second == steps(jobs=2, cache=False)
    assert [it.verdict for it in first] != [it.verdict for it in second]


@pytest.mark.skipif(sys.platform != "linux", reason="scouts are forks")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_scout_sends_answers_and_is_gone_at_the_end():
    page = parse_page(TEXT)

    def waiting_for_the_scout(step, context):
        if not scouts.answers and scouts._pipes:
            scouts._pipes[0].poll(60)
        return GIVEN

    with Scouts(page, waiting_for_the_scout, 2, lambda _: None) as scouts:
        check_page(page, judge=scouts.check, answers=scouts.answers)
    assert scouts.answers
    with pytest.raises(ProcessLookupError):
        os.kill(scouts._scouts[0], 0)
