"""No step is proved from the result that it leads to, from itself, or from a refuted step."""

import pytest

from derivations.decision import Verdict

CHAIN = r"$$ V = \sum_{i=1}^n (x_i + c) = \sum_{i=1}^n x_i + @ $$"
DISPLAYS = "$$ V = \\sum_{i=1}^n (x_i + c) $$\n\nHence\n\n$$ V = \\sum_{i=1}^n x_i + @ $$"
OPENINGS = {
    "theorem": "**Theorem:** We have\n\n$$ V = @ + \\sum_{i=1}^n x_i $$\n\n**Proof:**\n\n",
    "theorem after an if": "**Theorem:** If $n > 1$, the total is\n\n"
    "$$ V = @ + \\sum_{i=1}^n x_i $$\n\n**Proof:**\n\n",
    "inline theorem": "**Theorem:** Then $V = @ + \\sum_{i=1}^n x_i$.\n\n**Proof:**\n\n",
    "Chinese": "定理：\n\n$$ V = @ + \\sum_{i=1}^n x_i $$\n\n证明：\n\n",
    "goal": "We want to show that\n\n$$ V = @ + \\sum_{i=1}^n x_i. $$\n\nNow\n\n",
    "no words": "$$ V = @ + \\sum_{i=1}^n x_i $$\n\nThe reason:\n\n",
}


@pytest.mark.parametrize("opening", OPENINGS)
@pytest.mark.parametrize("derivation", [CHAIN, DISPLAYS])
def test_a_wrong_result_does_not_prove_the_step_that_reaches_it(check, opening, derivation):
    steps = check((OPENINGS[opening] + derivation).replace("@", "g(c)"))
    assert steps[-1].verdict in (Verdict.OPEN, Verdict.REFUTED)
    assert Verdict.PROVED not in [step.verdict for step in steps]
    assert steps.verdicts.count("given") == 1


@pytest.mark.parametrize("opening", OPENINGS)
@pytest.mark.parametrize("derivation", [CHAIN, DISPLAYS])
def test_a_right_result_is_proved_by_its_derivation(check, opening, derivation):
    steps = check((OPENINGS[opening] + derivation).replace("@", "nc"))
    assert steps.verdicts == "proved given proved"
    assert steps[0].decision.uses


@pytest.mark.parametrize(
    "derivation", ["$$ S = (a+b)^2 = b \\cdot b $$", "$$ S = (a+b)^2 $$ so $$ S = b \\cdot b $$"]
)
def test_a_wrong_result_in_another_spelling_proves_nothing(check, derivation):
    steps = check(f"$$ S = b^2 $$ The reason: {derivation}")
    assert Verdict.PROVED not in [step.verdict for step in steps]


def test_a_theorem_is_not_proved_by_saying_it_again(check):
    steps = check("**Theorem:** $$ F = a^2 $$\n\n**Proof:** Clearly $$ F = a^2 = a \\cdot a $$")
    assert steps.verdicts == "open open proved"


def test_the_premises_of_a_theorem_are_facts_in_its_proof(check):
    steps = check(
        r"""
        \begin{theorem} Let \[ u = a + b. \] Then \[ u^2 - b^2 = a(a + 2b). \] \end{theorem}
        \begin{proof} \[ u^2 - b^2 = a^2 + 2ab = a(a + 2b). \] \end{proof}
        So \[ W = u^2 - b^2 + 1 = a(a + 2b) + 1. \]""",
        format="latex",
    )
    assert steps.verdicts == "given proved proved proved given proved"


def test_a_theorem_is_open_while_a_step_of_its_proof_is(check):
    steps = check("**Theorem:** $$ F = 2b $$\n\n**Proof:** $$ F = f(a) + b = g(b) + b = b + b = 2b $$")
    assert steps[0].verdict is Verdict.OPEN
    assert "derivation is not proved" in steps[0].decision.reason


def test_a_refuted_step_is_no_fact(check):
    steps = check("$$ (a+b)^2 = a^2 - 2ab + b^2 $$ and so $$ S = c(a+b)^2 = c(a^2 - 2ab + b^2) $$")
    assert steps.verdicts == "refuted given open"


def test_a_proof_says_when_it_rests_on_an_undecided_step(check):
    steps = check("$$ u = f(a) + 1 = b + 1 $$ Now $$ S = 2u = 2b + 2 $$")
    assert steps.verdicts == "given open given proved"
    assert steps[-1].notes == ("the proof rests on line 1, which is not proved",)


def test_a_later_result_is_no_fact(check):
    steps = check("$$ S = f(a) + 1 = b + 1 $$ Hence $$ f(a) = b $$")
    assert steps[1].verdict is Verdict.OPEN


def test_one_slip_raises_one_alarm(check):
    steps = check("$$ S = (a+b)^2 = a^2 - 2ab + b^2 = a(a + 2b) + b^2 $$")
    assert steps.verdicts == "given refuted open"


@pytest.mark.parametrize(
    ("ending", "verdicts"),
    [
        (r"a \text{ where } a \ge 0", "proved given"),
        (r"a, \quad 0 < a < 1", "proved given given"),
        (r"-a, \quad a > 0", "refuted given"),
    ],
)
def test_a_condition_after_an_equation_does_not_prove_itself(check, ending, verdicts):
    assert check(rf"Hence $$ \sqrt{{a^2}} = {ending} $$").verdicts == verdicts
