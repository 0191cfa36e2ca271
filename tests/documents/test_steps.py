"""The kinds of step. Each true one has a false twin."""

import json

import pytest

from derivations.decision import Decision, Verdict
from derivations.documents.search import proofs as search
from derivations.documents.step import CheckedStep
from derivations.errors import OutOfTimeError

TWINS = {
    "chain": (r"$$ (a+b)^2 - b^2 = a^2 + 2ab = a(a @ 2b) $$", "proved"),
    "continued display": ("$$ S = (a+b)^2 $$\n\nwhich is\n\n$$ = a^2 @ 2ab + b^2 $$", "given"),
    "repeated left side": ("$$ S = (a+b)^2 $$\n\n$$ S = a^2 @ 2ab + b^2 $$", "given"),
    "left side after words": ("$$ S = (a+b)^2 $$\n\nExpanding gives\n\n$$ S = a^2 @ 2ab + b^2 $$", "given"),
    "broken side": (r"$$ S &= (a+b)^2 \\ &= a^2 \\ &\quad @ 2ab + b^2 $$", "given"),
    "rearranged rows": (r"$$ m(a - b) &= a \\ ma - mb &= a \\ ma &= a @ mb $$", "given proved"),
    "rows to solve": (r"Solve: $$ 2x - 3 &= 7y \\ 2x &= 7y @ 3 $$", "given"),
    "one unknown": (r"$$ 2x - 3 = 7 \\ 2x = 7 @ 3 $$", "given"),
    "solution": (r"$$ 2x - 3 = -7 \\ 2x = -4 \\ x = -(@2) $$", "given proved"),
    "implication": (r"$$ km = kn + 1 \Rightarrow m = n @ \frac{1}{k} $$", "given"),
    "proportional": (r"$$ p(t|D) \propto \frac{t^h t^{a}}{Z} \propto t^{h @ a} $$", "given"),
    "up to a constant": (
        r"$$ \log q(z) = -(z-m)^2 + \text{const} = -z^2 @ 2zm + \text{const} $$",
        "given",
    ),
    "inline chain": ("So $(a+b)^2 = (a+b)(a+b) = a^2 @ 2ab + b^2$.", "proved"),
    "alone": ("$$ (a+b)^2 = a^2 @ 2ab + b^2 $$", ""),
    "derivative alone": (r"$$ \frac{d}{dx} x^2 = x @ x $$", ""),
    "derivative of a defined function": (r"Let $f(x) = x^3 + x$. The slope is $$ f'(x) = 3x^2 @ 1 $$", ""),
    "value of a defined function": (r"Let $f(x) = x^3 + x$. So $$ f(2) = 8 @ 2 $$", ""),
    "numbers": ("$$ 2 @ 3 = 5 $$", ""),
    "opaque atom": (r"$$ L = \log p(y|\hat\theta) + k + k = \log p(y|\hat\theta) @ 2k $$", "given"),
}


@pytest.mark.parametrize("name", TWINS)
@pytest.mark.parametrize(("sign", "verdict"), [("+", "proved"), ("-", "refuted")])
def test_twins(check, name, sign, verdict):
    text, before = TWINS[name]
    assert check(text.replace("@", sign)).verdicts == f"{before} {verdict}".strip()


@pytest.mark.parametrize(("sign", "verdict"), [(r"\ge", "proved"), (r"\le", "refuted")])
def test_mixed_relations(check, sign, verdict):
    steps = check(rf"$$ D = (a-b)^2 + 4ab = a^2 + 2ab + b^2 {sign} 4ab - 1 $$")
    assert steps.verdicts == f"given proved {verdict}"


def test_a_step_is_placed_at_its_sign_and_ends_with_its_right_side(check):
    steps = check(r"""
        $$ \label{square}
        S &= (a+b)^2 \\
          &= a^2 + 2ab \\
          &\quad + b^2
        $$""")
    assert [(step.id, step.line, step.column, step.end_line) for step in steps] == [
        ("square", 2, 4, 2),
        ("square#2", 3, 4, 4),
    ]


def test_ids_survive_an_edit_elsewhere(check):
    display = "$$ S = a + a = 2a $$"
    assert [step.id for step in check(display)] == [
        step.id for step in check(f"$$ b = 1 $$\n\nAlso\n\n{display}")
    ][1:]


def test_numbered_equations_give_a_title(check):
    steps = check("$$ S = a + a \\tag{1} $$\n\n$$ S = 2a \\tag{2} $$")
    assert (steps[1].title, steps[1].decision.uses) == ("(1) → (2)", ("1",))


def test_words_between_rows_do_not_break_a_chain(check):
    steps = check(r"\begin{align} S &= a + a \\ \intertext{and so} &= 2a \end{align}", format="latex")
    assert steps.verdicts == "given proved"


def test_a_side_that_is_not_understood_costs_only_its_own_step(check):
    steps = check(r"$$ S = a + a \\ = [2a) + ) \\ = 2a \\ = 3a - a $$")
    assert steps.verdicts == "given open proved proved"
    assert "not understood" in steps[1].decision.reason
    assert "not proved" in steps[2].notes[-1]


def test_a_display_that_is_wrong_on_purpose_is_neither_step_nor_fact(check):
    steps = check("<!-- no-check -->\n$$ a + b = ab $$\n\n$$ S = (a+b)c = abc $$")
    assert [step.line for step in steps] == [4, 4]
    assert steps[1].verdict is not Verdict.PROVED


def test_steps_survive_json(check):
    steps = check(r"$$ S = \sqrt{a^2} + a = 2a = 3a $$")
    assert steps.verdicts == "given proved refuted"
    assert [CheckedStep.from_data(json.loads(json.dumps(step.to_data()))) for step in steps] == steps


PAGE = "$$ S = a + a = 2a = 3a - a $$"


def test_a_skipped_step_gets_its_decision_and_is_not_started(check):
    started, stuck = [], check(PAGE)[1].id
    steps = check(PAGE, skip={stuck: Decision(Verdict.OPEN, "stuck")}, starting=started.append)
    assert steps.verdicts == "given open proved"
    assert stuck not in started
    assert steps[2].id in started


@pytest.mark.parametrize("error", [OutOfTimeError(), ZeroDivisionError("boom")])
def test_a_step_that_crashes_costs_only_itself(check, monkeypatch, error):
    prove, errors = search.prove, [error]

    def fail_once(*args, **options):
        if errors:
            raise errors.pop()
        return prove(*args, **options)

    monkeypatch.setattr(search, "prove", fail_once)
    steps = check(PAGE, may_crash=True)
    assert steps.verdicts == "given open proved"
    assert steps[1].decision.timed_out == isinstance(error, OutOfTimeError)


def test_a_block_with_attributes_is_text_and_a_cell_of_code_is_not(check):
    block = "::: {@}\n$$ x + x = 2x $$\n:::"
    assert check(block.replace("@", 'style="color: blue"')).verdicts == "proved"
    assert check(block.replace("@", "code-cell")).verdicts == ""
