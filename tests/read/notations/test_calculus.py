"""Sums, derivatives and integrals."""

from derivations.read.claims import read_claim
from derivations.terms.build import MINUS_ONE, ONE, TWO, summed
from derivations.terms.nodes import Add, Call, Derivative, Mul, Pow, Rel, Sym
from derivations.terms.printing import latex
from derivations.terms.traverse import subterms

from ..formulas import VECTORS, term

x, y, i, j, n = map(Sym, "xyijn")


def test_a_sum_with_an_exclusion_is_built_as_the_kernel_expects():
    body = Mul((Sym("s", (i, j)), Sym("x", (j,))))
    assert term(r"\sum_{j=1, j \ne i}^n s_{ij} x_j") is summed(j, ONE, n, body, Rel("!=", j, i))


def test_the_body_of_a_sum_ends_at_a_sign():
    assert term(r"\sum_{i=1}^n x_i - y") is Add((summed(i, ONE, n, Sym("x", (i,))), Mul((MINUS_ONE, y))))


def test_a_differentiated_letter_depends_on_the_variable_everywhere():
    claim = read_claim(r"\frac{d}{dx} y^2 = 2 y \frac{dy}{dx}")
    assert claim.statement.left is Derivative(Pow(Call("y", (x,)), TWO), x)
    assert y not in subterms(claim.statement)


def test_a_derivative_by_a_square_uses_the_chain_rule():
    assert latex(term(r"\frac{\partial}{\partial \sigma^2} f(\sigma)")).startswith(r"\frac{1}{2 \sigma} ")


def test_an_integral_without_bounds_is_over_all_values():
    claim = read_claim(r"\int q(z) \, dz > 0", ["q(z) > 0"])
    assert isinstance(claim.statement.left.domain, Sym)
    assert not claim.notes


def test_a_law_that_holds_the_variable_of_an_integral_depends_on_it():
    assert Sym("t") in term(r"\int_0^1 \mathbb{E}_{p_t}[X] \, dt").body.args
    assert i in term(r"\sum_{i=1}^n \mathrm{Var}_i(X)").body.args


def test_a_dot_on_a_function_is_a_derivative():
    assert term(r"\ddot x(t)", "x(t) := t^3") is term("x''(t)", "x(t) := t^3")


def test_a_bare_nabla_before_a_function_is_its_gradient_at_the_argument():
    claim = read_claim(r"\nabla_x f(Ax) = A^T \nabla f(Ax)", VECTORS)
    gradient = claim.statement.right.args[1]
    assert (gradient.orders, gradient.shape) == ((1,), (n, ONE))
