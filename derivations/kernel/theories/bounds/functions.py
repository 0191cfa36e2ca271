"""What it means that a function is convex, smooth, Lipschitz or monotone."""

from itertools import islice

from derivations.kernel.core.record import Proviso
from derivations.kernel.proof.goals import Goal, require, rule
from derivations.kernel.proof.lemmas import Statement, trusted_lemma
from derivations.terms.build import HALF, ONE, TRUE, ZERO, add, all_of, div, fn, mul, neg, power, sub
from derivations.terms.fields import bounds as words
from derivations.terms.nodes import Call, ForAll, Property, Rel, Sym, Term
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import free_symbols, fresh

_DIFFERENTIABLE = Proviso("the unknown functions are smooth", "defined")


def length(term: Term) -> Term:
    return fn("norm" if shape_of(term) else "abs", term)


def inner_product(first: Term, second: Term) -> Term:
    return fn("tr", mul(fn("transpose", first), second)) if shape_of(first) else mul(first, second)


def _half_square(term: Term) -> Term:
    return mul(HALF, power(fn("norm", term) if shape_of(term) else term, 2))


def value_at(f: Call, x: Term) -> Call:
    return f.but(args=(*f.args[:-1], x))


def _gradient(f: Call, x: Term) -> Call:
    return value_at(f, x).but(orders=(*[0] * len(f.args[1:]), 1), shape=shape_of(x))


def _subgradient(f: Call, x: Term) -> Call:
    """One is chosen at each point. No reader makes this name."""
    return Call("∂" + f.name, value_at(f, x).args, (), shape_of(x))


def _above_tangent(f: Call, x: Term, y: Term, slope: Term) -> Term:
    return sub(value_at(f, y), add(value_at(f, x), inner_product(slope, sub(y, x))))


def _lipschitz(constant: Term, x: Term, y: Term, at_x: Term, at_y: Term) -> Rel:
    return Rel("<=", length(sub(at_y, at_x)), mul(constant, length(sub(y, x))))


def _inequalities(said: Property, f: Call, x: Sym, y: Sym, slope: Term) -> list[Rel]:
    gap, constant = _above_tangent(f, x, y, slope), said.args[-1]
    parabola = mul(constant, _half_square(sub(y, x)))
    match said.name:
        case words.CONVEX | words.CONCAVE:
            return [Rel(">=" if said.name == words.CONVEX else "<=", gap, ZERO)]
        case words.STRONGLY_CONVEX:
            return [Rel(">=", gap, parabola)]
        case words.SMOOTH:
            steady = _lipschitz(constant, x, y, slope, _gradient(f, y))
            return [Rel("<=", gap, parabola), Rel(">=", gap, neg(parabola)), steady]
    return [_lipschitz(constant, x, y, value_at(f, x), value_at(f, y))]


@rule("property of a function")
def spell_out(goal: Goal, premise: Term, like: Term, by_gradient: bool) -> list[Goal]:
    """A convex function lies below its chords and above a tangent at each point, and a μ-strongly convex one
    by μ‖y - x‖²/2. An L-smooth one has an L-Lipschitz gradient, and lies within L‖y - x‖²/2 of its tangents.
    The tangent's slope is the gradient if the function is smooth, and otherwise some subgradient.
    """
    sources = next((h.sources for h in goal.hypotheses if h.statement is premise), None)
    require(sources is not None, "no such hypothesis")
    others, where, said = premise.fields if isinstance(premise, ForAll) else ((), TRUE, premise)
    require(isinstance(said, words.OfFunction), "no property of a function")
    f = said.args[0]
    require(type(f) is Call and not f.orders and words.is_placeholder(f.args[-1]), "no unknown function")
    require(all(f.args[-1] not in free_symbols(part) for part in f.args[:-1]), "it is said of a diagonal")
    require(not shape_of(f) or said.name == words.LIPSCHITZ, "the function has no scalar values")
    x, y = (new.but(shape=shape_of(like)) for new in islice(goal.new_symbols(like), 2))
    goal.scope.trail.extend(sources or ())
    if said.name in words.MONOTONE:
        require(not shape_of(like), "vectors have no order")
        op = words.MONOTONE[said.name]
        later = Rel(op.replace("<", ">"), y, x)
        ordered = Rel(op, value_at(f, y), value_at(f, x))
        return [goal.assuming(ForAll((*others, x, y), all_of(where, later), ordered))]
    if by_gradient := by_gradient or said.name == words.SMOOTH:
        goal.scope.trail.append(_DIFFERENTIABLE)
    parts = _inequalities(said, f, x, y, (_gradient if by_gradient else _subgradient)(f, x))
    known = [ForAll((*others, x, y), where, part) for part in parts]
    if said.name in (words.CONVEX, words.CONCAVE):
        t = next(goal.new_symbols(like, x, y))
        chord, between = (
            add(mul(t, a), mul(sub(ONE, t), b)) for a, b in ((value_at(f, x), value_at(f, y)), (x, y))
        )
        shares = all_of(where, Rel("<=", ZERO, t), Rel("<=", t, ONE))
        known.append(ForAll((*others, x, y, t), shares, Rel(parts[0].op, chord, value_at(f, between))))
    return [goal.assuming(*known)]


def _two_points(f: Call, y: Term, constant: Term) -> tuple[Sym, Sym]:
    require(type(f) is Call and not f.orders and not shape_of(f), "no unknown function")
    require(shape_of(f.args[-1]) == shape_of(y) and not shape_of(constant), "the shapes differ")
    taken = free_symbols(f) | free_symbols(constant)
    return fresh(Sym("u", (), shape_of(y)), taken), fresh(Sym("v", (), shape_of(y)), taken)


@trusted_lemma("descent lemma", scalars=False)
def _descent(f: Call, y: Term, constant: Term) -> Statement:
    """f(y) ≤ f(x) + ∇f(x)ᵀ(y - x) + L‖y - x‖²/2, if the gradient is L-Lipschitz."""
    (u, v), x = _two_points(f, y, constant), f.args[-1]
    steady = ForAll((u, v), TRUE, _lipschitz(constant, u, v, _gradient(f, u), _gradient(f, v)))
    return (
        [steady],
        ">=",
        sub(mul(constant, _half_square(sub(y, x))), _above_tangent(f, x, y, _gradient(f, x))),
    )


@trusted_lemma("cocoercivity", scalars=False)
def _cocoercive(f: Call, y: Term, constant: Term) -> Statement:
    """f(y) ≥ f(x) + ∇f(x)ᵀ(y - x) + ‖∇f(y) - ∇f(x)‖²/(2L), if f lies between 0 and L‖v - u‖²/2 above each
    tangent, and L > 0.
    """
    (u, v), x = _two_points(f, y, constant), f.args[-1]
    gap = _above_tangent(f, u, v, _gradient(f, u))
    between = Rel(">=", gap, ZERO), Rel("<=", gap, mul(constant, _half_square(sub(v, u))))
    turn = div(_half_square(sub(_gradient(f, y), _gradient(f, x))), constant)
    needed = [Rel(">", constant, ZERO), *(ForAll((u, v), TRUE, part) for part in between)]
    return needed, ">=", sub(_above_tangent(f, x, y, _gradient(f, x)), turn)
