"""The ways to reach a limit that the hypotheses allow, while every other unknown stays fixed."""

from collections.abc import Callable, Iterator
from typing import TypeVar

from derivations.errors import UnsupportedError
from derivations.kernel.core import facts, hypotheses
from derivations.kernel.core.polynomials import constant
from derivations.kernel.proof.goals import Goal
from derivations.kernel.theories.asymptotics.expansion import Expansion
from derivations.kernel.theories.asymptotics.scales import INVERSE, LINEAR
from derivations.kernel.theories.asymptotics.series import NoValueError, Series, TooShortError, single
from derivations.kernel.theories.asymptotics.statements import Failure
from derivations.kernel.theories.matrices.letters import squared_norm
from derivations.terms.build import INFINITY, MINUS_INFINITY, REALS, ZERO, is_integer, sub
from derivations.terms.fields.asymptotics import Growth, Tends
from derivations.terms.nodes import Add, Big, Call, Identity, Mul, Pow, Rel, Sort, Sym, Term
from derivations.terms.sorts import own_sorts
from derivations.terms.traverse import children, free_symbols, substitute, subterms

T = TypeVar("T")
LENGTHS = (3, 6, 11)
_MOST_FACTORS = 6
_TRUE_SIGNS = {"<": (-1,), "<=": (-1,), ">": (1,), ">=": (1,), "!=": (-1, 1), "=": ()}


class Approach(Expansion):
    """A vector comes in along a `direction`, which is any but 0. By compactness the bounds are uniform."""

    direction: Sym | None = None
    side = 1

    def released(self, term: Term, name: Sym) -> tuple[Term, list[Term]]:
        """`term` with `name` for the direction, and what is known of that."""
        if self.direction is None:
            return term, []
        name = name.but(shape=self.direction.shape)
        return substitute(term, {self.direction: name}), [Rel(">", squared_norm(name), ZERO)]


def _started(goal: Goal, limit: Tends, subject: Term, side: int, length: int) -> Approach:
    var, scope = limit.fields[0], goal.scope
    known = _known(goal, limit, subject)
    has_theta = any(
        isinstance(p, Growth) and p.kind == "Theta" for t in (subject, *known.values()) for p in subterms(t)
    )
    names = scope.fresh(1 + _MOST_FACTORS)
    direction, factors = names[0].but(shape=var.shape), names[1:] * has_theta
    given = [Rel(">", factor, ZERO) for factor in factors] + [Rel(">", squared_norm(direction), ZERO)] * bool(
        var.shape
    )
    if given:
        scope = hypotheses.under(scope, tuple((name, REALS) for name in (direction, *factors)), tuple(given))
    if limit.point in (INFINITY, MINUS_INFINITY) and not var.shape:
        path = single(constant(side), LINEAR)
    elif var in free_symbols(limit.point) or not facts.is_defined(scope, limit.point):
        raise UnsupportedError("the point of a limit may have no value")
    else:
        step = scope.normal(direction) if var.shape else constant(side)
        path = Series((*single(scope.normal(limit.point)).terms, (INVERSE, step)))
    approach = Approach(scope, length, var, path, known, factors)
    approach.direction, approach.side = direction if var.shape else None, side
    return approach


def _has_unknown_function(relation: Term, var: Term) -> bool:
    """Without one, a bound on growth can tell something only of letters that are meant to vary."""
    unknowns = (part for part in subterms(relation) if isinstance(part, Sym | Call) and part is not var)
    return any(var in free_symbols(part) for part in unknowns)


def _known(goal: Goal, limit: Tends, subject: Term) -> dict[Term, Term]:
    """The premises such as f(n) = O(n), at the same limit."""
    known: dict[Term, Term] = {}
    for statement, sources in goal.hypotheses:
        match statement:
            case Rel("=", Failure(relation, own)) if not _has_unknown_function(relation, own.var):
                raise UnsupportedError("a premise makes a constant vary")
            case Rel("=", Failure(Rel("=", Sym() | Call() as name, value), own), zero) if (
                own is limit and zero is ZERO
            ):
                if limit.var not in free_symbols(name) or name is limit.var:
                    raise UnsupportedError("a premise makes a constant vary")
                known.setdefault(name, value)
                goal.scope.trail.extend(sources)
    return known


def _is_allowed(goal: Goal, approach: Approach) -> bool:
    """Whether the hypotheses on the variable hold in the end."""
    var = approach.var
    for statement, _ in goal.hypotheses:
        if var not in free_symbols(statement) or isinstance(statement, Tends):
            continue
        if statement is is_integer(var) and approach.path.terms[0][0] is LINEAR:
            continue
        if not isinstance(statement, Rel):
            raise UnsupportedError("a premise on the variable of a limit is not understood")
        if approach.sign(approach.of(sub(statement.left, statement.right))) not in _TRUE_SIGNS[statement.op]:
            return False
    return True


def _sides(limit: Tends) -> tuple[int, ...]:
    if limit.point is MINUS_INFINITY or limit.side == "-":
        return (-1,)
    return (1,) if limit.point is INFINITY or limit.side or limit.fields[0].shape else (1, -1)


def approaches(
    goal: Goal, limit: Tends, subject: Term, work: Callable[[Approach], T]
) -> list[tuple[Approach, T]]:
    """The result of `work` from each side on which `subject` has values, with series as long as it needs."""
    shapes = [
        (p.size,) if isinstance(p, Identity) else getattr(p, "shape", None) or () for p in subterms(subject)
    ]
    if any(limit.var in free_symbols(size) for shape in shapes for size in shape):
        raise UnsupportedError("the variable of a limit is a dimension")
    if goal.scope.is_random(subject) or not own_sorts(subject) <= {Sort.REAL}:
        raise UnsupportedError("only real functions are expanded")
    goal.scope.trail.extend(event for h in goal.hypotheses if h.statement is limit for event in h.sources)
    found = []
    for side in _sides(limit):
        for length in LENGTHS:
            approach = _started(goal, limit, subject, side, length)
            try:
                if _is_allowed(goal, approach):
                    found.append((approach, work(approach)))
            except NoValueError:
                if _has_values(_started(goal, limit, subject, side, length), subject):
                    raise
            except TooShortError:
                if length < LENGTHS[-1]:
                    continue
                raise
            break
    if not found:
        raise UnsupportedError("the limit cannot be reached where both sides have values")
    return found


def _always_evaluated(term: Term) -> Iterator[Term]:
    """The greatest parts that hold no total, whose body needs no value if its range is empty."""
    if not isinstance(term, Rel) and not any(isinstance(part, Big) for part in subterms(term)):
        yield term
    elif isinstance(term, Rel | Add | Mul | Pow | Growth):
        yield from (part for child in children(term) for part in _always_evaluated(child))


def _has_values(approach: Approach, subject: Term) -> bool:
    """False only if a part of it, as it is written, surely has none."""
    for part in _always_evaluated(subject):
        try:
            approach.of(part)
        except NoValueError:
            return False
        except UnsupportedError:
            continue
    return True
