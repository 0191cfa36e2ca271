"""A message speaks in the page's own terms."""

from derivations.wording import conditional_verdict, failure


def test_a_counterexample_takes_the_values_of_the_page(check):
    step = check("Let $a = 7$. Hence\n$$ (a + b)^2 = a^2 - 2ab + b^2 $$")[-1]
    assert dict(step.decision.counterexample.values)["a"] == "7"


def test_the_second_point_of_a_proportionality_has_no_name_of_its_own(check):
    page = r"Hence $$ p(\lambda) = c \lambda^{a} \lambda^{b} \propto \lambda^{a @ b} $$"
    proved, refuted = (check(page.replace("@", sign))[-1].decision for sign in "+-")
    assert proved.verdict == "proved"
    assert "check" not in conditional_verdict(proved) + failure(refuted.counterexample)
    assert "another λ" in failure(refuted.counterexample)
    assert len({it.text for it in proved.conditions}) == len(proved.conditions)


def test_a_step_does_not_cite_its_own_label(check):
    page = "$$\n\\begin{split}\nu - v &= w \\\\\n2 u - 2 v &= 2 w\n\\end{split} \\label{eq:all}\n$$"
    assert check(page)[-1].decision.uses == ("line 3",)


def test_sides_that_differ_somewhere_are_not_said_to_agree(check):
    for step in check(r"Hence $$ u = x^3 + y \ge y $$"):
        assert "agree" not in step.decision.reason


def test_a_command_that_is_not_known_is_the_cause(check):
    step = check(r"Hence $$ u = x + x = \blank{2} x $$")[-1]
    assert step.verdict == "open"
    assert step.decision.reason.startswith(r"$\blank{2}")
