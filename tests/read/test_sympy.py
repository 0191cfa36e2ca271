import pytest
import sympy as sp
from sympy import (
    Derivative,
    Eq,
    Integral,
    KroneckerDelta,
    Limit,
    Piecewise,
    Product,
    Q,
    Sum,
    exp,
    log,
    oo,
    stats,
)
from sympy.stats import Covariance, Expectation, Variance
from sympy.stats.rv import RandomSymbol

from derivations import Definition, SumExcept, verify
from derivations.read.sympy.claims import as_latex

x, y, s, p = map(sp.IndexedBase, "xysp")
i, j, k, m, n = sp.symbols("i j k m n", integer=True)
a, b, t = sp.symbols("a b t")
u, count = sp.Symbol("u", positive=True), sp.Symbol("N", integer=True, nonnegative=True)
A, B, C = sp.MatrixSymbol("A", n, n), sp.MatrixSymbol("B", n, n), sp.MatrixSymbol("C", m, n)
v = sp.MatrixSymbol("v", n, 1)
X, Y = RandomSymbol(sp.Symbol("X")), RandomSymbol(sp.Symbol("Y"))
U, V = stats.Normal("U", a, u), stats.Normal("V", 0, 1)
f, q = sp.Function("f"), sp.IndexedBase("q", positive=True)
ranged = sp.Idx("r", (1, n))
total = Sum(x[k], (k, 1, n))
softmax = Definition(p[i], exp(x[i]) / Sum(exp(x[k]), (k, 1, n)))

# The left side, a true right side, a false one, and the premises.
CLAIMS = {
    "peel": (Sum(x[k], (k, 0, n)), x[0] + total, x[n] + total, []),
    "empty sum": (Sum(x[k], (k, 3, 1)), 0, -x[2], []),
    "empty product": (Product(x[k], (k, 3, 1)), 1, 1 / x[2], []),
    "product": (
        Product(2 * x[k], (k, 1, n)),
        2**n * Product(x[k], (k, 1, n)),
        2 * Product(x[k], (k, 1, n)),
        [],
    ),
    "skip": (SumExcept(x[k], (k, 1, n), i), total - x[i], total, []),
    "nested skip": (
        Sum(x[i] * SumExcept(x[k], (k, 1, n), i), (i, 1, n)),
        total**2 - Sum(x[k] ** 2, (k, 1, n)),
        total**2,
        [],
    ),
    "order of limits": (Sum(x[j], (j, 1, k), (k, 1, n)), Sum((n - j + 1) * x[j], (j, 1, n)), n * total, []),
    "delta": (Sum(KroneckerDelta(i, k) * x[k], (k, 1, n)), x[i], total, []),
    "piecewise": (Piecewise((a, a > 0), (-a, True)), sp.Abs(a), a, []),
    "piecewise in a sum": (
        Sum(Piecewise((x[k], sp.Ne(k, i)), (0, True)), (k, 1, n)),
        total - x[i],
        total,
        [],
    ),
    "decimal": (0.1 * a, a / 10, a / 9, []),
    "positive symbol": (sp.Abs(u, evaluate=False), u, -u, []),
    "positive array": (sp.Abs(q[i], evaluate=False), q[i], -q[i], []),
    "spins": (Sum(x[k] ** 2, (k, 1, n)), n, total, [sp.Contains(x[k], sp.FiniteSet(-1, 1), evaluate=False)]),
    "symmetric array": (s[i, j] - s[j, i], 0, 1, [Eq(s[i, j], s[j, i])]),
    "index with a range": (SumExcept(x[k], (k, 1, n), ranged) + x[ranged], total, 2 * total, []),
    "entrywise function": (sp.OneMatrix(1, n) * v.applyfunc(exp), Sum(exp(v[k, 0]), (k, 0, n - 1)), n, []),
    "matrix of a function": (
        sp.Trace(sp.FunctionMatrix(n, n, sp.Lambda((i, j), i + j))),
        n * (n - 1),
        n**2,
        [],
    ),
    "diagonal": (sp.DiagMatrix(v) * v, sp.HadamardProduct(v, v), v, []),
    "blocks": (sp.BlockMatrix([[A, B]]) * sp.BlockMatrix([[v], [v]]), (A + B) * v, A * v, []),
    "transpose": (sp.Transpose(A * B), B.T * A.T, A.T * B.T, []),
    "trace": (sp.Trace(A * B), sp.Trace(B * A), sp.Trace(A) * sp.Trace(B), []),
    "entries count from 0": (sp.Trace(A), Sum(A[k, k], (k, 0, n - 1)), Sum(A[k, k], (k, 1, n - 1)), []),
    "inverse": (sp.Inverse(A * B), B.I * A.I, A.I * B.I, []),
    "symmetric matrix": (A.T * B, A * B, B * A, [Q.symmetric(A)]),
    "matrix gradient": (Derivative(v.T * A * v, v), (A + A.T) * v, 2 * A * v, []),
    "log det": (Derivative(log(sp.Determinant(A)), A), A.I.T, A.I, []),
    "derivative without capture": (Derivative(Sum(x[k] ** 2, (k, 1, n)), x[k]), 2 * x[k], 2 * total, []),
    "derivative by the first entry": (Derivative(total, x[1]), 1, 0, []),
    "second derivative": (Derivative(t**3, t, 2), 6 * t, 3 * t**2, []),
    "unknown function": (Derivative(f(t) ** 2, t), 2 * f(t) * Derivative(f(t), t), 2 * f(t), []),
    "definition": (
        Derivative(p[i], x[j]),
        p[i] * (KroneckerDelta(i, j) - p[j]),
        p[i] * (1 - p[j]),
        [softmax],
    ),
    "integral": (Integral(t**2, (t, 0, a)), a**3 / 3, a**3, []),
    "limit": (Limit(sp.sin(t) / t, t, 0, "+-"), 1, 0, []),
    "limit at infinity": (Limit(t / (1 + 2 * t), t, oo), sp.S.Half, 1, []),
    "variance": (Variance(a * X + b), a**2 * Variance(X), a * Variance(X), []),
    "covariance": (Covariance(X, Y), Expectation(X * Y) - Expectation(X) * Expectation(Y), 0, []),
    "distribution": (Expectation(U**2), a**2 + u**2, u**2, []),
    "distributions are independent": (Variance(U - V), u**2 + 1, u**2 - 1, []),
    "LaTeX premise": (Expectation(X * Y), Expectation(X) * Expectation(Y), Expectation(X), [r"X \perp Y"]),
    "LaTeX premise on a matrix": (A.T * B, A * B, B * A, [r"A^\top = A"]),
    "LaTeX definition": (n * sp.Symbol("xbar"), total, 2 * total, [r"\bar{x} := \frac1n \sum_{i=1}^n x_i"]),
}


