"""Where complex values meet real ones: parts, moduli and relations."""

from collections.abc import Callable
from contextlib import suppress

from derivations.evaluate import hooks
from derivations.evaluate.closures.binding import blaming
from derivations.evaluate.closures.compiler import Compiler, Scope
from derivations.evaluate.closures.findings import TESTS, Finding, relation_holds
from derivations.evaluate.numbers import complexes
from derivations.evaluate.numbers.complexes import Complex
from derivations.evaluate.numbers.digits import show
from derivations.evaluate.numbers.jets import Value
from derivations.evaluate.numbers.scalars import whole_power
from derivations.evaluate.numbers.signals import NoValueError, TooCloseError, UnsureError
from derivations.evaluate.points.point import Closure
from derivations.evaluate.points.survey import Survey
from derivations.evaluate.points.unknowns import ORDER, Key, Unknown
from derivations.evaluate.theories.complex_numbers.values import (
    IS_COMPLEX,
    compiled,
    is_complex,
    out_of_reach,
)
from derivations.terms.build import REALS, ZERO, all_of, any_of, fn, neg
from derivations.terms.fields import complex_numbers
from derivations.terms.fields.complex_numbers import is_source, part_of
from derivations.terms.nodes import (
    Blocks,
    Call,
    Const,
    Finite,
    Fn,
    Member,
    Num,
    Pow,
    Property,
    Rel,
    Sym,
    Term,
)
from derivations.terms.printing import latex
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import children, family

_MOST_ROWS = 12
_MEASURES: dict[str, Callable[[Complex], Value]] = {
    "Re": lambda z: z.filled[0],
    "Im": lambda z: z.filled[1],
    "arg": complexes.angle,
    "abs": complexes.size,
    "norm": complexes.size,
}


@hooks.surveys(Const, "i")
@hooks.surveys(Sym)
@hooks.surveys(Call)
def _note(survey: Survey, term: Term) -> None:
    if is_source(term):
        survey.notes[IS_COMPLEX] = True


@hooks.evaluates(Fn, "conjugate")
def _of_real(compiler: Compiler, term: Fn, scope: Scope) -> Closure:
    return compiler.compile(term.args[0], scope)


@hooks.refines(Fn, *_MEASURES)
def _measure(compiler: Compiler, term: Fn, scope: Scope) -> Closure | None:
    (inner,) = term.args
    if term.name in ("abs", "norm") and not is_complex(compiler.survey, inner):
        return None
    if term.name in ("abs", "arg") and shape_of(inner):
        raise out_of_reach(term)
    return blaming(term, _MEASURES[term.name], compiled(compiler, inner, scope))


@hooks.refines(Pow)
def _even_power(compiler: Compiler, term: Pow, scope: Scope) -> Closure | None:
    """This stays exact, and has a derivative at zero."""
    if IS_COMPLEX not in compiler.survey.notes:
        return None
    match term:
        case Pow(Fn("abs" | "norm", (inner,)) as size, Num(count)) if count % 2 == 0 and not shape_of(size):
            value = compiled(compiler, inner, scope)
            return blaming(term, lambda z: whole_power(complexes.squared_size(z), int(count) // 2), value)
    return None


@hooks.refines(Const, "i")
@hooks.refines(Sym)
@hooks.refines(Call)
def _only_real(compiler: Compiler, term: Term, scope: Scope) -> Closure | None:
    """Whoever asks the compiler for a value takes it to be real."""
    survey = compiler.survey
    if IS_COMPLEX in survey.notes and is_complex(survey, term):
        raise out_of_reach(term)
    return None


def _in_parts(relation: Rel) -> Term:
    """An order between complex numbers says that they differ by a real one."""
    re, im = ([fn(name, side) for side in children(relation)] for name in ("Re", "Im"))
    if relation.op == "!=":
        return any_of(Rel("!=", *re), Rel("!=", *im))
    return all_of(Rel(relation.op, *re), Rel("=", *im))


def _relates_complex(survey: Survey, statement: Term) -> bool:
    return IS_COMPLEX in survey.notes and any(is_complex(survey, side) for side in children(statement))


@hooks.restates(Rel, *ORDER)
def _ordered(relation: Rel) -> Term | None:
    return _in_parts(relation) if any(map(complex_numbers.is_complex, children(relation))) else None


@hooks.refines(Rel, *TESTS)
def _condition(compiler: Compiler, term: Rel, scope: Scope) -> Closure | None:
    return compiler.compile(_in_parts(term), scope) if _relates_complex(compiler.survey, term) else None


@hooks.refines(Member)
def _membership(compiler: Compiler, term: Member, scope: Scope) -> Closure | None:
    if not _relates_complex(compiler.survey, term):
        return None
    if isinstance(term.set, Finite):
        return compiler.compile(any_of(*(Rel("=", term.element, item) for item in term.set.items)), scope)
    if term.set is not REALS:
        raise out_of_reach(term)
    return compiler.compile(Rel("=", fn("Im", term.element), ZERO), scope)


@hooks.refines(Property, "positive definite", "positive semidefinite", "invertible")
def _property(compiler: Compiler, term: Property, scope: Scope) -> Closure | None:
    """P + iQ has each of these just if ((P, -Q), (Q, P)) has."""
    if not _relates_complex(compiler.survey, term):
        return None
    parts = ((fn("Re", arg), fn("Im", arg)) for arg in term.args)
    return compiler.compile(term.but(args=tuple(Blocks(((p, neg(q)), (q, p))) for p, q in parts)), scope)


@hooks.judges(Rel, *TESTS)
def _relation(compiler: Compiler, term: Rel, scope: Scope) -> Callable[[], Finding] | None:
    if not _relates_complex(compiler.survey, term):
        return None
    left, right = (compiled(compiler, side, scope) for side in children(term))

    def holds(a: Complex, b: Complex) -> bool:
        if term.op in ORDER:
            return relation_holds("=", a.im, b.im) and relation_holds(term.op, a.re, b.re)
        zero = Complex(0) * (a - b)
        return relation_holds(term.op, (a + zero).stacked, (b + zero).stacked)

    def related() -> Finding:
        a, b = left(), right()
        try:
            return Finding(holds(a, b), term.op, a, b)
        except UnsureError:
            raise TooCloseError from None

    return related


@hooks.shows()
def _shown(compiler: Compiler, tables: dict[Unknown, list[Key]]) -> list[tuple[str, str]]:
    """One row for the two parts of each complex value. A function that is integrated is shown in parts."""
    survey, point, rows = compiler.survey, compiler.point, []
    for unknown in [u for u in tables if is_source(u.atom) and u is u.root and not u.continuous]:
        if (other := survey.unknowns.get(family(part_of(unknown.atom, "Im")))) not in tables:
            continue
        del tables[other]
        structure = survey.notes.get((IS_COMPLEX, unknown), lambda z: z)
        for _, *places in tables.pop(unknown)[:_MOST_ROWS]:
            written = tuple(Sym(show(point.argument(place))) for place in places)
            name = latex(unknown.atom.but(indices=written, args=written))
            with suppress(NoValueError):
                value = Complex(*(point.get((part, *places)) for part in (unknown, other)))
                rows.append((name, show(structure(value))))
    return rows
