"""What a formula is read as: each case pairs a spelling with the plain one that it must agree with."""

import pytest

from derivations.errors import LatexError, ShapeError, UnsupportedError
from derivations.read.claims import read_claim, read_expression
from derivations.terms.build import MINUS_ONE, ONE, PI, TWO, ZERO, fn, summed
from derivations.terms.nodes import Add, Call, Derivative, Entry, Identity, Mul, Pow, Rel, Sym
from derivations.terms.printing import latex
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import subterms

x, y, i, j, n = map(Sym, "xyijn")
VECTORS = [r"x, y \in \mathbb{R}^n", r"A, B \in \mathbb{R}^{n \times n}"]


def term(text, *assume):
    return read_expression(text, assume)[0]


def test_a_sum_with_an_exclusion_is_built_as_the_kernel_expects():
    body = Mul((Sym("s", (i, j)), Sym("x", (j,))))
    assert term(r"\sum_{j=1, j \ne i}^n s_{ij} x_j") is summed(j, ONE, n, body, Rel("!=", j, i))


def test_the_body_of_a_sum_ends_at_a_sign():
    assert term(r"\sum_{i=1}^n x_i - y") is Add((summed(i, ONE, n, Sym("x", (i,))), Mul((MINUS_ONE, y))))


SAME = [
    (r"\dfrac12 \left( a \right)", r"\frac{1}{2} (a)"),
    (r"{a + b \over c}", r"\frac{a + b}{c}"),
    (r"{n \choose k}", r"\binom{n}{k}"),
    (r"0.25", r"\frac{1}{4}"),
    (r"\overline{x} + \widehat{\beta_1}", r"\bar x + \hat\beta_1"),
    (r"\boldsymbol{x} + \bm{\hat\beta}", r"{\bf x} + \hat{\boldsymbol\beta}"),
    ("∑_{i=1}^n α·x̄ᵢ²", r"\sum_{i=1}^n \alpha \cdot \bar{x}_i^2"),
    (r"s_{i,j}", r"s_{ij}"),
    (r"\mathbf{PQ}^\top", r"\mathbf{P} \mathbf{Q}^\top"),
    (r"E(X - EX)^2 + DX", r"\mathbb{E}[(X - \mathbb{E}[X])^2] + \mathrm{Var}(X)"),
    (r"\Sigma_{i=1}^n x_i", r"\sum_{i=1}^n x_i"),
    (r"\mid\mid u \mid\mid", r"\|u\|"),
    (r"b^2 （展开） \qquad ①", r"b^2"),
    (r"\|w\|^2 + w \cdot x_1", r"\|w\|^2 + \langle w, x_1 \rangle"),
    (r"\|u + v\| (u \cdot v)^2", r"\|u + v\| \langle u, v \rangle^2"),
    (r"\|c \cdot w\| + \|w \cdot \eta\| + \|w\|", r"\|c w\| + \|w \eta\| + \|w\|"),
    (r"logx + dist_1^2", r"\log x + \mathrm{dist}_1^2"),
    (r"x^23", r"x^2 \cdot 3"),
    (r"12,000 + \text{常数}", r"12000 + \mathrm{const}"),
    (r"\bar y_{i\cdot}", r"\bar y_{i.}"),
    (r"(x)^+", r"\max(x, 0)"),
    (r"a \bmod b", r"a - b \lfloor a/b \rfloor"),
    (r"\sin 30^\circ + 5\%", r"\sin(30 \frac{\pi}{180}) + 5 \cdot \frac{1}{100}"),
    (r"a {\color{red} + b} - {c + d}", r"a + b - c + d"),
    (r"\abs{x^{\prime 2}} \mkern-3mu", r"|x'^2|"),
    (r"x^2_i", r"x_i^2"),
    (r"\underbrace{a b}_{\text{first}} + c", r"a b + c"),
    (r"\Bigsum_{k=1,k{\neq}i}^nx_k", r"\sum_{\substack{k=1 \\ k \ne i}}^{n} x_k"),
    (r"\sum_{i,j=1}^n a_{ij}", r"\sum_{i=1}^n \sum_{j=1}^n a_{ij}"),
    (r"\sum_{1 \le i, j \le n} a_{ij}", r"\sum_{i=1}^n \sum_{j=1}^n a_{ij}"),
    (r"\sum_{1 \le i < j \le n} a_{ij}", r"\sum_{i=1}^n \sum_{j=1, i<j}^n a_{ij}"),
    (r"\sum_{0 < k < n} a_k", r"\sum_{k=1}^{n-1} a_k"),
    (r"\sum_{k \ge 0} a_k", r"\sum_{k=0}^\infty a_k"),
    (r"\sum_{s = \pm 1} e^s", r"\sum_{s \in \{-1, 1\}} \exp s"),
    (r"\sum_i x_i + \sum_{k=0}^m x_k", r"\sum_{i=0}^m x_i + \sum_{k=0}^m x_k"),
    (r"\sum_{i<j} x_i x_j + \sum_{i=1}^m x_i", r"\sum_{i=1}^m \sum_{j=1,i<j}^m x_i x_j + \sum_{i=1}^m x_i"),
    (r"\sum_{j \ne i} x_j + \sum_{k=1}^m x_k", r"\sum_{j=1, j \ne i}^m x_j + \sum_{k=1}^m x_k"),
    (
        r"\prod_{i=1}^n a_i \prod_{i=1}^n b_i",
        r"\left(\prod_{i=1}^n a_i\right) \left(\prod_{i=1}^n b_i\right)",
    ),
    (r"\sum_{k \ne i, j}^n x_k", r"\sum_{k=1, k \ne i, k \ne j}^n x_k"),
    (r"\sum_{k \in [n] \setminus \{i\}} x_k", r"\sum_{k=1, k \notin \{i\}}^n x_k"),
    (r"\sum_{k' \le k}^n x_{k'} y_k + y_k", r"\sum_{k'=1, k' \le k}^n x_{k'} y_k + y_k"),
    (r"1{,}000 {} + f{\left(x\right)}!", r"1000 + (f(x))!"),
    (r"\dot{r} + \frac{d}{dt} t", r"\frac{dr}{dt} + \frac{dt}{dt}"),
    (r"x_1 + x_2 + \cdots + x_n", r"\sum_{k=1}^n x_k"),
    (r"b + w_1 x_1 + \dots + w_n x_n", r"b + \sum_{k=1}^n w_k x_k"),
    (r"1 + 3 + \dots + (2n - 1)", r"\sum_{k=1}^n (2k - 1)"),
    (r"1 + r + r^2 + \dots + r^n", r"\sum_{k=0}^n r^k"),
    (r"1 + x + x^2 + \cdots", r"\sum_{k=0}^\infty x^k"),
    (r"\frac{x_1}{n} + \dots + \frac{x_n}{n}", r"\sum_{k=1}^n \frac{x_k}{n}"),
    (r"n (n - 1) \cdots 1", r"\prod_{k=1}^n k"),
    (r"\max(x_1, \ldots, x_n)", r"\max_{k=1}^n x_k"),
    (r"\log 2\pi\sigma^2", r"\ln(2 \pi \sigma^2)"),
    (r"\sin x \cos y", r"\sin(x) \cos(y)"),
    (r"\sin^2 x", r"(\sin x)^2"),
    (r"\tan^{-1} x", r"\arctan x"),
    (r"\sec x", r"\frac{1}{\cos x}"),
    (r"\log_2 x", r"\frac{\ln x}{\ln 2}"),
    (r"a^{\log b}", r"a^{(\ln(b))}"),
    (r"\sqrt[3]{x}", r"\operatorname{sgn}(x) |x|^{1/3}"),
    (r"||a| - |b||", r"\left| \lvert a \rvert - \lvert b \rvert \right|"),
    (r"\mathbb{1}[x > 0]", r"\begin{cases} 1 & \text{if $x > 0$} \\ 0, & \text{otherwise.} \end{cases}"),
    (
        r"\mathbf{1}_{\{x > 0\}}",
        r"\left\{ \begin{array}{ll} 1 & (x \gt 0) \\ 0 & \mbox{else} \end{array} \right.",
    ),
    (r"\int_0^1 dx\, x^2", r"\int_0^1 x^2 \,\mathrm{d}x"),
    (r"\int_1^t \frac{dx}{x}", r"\int_1^t \frac{1}{x} dx"),
    (r"\int_{\mathbb{R}} f(x) dx", r"\int_{-\infty}^{+\infty} f(x) dx"),
    (r"[x^2]_0^1", r"\left. x^2 \right|_{x=1} - x^2 \Big|_{x=0}"),
    (r"\lim_{x \downarrow 0} x", r"\lim_{x \to 0^+} x"),
    (r"\partial_x^2 x^3", r"\frac{d^2}{dx^2} x^3"),
    (r"d\sin(x)/dx", r"\frac{\partial}{\partial x} \sin x"),
    (r"\langle X \rangle + E[Y] + \mathbb{E} Z", r"\mathrm{E}(X) + \operatorname{E}\{Y\} + \mathbb{E}[Z]"),
    (r"Var(X) + \mathbb{V}[Y]", r"\text{Var}[X] + \mathrm{Cov}(Y)"),
    (r"E[X \mid Y = 1]", r"\frac{E[X [Y = 1]]}{E[[Y = 1]]}"),
    (r"p(x|y)", r"\mathrm{p}(x \vert y)"),
    (r"p(x \mid y)", r"p\left(x \,\middle|\, y\right)"),
]
DIFFERENT = [
    (r"s_{ij}", r"s_{ji}"),
    (r"x", r"\mathbf{x}"),
    (r"x'", r"x"),
    (r"x^{(i)}", r"x^i"),
    (r"E_i^+", r"E_i^-"),
    (r"\sin x^2", r"\sin^2 x"),
    (r"\log(a) b", r"\log ab"),
    (r"p(x|y)", r"p(x,y)"),
    (r"\sum_{0 \le k < n} a_k", r"\sum_{k=0}^n a_k"),
    (r"2 + 4 + \dots + 2n", r"2 + 3 + \dots + 2n"),
]
SAME_FOR_ARRAYS = [
    (r"x \cdot y", r"x^\top y"),
    (r"\langle x, y \rangle", r"x^{\mathsf{T}} y"),
    (r"\langle A, B \rangle", r"\operatorname{Tr}(A^T B)"),
    (r"|A|", r"\det A"),
    (r"||x||_2", r"\lVert x \rVert"),
    (r"\|x\|_1", r"\sum_{k=1}^n |x_k|"),
    (r"A'", r"A^\intercal"),
    (r"A^{-T}", r"(A^{-1})^T"),
    (r"\sum_i x_i", r"\sum_{i=1}^n x_i"),
    (r"A^{-1}_{ij}", r"(A^{-1})_{ij}"),
    (r"A 0 + x", r"0 + x"),
    (r"1 - x", r"\mathbf{1} - x"),
    (r"\frac{\partial^2 f(x)}{\partial x \partial x^T}", r"\nabla^2 f(x)"),
    (r"\nabla_x (x - y)^T A (x - y)", r"\frac{\partial}{\partial x} \left[ (x - y)^T A (x - y) \right]"),
    (r"\nabla_x \frac12 \|x\|^2", r"\nabla_x \left( \frac12 \|x\|^2 \right)"),
]


