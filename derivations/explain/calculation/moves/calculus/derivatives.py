"""The rules of differentiation. That a derivative is linear is in `linearity`."""

from collections.abc import Callable, Iterator

from derivations.explain.calculation.move import Rewrite, move
from derivations.explain.calculation.moves.matrices import scalar_and_word, transposed
from derivations.explain.calculation.pieces import (
    above_and_below,
    as_linear,
    difference,
    edited,
    exponent_sum,
    factors,
    inverted,
    product,
    quotient,
    raised,
    reciprocal,
    summands,
    total,
    without,
)
from derivations.explain.calculation.setting import Setting
from derivations.terms.algebra import Expr, call
from derivations.terms.build import (
    HALF,
    INFINITY,
    MINUS_INFINITY,
    MINUS_ONE,
    ONE,
    PI,
    TWO,
    divisor_of,
    fn,
    is_fn,
    mul,
)
from derivations.terms.fields.calculus import Antiderivative
from derivations.terms.nodes import (
    At,
    Big,
    Call,
    Derivative,
    Entry,
    Fn,
    Identity,
    Interval,
    Limit,
    Mul,
    Pow,
    Sym,
    Term,
)
from derivations.terms.shapes import shape_of, sides
from derivations.terms.traverse import family, substitute, subterms

_SLOPES: dict[str, Callable[[Expr], Expr]] = {
    "exp": lambda u: call("exp", u),
    "log": lambda u: 1 / u if any(shape_of(f.term) for f in factors(u.term)) else Expr(inverted(u.term)),
    "sin": lambda u: call("cos", u),
    "cos": lambda u: -call("sin", u),
    "tan": lambda u: 1 / call("cos", u) ** 2,
    "sinh": lambda u: call("cosh", u),
    "cosh": lambda u: call("sinh", u),
    "tanh": lambda u: 1 - call("tanh", u) ** 2,
    "asin": lambda u: 1 / (1 - u**2) ** HALF,
    "acos": lambda u: -(1 / (1 - u**2) ** HALF),
    "atan": lambda u: 1 / (1 + u**2),
    "abs": lambda u: call("sign", u),
    "erf": lambda u: 2 / Expr(PI) ** HALF * call("exp", -(u**2)),
    "gamma": lambda u: call("gamma", u) * call("digamma", u),
}


def _slope(term: Term, by: Term, setting: Setting) -> Term | None:
    """The a of a x + b."""
    line = (
        as_linear(term, by)
        if isinstance(by, Sym) and not (by.indices or by.shape or shape_of(term))
        else None
    )
    return line[0] if line and not setting.depends(Fn("", line), by) else None


def chained(outer: Term, inner: Term, term: Derivative, setting: Setting, words: str) -> Rewrite:
    if inner is term.by:
        return Rewrite(outer, words)
    slope = _slope(inner, term.by, setting) or Derivative(inner, term.by)
    return Rewrite(mul(outer, slope), f"{words}, with the chain rule")


@move(Derivative, cost=0.9, always=2)
def _of_linear(term: Derivative, setting: Setting) -> Iterator[Rewrite]:
    body, by = term.body, term.by
    if body is not by and (slope := _slope(body, by, setting)):
        yield Rewrite(slope, "derivative of a linear function")
    elif shape_of(body) and shape_of(by) and isinstance(body, Mul) and body.args[-1] is by:
        if not setting.depends(matrix := mul(*body.args[:-1]), by):
            yield Rewrite(matrix, "the Jacobian of a linear map is its matrix")


@move(Derivative, cost=0.8, always=2)
def _of_variable(term: Derivative, setting: Setting) -> Iterator[Rewrite]:
    body, by = term.body, term.by
    if shape_of(by) or not isinstance(body, Sym | Entry) or type(body) is not type(by):
        return
    if body is by:
        yield Rewrite(ONE, "derivative of the variable itself")
    elif isinstance(body, Sym) and isinstance(by, Sym) and family(body) == family(by):
        deltas = (fn("delta", a, b) for a, b in zip(body.indices, by.indices, strict=True) if a is not b)
        yield Rewrite(mul(*deltas), "an entry depends on itself alone")
    elif isinstance(body, Entry) and isinstance(by, Entry) and body.matrix is by.matrix:
        pairs = zip(body.fields[1:], by.fields[1:], strict=True)
        yield Rewrite(
            mul(*(fn("delta", a, b) for a, b in pairs if a is not b)), "an entry depends on itself alone"
        )


