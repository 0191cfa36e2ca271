"""Terms as closures whose values are complex."""

from collections.abc import Callable
from functools import partial, reduce
from operator import add, mul

from derivations.evaluate.closures.binding import members_of
from derivations.evaluate.closures.compiler import Compiler, Scope
from derivations.evaluate.numbers import complexes, matrices
from derivations.evaluate.numbers.complexes import Complex
from derivations.evaluate.numbers.scalars import integer, tamed
from derivations.evaluate.numbers.signals import GiveUpError, UndefinedError
from derivations.evaluate.points.survey import Survey, is_infinite
from derivations.terms.build import ZERO, fn, is_fn
from derivations.terms.fields.complex_numbers import UNIT, exposed, is_source, part_of
from derivations.terms.nodes import (
    Add,
    At,
    Big,
    Blocks,
    Call,
    Cases,
    Derivative,
    Entry,
    Expect,
    Fn,
    Limit,
    Mul,
    Pow,
    Range,
    Sort,
    Sym,
    Table,
    Term,
)
from derivations.terms.printing import latex
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import bound_by, children, families, family, size, substitute

ComplexClosure = Callable[[], Complex]
IS_COMPLEX = "complex"
"""The key of a survey's note that the claim has complex numbers."""
_LINEAR = ("transpose", "tr", "diag", "diagonal", "vec")


def is_complex(survey: Survey, term: Term) -> bool:
    """Whether the value may be other than real. A name with a definition is what that makes it."""

    def makes_complex(atom: Term) -> bool:
        known = survey.unknowns.get(family(atom)) if isinstance(atom, Sym | Call) else None
        if not known or not known.definition:
            return is_source(atom)
        parameters = bound_by(known.definition)
        return any(makes_complex(part) for part in exposed(known.definition.value) if part not in parameters)

    return IS_COMPLEX in survey.notes and any(map(makes_complex, exposed(term)))


def out_of_reach(term: Term) -> GiveUpError:
    return GiveUpError(f"${latex(term)}$ is not handled for complex numbers")


def compiled(compiler: Compiler, term: Term, scope: Scope) -> ComplexClosure:
    if not is_complex(compiler.survey, term):
        real = compiler.compile(term, scope)
        return lambda: Complex(real())

    def parts(*terms: Term) -> list[ComplexClosure]:
        return [compiled(compiler, part, scope) for part in terms]

    spend = compiler.point.spend
    match term:
        case _ if term is UNIT:
            return lambda: complexes.UNIT
        case _ if term in scope:
            return partial(compiler.point.slots.__getitem__, scope[term])
        case Sym() | Call():
            return _named(compiler, term, scope)
        case Add(args):
            summands = parts(*args)
            return lambda: reduce(add, [summand() for summand in summands])
        case Mul(args):
            factors = parts(*args)
            return lambda: complexes.product([factor() for factor in factors], spend)
        case Pow(base, exponent):
            return _applied(compiler, term, complexes.power, parts(base, exponent))
        case Fn(name, args) if function := _function(name, bool(shape_of(args[0]))):
            return _applied(compiler, term, function, parts(*args))
        case Entry(matrix, row, column):
            (whole,), r, c = parts(matrix), compiler.compile(row, scope), compiler.compile(column, scope)
            return lambda: whole().linear(lambda part: matrices.entry(part, integer(r()), integer(c())))
        case Big("sum" | "product", _, Range() as span) if not is_infinite(span) and not is_source(term.var):
            return _folded(compiler, term, scope)
        case At(var, value, body) if is_source(var) or is_complex(compiler.survey, value):
            if any(isinstance(part, Derivative) for part in compiler.survey.unfolded(body)):
                raise out_of_reach(term)
            return compiled(compiler, substitute(body, {var: value}), scope)
    re, im = (compiler.compile(_part(compiler.survey, term, name), scope) for name in ("Re", "Im"))
    return lambda: Complex(re(), im())


def _function(name: str, of_matrix: bool) -> Callable[..., Complex] | None:
    match name:
        case "conjugate":
            return lambda z: z.conjugate
        case "det":
            return complexes.determinant
        case "hadamard" | "kron":
            return lambda z, w: z.bilinear(matrices.OF_MATRICES[name], w)
        case _ if name in _LINEAR:
            return lambda z: z.linear(matrices.OF_MATRICES[name])
    return None if of_matrix else complexes.FUNCTIONS.get(name)


def _applied(
    compiler: Compiler, term: Term, function: Callable[..., Complex], args: list[ComplexClosure]
) -> ComplexClosure:
    degree = (
        0 if not shape_of(children(term)[0]) else 4 if is_fn(term, "det") else 3 if type(term) is Pow else 2
    )

    def apply() -> Complex:
        values = [arg() for arg in args]
        compiler.point.spend(4 * values[0].extent[0] ** degree)
        try:
            return function(*values)
        except UndefinedError as error:
            error.culprit = None if isinstance(term, Pow) or is_fn(term, "log") else term
            raise

    return apply