@pytest.mark.parametrize(("text", "plain"), SAME)
def test_spellings_agree(text, plain):
    assert term(text) is term(plain)


@pytest.mark.parametrize(("text", "other"), DIFFERENT)
def test_what_differs_is_kept_apart(text, other):
    assert term(text) is not term(other)


@pytest.mark.parametrize(("text", "plain"), SAME_FOR_ARRAYS)
def test_spellings_of_arrays_agree(text, plain):
    assert term(text, *VECTORS) is term(plain, *VECTORS)


@pytest.mark.parametrize(
    ("text", "assume", "is_call"),
    [
        ("x(x-1)", [], False),
        ("a(b+c) - ab", [], False),
        (r"n(\bar{y})^2 + n", [], False),
        ("A(x+y)", VECTORS, False),
        ("f(x)", [], True),
        ("f(x+1)", [], True),
        ("w(x+y) - w(x)", [], True),
        ("a(b+c)", ["a(t) := t^2"], True),
    ],
)
def test_call_or_product(text, assume, is_call):
    assert any(isinstance(part, Call) for part in subterms(term(text, *assume))) == is_call


def test_constants_yield_to_declarations():
    assert term(r"\pi") is PI
    assert term(r"\pi", r"0 < \pi < 1") is Sym(r"\pi")
    assert term("e^x") is fn("exp", x)
    assert term("e^x", "e := 2") is Pow(Sym("e"), x)
    assert term(r"\delta_{ij}") is fn("delta", i, j)
    assert term(r"\delta_{ij}", r"\delta_j := 1") is fn("delta", i, j)
    assert term(r"\delta_{ij}", r"\delta_{ij} := i - j") is Sym(r"\delta", (i, j))
    assert term("A + I", *VECTORS).args[1] is Identity(n)
    assert term("I", "I > 0") is Sym("I")
    assert term(r"\sum_{i=1}^I x_i").domain.high is Sym("I")