def verdict(left, right, assume=()):
    return str(verify(Eq(left, right, evaluate=False), assume=assume).verdict)


@pytest.mark.parametrize("name", CLAIMS)
def test_the_true_side_is_proved_and_the_false_one_refuted(name):
    left, true, false, assume = CLAIMS[name]
    assert (verdict(left, true, assume), verdict(left, false, assume)) == ("proved", "refuted")


def test_a_latex_claim_takes_sympy_premises():
    assert verify("s_{ij} = s_{ji}", assume=[Eq(s[j, k], s[k, j])])
    assert verify("A^T B = A B", assume=[Q.symmetric(A)])
    assert str(verify("A B = B A", assume=[Q.symmetric(A), Q.symmetric(B)]).verdict) == "refuted"


def test_a_size_starts_at_1_unless_it_is_declared():
    assert verdict(Sum(x[k], (k, 1, n)), Sum(x[k], (k, 1, n - 1)) + x[n]) == "proved"
    assert verdict(Sum(x[k], (k, 1, count)), Sum(x[k], (k, 1, count - 1)) + x[count]) == "refuted"


def test_an_assumption_is_listed_among_the_premises_used():
    assert verify(Eq(sp.Abs(u, evaluate=False), u, evaluate=False)).uses == ("u > 0",)


def test_an_assumption_on_a_dummy_is_no_premise():
    assert verdict(Integral(u, (u, -1, 1)), 0) == "proved"


def test_a_divergent_integral_is_not_proved():
    assert verdict(Integral(1 / t**2, (t, -n, m)), -1 / m - 1 / n, [n > 0, m > 0]) != "proved"


def test_a_shape_mismatch_is_refuted():
    assert verdict(C.T, C) == "refuted"


@pytest.mark.parametrize(
    ("claim", "reason"),
    [
        (Eq(a / a, 1), "evaluate=False"),
        (Eq(sp.Symbol("a", positive=True), a), "two different symbols"),
        (Eq(Sum(x[sp.Symbol("k")], (k, 1, n)), total), "two different symbols"),
        (
            Eq(Sum(x[k] * Sum(Piecewise((x[j], sp.Ne(j, k)), (0, True)), (j, 1, n)), (k, 1, n)), 0),
            "SumExcept",
        ),
        (Eq(Derivative(a, t), 0), "what it depends on"),
        (Eq(sp.Symbol("c", prime=True), a), "prime"),
        (stats.Maxwell("W", 1) >= 0, "not its values"),
        (Eq(Expectation(stats.Cauchy("W", 0, 1)), 0), "both sides are defined"),
        (Eq(Expectation(exp(stats.Maxwell("W", 1))), 2), "only the moments"),
    ],
)
def test_what_cannot_be_read_faithfully_is_open(claim, reason):
    result = verify(claim)
    assert str(result.verdict) == "open"
    assert reason in result.reason


def test_an_expression_is_no_claim():
    with pytest.raises(TypeError, match="expected a relation"):
        verify(a + b)


def test_a_sum_with_a_gap_prints_as_in_a_textbook():
    gapped = SumExcept(x[j], (j, 1, n), i)
    assert sp.latex(gapped) == r"\sum_{j=1,\, j \ne i}^{n} {x}_{j}"
    assert r"j \ne i" in as_latex(gapped)


def test_a_sum_with_a_gap_binds_its_index():
    gapped = SumExcept(a * j, (j, 1, n), i)
    assert gapped.free_symbols == {a, i, n}
    assert gapped.subs(j, 5) == gapped
    assert gapped.subs(a, j).subs({n: 3, i: 2}).doit() == 4 * j
    with pytest.raises(ValueError, match="cannot skip"):
        SumExcept(x[j], (j, 1, n), j)
