"""The parts of an integrand that are the same at every sample, computed once for each integral."""

from collections.abc import Callable

from derivations.evaluate.closures.binding import Function, moving
from derivations.evaluate.closures.compiler import Compiler, Scope
from derivations.evaluate.numbers.jets import Value
from derivations.evaluate.points.survey import Survey
from derivations.terms.build import PI, mul
from derivations.terms.nodes import ELEMENTWISE, Add, Fn, Mul, Num, Pow, Sort, Sym, Term
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import children, family, map_children, per_term


def _is_operation(term: Term) -> bool:
    """Whether it evaluates each of its parts, once and as a scalar."""
    is_plain = type(term) in (Add, Mul, Pow) or (type(term) is Fn and term.name in ELEMENTWISE)
    return is_plain and not any(map(shape_of, children(term)))


@per_term
def _is_real_formula(term: Term) -> bool:
    if isinstance(term, Sym):
        return term.sort is Sort.REAL and not term.shape and all(map(_is_real_formula, term.indices))
    return (
        isinstance(term, Num)
        or term is PI
        or (_is_operation(term) and all(map(_is_real_formula, children(term))))
    )


def _is_steady(survey: Survey, var: Sym, term: Term) -> bool:
    return _is_real_formula(term) and not any(
        unknown.meaning or "random" in unknown.traits or family(unknown.atom) == family(var)
        for unknown in survey.reach(term)
    )


def sampled(compiler: Compiler, var: Sym, body: Term, scope: Scope) -> Callable[[], Function]:
    """As `moving`, for many values of `var` in a row. Each call gives the function for one such row."""
    names: dict[Term, Sym] = {}

    def is_steady(term: Term) -> bool:
        return _is_steady(compiler.survey, var, term)

    def hoisted(term: Term) -> Term:
        if isinstance(term, Num) or term in scope:
            return term
        if is_steady(term):
            return names.setdefault(term, Sym(f"steady {len(names)}"))
        if not _is_operation(term):
            return term
        if isinstance(term, Mul) and len(steady := [*filter(is_steady, term.args)]) > 1:
            term = Mul((mul(*steady), *(factor for factor in term.args if factor not in steady)))
        return map_children(term, hoisted)

    rest = hoisted(body)
    values = [compiler.compile(term, scope) for term in names]
    inner, slots = compiler.bind(scope, *names.values())
    function = moving(compiler, var, rest, inner)

    def row() -> Function:
        pending = [*zip(slots, values, strict=True)]

        def sample(value: Value) -> Value:
            while pending:
                slot, compute = pending[-1]
                compiler.point.slots[slot] = compute()
                pending.pop()
            return function(value)

        return sample

    return row