def test_a_claim_declares_nothing():
    assert read_claim(r"\pi > 3").statement.left is PI
    assert read_claim("I = A A^{-1}", VECTORS).statement.left is Identity(n)


def test_a_subscript_on_a_declared_array_picks_an_entry():
    assert term("x_i", *VECTORS) is Entry(Sym("x", (), (n, ONE)), i, ONE)
    assert term("A_{12}", *VECTORS) is Entry(Sym("A", (), (n, n)), ONE, TWO)
    assert term("x_i") is Sym("x", (i,))


def test_a_capital_subscript_is_a_label():
    assert term(r"\mu_X").indices == ()


def test_a_raised_t_is_an_exponent_only_where_t_is_a_number():
    assert Pow(Sym("g"), Sym("T")) in subterms(term(r"g^T + \sum_{t=1}^T g^t"))
    assert term(r"\sum_{t=1}^T x_t^T x_t", r"x_t \in \mathbb{R}^d").body.args[0].name == "transpose"


def test_a_differentiated_letter_depends_on_the_variable_everywhere():
    claim = read_claim(r"\frac{d}{dx} y^2 = 2 y \frac{dy}{dx}")
    assert claim.statement.left is Derivative(Pow(Call("y", (x,)), TWO), x)
    assert y not in subterms(claim.statement)


