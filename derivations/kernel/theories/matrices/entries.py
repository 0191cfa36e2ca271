"""Matrices by their entries. A matrix is extended beyond its shape in some way that no premise speaks of."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise

from derivations.kernel.core import arithmetic, brackets, hypotheses
from derivations.kernel.core.domains import conditions
from derivations.kernel.core.lifting import entrywise, table
from derivations.kernel.core.polynomials import Poly, brackets_of, plus, product_term, scaled, without
from derivations.kernel.core.record import rewrite
from derivations.kernel.core.scope import Binders, Quantifier, Scope, lowers
from derivations.kernel.theories.matrices import words
from derivations.kernel.theories.matrices.letters import Word
from derivations.kernel.theories.sums import naming, totals
from derivations.terms.build import INTEGERS, ONE, ZERO, add, all_of, fn, is_integer, mul, power
from derivations.terms.fields.probability import Conditional
from derivations.terms.nodes import Big, Call, Entry, Expect, Fn, ForAll, Identity, Num, Rel, Sym, Table, Term
from derivations.terms.shapes import entry_of, shape_of, sides
from derivations.terms.traverse import free_symbols, sort_key, substitute


def positions(scope: Scope, sizes: list[Term]) -> tuple[list[Term], Binders, tuple[Term, ...]]:
    """An index for each size, with its binder and guards. Along a size of 1 the index is 1."""
    names = scope.fresh(len(sizes))
    running = [(var, size) for var, size in zip(names, sizes, strict=True) if size is not ONE]
    guards = tuple(Rel("<=", *pair) for var, size in running for pair in ((ONE, var), (var, size)))
    indices: list[Term] = [ONE if size is ONE else var for var, size in zip(names, sizes, strict=True)]
    return indices, tuple((var, INTEGERS) for var, _ in running), guards


@lowers("hadamard")
@entrywise
def _hadamard(scope: Scope, term: Fn) -> Poly:
    return scope.normal(mul(*term.args))


@lowers("diag", "diagonal")
def _diagonal(scope: Scope, term: Fn) -> Poly:
    (inner,) = term.args
    if term.name == "diagonal":
        return table(scope, sides(term), lambda i, _: entry_of(inner, i, i))
    column = inner if sides(inner)[1] is ONE else fn("transpose", inner)
    return table(scope, sides(term), lambda i, j: mul(fn("delta", i, j), entry_of(column, i, ONE)))


@lowers(Table)
def _table(scope: Scope, term: Table) -> Poly:
    (i, j), binders, guards = positions(scope, list(sides(term)))
    body = substitute(term.body, {term.row: i, term.column: j})
    if not shape_of(term):
        return scope.normal(body)
    row, column = scope.fresh(2)

    def letter(varying: Term) -> Poly:
        match varying:
            case Entry(matrix, a, b) if sides(matrix) == sides(term) and (a, b) == (i, j):
                if free_symbols(matrix).isdisjoint((row, column)):
                    return scope.normal(matrix)
            case Fn("when", (condition,)) if condition is brackets.tidied(inner, Rel("=", i, j)):
                if sides(term)[0] is sides(term)[1]:
                    return scope.normal(Identity(sides(term)[0]))
        return words.word(scope, (naming.closed(Table(row, column, varying, sides(term))),))

    inner, parts = hypotheses.under(scope, binders, guards), []
    for monomial, coefficient in inner.normal(body).items():
        guarded = bool(brackets_of(monomial)) and bool(conditions(product_term(monomial)))
        fixed = tuple(f for f in monomial if not guarded and free_symbols(f[0]).isdisjoint((row, column)))
        parts.append(
            arithmetic.times(
                scope, {fixed: coefficient}, letter(product_term(without(monomial, *dict(fixed))))
            )
        )
    return plus(*parts)


@lowers(Entry)
def _entry(scope: Scope, term: Entry) -> Poly:
    row, column = scope.tidy(term.row), scope.tidy(term.column)
    return words.linearly(scope, scope.normal(term.matrix), lambda own: _of_word(scope, own, row, column))


@rewrite("entry of a product")
def _of_word(scope: Scope, own: Word, row: Term, column: Term) -> Poly:
    """(A B)_ij = Σ_k A_ik B_kj."""
    if len(own) < 2:
        return _of_letter(scope, own[0], row, column) if own else scope.normal(ONE)
    inner, binders, guards = positions(scope, [sides(letter)[0] for letter in own[1:]])
    factors = [
        Entry(letter, *pair) for letter, pair in zip(own, pairwise([row, *inner, column]), strict=True)
    ]
    return totals.total(scope, binders, guards, mul(*factors))


def summed_diagonal(scope: Scope, own: Word) -> Poly:
    indices, binders, guards = positions(scope, [sides(letter)[0] for letter in own])
    factors = [
        Entry(letter, *pair) for letter, pair in zip(own, pairwise([*indices, indices[0]]), strict=True)
    ]
    return totals.total(scope, binders, guards, mul(*factors))


def _of_letter(scope: Scope, letter: Term, row: Term, column: Term) -> Poly:
    match letter:
        case Identity():
            return scope.normal(fn("delta", row, column))
        case Fn("transpose", (inner,)):
            return scope.normal(Entry(inner, column, row))
        case Table(i, j, body):
            return scope.normal(substitute(body, {i: row, j: column}))
        case Expect(body, law):
            return scope.normal(Expect(Entry(body, row, column), law))
        case Conditional("E", (body,)) as mean:
            return scope.normal(mean.but(args=(Entry(body, row, column),)))
        case Big("total"):
            binders, guards, body = totals.opened(scope, letter)
            return totals.total(scope, binders, guards, Entry(body, row, column))
        case Call(words.SELECTOR, (Num(place), *sizes)):
            return scope.normal(fn("delta", row, add(column, *sizes[: int(place)])))
    return _oriented(scope, letter, row, column)


def _oriented(scope: Scope, letter: Term, row: Term, column: Term) -> Poly:
    """Of the entries of a letter and of its transpose, where that is a letter too, take the lesser."""
    atom = Entry(letter, row, column)
    if sides(letter)[0] is sides(letter)[1]:
        match list(scope.normal(fn("transpose", letter)).items()):
            case [(((mirror, 1),), sign)] if type(mirror) is type(letter) and sign in (1, -1):
                other = Entry(mirror, column, row)
                if other is atom and sign == -1:
                    return {}
                if sort_key(other) < sort_key(atom):
                    return scaled(arithmetic.atom(scope, other), sign)
    return arithmetic.atom(scope, atom)


def equation(at: Quantifier, matrix: Term) -> Callable[[Scope], None]:
    """That each entry of `matrix` is 0, put in normal form now and learnt once the result is called."""
    (row, column), binders, guards = positions(at.inner, list(sides(matrix)))
    inner = hypotheses.under(at.inner, binders, guards)
    variables = tuple(var for var, _ in binders)
    where = all_of(at.where, *map(is_integer, variables), *guards)
    entry = inner.tidy(Entry(matrix, row, column))
    sources = at.fact(None).sources
    statement = ForAll(at.vars + variables, where, Rel("=", entry, ZERO))
    return lambda scope: hypotheses.assume(scope, statement, sources)


def diagonal_entry(scope: Scope, matrix: Term) -> tuple[Sym, Term] | None:
    """An index and the entry there, if `matrix` is a table that is 0 off its diagonal."""
    if not isinstance(matrix, Table):
        return None
    (i, j), binders, guards = positions(scope, list(sides(matrix)))
    if totals.total(scope, binders, (*guards, Rel("!=", i, j)), power(Entry(matrix, i, j), 2)):
        return None
    return binders[0][0], Entry(matrix, i, i)
