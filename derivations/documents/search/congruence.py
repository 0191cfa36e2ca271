"""Sides that differ in some parts are equal if those parts are, whatever the rest may be.

The rest can be a limit, an integral or a series that neither the kernel nor the evaluator gets through.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from derivations.decision import Decision, Verdict
from derivations.documents.context.equations.similarity import have_one_form, trimmed
from derivations.errors import DerivationsError
from derivations.evaluate import Effort, examine
from derivations.proving import prove
from derivations.terms.build import INFINITY, MINUS_INFINITY, TRUE, ZERO, add, conjuncts, inside, mul
from derivations.terms.claim import Claim, Premise
from derivations.terms.fields.asymptotics import has_growth
from derivations.terms.nodes import (
    Add,
    Big,
    Call,
    Define,
    Expect,
    Fn,
    Interval,
    Limit,
    Mul,
    Num,
    Pow,
    Range,
    Rel,
    Sym,
    Term,
)
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import bound_by, children, free_symbols

_Binder = Big | Limit | Expect
_MOST_PROOFS = 5
_WORK = 2_500
_MONOTONE = ("sum", "max", "min")


def _is_forwards(path: Term) -> bool:
    match path:
        case Interval(Num(low), Num(high)):
            return low < high
        case Interval(low, high):
            return (high is INFINITY and isinstance(low, Num)) or (low, high) == (MINUS_INFINITY, INFINITY)
    return False


def _known_inside(binder: Term) -> list[Term]:
    """What holds of the variable of a binder, wherever its value matters."""
    if isinstance(binder, Limit):
        return [Rel(">", binder.var, ZERO)] if binder.point is INFINITY else []
    if not isinstance(binder, Big) or binder.var in free_symbols(binder.domain):
        return []
    if isinstance(binder.domain, Range):
        return [*conjuncts(inside(binder.var, binder.domain)), *conjuncts(binder.where)]
    if isinstance(binder.domain, Interval) and _is_forwards(binder.domain):
        ends = Rel(">", binder.var, binder.domain.low), Rel("<", binder.var, binder.domain.high)
        return [end for end in ends if isinstance(end.right, Num)]
    return []


def _under(claim: Claim, binder: Term) -> Claim:
    """The premises about the binder's letter are about another value. A definition varies with some."""
    letters = bound_by(binder)
    kept = [premise for premise in claim.premises if free_symbols(premise.statement).isdisjoint(letters)]
    definitions = [premise for premise in claim.premises if isinstance(premise.statement, Define)]
    is_reaching = isinstance(binder, Limit) or (isinstance(binder, Big) and binder.op == "integral")
    if is_reaching and any(premise not in kept for premise in definitions):
        kept = [premise for premise in kept if premise.implicit]
        kept += [premise for premise in definitions if children(premise.statement)[0] not in letters]
    known = (Premise(fact, "", implicit=True) for fact in _known_inside(binder) if fact is not TRUE)
    return replace(claim, premises=(*kept, *known))


def _of_operands(op: str, left: Term, right: Term) -> list[Rel]:
    kind, build = (Add, add) if Add in (type(left), type(right)) else (Mul, mul)
    ours, theirs = trimmed(left, right, kind)
    operands = children(left) if isinstance(left, kind) else (left,)
    if len(ours) == len(operands):
        is_paired = len(ours) == len(theirs) and (op == "=" or kind is Add)
        return [Rel(op, *pair) for pair in zip(ours, theirs, strict=True)] if is_paired else []
    if op == "=" or kind is Add:
        return [Rel(op, build(*ours), build(*theirs))]
    common = list(operands)
    for factor in ours:
        common.remove(factor)
    if any(map(shape_of, (*common, build(*ours)))):
        return []
    return [Rel(">=", mul(*common), ZERO), Rel(op, build(*ours), build(*theirs))]


