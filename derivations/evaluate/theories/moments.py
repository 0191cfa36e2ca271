"""Expectations, variances and independence, and the premises that state them."""

from functools import partial

from derivations.evaluate import hooks
from derivations.evaluate.closures.compiler import Compiler, Scope
from derivations.evaluate.numbers.jets import Value
from derivations.evaluate.points.chance import covariance, mean
from derivations.evaluate.points.moments import with_moments
from derivations.evaluate.points.point import Closure, Maker
from derivations.evaluate.points.rules import RuleWriter, located, varies
from derivations.evaluate.points.survey import Fact, atoms_in
from derivations.evaluate.points.unknowns import MOMENTS, ORDER, Unknown
from derivations.terms.build import ONE, TWO, ZERO, add
from derivations.terms.nodes import Expect, Fn, Mul, Pow, Property, Rel, Sym, Term
from derivations.terms.traverse import free_symbols, size, substitute


def remembered(compiler: Compiler, term: Term, scope: Scope, average: Closure) -> Closure:
    """An average is the same at every outcome, so one inside another is taken only once."""
    point = compiler.point
    slots = [slot for variable, slot in scope.items() if variable in free_symbols(term)]

    def once() -> Value:
        key = (average, *[point.slots[slot] for slot in slots])
        if any(type(place) is not int for place in key[1:]):
            return average()
        if key not in point.means:
            point.means[key] = average()
        return point.means[key]

    return once


def charged(compiler: Compiler, term: Term, scope: Scope) -> Closure:
    body, cost, spend = compiler.compile(term, scope), size(term), compiler.point.spend

    def paid() -> Value:
        spend(cost)
        return body()

    return paid


@hooks.evaluates(Expect)
def _expectation(compiler: Compiler, term: Expect, scope: Scope) -> Closure:
    body = charged(compiler, term.body, scope)
    return remembered(compiler, term, scope, lambda: mean(compiler.chance.distribution(body, term.law)))


@hooks.evaluates(Fn, "Var", "Cov")
def _covariance(compiler: Compiler, term: Fn, scope: Scope) -> Closure:
    left, right = charged(compiler, term.args[0], scope), charged(compiler, term.args[-1], scope)

    def pair() -> tuple[Value, Value]:
        first = left()
        return first, first if term.args[0] is term.args[-1] else right()

    return remembered(compiler, term, scope, lambda: covariance(compiler.chance.distribution(pair)))


@hooks.averages(Expect)
@hooks.averages(Fn, "Var", "Cov")
def _is_average(term: Term) -> bool:
    return True


@hooks.evaluates(Property, "independent")
def _independent(compiler: Compiler, term: Property, scope: Scope) -> Closure:
    args = [compiler.compile(arg, scope) for arg in term.args]

    def independent() -> bool:
        sources = [source for arg in args for source in compiler.chance.sources_read(arg)]
        return len(sources) == len(set(sources))

    return independent


@hooks.constructs(Property, "independent", "independent entries", "pairwise independent entries")
def _apart(writer: RuleWriter, stated: Property) -> bool:
    for atom in (atom for arg in stated.args for atom in atoms_in(arg)[:1]):
        writer.survey.unknown(atom).traits.add("independent")
    return True


def _moment(term: Term) -> tuple[Term, str] | None:
    match term:
        case Fn("Var", (a,)):
            return a, "variance"
        case Fn("Cov", (a, b)) if a is b:
            return a, "variance"
        case Expect(Pow(a, b) | Mul((a, b)), None) if b in (TWO, a, Fn("transpose", (a,))):
            return a, "square"
        case Expect(a, None):
            return a, "mean"
    return None


def _sets_moment(writer: RuleWriter, atom: Term, op: str, value: Term) -> bool:
    found = located(writer.survey, atom)
    if not found or "random" not in found[0].root.traits or found[0].root.has_rule("in", *ORDER):
        return False
    is_independent = op == "shared" and "independent" in found[0].root.traits
    if is_independent or any(varies(writer.survey, place) for place in found[1]):
        return False
    # The moments of one variable may follow from another's, but not in a circle.
    reached = writer.survey.reach(value)
    circular = found[0].root in reached or ("averaged" in found[0].root.traits and reached)
    if circular or not writer.add(atom, op, value):
        return False
    for unknown in reached:
        if "random" in unknown.traits:
            unknown.traits.add("averaged")
    if op == "variance" and isinstance(value, Sym) and value.shape:
        writer.survey.unknown(value).traits.add("positive definite")
    elif op == "variance":
        writer.add(value, ">", ZERO)
    return True


def _sets_covariances(writer: RuleWriter, left: Term, right: Term) -> bool:
    """Cov(X_i, X_j) for all i and j gives the variance at j = i, and the shared part at j = i + 1."""
    match left:
        case Fn("Cov", (Sym(name, (Sym() as i,), None) as member, Sym(other, (Sym() as j,)))):
            if name != other or set(writer.fact.variables) != {i, j} or i is j:
                return False
        case _:
            return False
    found = False
    for op, index in ("variance", i), ("shared", add(i, ONE)):
        fact = Fact(left, "", (i,), substitute(writer.fact.where, {j: index}))
        found |= _sets_moment(RuleWriter(writer.survey, fact), member, op, substitute(right, {j: index}))
    return found


@hooks.constructs(Rel, "=")
def _stated_moment(writer: RuleWriter, equation: Rel) -> bool:
    return any(
        ((moment := _moment(left)) and _sets_moment(writer, *moment, right))
        or _sets_covariances(writer, left, right)
        for left, right in ((equation.left, equation.right), (equation.right, equation.left))
    )


@hooks.draws()
def _with_moments(compiler: Compiler, unknown: Unknown, plain: Maker) -> Maker | None:
    if any(rule.op in MOMENTS for rule in unknown.rules):
        return partial(with_moments, compiler.chance, compiler.cells.stated, plain)
    return None