@move(Derivative, always=6)
def of_function(term: Derivative, setting: Setting) -> Iterator[Rewrite]:
    body, by = term.body, term.by
    if shape_of(body) or not setting.depends(body, by):
        return
    match body:
        case Fn("log", (Fn("abs", (inner,)),)):
            yield chained(
                reciprocal(inner), inner, term, setting, r"derivative of $\log \lvert \cdot \rvert$"
            )
        case Fn(name, (inner,)) if name in _SLOPES:
            yield chained(_SLOPES[name](Expr(inner)).term, inner, term, setting, f"derivative of {name}")
        case Pow(base, exponent) if exponent is HALF and base is not by:
            yield chained(reciprocal(mul(TWO, body)), base, term, setting, "derivative of a root")
        case Pow(base, exponent) if not setting.depends(exponent, by):
            yield chained(
                product(exponent, raised(base, exponent_sum([exponent, MINUS_ONE]))),
                base,
                term,
                setting,
                "power rule",
            )
        case Pow(base, exponent) if not setting.depends(base, by):
            yield chained(mul(body, fn("log", base)), exponent, term, setting, "derivative of an exponential")
        case Antiderivative(inner, at) if at is by:
            yield Rewrite(inner, "the derivative undoes the integral")
        case Big("integral", var, Interval(low, high), body=inner) if not setting.depends(
            Fn("", (low, inner)), by
        ):
            yield chained(
                substitute(inner, {var: high}), high, term, setting, "fundamental theorem of calculus"
            )
        case Call(args=(inner,)) if (
            not body.is_implicit and not shape_of(inner) and not setting.definitions.meaning(body)
        ):
            slope = body.but(orders=(sum(body.orders) + 1,))
            yield (
                Rewrite(mul(slope, Derivative(inner, by)), "chain rule")
                if inner is not by
                else Rewrite(slope, "the same derivative, with a prime")
            )


@move(Derivative, always=6)
def _of_product(term: Derivative, setting: Setting) -> Iterator[Rewrite]:
    body, by = term.body, term.by
    if not isinstance(body, Mul) or (shape_of(by) and any(shape_of(f.term) for f in factors(body))):
        return
    own = factors(body)
    moving = [place for place, factor in enumerate(own) if setting.depends(factor.term, by)]
    if any(own[place].divides for place in moving):
        top, bottom = above_and_below(body)
        slope = difference(mul(Derivative(top, by), bottom), mul(top, Derivative(bottom, by)))
        yield Rewrite(quotient(slope, Pow(bottom, TWO)), "quotient rule")
    elif len(moving) > 1:
        yield Rewrite(total(edited(body, {n: Derivative(own[n].term, by)}) for n in moving), "product rule")


@move(Derivative, always=4)
def _gradient(term: Derivative, setting: Setting) -> Iterator[Rewrite]:
    """The gradient of tr(U X V) is Uᵀ Vᵀ, and that of tr(U Xᵀ V) is V U. A scalar is its own trace."""
    x, body = term.by, term.body
    if not shape_of(x) or shape_of(body):
        return
    if body is fn("det", x):
        yield Rewrite(mul(body, transposed(Pow(x, MINUS_ONE))), "gradient of the determinant")
    word = [factor.value for factor in factors(body.args[0] if is_fn(body, "tr") else body)]
    moving = [place for place, part in enumerate(word) if setting.depends(part, x)]
    if not moving or not all(map(shape_of, word)) or any(word[n] not in (x, transposed(x)) for n in moving):
        return
    around = ([*word[n + 1 :], *word[:n]] for n in moving)
    parts = [
        mul(*(map(transposed, reversed(rest)) if word[n] is x else rest)) if rest else Identity(sides(x)[0])
        for n, rest in zip(moving, around, strict=True)
    ]
    noun = "trace" if is_fn(body, "tr") else "quadratic form" if moving[1:] else "linear form"
    yield Rewrite(total(parts[::-1] if is_fn(body, "tr") else parts), f"gradient of a {noun}")


@move(Derivative, say="derivative of an inverse matrix", always=6)
def _of_inverse(term: Derivative, _: Setting) -> Iterator[Term]:
    if shape_of(term.body) and not shape_of(term.by) and (matrix := divisor_of(term.body)):
        yield mul(MINUS_ONE, term.body, Derivative(matrix, term.by), term.body)


@move(Derivative, cost=0.7, differentiate=5)
def _of_square_norm(term: Derivative, _: Setting) -> Iterator[Rewrite]:
    """Of A x + b."""
    match term.body:
        case Pow(Fn("norm", (inner,)), exponent) if exponent is TWO and shape_of(term.by):
            moving = [part for part in summands(inner) if term.by in subterms(part)]
            own = factors(moving[0]) if len(moving) == 1 else ()
            if (
                own
                and own[-1].term is term.by
                and term.by not in subterms(without(moving[0], [len(own) - 1]))
            ):
                scalar, word = scalar_and_word(without(moving[0], [len(own) - 1]))
                new = product(TWO, scalar, *map(transposed, reversed(word)), inner)
                yield Rewrite(new, "gradient of a squared norm, with the chain rule")


@move(Limit, say="by continuity, insert the limit", always=5)
def _continuous(term: Limit, _: Setting) -> Iterator[Term]:
    below = (part.base for part in subterms(term.body) if divisor_of(part) and isinstance(part, Pow))
    if term.point not in (INFINITY, MINUS_INFINITY) and not any(term.var in subterms(it) for it in below):
        yield substitute(term.body, {term.var: term.point})


@move(At, always=2, differentiate=2)
def _insert(term: At, setting: Setting) -> Iterator[Rewrite]:
    if any(isinstance(part, Derivative) for part in subterms(term.body)):
        return
    if term.value in (INFINITY, MINUS_INFINITY):
        yield Rewrite(Limit(term.var, term.value, "", term.body), "a value at infinity is a limit")
    else:
        yield Rewrite(substitute(term.body, {term.var: term.value}), "insert the value")
