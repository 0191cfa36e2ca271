"""Matrices as words. A monomial holds at most one word: a product of letters, none of which is a sum."""

from collections.abc import Callable, Sequence

from flint import fmpq

from derivations.errors import UnsupportedError
from derivations.kernel.core import arithmetic
from derivations.kernel.core.extensions import matrix_atom, matrix_product, written_as
from derivations.kernel.core.polynomials import UNIT, Poly, matrix_shape, plus, scaled, single
from derivations.kernel.core.record import rewrite
from derivations.kernel.core.scope import Scope, lowers, remembered
from derivations.kernel.theories.matrices import entries, relations
from derivations.kernel.theories.matrices.letters import Word, by_word, is_square, letters, rotations
from derivations.kernel.theories.sums import totals
from derivations.terms.build import ONE, add, fn, is_fn, mul, num
from derivations.terms.fields.probability import Conditional
from derivations.terms.nodes import (
    Big,
    Blocks,
    Call,
    Expect,
    Fn,
    Identity,
    Num,
    Pow,
    Sym,
    Table,
    Term,
)
from derivations.terms.shapes import block_sizes, dimension, shape_of, sides
from derivations.terms.traverse import plainness

SELECTOR = "#selector"
"""The name of the letter that places a block. Its arguments are the block's number and all blocks' sizes."""


def linearly(scope: Scope, poly: Poly, image: Callable[[Word], Poly]) -> Poly:
    return plus(*(arithmetic.times(scope, factor, image(own)) for own, factor in by_word(poly).items()))


