"""Powers, roots, absolute values, exponentials and logarithms.

Logarithms and roots are kept as log|f| and |f|^q of irreducible f, for which the laws need no signs.
"""

from fractions import Fraction

from flint import fmpq, fmpz

from derivations.errors import UnsupportedError
from derivations.kernel.core import arithmetic, brackets, facts, signs
from derivations.kernel.core.extensions import reduces_power, reduces_product, tied
from derivations.kernel.core.lifting import entrywise
from derivations.kernel.core.polynomials import (
    UNIT,
    Exponent,
    Monomial,
    Poly,
    constant,
    exact,
    formal_product,
    is_guarded,
    merged,
    monomial_of,
    plus,
    poly_of,
    product_term,
    rational,
    scaled,
    single,
    term_of,
    value_of,
)
from derivations.kernel.core.record import rewrite
from derivations.kernel.core.scope import Scope, lowers
from derivations.kernel.theories.matrices.letters import squared_norm
from derivations.terms.build import HALF, MINUS_ONE, ONE, ZERO, add, div, fn, is_fn, mul, neg, num, power, sub
from derivations.terms.nodes import Add, Big, Cases, Fn, Num, Pow, Rel, Term

_LARGEST_FACTORED_BITS = 64

tied.add("exp", "abs")


@lowers(Pow)
def _power(scope: Scope, term: Pow) -> Poly:
    exponent = scope.normal(term.exponent)
    value = value_of(exponent)
    if value is not None and is_fn(term.base, "norm"):
        return scope.normal(power(squared_norm(*term.base.args), Fraction(value) / 2))
    if isinstance(value, int) and isinstance(term.base, Pow) and isinstance(term.base.exponent, Num):
        if term.base.exponent.value.denominator > 1:  # the square of a root needs no signs of factors
            return scope.normal(power(term.base.base, term.base.exponent.value * value))
    return raised_to(scope, scope.normal(term.base), exponent)


def raised_to(scope: Scope, base: Poly, exponent: Poly) -> Poly:
    value = value_of(exponent)
    if isinstance(value, int):
        return arithmetic.to_power(scope, base, value)
    if value is not None:
        return root(scope, base, value)
    if not base:
        return brackets.bracket(scope, brackets.compared("=", exponent))
    return _general_power(scope, base, exponent)


def _factors(scope: Scope, poly: Poly) -> Monomial:
    """The factors of |poly|, primes among them."""
    scale, factors = arithmetic.factored(scope, poly)
    if not scale:
        raise UnsupportedError("a logarithm or a denominator of zero")
    primes: dict[Term, Exponent] = {}
    for whole, side in ((abs(scale.p), 1), (scale.q, -1)):
        found = fmpz(whole).factor() if whole.bit_length() <= _LARGEST_FACTORED_BITS else [(whole, 1)]
        primes |= {term_of(constant(fmpq(prime))): side * count for prime, count in found}
    return merged(factors, monomial_of(primes))


@rewrite("roots of factors")
def root(scope: Scope, base: Poly, exponent: Exponent) -> Poly:
    """|f g|^q = |f|^q |g|^q. Where a root is defined, its argument is its own absolute value."""
    if exponent > 0 and arithmetic.is_zero(scope, base):
        return {}
    result: Monomial = ()
    for factor, count in _factors(scope, base):
        own = factor if is_fn(factor, "exp", "abs", "when") else fn("abs", factor)
        result = merged(result, monomial_of({own: 1 if is_fn(own, "when") else count * exponent}))
    return arithmetic.settled(scope, {result: fmpq(1)})


@reduces_power(Pow, "abs")
def _reduced(scope: Scope, atom: Term, exponent: Exponent) -> Poly | None:
    """A simpler form of a power of |f| or of (-1)^k."""
    match atom:
        case Pow(base) if base is MINUS_ONE and exponent != 1:
            return single(atom) if exponent % 2 else UNIT
        case Fn("abs", (inner,)) if not 0 < exponent < 1:
            return _whole_part(scope, inner, exponent)
    return None


