from dataclasses import FrozenInstanceError, replace
from random import Random

import pytest

from derivations.decision import Verdict
from derivations.documents.check import Guard, check_chains
from derivations.documents.context.facts import Facts
from derivations.documents.policy.judge import check_step
from derivations.documents.sources.library import parse_page
from derivations.documents.structure.chains import chains_of

PAGES = {
    "a slip and its bypass": r"$$ S = (a+b)^2 = a^2 + c + b^2 = a^2 + 2ab + b^2 $$ Then $$ S = 2S - S $$",
    "a name defined anew": "Let $u = 2a$.\n$$ u + u = 4a $$\n# Next\nLet $u = 3a$.\n$$ u + u = 6a $$",
    "an explanation": r"$$ T = z + z = 2ab $$ where $z = ab$.",
    "an announced result": "**Theorem:** $$ V = 2a $$\n\n**Proof:** $$ V = a + a = 3a - a = 2a $$",
    "rearrangements": r"$$ 2x + 2 = 6 \\ 2x = 4 \\ x = 3 $$",
    "a custom": r"$$ M = 2\bar{x} = \bar{x} + y $$ Let $s = \sum_{i=1}^n x_i$. $$ K = n \bar{x} = s $$",
    "a side that is not read": r"$$ [2a) + ) = a + a = [b) + ) = 2a $$",
    "an assumption": "$$ P = ab = a $$\n\nNow $c$.\n\n<!-- assume: b = 1 -->\n\n$$ Q = ab = a $$",
}


def checked(text):
    page = parse_page(text, format="markdown")
    return check_chains(page, chains_of(page, lambda _: None), Guard())


def snapshot(context):
    return replace(context)


@pytest.mark.parametrize("text", PAGES.values(), ids=PAGES)
def test_steps_checked_again_in_any_order_give_the_same_findings(text):
    saved = [(*each, snapshot(each.context)) for each in checked(text)]
    assert any(finding.verdict is Verdict.PROVED for _, _, finding, _ in saved)
    for step, context, finding, before in [*saved[::-1], *Random(0).sample(saved, len(saved))]:
        assert check_step(step, context) == finding
        assert snapshot(context) == before


def test_a_saved_context_knows_no_later_fact():
    _, early, _, late = [each for each in checked(PAGES["an assumption"]) if each.step.turn.chain.is_display]
    with_later_facts = replace(early.context, facts=late.context.facts)
    assert check_step(early.step, with_later_facts).verdict is Verdict.PROVED
    assert check_step(early.step, early.context).verdict is not Verdict.PROVED


def test_steps_and_contexts_are_frozen():
    step, context, _ = next(checked("$$ a + a = 2a $$"))
    for value, name in ((step, "place"), (step.link, "sign"), (step.turn.chain, "links"), (context, "facts")):
        with pytest.raises(FrozenInstanceError):
            setattr(value, name, Facts())
