"""`derivations site` as a command. The site itself has its own tests."""

from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("sign", "status", "counts"), [("+", 0, "1 proved, 0 refuted"), ("-", 1, "1 refuted")]
)
def test_site_says_where_it_is_and_what_failed(run, sign, status, counts):
    outcome = run(
        "site", "page.md", "-o", "out", files={"page.md": f"$$ (a + b)^2 = a^2 {sign} 2ab + b^2 $$"}
    )
    assert outcome.status == status
    assert counts in outcome.out
    assert ("page.md:1: refuted" in outcome.out) == bool(status)
    assert Path(outcome.out.rpartition("The site is at ")[2].strip()).is_file()


def test_site_of_no_documents(run):
    outcome = run("site", ".", "-o", "out")
    assert (outcome.status, outcome.err) == (2, "derivations: error: no documents in .\n")
