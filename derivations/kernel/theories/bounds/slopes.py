"""A function lies above its value at a point from which it rises."""

from derivations.kernel.core import facts
from derivations.kernel.proof.goals import Goal, require, require_defined, rule
from derivations.kernel.theories.calculus.derivatives import derivative
from derivations.terms.build import ZERO, all_of, neg
from derivations.terms.nodes import Add, Big, Fn, Mul, Num, Pow, Range, Rel, Sym, Term
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import children, free_symbols, substitute, subterms

_CONTINUOUS = {
    "exp",
    "log",
    "logabs",
    "abs",
    "max",
    "min",
    "sin",
    "cos",
    "tan",
    "atan",
    "sinh",
    "cosh",
    "tanh",
}


def continuity(term: Term, x: Sym) -> list[Term] | None:
    """The conditions under which `term` is continuous in x wherever it is defined, or None."""
    if x not in free_symbols(term) or term is x:
        return []
    own: list[Term] = []
    parts = children(term)
    match term:
        case Pow(base, exponent):
            own = [Rel(">", base, ZERO)] if x in free_symbols(exponent) else []
        case Big("sum", _, Range(low, high), where, body) if isinstance(low, Num | Sym) and isinstance(
            high, Sym
        ):
            is_plain = x not in free_symbols(all_of(low, high, where)) and continuity(body, x) == []
            return [] if is_plain else None
        case Fn(name) if name in _CONTINUOUS:
            pass
        case _ if not isinstance(term, Add | Mul):
            return None
    found = [None if shape_of(part) else continuity(part, x) for part in parts]
    return None if None in found else own + [condition for part in found for condition in part or ()]


@rule("rising from a point")
def by_slope(goal: Goal, x: Sym, anchor: Term, is_strict: bool) -> list[Goal]:
    """g(x) ≥ g(c), if g is continuous from c to x, and its derivative in between points away from c.
    If it does so strictly and x ≠ c, then g(x) > g(c).
    """
    require(goal.op in (">=", ">") and isinstance(x, Sym) and not x.indices, "no inequality in a variable")
    require(not shape_of(x) and not shape_of(anchor) and x not in free_symbols(anchor), "a bad anchor")
    require(not any(map(goal.scope.is_random, (x, anchor))), "the ends are random")
    require_defined(goal, anchor)
    needed = continuity(goal.term, x)
    require(needed is not None, "the term may jump")
    sizes = (size for part in subterms(goal.term) for size in getattr(part, "shape", None) or ())
    require(all(x not in free_symbols(size) for size in sizes), "the variable is a dimension")
    z = next(goal.new_symbols(anchor))
    moved, trail = substitute(goal.term, {x: z}), goal.scope.trail
    slope, subgoals = derivative(moved, z, trail, goal.workspace.meter), []
    for low, high, outwards in ((anchor, x, slope), (x, anchor, neg(slope))):
        side = goal.assuming(Rel("<", low, high))
        closed, between = (side.assuming(Rel(op, low, z), Rel(op, z, high)) for op in ("<=", "<"))
        smooth = [substitute(part, {x: z}) for part in needed or ()]
        for inner, term, more in ((closed, moved, smooth), (between, slope, [])):
            mark, scope = len(inner.scope.trail), inner.scope
            is_fine = facts.is_defined(scope, term) and all(facts.holds(scope, part) for part in more)
            require(scope.absurd is not None or is_fine, "the term may be undefined on the way")
            trail.extend([*scope.trail[mark:], *(scope.absurd or ())])
        subgoals.append(between.about(outwards, ">" if is_strict else ">="))
    start = substitute(goal.term, {x: anchor})
    require_defined(goal, start)
    apart = goal.stating(Rel("!=", x, anchor)) if is_strict else []
    return [goal.about(start, ">=" if is_strict else goal.op), *apart, *subgoals]
