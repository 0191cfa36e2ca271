"""The kernel's terms and proofs, for people and for the evaluator."""

from collections.abc import Sequence
from itertools import count

from derivations.decision import ProofStep
from derivations.kernel.core import brackets
from derivations.kernel.core.domains import GENERIC, SERIES
from derivations.kernel.core.polynomials import minus, poly_of, term_of
from derivations.kernel.core.record import Applied, Event, Used
from derivations.kernel.core.scope import Style, is_dummy
from derivations.kernel.proof.goals import Goal, Proof
from derivations.kernel.theories.calculus.derivatives import DIRECTION
from derivations.kernel.theories.matrices.matrices import SELECTOR
from derivations.kernel.theories.sums import ranges, sums
from derivations.terms.build import (
    INFINITY,
    INTEGERS,
    MINUS_INFINITY,
    ONE,
    TRUE,
    ZERO,
    all_of,
    as_difference,
    conjuncts,
    fn,
    num,
)
from derivations.terms.claim import Premise
from derivations.terms.nodes import (
    Big,
    Call,
    Cases,
    Fn,
    Interval,
    Logic,
    Mul,
    Num,
    Pow,
    Property,
    Range,
    Rel,
    Sym,
    Term,
)
from derivations.terms.printing import latex
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import free_symbols, map_children, size, subterms

_LARGEST_SHOWN = 600


def ordinary(term: Term) -> Term:
    """The same value in the notation of the readers, with letters for bound variables."""
    taken = {part.name for part in subterms(term) if isinstance(part, Sym)}
    letters = (
        name for primes in count() for letter in "ijklmpqrst" if (name := letter + "'" * primes) not in taken
    )
    names: dict[str, str] = {}

    def convert(part: Term) -> Term:
        if isinstance(part, Big) and sums.is_total(part):
            part = _unnested(part)
        part = map_children(part, convert)
        match part:
            case Sym(name, (), shape) if name.startswith(DIRECTION):
                return Sym(name.replace(DIRECTION, r"\Delta"), (), shape)
            case Sym(name, (), shape) if is_dummy(part):
                return Sym(names.get(name) or names.setdefault(name, next(letters)), (), shape)
            case Call(name, (Num() as place, *_), _, shape) if name == SELECTOR:
                return Sym("S", (num(place.value + 1),), shape)
            case Mul(factors) if not any(map(shape_of, factors)):
                return Mul(tuple(sorted(factors, key=_is_denominator)))
            case Fn("logabs", (inner,)):
                return fn("log", fn("abs", inner))
            case Fn("when", (condition,)):
                return Cases(((ONE, _balanced(condition)), (ZERO, TRUE)))
            case Logic("and", parts):
                return all_of(*parts)
            case Property(name) if name == GENERIC:
                return TRUE
            case Fn("requiring", (value, _)):
                return value
            case Fn("tr", (inner,)) if not shape_of(inner):
                return inner
        return part

    return convert(term)


def _is_denominator(factor: Term) -> bool:
    return isinstance(factor, Pow) and isinstance(factor.exponent, Num) and factor.exponent.value < 0


def _balanced(condition: Term) -> Term:
    """A comparison with 0, with its negative terms moved to the other side."""
    if not isinstance(condition, Rel) or condition.right is not ZERO:
        return condition
    parts = poly_of(condition.left)
    left, right = (term_of({m: c * side for m, c in parts.items() if c * side > 0}) for side in (1, -1))
    return Rel(condition.op, left, right)


