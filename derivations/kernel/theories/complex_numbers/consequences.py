"""Facts about complex numbers that are plain as they are written, and hidden once they are split."""

from collections.abc import Iterator, Sequence

from derivations.kernel.core.domains import is_unbounded
from derivations.terms.build import ONE, ZERO, factors_of, fn, is_fn, mul, power
from derivations.terms.fields.complex_numbers import adjoint, is_complex
from derivations.terms.nodes import Add, Big, Mul, Num, Pow, Property, Range, Rel, Sym, Term
from derivations.terms.shapes import shape_of, sides
from derivations.terms.traverse import children, map_children, subterms


def _is_size(term: Term) -> bool:
    return is_fn(term, "abs", "norm") and not shape_of(term) and is_complex(term.args[0])


def _is_nonnegative(term: Term) -> bool:
    match term:
        case Num(value):
            return value >= 0
        case Mul(args):
            return all(map(_is_nonnegative, args))
        case Pow(base, Num()):
            return _is_nonnegative(base)
    return is_fn(term, "abs", "norm") and not shape_of(term)


def _square(term: Term) -> Term:
    return mul(*(power(factor, 2) for factor in factors_of(term)))


def squared(statement: Term) -> Term | None:
    """The same statement on the squares, if it compares moduli."""
    if isinstance(statement, Rel) and all(map(_is_nonnegative, children(statement))):
        if any(_is_size(factor) for side in children(statement) for factor in factors_of(side)):
            return map_children(statement, _square)
    return None


def of_premise(premise: Term, vectors: Sequence[Term]) -> Iterator[Term]:
    """Scalar equations that follow from one between columns: its inner products, and its norm."""
    if (
        isinstance(premise, Rel)
        and premise.op == "="
        and (shape := shape_of(premise.left))
        and shape[1] is ONE
    ):
        if premise.right is not ZERO:
            yield map_children(premise, lambda side: power(fn("norm", side), 2))
        for vector in (vector for vector in vectors if shape_of(vector) == shape):
            yield Rel("=", *(ZERO if s is ZERO else mul(adjoint(vector), s) for s in children(premise)))


def of_definite(premise: Property, vectors: Sequence[Term]) -> Iterator[Term]:
    """A positive semidefinite matrix is Hermitian, and its quadratic form is not negative."""
    for matrix in premise.args:
        yield Rel("=", adjoint(matrix), matrix)
        for vector in (vector for vector in vectors if sides(vector)[0] is sides(matrix)[0]):
            yield Rel(">=", fn("Re", mul(adjoint(vector), matrix, vector)), ZERO)


def columns(statements: Sequence[Term]) -> list[Term]:
    parts = (part for statement in statements for part in subterms(statement) if isinstance(part, Sym))
    return [
        *dict.fromkeys(part for part in parts if part.shape and part.shape[1] is ONE and not part.indices)
    ]


def _evaluated(term: Term) -> Iterator[Term]:
    """The parts that have a value wherever `term` has."""
    yield term
    if isinstance(term, Rel | Add | Mul | Pow) or is_fn(term, "abs", "Re", "Im"):
        for child in children(term):
            yield from _evaluated(child)


def bounds(claim: Term) -> Iterator[Term]:
    """Cauchy and Schwarz's inequality and the triangle inequality, for what an inequality measures."""
    if not isinstance(claim, Rel) or claim.op in ("=", "!="):
        return
    for z in dict.fromkeys(part.args[0] for part in _evaluated(claim) if is_fn(part, "abs", "Re", "Im")):
        if shape_of(z) or not is_complex(z):
            continue
        size = fn("abs", z)
        match z:
            case Mul(args) if (
                shape_of(args[0]) and sides(args[0])[0] is ONE and shape_of(rest := mul(*args[1:]))
            ):
                lengths = fn("norm", fn("transpose", args[0])), fn("norm", rest)
                if sides(rest) == sides(args[0])[::-1]:
                    yield Rel("<=", power(size, 2), _square(mul(*lengths)))
                    yield Rel("<=", size, mul(*lengths))
            case Big("sum", domain=Range() as domain, body=body) if not is_unbounded(domain):
                yield Rel("<=", size, z.but(body=fn("abs", body)))
                if isinstance(body, Mul) and len(body.args) == 2 and not any(map(shape_of, body.args)):
                    sums = (z.but(body=power(fn("abs", factor), 2)) for factor in body.args)
                    yield Rel("<=", power(size, 2), mul(*sums))
