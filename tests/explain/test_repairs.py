"""A repair is offered only once it is proved, and undoes the slip that was made."""

import json
import random
import re
from pathlib import Path

import pytest

from derivations import verify
from derivations.decide import decide
from derivations.explain import repairs
from derivations.explain.edits import Slip
from derivations.explain.repair import likely_repairs
from derivations.read.claims import read_claim
from derivations.terms.printing import plain

SQUARE = [r"A \in \mathbb{R}^{n \times n}", r"B \in \mathbb{R}^{n \times n}"]
TALL = [r"X \in \mathbb{R}^{n \times p}", r"y \in \mathbb{R}^n", r"w \in \mathbb{R}^p"]


@pytest.mark.parametrize(
    ("claim", "assume", "slip", "text"),
    [
        ("(a - b)^2 = a^2 + 2 a b + b^2", [], Slip.SIGN, "with -2 a b in place of 2 a b on the right"),
        (r"\frac{d}{dx} x^3 = 3 x^3", [], Slip.EXPONENT, "with 3 x² in place of 3 x³ on the right"),
        (r"\frac{d}{dx} x^7 = 2 x^6", [], Slip.FACTOR, "with 7 x⁶ in place of 2 x⁶ on the right"),
        (r"\sum_{k=2}^n k = \frac{n (n + 1)}{2}", [], Slip.BOUND, "Σ_(k=1)^n k in place of Σ_(k=2)^n k"),
        (
            r"\sum_{j=1}^n \delta_{ij} a_{jk} = a_{ki}",
            [r"1 \le i \le n"],
            Slip.INDEX,
            "with a_ik in place of a_ki",
        ),
        (r"\frac{a}{b} \cdot \frac{b}{c} = \frac{a}{b}", [], Slip.SYMBOL, "with a/c in place of a/b"),
        ("(a + b)^2 = a^2 + b^2", [], Slip.MISSING, "with the term 2 a b added on the right"),
        (r"\frac{d}{dw} e^{w x} = e^{w x}", [], Slip.MISSING, "with x e^(w x) in place of e^(w x)"),
        ("x (y + z) = x y + x z + 1", [], Slip.EXTRA, "without the term 1 on the right"),
        (r"(A B)^\top = A^\top B^\top", SQUARE, Slip.ORDER, "with Bᵀ Aᵀ in place of Aᵀ Bᵀ"),
        (r"\nabla_w (y^\top X w) = X y", TALL, Slip.TRANSPOSE, "with Xᵀ y in place of X y"),
        ("x^2 > 0", [], Slip.RELATION, "with ≥ in place of >"),
    ],
)
def test_each_kind_of_slip_is_undone(claim, assume, slip, text):
    (repair,) = (result := verify(claim, assume)).repairs
    assert text in plain(repair.text)
    assert repair.slip is slip
    assert decide(repair.claim).verdict == "proved"
    assert verify(result.fix.result, assume)


def test_nothing_is_offered_without_a_proof():
    assert repairs(read_claim("(a - b)^2 = a^2 + 2 a b + b^2"), work=0) == []


def test_a_true_claim_has_no_repair():
    assert repairs(read_claim("(a + b)^2 = a^2 + 2 a b + b^2")) == []


def test_an_inequality_is_not_mended_by_negating_a_side():
    claim = read_claim(r"(x + y)^2 \le x^2 + y^2")
    assert all(repair.old is not claim.statement.left for repair in likely_repairs(claim, slips=[Slip.SIGN]))


SLIPS = [
    (r" \+ ", " - "),
    (r" - ", " + "),
    (r"\^2", "^3"),
    (r"\^\{-1\}", ""),
    (r"\{1\}\{2\}", "{1}{4}"),
    (r"(?<=[ (])2(?= )", "3"),
    (r"=1\}\^", "=2}^"),
    (r"_\{([a-z])([a-z])\}", r"_{\2\1}"),
    (r"\^\\top", ""),
    (r" [+-] (?:[^-+=(){}\[\]]|\{[^{}]*\})+(?= [-+=] |$)", ""),
]


def test_most_planted_slips_get_a_repair():
    lines = (Path(__file__).parent.parent / "claims" / "labelled.jsonl").read_text().splitlines()
    rows = [row for row in map(json.loads, lines) if row["holds"] and row["family"] != "analysis"]
    rng, mended = random.Random(0), []
    for row in rows[::2]:
        claim = row["claim"]
        spots = [(found, new) for old, new in SLIPS for found in re.finditer(old, claim)]
        if spots:
            found, new = rng.choice(spots)
            result = verify(claim[: found.start()] + found.expand(new) + claim[found.end() :], row["assume"])
            mended += [bool(result.repairs)] * (str(result.verdict) == "refuted")
            assert not result.fix or verify(result.fix.result, row["assume"])
            for missing in result.missing_premises:
                assert verify(result.written[0], [*row["assume"], *missing.latex])
    assert len(mended) >= 35
    assert sum(mended) >= 0.8 * len(mended)


def test_huge_values_do_not_break_the_search():
    assert verify("(a + b + c + d)^{500} = a^{500} + 1").repairs == ()


def test_the_likeliest_slip_is_undone_and_not_the_first_that_is_found():
    assert verify("a^2 - 2 a b + b^2 = (a + b)^2").fix.result == "a^2 - 2 a b + b^2 = (a - b)^2"


def test_no_repair_empties_a_sum_by_the_sign_of_its_size():
    found = likely_repairs(read_claim(r"\sum_{i=1}^n x_i^2 = 0", []), slips=[Slip.BOUND])
    assert not any("-n" in repair.text for repair in found)
    assert verify(r"\sum_{i=n}^n i = 0", assume=[r"n \ge 1"]).repairs