@rewrite("absolute value")
def _whole_part(scope: Scope, inner: Term, exponent: Exponent) -> Poly | None:
    """|f|² = f², and |f| = ±f where the sign of f is known."""
    known = signs.sign(scope, poly_of(inner))
    signed = not signs.is_mixed(known)
    if not signed and exponent % 2:
        scope.doubt(Rel(">", inner, ZERO), customary=not isinstance(inner, Add))
    whole = int(exponent // 1 if signed else exponent // 2 * 2)
    if not whole:
        return None
    side = scaled(poly_of(inner), -1 if signed and known & signs.NEGATIVE else 1)
    rest = {monomial_of({fn("abs", inner): exponent - whole}): fmpq(1)}
    if isinstance(inner, Add):  # as one factor, so that it can cancel before it is multiplied out
        return formal_product(rest, {((inner, whole),): fmpq(1 if side == poly_of(inner) else -1) ** whole})
    return formal_product(rest, arithmetic.to_power(scope, side, whole))


@reduces_product(rank=200)
def _joint_sign(scope: Scope, monomial: Monomial) -> Poly | None:
    """|f| |g| = ±f g where only the sign of the product is known."""
    unsigned = [atom for atom, e in monomial if is_fn(atom, "abs") and e >= 1]
    if len(unsigned) < 2:
        return None
    product = scope.normal(mul(*(atom.args[0] for atom in unsigned)))
    known = signs.sign(scope, product)
    if signs.is_mixed(known):
        return None
    rest = arithmetic.settled(scope, {merged(monomial, tuple((atom, -1) for atom in unsigned)): fmpq(1)})
    return arithmetic.times(scope, rest, scaled(product, -1 if known & signs.NEGATIVE else 1))


def _general_power(scope: Scope, base: Poly, exponent: Poly) -> Poly:
    if signs.has(scope, base, signs.POSITIVE):
        return _positive_power(scope, base, exponent)
    scope.doubt(brackets.compared(">", base), customary=True)
    if is_guarded(base) or not facts.is_integer(scope, exponent):
        scope.doubt(brackets.compared("=", base))
        return arithmetic.atom(
            scope, Pow(arithmetic.canonical(scope, base), arithmetic.canonical(scope, exponent))
        )
    scale, factors = arithmetic.factored(scope, base)
    parts = [(constant(abs(scale)), 1), (constant(-1), int(scale < 0))]
    parts += [(single(atom, e), 1) if isinstance(e, Fraction) else (poly_of(atom), e) for atom, e in factors]
    return arithmetic.times(
        scope, *(_integer_power(scope, f, exponent, int(count)) for f, count in parts if count)
    )


@rewrite("power of a positive base")
def _positive_power(scope: Scope, base: Poly, exponent: Poly) -> Poly:
    """b^e = exp(e log b) if b > 0."""
    return exponential(scope, arithmetic.times(scope, exponent, logarithm(scope, base)))


@rewrite("integer power")
def _integer_power(scope: Scope, base: Poly, exponent: Poly, count: int) -> Poly:
    """(a b)^k = a^k b^k for an integer k, and b^(j + k) = b^j b^k if b ≠ 0 or j, k ≥ 0."""
    known = signs.sign(scope, base) & (signs.NONZERO if count < 0 else signs.ANY)
    if known == signs.POSITIVE or (known == signs.NEGATIVE and value_of(base) != -1):
        sign = UNIT if known == signs.POSITIVE else _integer_power(scope, constant(-1), exponent, count)
        return arithmetic.times(scope, sign, _positive_power(scope, base, scaled(exponent, count)))
    whole = all(c.q == 1 and facts.is_integral(scope, monomial) for monomial, c in exponent.items())
    harmless = all(c > 0 and not signs.of_monomial(scope, m) & signs.NEGATIVE for m, c in exponent.items())
    if not whole or (known & signs.NIL and not harmless):
        scope.doubt(brackets.compared("=", base))
        return arithmetic.settled(scope, single(Pow(term_of(base), term_of(exponent)), count))
    atoms = monomial_of(
        {Pow(term_of(base), product_term(m)): exact(c) * count for m, c in exponent.items() if m}
    )
    plain = arithmetic.to_power(scope, base, int(exponent.get((), 0)) * count)
    return arithmetic.times(scope, plain, arithmetic.settled(scope, {atoms: fmpq(1)}))


@rewrite("exponential of a sum")
def exponential(scope: Scope, argument: Poly) -> Poly:
    """exp(a + b) = exp(a) exp(b), and exp(log|f|) = |f|."""
    atoms: dict[Term, Exponent] = {}
    roots = []
    for monomial, coefficient in argument.items():
        match monomial:
            case ((Fn("logabs", (inner,)), 1),):
                roots.append(root(scope, poly_of(inner), exact(coefficient)))
            case _:
                atoms[fn("exp", product_term(monomial))] = exact(coefficient)
    return arithmetic.times(scope, arithmetic.settled(scope, {monomial_of(atoms): fmpq(1)}), *roots)


@rewrite("logarithm of a product")
def logarithm(scope: Scope, argument: Poly) -> Poly:
    """log|f g| = log|f| + log|g|. Where a logarithm is defined, its argument is its own absolute value."""
    return plus(
        *(scaled(_log_of(scope, factor), rational(count)) for factor, count in _factors(scope, argument))
    )


def _log_of(scope: Scope, factor: Term) -> Poly:
    match factor:
        case Fn("exp", (inner,)):
            return scope.normal(inner)
        case Fn("abs", (inner,)):
            return _log_of(scope, inner)
        case Big("product", var, domain, where, body):
            return scope.normal(Big("sum", var, domain, where, fn("logabs", body)))
        case Pow(base, exponent) if signs.has(scope, scope.normal(base), signs.NONZERO):
            return scope.normal(mul(exponent, fn("logabs", base)))
        case Pow(base):
            scope.doubt(Rel("=", base, ZERO))
    return arithmetic.atom(scope, fn("logabs", factor))


@lowers("exp")
@entrywise
def _exp(scope: Scope, term: Fn) -> Poly:
    return exponential(scope, scope.normal(term.args[0]))


@lowers("log", "logabs")
@entrywise
def _log(scope: Scope, term: Fn) -> Poly:
    return logarithm(scope, scope.normal(term.args[0]))


@lowers("abs")
@entrywise
def _abs(scope: Scope, term: Fn) -> Poly:
    inside = scope.normal(term.args[0])
    linear = all(len(monomial) < 2 and e == 1 for monomial in inside for _, e in monomial)
    if scope.depth and linear and not is_guarded(inside) and facts.is_integer(scope, inside):
        value = term_of(inside)  # as brackets, which a sum takes into its bounds
        return scope.normal(Cases(((value, Rel(">=", value, ZERO)), (neg(value), Rel("<", value, ZERO)))))
    return root(scope, inside, 1)


def spelled_out(name: str, arguments: tuple[Term, ...]) -> Term | None:
    """The definition of a function in terms of more basic ones."""
    x = arguments[0]
    up, down = fn("exp", x), fn("exp", neg(x))
    match name:
        case "sinh" | "cosh":
            return mul(HALF, sub(up, down) if name == "sinh" else add(up, down))
        case "tanh":
            return div(sub(up, down), add(up, down))
        case "asinh" | "acosh":
            return fn(
                "log", add(x, power(add(power(x, 2), ONE if name == "asinh" else MINUS_ONE), HALF.value))
            )
        case "atanh":
            return mul(HALF, fn("log", div(add(ONE, x), sub(ONE, x))))
        case "sign":
            return Cases(
                ((ONE, Rel(">", x, ZERO)), (MINUS_ONE, Rel("<", x, ZERO)), (ZERO, Rel("=", x, ZERO)))
            )
        case "max" | "min" if is_fn(x, name) and len(arguments) > 1:
            return fn(name, *x.args, *arguments[1:])
        case "max" | "min" if len(arguments) > 1:
            y = fn(name, *arguments[1:])
            return mul(HALF, add(x, y, mul(num(1 if name == "max" else -1), fn("abs", sub(x, y)))))
        case "max" | "min":
            return x
    return None


@lowers("sinh", "cosh", "tanh", "asinh", "acosh", "atanh", "sign", "max", "min")
@entrywise
@rewrite("definition of a function")
def _defined_function(scope: Scope, term: Fn) -> Poly:
    """Hyperbolic functions are exponentials, and their inverses logarithms.

    max(a, b) = (a + b + |a - b|) / 2.
    """
    return scope.normal(spelled_out(term.name, term.args) or term)
