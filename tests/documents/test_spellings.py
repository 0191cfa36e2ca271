"""Notation of particular fields, on a page."""

import pytest

from derivations import verify


@pytest.mark.parametrize(
    ("left", "right", "wrong"),
    [
        (r"\lg(2n)", r"\lg 2 + \lg n", r"\lg 2 - \lg n"),
        (
            r"\operatorname{tg} x",
            r"\frac{\operatorname{sen} x}{\cos x}",
            r"\frac{\cos x}{\operatorname{sen} x}",
        ),
        (r"\frac{x^3}{3} \Big]_0^1", r"\frac13", r"\frac14"),
        (r"x^2 \rvert_1^2", "3", "5"),
        (r"-16t^2 + 20t \Big|_0^1", "4", "36"),
        (r"c + t^2 \Big|_1^2", "c + 3", "c - 3"),
        (r"\left[\frac{z}{z+1}\right]_{z=1}", r"\frac12", r"\frac13"),
        (r"\int_0^1 [x y^2]_1^2 \, dx", r"\frac32", r"\frac52"),
        (r"\int_0^1 \frac{dx}{2} \, x", r"\frac14", r"\frac12"),
        (r"\int_0^1 \cos u \frac{du}{3}", r"\frac13 \int_0^1 \cos u \, du", r"\frac12 \int_0^1 \cos u \, du"),
        (r"n^{\underline{2}}", "n(n-1)", "n(n+1)"),
        (r"\binom{4}{1,1,2}", r"\underline{\underline{12}}", r"\underline{6}"),
        (r"2 \cdot {}^4C_2", "12", "24"),
        (r"(2\,\mathrm{m/s})(3\,\mathrm{s})", r"600\text{ cm}", r"500\text{ cm}"),
        (r"(2\text{ kg})(3\text{ m/s}^2)", r"6\,\mathrm{N}", r"5\,\mathrm{N}"),
        (r"2 \cdot 3", r"6\,\mathrm{km}", r"7\,\mathrm{km}"),
        (r"3 \cdot 3\pi", r"9\pi\text{ ft}^2", r"6\pi\text{ ft}^2"),
        (r"2\,\mathrm{A}", r"\mathrm{A} + \mathrm{A}", r"3\,\mathrm{A} + \mathrm{A}"),
        (r"1 + \frac12 + \frac14 + \cdots", "2", "3"),
    ],
)
def test_proved_outright_and_its_twin_refuted(check, left, right, wrong):
    steps = check(f"$$ q = {left} = {right} $$")
    assert (steps.verdicts, steps.conditions(1)) == ("given proved", [])
    assert check(f"$$ q = {left} = {wrong} $$").verdicts == "given refuted"


@pytest.mark.parametrize(
    "step",
    [
        r"(2\,\mathrm{m})(3\,\mathrm{m}) = 6\,\mathrm{m}",
        r"6\text{ N} = 6\text{ J}",
        r"\frac{5\text{ km}}{2\text{ m}} = 2.5",
        r"2\textcolor{red}{h} = 2",
        r"\lg^* 4 = 2",
        r"\left[x_i\right]_{i=1} + \underline{v} = x_1 + v",
    ],
)
def test_neither_proved_nor_refuted(check, step):
    assert check(f"$$ q = {step} $$").verdicts == "given open"


@pytest.mark.parametrize(
    ("step", "condition"),
    [
        (r"\lg 8 = 3", r"$\lg$ is to base 2"),
        (r"\lg 100 = 2", r"$\lg$ is to base 10"),
        (r"2 \cdot 1000 = 2\,\mathrm{km}", "numbers are in SI units"),
    ],
)
def test_a_reading_is_named(check, step, condition):
    steps = check(f"$$ q = {step} $$")
    assert (steps.verdicts, steps.conditions(1)) == ("given proved", [condition])


def test_words_name_one_quantity_wherever_they_stand(check):
    left = r"\frac{\text{total cost}}{\text{units sold}} \cdot \text{units sold}"
    assert check(rf"$$ q = {left} = \text{{total cost}} $$").verdicts == "given proved"
    assert check(rf"$$ q = {left} = \text{{fixed cost}} $$").verdicts == "given open"


def test_a_claim_keeps_its_units():
    assert verify(r"1\,\mathrm{km} = 1000\,\mathrm{m}").outright
    assert not verify(r"5\,\mathrm{m} = 5").outright