def _part(survey: Survey, term: Term, name: str) -> Term:
    """The real or the imaginary part of what is linear in its bodies, with that part taken of them."""

    def inner(body: Term) -> Term:
        return body if body is ZERO else fn(name, body)

    if any(map(is_source, bound_by(term))):
        raise out_of_reach(term)
    match term:
        case Blocks(rows):
            return Blocks(tuple(tuple(map(inner, row)) for row in rows))
        case Cases(branches):
            return Cases(tuple((inner(value), test) for value, test in branches))
        case Derivative(body, Sym() as by) if is_complex(survey, by):
            # An analytic function has the same derivative in every direction, so the real one will do.
            rough = (
                part for part in survey.unfolded(body) if is_fn(part, "conjugate", "Re", "Im", "abs", "arg")
            )
            if by.shape or survey.unknown(by).meaning or any(family(by) in families(part) for part in rough):
                raise out_of_reach(term)
            return Derivative(inner(body), by.but(sort=Sort.REAL))
        case Big("sum" | "integral") | Table() | Limit() | At() | Derivative() | Expect():
            part = term.but(body=inner(term.body))
            if term in survey.stepped:
                survey.stepped.add(part)  # type: ignore[arg-type]
            return part
    raise out_of_reach(term)


def _folded(compiler: Compiler, term: Big, scope: Scope) -> ComplexClosure:
    if term.op == "product" and shape_of(term):
        raise out_of_reach(term)
    slots, cost, domain = compiler.point.slots, 2 * size(term.body), compiler.compile(term.domain, scope)
    inner, (slot,) = compiler.bind(scope, term.var, counting=True)
    body, where = compiled(compiler, term.body, inner), compiler.compile(term.where, inner)
    combine, start = (add, Complex(0)) if term.op == "sum" else (mul, Complex(1))

    def fold() -> Complex:
        result = start
        for slots[slot] in members_of(compiler, domain(), cost):
            if where():
                result = combine(result, body())
        return result.linear(lambda part: matrices.each(tamed, part))

    return fold


def _named(compiler: Compiler, atom: Sym | Call, scope: Scope) -> ComplexClosure:
    survey = compiler.survey
    unknown = survey.unknown(atom)
    off_axis = [arg for arg in children(atom) if is_complex(survey, arg)]
    if off_axis and (type(atom) is not Call or any(atom.orders)):
        raise out_of_reach(atom)
    if unknown.definition:
        return _defined(compiler, atom, scope, off_axis)
    if "random" in unknown.traits or unknown.meaning:
        raise out_of_reach(atom)
    if off_axis:
        assert isinstance(atom, Call)
        return _off_axis(compiler, atom, scope)
    # The unknown itself holds the real part, so that the premises are checked wherever it is read.
    other = survey.unknown(imaginary := part_of(atom, "Im"))
    other.continuous, other.decaying = unknown.continuous, unknown.decaying
    re, im = compiler.plain(atom, scope), compiler.compile(imaginary, scope)
    if structure := survey.notes.get((IS_COMPLEX, unknown)):
        return _applied(compiler, Pow(atom, atom), structure, [lambda: Complex(re(), im())])
    return lambda: Complex(re(), im())


def _off_axis(compiler: Compiler, call: Call, scope: Scope) -> ComplexClosure:
    """An unknown function of complex arguments, which on the real axis is the one of real arguments."""
    survey = compiler.survey
    if any(fact.variables and family(call) in families(fact.body) for fact in survey.facts):
        survey.doubt = "a premise for all values was not checked at complex ones"
    re, im = (tuple(fn(name, arg) for arg in call.args) for name in ("Re", "Im"))
    heights = [compiler.compile(part, scope) for part in im]
    holes = ", ".join(rf"#{k} + \mathrm{{i}} (#{k + len(re)})" for k in range(1, len(re) + 1))
    table = Call(f"{call.head}({holes})", (*re, *im), (), call.shape, Sort.COMPLEX)
    on, off = compiled(compiler, call.but(args=re), scope), compiled(compiler, table, scope)
    return lambda: on() if all(height() == 0 for height in heights) else off()


def _defined(compiler: Compiler, atom: Sym | Call, scope: Scope, off_axis: list[Term]) -> ComplexClosure:
    unknown, point = compiler.survey.unknown(atom), compiler.point
    if isinstance(atom, Call) and any(atom.orders):
        place = next(k for k, order in enumerate(atom.orders) if order)
        lower = tuple(order - (k == place) for k, order in enumerate(atom.orders))
        var = Sym(f"#{sum(lower)}")
        call = atom.but(args=(*atom.args[:place], var, *atom.args[place + 1 :]), orders=lower * any(lower))
        return compiled(compiler, At(var, atom.args[place], Derivative(call, var)), scope)
    own = {
        parameter: parameter.but(
            name=f"#{parameter.name}", sort=Sort.COMPLEX if arg in off_axis else Sort.REAL
        )
        for parameter, arg in zip(unknown.parameters, children(atom), strict=True)
        if isinstance(parameter, Sym)
    }
    meaning = substitute(unknown.meaning or ZERO, own)
    inner, slots = compiler.bind({}, *own.values())
    args = [
        compiled(compiler, a, scope) if a in off_axis else compiler.compile(a, scope) for a in children(atom)
    ]
    value, cost = compiled(compiler, meaning, inner), size(meaning)

    def unfolded() -> Complex:
        point.spend(cost)
        for slot, arg in zip(slots, [arg() for arg in args], strict=True):
            point.slots[slot] = arg
        return value()

    return unfolded
