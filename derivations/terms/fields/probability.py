"""Events, conditional moments, information, and means under a density.

An event is its indicator, a term that is 1 or 0, and its probability is the expectation of that.
"""

from typing import NamedTuple, TypeGuard

from derivations.terms.build import ONE, TRUE, ZERO, conjuncts, div, fn, is_fn, mul, neg
from derivations.terms.fields.laws import Distributed
from derivations.terms.nodes import Big, Call, Cases, Expect, Fn, Measure, Shape, Sort, Sym, Term
from derivations.terms.printing import (
    ATOM,
    POWER,
    PRODUCT,
    STATEMENT,
    SUM,
    Printed,
    at_level,
    fenced,
    latex,
    listed,
)
from derivations.terms.registry import binds, has_shape, prints
from derivations.terms.shapes import shape_of

SET_OPERATIONS = ("union", "intersection", "complement")
CONDITIONALLY_INDEPENDENT = "conditionally independent"
"""A `Property` of three `Joint`s: the first two are independent given the third."""


class Joint(Term):
    """Several random variables, taken together."""

    members: tuple[Term, ...]


class Conditional(Term):
    """The `E`, `Var` or `Cov` of `args` within `event`, as a function of the random variables `given`.

    It has a value where the event has a positive probability. The event that always occurs is 1.
    """

    kind: str
    args: tuple[Term, ...]
    event: Term = ONE
    given: tuple[Term, ...] = ()
    law: Measure | None = None


class Information(Term):
    """The entropy `H` or the differential entropy `h` of one group, or the mutual information `I` of two.

    It is taken within `event` and averaged over `given`, so it is not random.
    """

    kind: str
    groups: tuple[Joint, ...]
    event: Term = ONE
    given: Joint = Joint(())


class Average(Term):
    """A mean over `vars`, weighted by `density`: of `body` for `E`, of log(density / body) for `KL`, and of
    -log(body) for `H`."""

    kind: str
    vars: tuple[Sym, ...]
    density: Term
    body: Term

    @property
    def integrand(self) -> Term:
        if self.kind == "KL":
            return mul(self.density, fn("log", div(self.density, self.body)))
        return mul(self.density, self.body if self.kind == "E" else neg(fn("log", self.body)))


class Axis(NamedTuple):
    """A variable of a joint law, whose values fill the set `domain`. `op` is `sum` or `integral`."""

    name: str
    op: str
    domain: Sym


class Marginal(Call):
    """The density of some of the variables of a joint law. Its last arguments are their values, and those
    before are the parameters of the law. Marginals with the same `law` belong together."""

    law: str = ""
    axes: tuple[Axis, ...] = ()

    @property
    def parameters(self) -> tuple[Term, ...]:
        return self.args[: len(self.args) - len(self.axes)]

    @property
    def values(self) -> dict[Axis, Term]:
        return dict(zip(self.axes, self.args[len(self.parameters) :], strict=True))


class Factorisation(Term):
    """The statement that under a joint law two groups of its variables are independent, given a third."""

    law: str
    first: tuple[str, ...]
    second: tuple[str, ...]
    given: tuple[str, ...]

    @property
    def names(self) -> tuple[str, ...]:
        return (*self.first, *self.second, *self.given)


def marginal(law: str, parameters: tuple[Term, ...], values: dict[Axis, Term]) -> Term:
    """`law` is spelled with a hole for each parameter, and with `@` where the values stand."""
    axes = tuple(sorted(values, key=lambda axis: axis.name))
    places = ",".join(f"{axis.name}=#{place}" for place, axis in enumerate(axes, len(parameters) + 1))
    args = (*parameters, *(values[axis] for axis in axes))
    return Marginal(law.replace("@", places), args, (), None, Sort.REAL, law, axes) if axes else ONE


def indicator(statement: Term) -> Cases:
    return Cases(((ONE, statement), (ZERO, TRUE)))


def condition_of(event: Term) -> Term | None:
    """The statement whose indicator `event` is."""
    match event:
        case Cases(((_, statement), _)) if event is indicator(statement):
            return statement
    return None


def is_event(term: Term) -> bool:
    if isinstance(term, Big):
        return term.op == "product" and is_event(term.body)
    is_letter = isinstance(term, Sym) and term.sort is Sort.EVENT
    return is_letter or is_fn(term, *SET_OPERATIONS) or condition_of(term) is not None


def intersection(*events: Term) -> Term:
    kept = [event for event in events if event is not ONE]
    return fn("intersection", *kept) if len(kept) > 1 else kept[0] if kept else ONE


def complement(event: Term) -> Term:
    return fn("complement", event)


def entropy(*variables: Term) -> Information:
    return Information("H", (Joint(variables),))