@pytest.mark.parametrize(
    "cases",
    [
        r"\left\{\begin{array}{cc} @x & x < 0 \\ x & x \ge 0 \end{array}.\right.",
        r"\begin{cases} @x & : x < 0 \\ x & : x \ge 0 \end{cases}",
        r"\begin{cases} @x & \text{se } x < 0 \\ x & \text{caso contrário} \end{cases}",
        r"\begin{cases} @x & \text{für } x < 0 \\ x & \text{sonst} \end{cases}",
    ],
)
def test_cases(check, cases):
    assert check(f"$$ y = |x| = {cases.replace('@', '-')} $$").verdicts == "given proved"
    assert check(f"$$ y = |x| + 1 = {cases.replace('@', '-')} $$").verdicts == "given refuted"


def test_words_that_describe_give_no_value(check):
    assert check("$$ v = \\text{?} $$\n\n$$ v = e^x $$").verdicts == "given given"


def test_no_sign_is_assumed_that_drops_a_written_case(check):
    page = r"$$ y = |x| = \begin{cases} @x & x < 0 \\ x & x \ge 0 \end{cases} $$"
    assert check(page.replace("@", "-")).verdicts == "given proved"
    assert "proved" not in check(page.replace("@", "-2")).verdicts


@pytest.mark.parametrize("sign", ["=", r"\approx"])
def test_a_measure_may_be_rounded(check, sign):
    assert check(rf"$$ y = 2e - 2 {sign} 3.44 \text{{ km}} $$").verdicts == "given proved"
    assert "proved" not in check(rf"$$ y = 2e - 2 {sign} 3.54 \text{{ km}} $$").verdicts
    product = rf"(9.8\,\mathrm{{m/s^2}})(1.53\,\mathrm{{s}}) {sign} 15.0\,\mathrm{{m/s}}"
    assert "refuted" not in check(f"$$ y = {product} $$").verdicts


@pytest.mark.parametrize(
    ("step", "near", "far"),
    [(r"1\text{ mi} = @\text{ m}", "1609", "1906"), (r"\frac{10\text{ km}}{3} = @\text{ km}", "3.3", "3.8")],
)
def test_a_converted_measure_may_be_rounded(check, step, near, far):
    assert check(f"$$ y = {step.replace('@', near)} $$").verdicts == "given proved"
    assert check(f"$$ y = {step.replace('@', far)} $$").verdicts == "given refuted"


@pytest.mark.parametrize(
    "page",
    [
        r"If $p!=0$ then all is well.",
        r"$$ \theta = \cos^{-1}(0.5) = 60 $$",
        r"$$ R = 40 \times 1500 = 60\text{ thousand} $$",
        r"$$ S = 2^{20}\text{ bytes} = 1024\text{ KB} $$",
        r"$$ Q = 0.5 \times 4186 \times 80 = 167\,\mathrm{kJ} $$",
        r"$$ o = \frac{224 - 7 + 2 \cdot 3}{2} + 1 = 112 $$",
        r"$$ A = \pi(7)^2 = \frac{22}{7} \times 49 $$",
        r"So $5 \gg 2 = 101_2 \gg 2 = 1_2$.",
        r"| size | $> 10$ | $> 150$ |",
        r"$$ y = 12 \cdot 98 = 1200\text{ J} $$",
        r"$$ y = -\log(2.5 \times 10^{-4}) = 3.60 $$",
        r"Let $f(x) = e^{-x}$ for $x \ge 0$. Then $$ F = \int_{-\infty}^t f(x) dx = \int_0^t e^{-x} dx $$",
    ],
)
def test_a_habit_of_worked_examples_raises_no_alarm(check, page):
    assert "refuted" not in check(page).verdicts


@pytest.mark.parametrize(
    "page",
    [
        r"So $3!=5$.",
        r"$$ R = 40 \times 1500 = 70\text{ thousand} $$",
        r"$$ Q = 0.5 \times 4186 \times 80 = 176\,\mathrm{kJ} $$",
        r"$$ y = 12 \cdot 98 = 1300\text{ J} $$",
        r"$$ 5^{11} \equiv 21 \pmod{23} $$",
    ],
)
def test_a_slip_that_looks_like_such_a_habit_does(check, page):
    assert "refuted" in check(page).verdicts
