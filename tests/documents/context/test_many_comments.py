"""A step takes a bounded number of `assume:` comments, and still finds the one that it needs."""

import pytest

from derivations.documents.search import proofs

CROWD = "".join(f"<!-- assume: y_{{{k}}} > x + {k} -->\n\n" for k in range(1, 61))


@pytest.mark.parametrize(
    ("comment", "true", "false"),
    [
        ("x > 2", "x^2 > 4", "x^2 > 9"),
        ("y_0 > x", "2 y_0 > 2 x", "2 y_0 < 2 x"),
        ("z > x", "2 z > 2 x", "2 z < 2 x"),
    ],
)
def test_an_early_comment_is_not_crowded_out(check, comment, true, false):
    for step, is_true in (true, True), (false, False):
        steps = check(f"<!-- assume: {comment} -->\n\n{CROWD}We get $$ {step} $$")
        assert (steps[-1].verdict == "proved") == is_true


def test_a_claim_does_not_grow_with_the_page(check, monkeypatch):
    counts, prove = [], proofs.prove

    def counting(claim, **options):
        counts.append(len(claim.premises))
        return prove(claim, **options)

    monkeypatch.setattr(proofs, "prove", counting)
    assert check(f"{CROWD}We get $$ 2 y_{{30}} > 2 x $$").verdicts == "proved"
    assert max(counts) < 20


def test_an_early_shape_reaches_a_later_stretch(check):
    sections = "".join(f"## Part {k}\n\n<!-- assume: y_{{{k}}} > {k} -->\n\n" for k in range(130))
    page = r"<!-- assume: a \in \mathbb{R}^{n \times n}, b \in \mathbb{R}^{n \times n} -->"
    for step, is_true in ("a^2 + a b + b a + b^2", True), ("a^2 + 2 a b + b^2", False):
        steps = check(f"{page}\n\n{sections}We get $$ (a + b)^2 = {step} $$")
        assert (steps[-1].verdict == "proved") == is_true
