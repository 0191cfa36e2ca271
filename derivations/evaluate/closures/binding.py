"""What the twins share: running through a set, moving a variable, and blaming a term."""

from collections.abc import Callable, Iterable

from derivations.evaluate.closures.compiler import Compiler, Scope
from derivations.evaluate.numbers.jets import Value
from derivations.evaluate.numbers.scalars import integer
from derivations.evaluate.numbers.signals import GiveUpError, UndefinedError
from derivations.evaluate.points.draws import ANY
from derivations.evaluate.points.point import Closure
from derivations.terms.nodes import Big, Call, Sym, Term
from derivations.terms.traverse import size

Function = Callable[[Value], Value]


def blaming(culprit: Term, function: Callable[..., Value], *args: Closure) -> Closure:
    """Apply a partial function of one or two arguments, and name the term at fault where it has no value."""
    first, second = args[0], args[1] if args[1:] else None

    def apply() -> Value:
        x, y = first(), second and second()
        try:
            return function(x) if y is None else function(x, y)
        except UndefinedError as error:
            error.culprit = culprit
            raise

    return apply


def members_of(compiler: Compiler, collection: Value, cost: int) -> Iterable[Value]:
    if type(collection) is slice:
        if float in (type(collection.start), type(collection.stop)):
            raise GiveUpError("a set is infinite")
        low, high = integer(collection.start), integer(collection.stop)
        compiler.point.spend(max(high - low + 1, 0) * cost)
        return range(low, high + 1)
    if type(collection) is not tuple:
        raise GiveUpError("a number is used as a set")
    compiler.point.spend(len(collection) * cost)
    return collection


def element_of(compiler: Compiler, term: Big) -> Function:
    """The member of an unknown set that has a given number, when its members are matrices."""
    if not term.var.shape or not (isinstance(term.domain, Sym | Call) or term.op == "integral"):
        return lambda member: member
    point, (height, width) = compiler.point, map(compiler.size, term.var.shape)
    table = compiler.survey.unknown(Sym("member")).part(term.var.shape)

    def element(member: Value) -> Value:
        place = point.place(member)
        return compiler.table(height(), width(), lambda r, c: point.cell((table, place, r, c), ANY))

    return element


def moving(compiler: Compiler, var: Sym, body: Term, scope: Scope) -> Function:
    """`body` as a function of `var`, which reaches into the definitions under it."""
    point, key, cost = compiler.point, compiler.key(var, scope), size(body) + 12
    inner = {variable: slot for variable, slot in scope.items() if variable is not var}
    compiled = compiler.compile(body, inner)

    def function(value: Value) -> Value:
        point.spend(cost)
        return point.overriding({**point.overrides, key(): value}, compiled)

    return function
