"""A check with the findings of an earlier one gives what a fresh check does, for less work."""

from dataclasses import replace
from random import Random

import pytest

from derivations.documents.check import Guard, check_chains, check_page
from derivations.documents.memo import steps
from derivations.documents.memo.relocation import relocated
from derivations.documents.memo.steps import Memo, packed_entries, unpacked_entries
from derivations.documents.sources.library import parse_page
from derivations.documents.structure.chains import Formula, chains_of
from derivations.read.tex.tokens import tokenize

PARAGRAPHS = [
    "# Sums",
    "Let $u = 2a$.",
    "$$ u + u = 4a $$",
    r"$$ S = (a + b)^2 \\ = a^2 - 2ab + b^2 $$",
    "Hence\n$$ T = w + z = 3w $$",
    "$$ 2T = 6w $$",
    "# Matrices",
    "Let $A$ and $B$ be matrices.",
    "$$ M = AB + BA = 2AB $$",
    r"<!-- assume: C^\top = C -->",
    r"$$ N = (C D)^\top = D^\top C $$",
    "# Examples",
    "**Example.** Let $x = 3$.",
    "$$ y = x + x = 6 $$",
    "Throughout, logarithms are to base 2.",
    r"$$ L = \log 8 = 3 $$",
]
SLIPS = [("2", "3"), ("+", "-"), ("matrices", "numbers"), ("Let", "It is false that"), ("=", "<"), ("C", "D")]


def checked(paragraphs, earlier=()):
    memo = Memo(unpacked_entries(packed_entries(earlier)))
    return check_page(parse_page("\n\n".join(paragraphs)), judge=memo.check), memo.used


def edited(paragraphs, random):
    at, paragraphs = random.randrange(len(paragraphs)), list(paragraphs)
    slips = [paragraphs[at].replace(old, new, 1) for old, new in SLIPS if old in paragraphs[at]]
    insertions = [[new, paragraphs[at]] for new in ("Some words. More.", "Let $w = z$.", "# Next")]
    paragraphs[at : at + 1] = random.choice([[], *insertions, *([slip] for slip in slips)])
    return paragraphs


@pytest.mark.parametrize("seed", range(4))
def test_edits_give_the_verdicts_of_a_fresh_check(seed):
    random, paragraphs = Random(seed), PARAGRAPHS
    _, entries = checked(paragraphs)
    for _ in range(6):
        paragraphs = edited(paragraphs, random)
        found, entries = checked(paragraphs, entries)
        assert found == check_page(parse_page("\n\n".join(paragraphs)))


@pytest.fixture
def rechecked(monkeypatch):
    """The steps that are checked again when PARAGRAPHS become others, and all the steps."""
    _, entries = checked(PARAGRAPHS)
    sources, check_step = [], steps.check_step
    monkeypatch.setattr(steps, "check_step", lambda *it: sources.append(it[0].link.source) or check_step(*it))
    return lambda paragraphs: (sources, checked(paragraphs, entries)[0])


def test_lines_that_only_move_are_not_checked_again_and_are_cited_at_their_new_place(rechecked):
    sources, found = rechecked(["\n\n", *PARAGRAPHS])
    fresh = check_page(parse_page("\n\n".join(["\n\n", *PARAGRAPHS])))
    assert sources == [] and found == fresh and found[0].decision.uses == ("line 7",)
    assert found[0].calculation() == fresh[0].calculation()


def test_an_edit_reaches_the_steps_that_use_it_and_not_those_of_other_sections(rechecked):
    sources, found = rechecked([it.replace("u = 2a", "u = 3a") for it in PARAGRAPHS])
    assert "u + u = 4a" in sources and str(found[0].verdict) != "proved"
    assert not any("A" in source or "x" in source for source in sources)


def test_an_edit_that_changes_how_a_step_is_read_reaches_it(rechecked):
    sources, _ = rechecked([it.replace("matrices", "numbers") for it in PARAGRAPHS])
    assert "AB + BA = 2AB" in sources


def test_the_memo_is_believed_only_where_it_applies():
    found, entries = checked(["$$ x + x = 2x $$"])
    forged = [it._replace(finding=replace(it.finding, title="recalled")) for it in entries]
    assert checked(["$$ x + x = 2x $$"], forged)[0][0].title == "recalled" != found[0].title
    assert checked(["$$ x + x = 3x $$"], forged)[0][0].title != "recalled"


def test_what_one_step_reads_does_not_change_what_a_later_one_does():
    def last_reading(*formulas):
        page = parse_page("$$ x = 1 $$")
        [(step, context, _)] = check_chains(page, chains_of(page, lambda _: None), Guard())
        scope = context.readings.scope(step.turn.chain)
        return [scope.sides(Formula(tokenize(it), it).tree) for it in formulas][-1]

    assert last_reading(r"\sum_i a_i", r"\sum_j b_j") == last_reading(r"\sum_j b_j")


def test_a_line_of_another_page_is_not_taken_for_one_that_has_moved():
    assert relocated("not proved at line 3, 7", {3: 4, 7: 8}) == "not proved at line 4, 8"
    with pytest.raises(KeyError):
        relocated("not proved at line 3 of a.md, 7", {3: 4, 7: 8})