def test_a_derivative_by_a_square_uses_the_chain_rule():
    assert latex(term(r"\frac{\partial}{\partial \sigma^2} f(\sigma)")).startswith(r"\frac{1}{2 \sigma} ")


def test_undeclared_matrices_get_the_most_general_shapes():
    a, b = read_claim(r"\operatorname{tr}(AB) = 0").statement.left.args[0].args
    assert a.shape == b.shape[::-1]
    assert a.shape[0] is not a.shape[1]


def test_a_lower_case_coefficient_of_a_matrix_is_a_scalar_on_condition():
    assert read_claim(r"\det(cA) = 0", VECTORS).conditions == ("$c$ is a scalar",)
    assert read_claim(r"\det(cA) = 0", [*VECTORS, "c > 0"]).conditions == ()
    assert read_claim(r"\det(CA) = 0", VECTORS).statement.left.args[0].args[0].shape == (n, n)


def test_the_parameter_of_a_function_is_not_the_vector_of_that_name():
    claim = read_claim(r"\sigma(x^T y) > 0", [*VECTORS, r"\sigma(x) := \frac{1}{1 + e^{-x}}"])
    assert claim.premises[0].statement.name.args[0].shape is None


def test_a_matrix_with_ellipses_has_its_general_entry():
    rows = r"a_{11} & \cdots & a_{1n} \\ \vdots & \ddots & \vdots \\ a_{m1} & \cdots & a_{mn}"
    table = term(rf"\begin{{pmatrix}} {rows} \end{{pmatrix}}")
    assert (table.body, table.shape) == (Sym("a", (table.row, table.column)), (Sym("m"), n))


def test_stated_shapes_that_do_not_fit_are_named():
    with pytest.raises(ShapeError, match=r"\$A\$ is m×n, but \$B\$ is n×m"):
        read_claim("A + B = 0", [r"A \in \mathbb{R}^{m \times n}", r"B \in \mathbb{R}^{n \times m}"])
    with pytest.raises(ShapeError, match=r"n \+ 1"):
        read_claim(r"(x_0, x_1, \ldots, x_n) \in \mathbb{R}^{1 \times n}")


@pytest.mark.parametrize(
    "text",
    [
        r"x/2y = 0",
        r"x^10 = 0",
        r"\log p/q = 0",
        r"\log(x)^2 = 0",
        r"\frac{d}{dx} x \cdot e^x = 0",
        r"e^{i\theta} = 1",
        r"\operatorname{softmax}(z) = 1",
        r"p(x|y) = p(x)",
    ],
)
def test_a_doubtful_reading_is_noted(text):
    assert read_claim(text).notes


