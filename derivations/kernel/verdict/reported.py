"""What a verdict reports: the premises that were used, and where both sides have a value."""

from collections.abc import Sequence
from contextlib import suppress

from derivations.errors import IllegalRuleError, OutOfBudgetError, UnsupportedError
from derivations.kernel.core.domains import conditions
from derivations.kernel.core.record import Event, Meter, Unchecked, Used
from derivations.kernel.proof.goals import Goal, Prover, replayed
from derivations.kernel.proof.obligations import Obligation
from derivations.kernel.theories.matrices.norms import SQUARED_NORM
from derivations.kernel.theories.special import REGULAR
from derivations.kernel.verdict.notation import ordinary
from derivations.terms.build import TWO, unquantified
from derivations.terms.claim import Premise
from derivations.terms.nodes import Add, ForAll, Logic, Num, Pow, Property, Rel, Term
from derivations.terms.printing import latex
from derivations.terms.traverse import subterms

_WORK_FOR_DOMAINS = 3000


def labels(events: Sequence[Event], premises: Sequence[Premise]) -> tuple[str, ...]:
    """The labels of the stated premises among the events, in the order of the premises."""
    used = sorted({event.premise for event in events if isinstance(event, Used) and event.premise >= 0})
    return tuple(dict.fromkeys(premises[number].label for number in used if not premises[number].implicit))


def described(condition: Term) -> str:
    match condition:
        case ForAll() if isinstance(shown := ordinary(condition), ForAll):
            return described(shown.body) + ("" if shown.vars else f" where ${latex(shown.where)}$")
        case Property(name, (argument,)) if name == REGULAR:
            return f"${latex(ordinary(argument))}$ is no pole of $\\Gamma$"
        case Property(name, (argument,)):
            return f"${latex(ordinary(argument))}$ is {name}"
    return f"${latex(ordinary(condition))}$"


def domain_conditions(obligation: Obligation, signs: tuple[Term, ...], prove: Prover) -> list[str]:
    """What it takes for both sides to have a value, less what follows from the premises and from the rest."""
    wanted = [condition for condition in obligation.conditions if not _is_always_true(condition)]
    with suppress(UnsupportedError, OutOfBudgetError, IllegalRuleError):
        scope = obligation.root(*signs).scope
        scope.meter.left += _WORK_FOR_DOMAINS
        wanted = [condition for condition in obligation.new_conditions(scope) if condition in wanted]
        root = obligation.premises_alone(Meter(_WORK_FOR_DOMAINS))
        for condition in [c for c in wanted if isinstance(c, Rel) and any(map(_is_square, subterms(c)))]:
            if _follows(obligation, root, condition, prove):
                wanted.remove(condition)
    wanted = [own for c in wanted if (own := obligation.originals.get(unquantified(c), c))]
    symbolic = [
        p for p in subterms(obligation.statement) if isinstance(p, Pow) and not isinstance(p.exponent, Num)
    ]
    powers: dict[Term, Term] = {
        own: power for power in reversed(symbolic) for own in conditions(power) if isinstance(own, Logic)
    }
    texts = (
        f"${latex(ordinary(powers[unquantified(c)]))}$ is defined"
        if unquantified(c) in powers
        else described(c)
        for c in wanted
    )
    return list(dict.fromkeys(texts))


def _follows(obligation: Obligation, root: Goal, condition: Term, prove: Prover) -> bool:
    """Whether a tactic proves it from the premises alone, by a proof that the kernel can check."""
    checked = obligation.premises_alone(Meter(_WORK_FOR_DOMAINS))
    for goal, own in zip(root.stating(condition), checked.stating(condition), strict=True):
        if (proof := prove(goal)) is None:
            return False
        if any(isinstance(event, Unchecked) for event in replayed(own, proof).events()):
            return False
    return True


def _is_always_true(condition: Term) -> bool:
    return isinstance(core := unquantified(condition), Property) and core.name == SQUARED_NORM


def _is_square(term: Term) -> bool:
    """The square of a sum, whose sign the normal form hides."""
    return isinstance(term, Pow) and isinstance(term.base, Add) and term.exponent is TWO
