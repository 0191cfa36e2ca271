"""The ends of a spectrum, as certified roots of the characteristic polynomial."""

from functools import partial, reduce

from flint import fmpq, fmpq_mat

from derivations.evaluate import hooks
from derivations.evaluate.closures.binding import blaming
from derivations.evaluate.closures.compiler import Compiler, Scope
from derivations.evaluate.numbers.jets import Value
from derivations.evaluate.numbers.matrices import entries, extent, rows_of, times, transpose
from derivations.evaluate.numbers.scalars import EXACT, square_root
from derivations.evaluate.numbers.signals import GiveUpError, UndefinedError
from derivations.evaluate.numbers.special import larger, smaller
from derivations.evaluate.points.point import Closure
from derivations.terms.fields.bounds import GREATEST_EIGENVALUE, LEAST_EIGENVALUE, SPECTRAL, SPECTRAL_NORM
from derivations.terms.nodes import Fn


def _eigenvalues(matrix: Value) -> list[Value]:
    """A rational one is exact."""
    if any(type(item) not in EXACT for item in entries(matrix)):
        raise GiveUpError("eigenvalues are evaluated only of an exact matrix")
    found: list[Value] = []
    for factor, _ in fmpq_mat(rows_of(matrix)).charpoly().factor()[1]:
        if factor.degree() == 1:
            found.append(-fmpq(factor[0]) / factor[1])
            continue
        pairs: list[Value] = factor.complex_roots()
        roots = [root for root, _ in pairs]
        if not all(root.imag.is_zero() for root in roots):
            raise UndefinedError
        found += [root.real for root in roots]
    return found


def _end(compiler: Compiler, name: str, matrix: Value) -> Value:
    height, width = extent(matrix)
    compiler.point.spend(20 * min(height, width) ** 3 + height * width * min(height, width))
    choose = larger if name in (GREATEST_EIGENVALUE, SPECTRAL_NORM) else smaller
    if name in (GREATEST_EIGENVALUE, LEAST_EIGENVALUE):
        return reduce(choose, _eigenvalues(matrix))
    gram = times(transpose(matrix), matrix) if height >= width else times(matrix, transpose(matrix))
    return square_root(reduce(choose, _eigenvalues(gram)))


@hooks.evaluates(Fn, *SPECTRAL)
def _spectral(compiler: Compiler, term: Fn, scope: Scope) -> Closure:
    return blaming(term, partial(_end, compiler, term.name), compiler.compile(term.args[0], scope))