def product(scope: Scope, left: Poly, right: Poly) -> Poly:
    """The product of two matrices whose shapes fit. Either may be a scalar."""
    scope.meter.spend(len(left) * len(right) // 2)
    return linearly(
        scope, left, lambda first: linearly(scope, right, lambda second: word(scope, first + second))
    )


@matrix_product()
def chained(scope: Scope, factors: Sequence[Poly]) -> list[Poly]:
    """Multiply matrices in order. That gives scalars, from the runs that are 1×1, and at most one matrix."""
    scalars: list[Poly] = []
    runs: list[Poly] = []
    for factor in factors:
        own = matrix_shape(factor)
        if own and runs and (matrix_shape(runs[-1]) or own)[1] is own[0]:
            factor = product(scope, runs.pop(), factor)
        if not factor:
            return [{}]
        (runs if matrix_shape(factor) else scalars).append(factor)
    if len(runs) > 1:
        raise UnsupportedError("the shapes of a product do not fit")
    return scalars + runs


@remembered
def word(scope: Scope, own: Word) -> Poly:
    """The normal form of a product of letters."""
    own = tuple(letter for letter in own if not isinstance(letter, Identity)) or own[:1]
    if not own:
        return UNIT
    if (result := relations.reduced(scope, own)) is not None:
        return result
    cuts = [place for place, letter in enumerate(own) if sides(letter)[0] is ONE]
    cuts += [len(own)] * (sides(own[-1])[1] is ONE)
    if len(cuts) < 2:
        return single(mul(*own))
    scalar, rest = own[cuts[0] : cuts[1]], own[: cuts[0]] + own[cuts[1] :]
    return arithmetic.times(scope, _traced(scope, scalar), word(scope, rest))


@matrix_atom()
def _letter(scope: Scope, atom: Term) -> Poly:
    """A matrix that no rewrite takes apart is a word of one letter."""
    return word(scope, (atom,))


def spliced(scope: Scope, before: Word, middle: Poly, after: Word) -> Poly:
    return linearly(scope, middle, lambda own: word(scope, before + own + after))


@lowers(Identity)
def _identity(scope: Scope, term: Identity) -> Poly:
    return word(scope, (Identity(dimension(term.size)),)) if shape_of(term) else UNIT


@lowers("transpose")
def _transpose(scope: Scope, term: Fn) -> Poly:
    return transposed(scope, scope.normal(term.args[0]))


def transposed(scope: Scope, poly: Poly) -> Poly:
    return linearly(scope, poly, lambda own: _reversed(scope, own))


@remembered
@rewrite("transpose")
def _reversed(scope: Scope, own: Word) -> Poly:
    """(A B)ᵀ = Bᵀ Aᵀ, and transposition passes into inverses, sums and expectations."""
    result = UNIT
    for letter in reversed(own):
        result = product(scope, result, _turned(scope, letter))
    return result


def _turned(scope: Scope, letter: Term) -> Poly:
    match letter:
        case Fn("transpose", (inner,)):
            return word(scope, (inner,))
        case Fn("kron", (first, second)):
            return scope.normal(fn("kron", fn("transpose", first), fn("transpose", second)))
        case Identity():
            return word(scope, (letter,))
        case Pow(base, exponent):
            return scope.normal(Pow(fn("transpose", base), exponent))
        case Table(row, column, body, (rows, columns)):
            return scope.normal(Table(column, row, body, (columns, rows)))
        case Expect(body, law):
            return scope.normal(Expect(fn("transpose", body), law))
        case Conditional("E", (body,)) as mean:
            return scope.normal(mean.but(args=(fn("transpose", body),)))
        case Big("total"):
            binders, guards, body = totals.opened(scope, letter)
            return totals.total(scope, binders, guards, fn("transpose", body))
    return word(scope, (fn("transpose", letter),))


@lowers("tr")
def _trace(scope: Scope, term: Fn) -> Poly:
    return trace(scope, scope.normal(term.args[0]))


def trace(scope: Scope, poly: Poly) -> Poly:
    return linearly(scope, poly, lambda own: _cyclic(scope, own))


@remembered
@rewrite("cyclic trace")
def _cyclic(scope: Scope, own: Word) -> Poly:
    """tr(A B) = tr(B A) = tr(Bᵀ Aᵀ), tr I = n, and a 1×1 matrix is its own trace."""
    if not own or isinstance(own[0], Identity):
        return scope.normal(sides(own[0])[0]) if own else UNIT
    for turn in rotations(own):
        if sides(turn[0])[0] is ONE:
            return word(scope, turn)
    for turn in rotations(own):
        if (result := relations.reduced(scope, turn)) is not None:
            return trace(scope, result)
    return _traced(scope, own)


def _traced(scope: Scope, own: Word) -> Poly:
    """The trace of a word that no rule shortens."""
    if scope.style.entries:
        return entries.summed_diagonal(scope, own)
    for place, letter in enumerate(own):
        if totals.is_total(letter):
            binders, guards, body = totals.opened(scope, letter)
            return totals.total(scope, binders, guards, fn("tr", mul(*own[:place], body, *own[place + 1 :])))
        if is_fn(letter, "kron") and len(own) == 1 and all(map(is_square, letter.args)):
            return scope.normal(mul(*(fn("tr", factor) for factor in letter.args)))
    spellings = {mul(*turn): UNIT[()] for turn in _turns(own)}
    for mirror, factor in _mirror_image(scope, own):
        for turn in _turns(mirror):
            if spellings.setdefault(mul(*turn), factor) != factor:
                return {}
    least = min(spellings, key=plainness)
    return scaled(arithmetic.atom(scope, fn("tr", least)), spellings[least])


def _turns(own: Word) -> list[Word]:
    return [own] if sides(own[0])[0] is ONE else rotations(own)


def _mirror_image(scope: Scope, own: Word) -> list[tuple[Word, fmpq]]:
    """The transposed word and its sign, if the transpose of each letter is a letter again."""
    mirror: Word = ()
    factor = UNIT[()]
    for letter in reversed(own):
        match list(_turned(scope, letter).items()):
            case [(((atom, 1),), sign)] if shape_of(atom) and sign in (1, -1):
                mirror, factor = mirror + letters(atom), factor * sign
            case _:
                return []
    return [(mirror, factor)] if len(mirror) == len(own) else []


@written_as("tr", Call)
def _written(term: Term) -> Term | None:
    """The trace of a scalar is that scalar, and the letter that places block k is S_k."""
    match term:
        case Fn("tr", (inner,)) if not shape_of(inner):
            return inner
        case Call(name, (Num() as place, *_), _, shape) if name == SELECTOR:
            return Sym("S", (num(place.value + 1),), shape)
    return None


def selector(place: int, sizes: tuple[Term, ...]) -> Term:
    if len(sizes) == 1:
        return Identity(sizes[0])
    return Call(SELECTOR, (num(place), *sizes), (), (dimension(add(*sizes)), sizes[place]))


def selectors_like(letter: Term) -> list[Term]:
    """All the selectors of the partition that `letter` is one of, if it is one."""
    if not isinstance(letter, Call) or letter.name != SELECTOR:
        return []
    return [selector(place, letter.args[1:]) for place in range(len(letter.args) - 1)]


@lowers(Blocks)
@rewrite("blocks")
def _blocks(scope: Scope, term: Blocks) -> Poly:
    """A block matrix is Σ S_i B_ij S_jᵀ, where S_iᵀ S_j = δ_ij I and Σ S_i S_iᵀ = I."""
    heights, widths = block_sizes(term)
    parts = []
    for i, row in enumerate(term.rows):
        for j, block in enumerate(row):
            left = scope.normal(selector(i, heights))
            right = scope.normal(fn("transpose", selector(j, widths)))
            parts.append(product(scope, product(scope, left, scope.normal(block)), right))
    return plus(*parts)


@lowers("kron")
def _kronecker(scope: Scope, term: Fn) -> Poly:
    def joined(first: Word, second: Word) -> Poly:
        if not first or not second:
            return word(scope, first + second)
        if isinstance(first[0], Identity) and isinstance(second[0], Identity):
            return scope.normal(Identity(sides(term)[0]))
        return word(scope, (fn("kron", mul(*first), mul(*second)),))

    left, right = map(scope.normal, term.args)
    return linearly(scope, left, lambda first: linearly(scope, right, lambda second: joined(first, second)))


@lowers("vec")
@rewrite("vec")
def _stacked(scope: Scope, term: Fn) -> Poly:
    """vec is linear, and leaves a column as it is."""

    def stacked(own: Word) -> Poly:
        return word(scope, own if not own or sides(own[-1])[1] is ONE else (fn("vec", mul(*own)),))

    return linearly(scope, scope.normal(term.args[0]), stacked)