def _sufficient(op: str, left: Term, right: Term) -> list[Rel]:
    """Relations between parts that together give that between the wholes. There may be none."""
    if isinstance(left, Add | Mul) or isinstance(right, Add | Mul):
        return _of_operands(op, left, right)
    if not have_one_form(left, right):
        return []
    if isinstance(left, _Binder) and isinstance(right, _Binder) and left.but(body=right.body) is right:
        is_monotone = not isinstance(left, Big) or left.op in _MONOTONE or _is_forwards(left.domain)
        return [Rel(op, left.body, right.body)] if op == "=" or is_monotone else []
    is_function = isinstance(left, Pow | Fn) or (type(left) is Call and not left.is_mark)
    return [Rel(op, *pair) for pair in zip(children(left), children(right), strict=True)] * (
        is_function and op == "="
    )


class _Descent:
    def __init__(self) -> None:
        self.proofs = _MOST_PROOFS

    def _directly(self, claim: Claim, dummies: frozenset[Sym]) -> Decision | None:
        """A condition on a dummy would be one on all its values."""
        self.proofs -= 1
        if examine(claim, Effort.GLANCE).disagreed:
            return None
        decision = prove(claim, work=_WORK, search_work=_WORK // 3, assume_signs=True, show_proof=False)
        free = tuple(
            c for c in decision.conditions if c.text in claim.conditions or not _mentions(c.text, dummies)
        )
        is_narrowed = any(c.kind != "defined" for c in decision.conditions if c not in free)
        is_proved = decision.verdict is Verdict.PROVED and not is_narrowed
        return replace(decision, conditions=free) if is_proved else None

    def by_parts(self, claim: Claim, dummies: frozenset[Sym]) -> Iterator[Decision | None]:
        """The proofs that it takes, the innermost first. None is a gap."""
        whole = claim.statement
        assert isinstance(whole, Rel)
        parts = _sufficient(whole.op, whole.left, whole.right)
        if not parts:
            yield None
        if bound := bound_by(whole.left) if not isinstance(whole.right, Add | Mul) else ():
            claim = _under(claim, whole.left)
        for part in (part for part in parts if part.left is not part.right):
            yield from self._either_way(replace(claim, statement=part), dummies.union(bound))

    def _either_way(self, claim: Claim, dummies: frozenset[Sym]) -> Iterator[Decision | None]:
        left, right = children(claim.statement)
        if self.proofs <= 0 or (shape_of(left) != shape_of(right) and ZERO not in (left, right)):
            yield None
        elif found := self._directly(claim, dummies):
            yield found
        else:
            yield from self.by_parts(claim, dummies)


def _mentions(text: str, letters: frozenset[Sym]) -> bool:
    formulas = " ".join(text.split("$")[1::2])
    return any(re.search(rf"(?<![A-Za-z]){re.escape(s.name)}(?![A-Za-z])", formulas) for s in letters)


def _differs_in_plain_addends(whole: Rel) -> bool:
    """Whether the classes of growth are addends that both sides have."""
    ours, theirs = trimmed(whole.left, whole.right, Add)
    is_trimmed = isinstance(whole.left, Add) and len(ours) < len(whole.left.args)
    return is_trimmed and not any(map(has_growth, (*ours, *theirs)))


def by_congruence(claim: Claim) -> Decision | None:
    """The proof of an equation or a weak inequality from proofs about the parts in which its sides differ."""
    whole = claim.statement
    if not isinstance(whole, Rel) or whole.op not in ("=", "<=", ">="):
        return None
    if has_growth(whole) and not _differs_in_plain_addends(whole):
        return None
    proofs = []
    try:
        for proof in _Descent().by_parts(claim, frozenset()):
            if proof is None:
                return None
            proofs.append(proof)
    except DerivationsError:
        return None
    uses = dict.fromkeys(label for proof in proofs for label in proof.uses)
    conditions = dict.fromkeys(condition for proof in proofs for condition in proof.conditions)
    return Decision(Verdict.PROVED, uses=tuple(uses), conditions=tuple(conditions)) if proofs else None