def _unnested(total: Big) -> Term:
    """A total as sums and integrals inside each other. Each guard goes to the innermost that it mentions."""
    binders, body = [total], total.body
    while sums.is_joint(body):
        binders, body = [*binders, body], body.body
    guards = conjuncts(binders[-1].where)
    for binder in reversed(binders):
        var, domain = binder.var, binder.domain
        own = [guard for guard in guards if var in free_symbols(guard) or binder is total]
        guards = [guard for guard in guards if guard not in own]
        op = "integral" if isinstance(domain, Interval | Fn) else "sum"
        if domain in (INTEGERS, SERIES):
            ends: dict[int, Term] = {}
            for guard in list(own):
                found = ranges.solved(brackets.side_of(guard), var)
                if found and isinstance(guard, Rel) and guard.op == ">=" and found[0] not in ends:
                    ends[found[0]] = term_of(found[1])
                    own.remove(guard)
            if len(ends) == 2:  # the outer dummies need run only where this range is not empty
                inhabited = minus(poly_of(ends[-1]), poly_of(ends[1]))
                if any(other.var in free_symbols(term_of(inhabited)) for other in binders):
                    guards.append(brackets.compared(">=", inhabited))
            domain = Range(ends.get(1, MINUS_INFINITY), ends.get(-1, INFINITY))
        body = Big(
            op, var, domain.args[0] if isinstance(domain, Fn) else domain, all_of(*map(_balanced, own)), body
        )
    return body


def _sides(goal: Goal) -> tuple[Term, Term]:
    return as_difference(goal.term) or (goal.term, ZERO)


def _shown(goal: Goal) -> str:
    if size(goal.term) > _LARGEST_SHOWN:
        return rf"\dots {latex(Rel(goal.op, ZERO, ZERO))[1:]}"
    return latex(ordinary(Rel(goal.op, *_sides(goal))))


def _style_note(style: Style, before: Style) -> str:
    notes = {
        "first": f"start every range at {style.first}",
        "trim": f"peel the last {style.trim} terms",
        "axes": "order the indices",
        "entries": "write matrices by their entries",
        "closed_forms": "use the table of sums and integrals",
        "descending": "use a premise in the other direction",
        "aligned": "start every series at the same index",
        "angle_parts": f"count angles in parts of 1/{style.angle_parts}",
    }
    return ", ".join(note for name, note in notes.items() if getattr(style, name) != getattr(before, name))


def _common_form(goal: Goal) -> str:
    if goal.scope.absurd is not None:
        return "this case cannot occur"
    left, right = _sides(goal)
    both = goal.op == "=" and right is not ZERO
    form = goal.scope.tidy(left if both else goal.term)
    if size(form) > _LARGEST_SHOWN // 4 or (goal.op == "=" and not both):
        return ""
    return f"{'both sides are' if both else 'the difference is'} ${latex(ordinary(form))}$"


def _note(proof: Proof) -> str:
    if proof.step.rule == "normal form":
        return _common_form(proof.step.goal)
    notes = []
    for argument in proof.step.about:
        if isinstance(argument, Style):
            notes.append(_style_note(argument, proof.step.goal.style))
        elif (
            isinstance(argument, Term)
            and size(argument) <= _LARGEST_SHOWN // 10
            and proof.step.rule != "lemma"
        ):
            notes.append(f"${latex(ordinary(_balanced(argument)))}$")
        elif isinstance(argument, str) and argument[0] not in "=>":
            notes.append(argument)
    return ", ".join(notes)


def labels(events: Sequence[Event], premises: Sequence[Premise]) -> tuple[str, ...]:
    """The labels of the stated premises among the events, in the order of the premises."""
    used = sorted({event.premise for event in events if isinstance(event, Used) and event.premise >= 0})
    return tuple(dict.fromkeys(premises[number].label for number in used if not premises[number].implicit))


def outline(proof: Proof, premises: Sequence[Premise], earlier: Sequence[Event] = ()) -> ProofStep:
    events = (*earlier, *proof.step.events)
    rewrites = tuple(dict.fromkeys(event.rewrite for event in events if isinstance(event, Applied)))
    parts = tuple(outline(part, premises) for part in proof.parts)
    return ProofStep(
        proof.step.rule, _shown(proof.step.goal), _note(proof), rewrites, labels(events, premises), parts
    )