def is_moment(term: Term) -> TypeGuard[Expect | Fn | Conditional | Information | Distributed]:
    """Whether `term` is taken over all outcomes of the random variables in it."""
    return isinstance(term, Expect | Conditional | Information | Distributed) or is_fn(term, "Var", "Cov")


@binds(Average)
def _bound(term: Average) -> tuple[Sym, ...]:
    return term.vars


@has_shape(Average)
def _shape_of_average(term: Average) -> Shape | None:
    return shape_of(term.body)


@has_shape(Conditional)
def _shape_of_conditional(term: Conditional) -> Shape | None:
    return shape_of(term.args[0] if term.kind == "E" else Fn(term.kind, term.args))


def _event(term: Term, level: int = SUM) -> str:
    """An event as a set, and not as a number."""
    match term:
        case Fn("complement", (Big("product", body=Fn("complement", (member,))) as whole,)):
            text = _over_range(r"\bigcup", whole, member)
        case Big("product"):
            text = _over_range(r"\bigcap", term, term.body)
        case Fn("complement", (inner,)):
            return _event(inner, ATOM) + "^c"
        case Fn("union" | "intersection" as name, members):
            text = (r" \cup " if name == "union" else r" \cap ").join(_event(m, POWER) for m in members)
        case _ if (statement := condition_of(term)) is not None:
            text = listed(conjuncts(statement))
            return rf"\{{{text}\}}" if level > SUM else text
        case _:
            return r"\emptyset" if term is ZERO else r"\Omega" if term is ONE else latex(term)
    return fenced(text) if level > SUM else text


def _over_range(sign: str, whole: Big, member: Term) -> str:
    head = latex(whole.but(body=ONE)).removeprefix(r"\prod").removesuffix("1")
    return sign + head + _event(member, POWER)


def _conditions(event: Term, given: tuple[Term, ...]) -> str:
    events = event.args if is_fn(event, "intersection") else () if event is ONE else (event,)
    texts = [*map(_event, events), *map(latex, given)]
    return r" \mid " + ", ".join(texts) if texts else ""


@prints(*SET_OPERATIONS)
def _as_number(term: Fn) -> Printed:
    return rf"\mathbb{{1}}_{{{_event(term)}}}", ATOM


@prints(Measure)
def _measure(term: Measure) -> Printed:
    return term.name, PRODUCT


@prints(Joint)
def _joint(term: Joint) -> Printed:
    return latex(term.members[0]) if len(term.members) == 1 else fenced(listed(term.members)), ATOM


@prints(Expect)
def _expectation(term: Expect) -> Printed:
    return _conditional(Conditional("E", (term.body,), ONE, (), term.law))


@prints(Conditional)
def _conditional(term: Conditional) -> Printed:
    law, conditions = f"_{{{term.law.name}}}" if term.law else "", _conditions(term.event, term.given)
    if term.kind != "E":
        return rf"\operatorname{{{term.kind}}}{law}" + fenced(listed(term.args) + conditions), POWER
    if is_event(term.args[0]):
        return f"P{law}" + fenced(_event(term.args[0]) + conditions), ATOM
    return rf"\mathbb{{E}}{law}" + fenced(latex(term.args[0]) + conditions, "[", "]"), ATOM


@prints(Information)
def _information(term: Information) -> Printed:
    groups = "; ".join(listed(group.members) for group in term.groups)
    return term.kind + fenced(groups + _conditions(term.event, term.given.members)), ATOM


@prints(Average)
def _average(term: Average) -> Printed:
    density, body = latex(term.density), latex(term.body)
    if term.kind == "E":
        return rf"\mathbb{{E}}_{{{listed(term.vars)} \sim {density}}}" + fenced(body, "[", "]"), ATOM
    if term.kind == "KL":
        return r"D_{\mathrm{KL}}" + fenced(rf"{density} \,\|\, {body}"), ATOM
    return "H" + fenced(density if term.body is term.density else f"{density}, {body}"), ATOM


@prints(Factorisation)
def _factorisation(term: Factorisation) -> Printed:
    first, second, given = (", ".join(names) for names in term.fields[1:])
    return rf"{first} \perp {second}" + rf" \mid {given}" * bool(given), STATEMENT


@prints(Marginal)
def _marginal(term: Marginal) -> Printed:
    """A variable is named only where its value does not show which it is."""
    name = term.name
    for axis, value in term.values.items():
        if at_level(value, ATOM).lower() == axis.name.lower():
            name = name.replace(f"({axis.name}=", "(").replace(f",{axis.name}=", ",")
    return latex(Call(name, term.args, term.orders, term.shape)), PRODUCT if any(term.orders) else ATOM
