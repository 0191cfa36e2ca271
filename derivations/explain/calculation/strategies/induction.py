"""The base and the step of an induction, each as a calculation of its own."""

import re
from collections.abc import Iterator

from derivations.explain.calculation.composing import Composer
from derivations.explain.calculation.folding import Link
from derivations.explain.calculation.reasons.leaps import steps_in
from derivations.terms.build import ONE, add, num
from derivations.terms.claim import Premise
from derivations.terms.nodes import Rel, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.traverse import free_symbols, substitute

_HYPOTHESIS = "the induction hypothesis"


def _variables(composer: Composer, statement: Term) -> Iterator[tuple[Sym, Term]]:
    """The letter and the first value of each induction in the kernel's proof."""
    letters = {latex(var): var for var in free_symbols(statement)}
    for step in steps_in(composer.decision.proof):
        found = re.match(r"\$(.+?)\$, \$(-?\d+)\$", step.note)
        if step.rule.startswith("induction") and found and found[1] in letters:
            yield letters[found[1]], num(int(found[2]))


def cases_of(composer: Composer, statement: Term) -> list[tuple[str, Composer]] | None:
    """The hypothesis is the step itself, which is proved. So each line holds without it, too."""
    found = next(_variables(composer, statement), None)
    if found is None or not isinstance(statement, Rel):
        return None
    n, first = found
    base = composer.assuming(substitute(statement, {n: first}))
    step = base and composer.assuming(
        substitute(statement, {n: add(n, ONE)}), Premise(statement, _HYPOTHESIS)
    )
    if not base or not step:
        return None
    # Whatever way the kernel took, the lines are to use the hypothesis.
    step.used = step.claim.premises
    letter = latex(n)
    return [
        (f"induction, starting at ${latex(Rel('=', n, first))}$", base),
        (f"from ${letter}$ to ${letter} + 1$", step),
    ]


def worded(link: Link) -> Link:
    """The hypothesis is a reason, and no premise that could be looked up."""
    if _HYPOTHESIS not in link.cites:
        return link
    reason = "; ".join(filter(None, [link.reason * link.is_leap, _HYPOTHESIS]))
    return link._replace(reason=reason, cites=tuple(label for label in link.cites if label != _HYPOTHESIS))
