"""A decision in the words of its page: without the checker's own names, and with nothing said twice."""

import re
from collections.abc import Iterable
from dataclasses import replace

from derivations.decision import Condition, Decision
from derivations.documents.context.agenda import Step
from derivations.documents.context.context import Context
from derivations.documents.context.finding import Finding

# A proportionality is checked at two points, and the letters of the second one have this accent.
_SECOND_POINT = re.compile(r"\\check\{((?:[^{}]|\{[^{}]*\})*)\}")


def _at_one_point(text: str) -> str:
    return _SECOND_POINT.sub(lambda found: found[1] + " " * text[found.end() :][:1].isalpha(), text)


def _once(conditions: Iterable[Condition]) -> tuple[Condition, ...]:
    """Of two with the same words, the one stays that keeps a proof from being outright."""
    kept: dict[str, Condition] = {}
    for condition in conditions:
        if condition.text not in kept or kept[condition.text].kind == "defined":
            kept[condition.text] = condition
    return tuple(kept.values())


def _without_second_point(decision: Decision) -> Decision:
    """What is needed at the second point is needed at the first."""
    example = decision.counterexample
    values = tuple(
        (rf"\text{{another }} {_at_one_point(symbol)}" if _SECOND_POINT.search(symbol) else symbol, value)
        for symbol, value in (example.values if example else ())
    )
    return replace(
        decision,
        reason=_at_one_point(decision.reason),
        conditions=tuple(replace(it, text=_at_one_point(it.text)) for it in decision.conditions),
        counterexample=example and replace(example, values=values),
    )


def _cited(name: str, step: Step, context: Context, finding: Finding) -> str:
    """An earlier row of the step's own equation goes by its line, if it is sure which row is meant."""
    if name != step.link.label:
        return name
    facts = context.facts.labelled((name,))
    if finding.is_rearrangement and context.above in facts:
        facts = [context.above]
    rows = {fact.chain.links[0] for fact in facts if fact.chain and fact.chain.links}
    rows |= {link for link, _ in context.earlier if link.label == name}
    row = rows.pop() if len(rows) == 1 else None
    return f"line {row.line}" if row and row.label == name and row.span == step.link.span else name


def told(finding: Finding, step: Step, context: Context) -> Decision:
    decision, link = finding.decision, step.link
    if link.sign == r"\propto" or link.left.has_constant or link.right.has_constant:
        if not any(token.text == r"\check" for token in (*link.left.tokens, *link.right.tokens)):
            decision = _without_second_point(decision)
    uses = dict.fromkeys(_cited(name, step, context, finding) for name in decision.uses)
    return replace(decision, uses=tuple(uses), conditions=_once(decision.conditions))