@pytest.mark.parametrize(
    "text",
    [
        r"x_1 + x_3 + \dots + x_n = 0",
        r"1 + 2 + 4 + \dots + n = 0",
        r"\int x \, dx = \frac{x^2}{2}",
        r"\max_{0 \le x \le 1} x = 1",
        r"x^-1 = 0",
        r"x_{a/} = 0",
        r"\unknown{x} = 0",
        r"a \approx b",
        r"x + 1",
    ],
)
def test_what_is_not_understood_is_refused(text):
    with pytest.raises(UnsupportedError):
        read_claim(text)


@pytest.mark.parametrize(
    ("text", "position"),
    [
        (r"\frac{a}{b = 1", 8),
        ("(a + b = 1", 0),
        ("a + b) = 1", 5),
        ("x^ = 1", 1),
        ("x_a_b = 1", 3),
        ("a + = b", 4),
    ],
)
def test_malformed_latex_is_pointed_at(text, position):
    with pytest.raises(LatexError) as error:
        read_claim(text)
    assert error.value.position == position


def test_zero_fits_every_shape():
    assert read_claim(r"Ax = \mathbf{0}", VECTORS).statement.right is ZERO


def test_an_ellipsis_may_move_several_counters():
    total = term(r"a_1 b_n + a_2 b_{n-1} + \dots + a_n b_1")
    assert latex(total) == r"\sum_{k=1}^{n} a_k b_{-k + n + 1}"


def test_two_definitions_make_their_subscripts_labels():
    assert term("v_a", "v_a := 1", "v_b := 2").indices == ()
    assert term("v_a", "v_a := 1").indices == (Sym("a"),)


def test_the_blocks_of_an_identity_take_their_sizes_from_the_other_side():
    left, right = (rf"\begin{{bmatrix}} {a} & 0 \\ 0 & {d} \end{{bmatrix}}" for a, d in ("AD", "II"))
    claim = read_claim(f"{left} = {right}", [*VECTORS, r"D \in \mathbb{R}^{m \times m}"])
    assert claim.statement.right.rows == ((Identity(n), ZERO), (ZERO, Identity(Sym("m"))))


def test_a_function_has_the_shape_of_its_definition():
    assert term("R(a)", r"R(t) := \begin{pmatrix} \cos t & 0 \\ 0 & 1 \end{pmatrix}").shape == (TWO, TWO)


def test_an_integral_without_bounds_is_over_all_values():
    claim = read_claim(r"\int q(z) \, dz > 0", ["q(z) > 0"])
    assert isinstance(claim.statement.left.domain, Sym)
    assert not claim.notes


def test_a_law_that_holds_the_variable_of_an_integral_depends_on_it():
    assert Sym("t") in term(r"\int_0^1 \mathbb{E}_{p_t}[X] \, dt").body.args
    assert i in term(r"\sum_{i=1}^n \mathrm{Var}_i(X)").body.args


def test_an_endless_sum_may_alternate():
    assert latex(term(r"x - \frac{x^2}{2} + \frac{x^3}{3} - \cdots")) == (
        r"\sum_{k=1}^{\infty} (-1)^{k - 3} \frac{x^k}{k}"
    )


def test_a_negative_subscript_is_an_index():
    assert term(r"h_{-k} + h_k").args[0].indices == (Mul((MINUS_ONE, Sym("k"))),)


def test_a_dot_on_a_function_is_a_derivative():
    assert term(r"\ddot x(t)", "x(t) := t^3") is term("x''(t)", "x(t) := t^3")


def test_a_column_and_a_row_have_their_shapes():
    matrix = r"A \in \mathbb{R}^{m \times n}"
    assert shape_of(term("A_{:,j}", matrix)) == (Sym("m"), ONE)
    assert shape_of(term(r"A_{i \cdot}", matrix)) == (ONE, n)


def test_a_cross_product_has_three_entries():
    product = term(r"a \times b", r"a, b \in \mathbb{R}^3")
    assert latex(product.rows[0][0]) == "a_2 b_3 - a_3 b_2"


def test_a_bare_nabla_before_a_function_is_its_gradient_at_the_argument():
    claim = read_claim(r"\nabla_x f(Ax) = A^T \nabla f(Ax)", VECTORS)
    gradient = claim.statement.right.args[1]
    assert (gradient.orders, gradient.shape) == ((1,), (n, ONE))
