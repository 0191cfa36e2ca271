"""Antiderivatives, of which only the slope is known, and the exponential of a matrix."""

from flint import arb, arb_mat

from derivations.evaluate import hooks
from derivations.evaluate.closures.compiler import Compiler, Scope
from derivations.evaluate.numbers.jets import Jet, Value, split
from derivations.evaluate.numbers.matrices import each, entries, identity, matrix, rows_of
from derivations.evaluate.numbers.signals import GiveUpError
from derivations.evaluate.points.point import Closure
from derivations.evaluate.points.survey import Survey
from derivations.terms.fields.calculus import Antiderivative, UpToConstant
from derivations.terms.nodes import Add, Derivative, Fn, Mul, Term
from derivations.terms.traverse import children, free_symbols


@hooks.evaluates(UpToConstant)
def _slope(compiler: Compiler, term: UpToConstant, scope: Scope) -> Closure:
    return compiler.compile(term.slope, scope)


def _with_slope(body: Value, at: Value) -> Value:
    """The antiderivative that is 0 at the present point."""
    if type(body) is Jet and (type(at) is not Jet or body.tag > at.tag):
        raise GiveUpError("an antiderivative is differentiated by a parameter")
    if type(at) is not Jet:
        return 0
    lower = split(body, at.tag)[0]
    return Jet(at.tag, _with_slope(lower, at.value), lower * at.slope)


@hooks.evaluates(Antiderivative)
def _antiderivative(compiler: Compiler, term: Antiderivative, scope: Scope) -> Closure:
    body, at = compiler.compile(term.body, scope), compiler.compile(term.at, scope)
    return lambda: _with_slope(body(), at())


def _needs_a_value(term: Term, by: Term | None = None) -> bool:
    """Whether more than the slope of an antiderivative matters, under a derivative `by` a variable."""
    match term:
        case Antiderivative(body):
            return by is None or _needs_a_value(body)
        case Derivative(body, var):
            return _needs_a_value(body, var)
        case Mul(args) if sum(by in free_symbols(arg) for arg in args) > 1:
            by = None
    return any(_needs_a_value(child, by if isinstance(term, Add | Mul) else None) for child in children(term))


@hooks.plans()
def _doubt_constants(survey: Survey) -> None:
    meanings = [unknown.meaning for unknown in survey.unknowns.values() if unknown.meaning]
    if survey.notes.get(Antiderivative) and any(map(_needs_a_value, (*survey.terms, *meanings))):
        survey.doubt = "the constant of an antiderivative is not known"
    for side in survey.notes.get(UpToConstant, ()):
        var = children(side.slope)[-1]
        if any(all(own.atom is not var for own in survey.reach(other)) for other in side.others):
            survey.doubt = "nothing ties the variables of the integrals to each other"


@hooks.surveys(UpToConstant)
def _note_side(survey: Survey, term: UpToConstant) -> None:
    survey.notes.setdefault(UpToConstant, []).append(term)


@hooks.surveys(Antiderivative)
def _note_antiderivative(survey: Survey, term: Antiderivative) -> None:
    survey.notes[Antiderivative] = True


def exponential(value: Value) -> Value:
    """The slope of exp at X along S is the upper right block of the exponential of (X S; 0 X)."""
    tags = [item.tag for item in entries(value) if type(item) is Jet]
    if not tags and all(item == 0 for item in entries(value)):
        return identity(len(rows_of(value)))
    if not tags:
        return matrix(arb_mat([[*map(arb, row)] for row in rows_of(value)]).exp().tolist())
    tag = max(tags)
    still, moved = (rows_of(each(lambda item, k=k: split(item, tag)[k], value)) for k in (0, 1))  # type: ignore[misc]
    size = len(still)
    doubled = [a + b for a, b in zip(still, moved, strict=True)] + [[0] * size + row for row in still]
    top = rows_of(exponential(matrix(doubled)))[:size]
    return matrix([[Jet(tag, row[c], row[size + c]) for c in range(size)] for row in top])


@hooks.evaluates(Fn, "expm")
def _exponential(compiler: Compiler, term: Fn, scope: Scope) -> Closure:
    argument = compiler.compile(term.args[0], scope)

    def value() -> Value:
        compiler.point.spend(20 * len(entries(inner := argument())))
        return exponential(inner)

    return value
