"""The tangents of exp and log, and comparison through an increasing function."""

from derivations.kernel.proof.goals import Goal, require, require_equal, rule
from derivations.kernel.proof.lemmas import Statement, trusted_lemma
from derivations.terms.build import ONE, ZERO, add, fn, mul, power, sub
from derivations.terms.nodes import Pow, Rel, Term
from derivations.terms.shapes import shape_of


@rule("monotone function")
def monotone(goal: Goal, left: Term, right: Term, function: str) -> list[Goal]:
    """Compare two scalars by their exponentials; if positive, by their logarithms; if the greater is ≥ 0, by
    their squares.
    """
    require(not shape_of(left) and not shape_of(right), "the sides are not scalars")
    require_equal(goal, sub(left, right))
    if function == "exp":
        return [goal.about(sub(fn("exp", left), fn("exp", right)))]
    require(function in ("log", "square"), "no such function")
    op = ">" if function == "log" else ">="
    if function == "square" and goal.op in (">=", ">"):
        return [goal.about(left, op), goal.about(sub(power(left, 2), power(right, 2)))]
    images = [fn("log", side) if function == "log" else power(side, 2) for side in (left, right)]
    signed = goal.assuming(Rel(op, left, ZERO), Rel(op, right, ZERO))
    return [goal.about(left, op), goal.about(right, op), signed.about(sub(*images))]


@trusted_lemma("exp x ≥ 1 + x")
def _exp_tangent(x: Term) -> Statement:
    """For every real x."""
    return [], ">=", sub(fn("exp", x), add(ONE, x))


@trusted_lemma("exp x > 1 + x")
def _exp_strictly(x: Term) -> Statement:
    """If x ≠ 0."""
    return [Rel("!=", x, ZERO)], ">", sub(fn("exp", x), add(ONE, x))


@trusted_lemma("log x ≤ x - 1")
def _log_tangent(x: Term) -> Statement:
    """If x > 0."""
    return [Rel(">", x, ZERO)], ">=", sub(sub(x, ONE), fn("logabs", x))


@trusted_lemma("log x < x - 1")
def _log_strictly(x: Term) -> Statement:
    """If x > 0 and x ≠ 1."""
    return [Rel(">", x, ZERO), Rel("!=", x, ONE)], ">", sub(sub(x, ONE), fn("logabs", x))


@trusted_lemma("a positive power increases")
def _rising_power(a: Term, b: Term, p: Term) -> Statement:
    """a^p ≥ b^p, if a ≥ b ≥ 0 and p > 0."""
    return [Rel(">", p, ZERO), Rel(">=", b, ZERO), Rel(">=", a, b)], ">=", sub(Pow(a, p), Pow(b, p))


@trusted_lemma("a negative power decreases")
def _falling_power(a: Term, b: Term, p: Term) -> Statement:
    """a^p ≥ b^p, if b ≥ a > 0 and p ≤ 0."""
    return [Rel("<=", p, ZERO), Rel(">", a, ZERO), Rel(">=", b, a)], ">=", sub(Pow(a, p), Pow(b, p))


@trusted_lemma("Bernoulli's inequality")
def _bernoulli(a: Term, p: Term) -> Statement:
    """a^p ≥ 1 + p (a - 1), if a ≥ 0 and p ≥ 1."""
    return [Rel(">=", a, ZERO), Rel(">=", p, ONE)], ">=", sub(Pow(a, p), add(ONE, mul(p, sub(a, ONE))))


@trusted_lemma("triangle inequality for terms")
def _triangle(*terms: Term) -> Statement:
    """|a + b + …| ≤ |a| + |b| + …"""
    return [], ">=", sub(add(*(fn("abs", term) for term in terms)), fn("abs", add(*terms)))


@trusted_lemma("moduli bound their terms")
def _moduli(*terms: Term) -> Statement:
    """a + b + … ≤ |a| + |b| + …"""
    return [], ">=", sub(add(*(fn("abs", term) for term in terms)), add(*terms))
