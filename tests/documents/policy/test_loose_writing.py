"""What authors write loosely raises no alarm, while a slip in the same place still does."""

import pytest

SPACES = r"Let $B \in \mathbb{R}^{p \times q}$ and $v \in \mathbb{R}^@$. Then $$ (Bv)^\top = v^\top B^\top $$"

# A page, what stands for its @ with the verdict on the last step, and what makes that step a slip.
PAGES = {
    "a count under a ceiling": (
        r"$$ S = b \ln(\lceil m/3 \rceil + u) \le b \ln((m + @)/3 + u) $$",
        ("2", "open"),
        "1",
    ),
    "a condition in a third column": (
        r"$$ \begin{aligned} S &= u (v + 1) \\ &= u v @ u & (u \ge 2) \end{aligned} $$",
        ("+", "proved"),
        "-",
    ),
    "a step that needs that condition": (
        r"$$ \begin{aligned} S &= v - u + 2 \\ &@ v & (u \ge 2) \end{aligned} $$",
        (r"\le", "proved"),
        r"\ge",
    ),
    "the constant of a guess": (
        r"We guess $W(m) \le cm$, so $$ W(m) \le @ cm + 2m \le cm $$",
        (r"\frac{2}{3}", "open"),
        r"\frac{4}{3}",
    ),
    "a condition after the display": (
        r"$$ W \le u^2 + 3 \le u^2 @ u. $$ where the last step holds for $u \ge 3$.",
        ("+", "proved"),
        "-",
    ),
    "an ideal": (r"We see that $$ S = \sqrt{72} = @ $$", ("(6)", "open"), "6"),
    "the unit of an algebra": (
        r"Let $v \in \mathbb{R}^n$. Then $$ S = v \otimes @ $$",
        (r"1 \ne 1 \otimes v", "open"),
        r"(v + v) = v \otimes v",
    ),
    "a loose power of lg": (r"$$ S = m \cdot 2^{3 \lg \lg m} = m \lg m^@ $$", ("3", "open"), "2"),
    "a dummy between its bounds": (
        r"$$ S = \sum_{1 \le r \le n} u_r + v_r = \sum_{r=1}^n (u_r @ v_r) $$",
        ("+", "proved"),
        "-",
    ),
    "two bodies that go on": (
        r"$$ S = \sum_{r=1}^n u_r + v_r = \sum_{r=1}^n v_r @ u_r $$",
        ("+", "open"),
        "-",
    ),
    "nested minima": (
        r"$$ S = \min_{1 \le j \le n} \min_{1 \le i \le n} U_{1,i} + U_{i,j} + U_{j,1}"
        r" = \min_{1 \le i \le n} U_{1,i} + \min_{1 \le j \le n} U_{i,j} @ U_{j,1} $$",
        ("+", "open"),
        "-",
    ),
    "dotted names": (
        r"$$ S = 2(top.left.weight + u.weight) - top.left.weight = top.left.weight @ 2 u.weight $$",
        ("+", "proved"),
        "-",
    ),
    "an x for a cross": (
        r"Let $B \in \mathbb{R}^{p x q}$ and $v \in \mathbb{R}^@$. Then $$ (Bv)^\top = v^\top B^\top $$",
        ("q", "proved"),
        "p",
    ),
    "another name for a size": (SPACES, ("d", "proved"), "p"),
    "a derivative at a number": (
        r"Let $h(t) = t^2 + 3t$. Then $$ S = \frac{d h(1)}{dt} = @ $$",
        ("5", "proved"),
        "-5",
    ),
}


@pytest.mark.parametrize("name", PAGES)
def test_the_right_step_raises_no_alarm(check, name):
    page, (right, verdict), _ = PAGES[name]
    steps = check(page.replace("@", right))
    assert "refuted" not in steps.verdicts
    assert steps[-1].verdict == verdict


@pytest.mark.parametrize("name", PAGES)
def test_its_twin_is_refuted(check, name):
    page, _, wrong = PAGES[name]
    assert check(page.replace("@", wrong))[-1].verdict == "refuted"


@pytest.mark.parametrize(
    "step",
    [
        r"\sum_{k=1}^n k.weight = n \cdot k.weight",
        r"\sum_{k=1}^n ck.weight = n \cdot ck.weight",
        r"(u + v) \cdot u.weight = u.weight \cdot u + v.weight \cdot u",
        r"u.left.right = u.right.left",
    ],
)
def test_an_attribute_depends_on_its_owner_and_is_no_factor(check, step):
    assert "proved" not in check(f"$$ S = {step} $$").verdicts
