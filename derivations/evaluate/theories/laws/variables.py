"""Random variables with a named law, and the moments, entropies and claims that are about them.

Inside a mean, such a variable is a function of independent sources. Variables that need not be independent
share sources in some trials. Outside a mean it takes a few values of its support.
"""

from collections.abc import Callable, Hashable
from functools import partial

from derivations.evaluate import hooks
from derivations.evaluate.closures.compiler import Compiler, Scope, out_of_reach
from derivations.evaluate.closures.findings import Finding, judge, relation_holds
from derivations.evaluate.numbers import matrices
from derivations.evaluate.numbers.digits import show
from derivations.evaluate.numbers.formulas import Formula
from derivations.evaluate.numbers.jets import Value
from derivations.evaluate.numbers.matrices import Matrix, times, transpose
from derivations.evaluate.numbers.scalars import reciprocal, square_root, whole_power
from derivations.evaluate.numbers.signals import GiveUpError, NoModelError, UndefinedError
from derivations.evaluate.points.chance import mean
from derivations.evaluate.points.draws import ANY
from derivations.evaluate.points.point import Closure, Maker
from derivations.evaluate.points.rules import RuleWriter, varies
from derivations.evaluate.points.survey import Survey, is_average
from derivations.evaluate.points.unknowns import Key, Unknown
from derivations.evaluate.theories.laws.densities import Concrete
from derivations.evaluate.theories.laws.integration import Draw, mean_of
from derivations.evaluate.theories.moments import charged, remembered
from derivations.terms.applications import Density
from derivations.terms.build import ONE, all_of, div, fn, mul, sub
from derivations.terms.fields.laws import Distributed, Law
from derivations.terms.fields.probability import Average, Conditional, Information, indicator
from derivations.terms.nodes import Expect, Fn, Property, Rel, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import children, subterms

_DRAWN, _LAW = "drawn from", "law"
_INFINITY = float("inf")
_STANDARD = Concrete("normal", (0, 1), -_INFINITY, _INFINITY)
_MOMENTS_COMPARED = 4


def _normal(mean: Value, variance: Value) -> Concrete:
    return _STANDARD._replace(parameters=(mean, variance))


@hooks.evaluates(Law)
def _concrete(compiler: Compiler, term: Law, scope: Scope) -> Closure:
    law, is_allowed = term.general, judge(compiler, all_of(*term.requirements), scope)
    parameters = [compiler.compile(parameter, scope) for parameter in law.parameters]
    support = compiler.compile(law.support, scope)

    def concrete() -> Value:
        values = tuple(parameter() for parameter in parameters)
        if Formula in map(type, values):
            raise GiveUpError("a law whose parameter has a law of its own is not evaluated")
        if not is_allowed().holds:
            raise UndefinedError
        ends = support()
        return Concrete(law.name, values, ends.start, ends.stop)

    return concrete


@hooks.restates(Distributed)
def _with_ranges(premise: Distributed) -> Term:
    x, law = premise.variable, premise.law
    return all_of(*law.requirements, law.contains(x), Property(_DRAWN, (x, law)))


@hooks.constructs(Property, _DRAWN)
def _drawn(writer: RuleWriter, stated: Property) -> bool:
    (variable, law), survey = stated.args, writer.survey
    survey.guaranteed.add(writer.fact)
    if isinstance(variable, Sym) and writer.add(variable, _LAW, law):
        survey.unknown(variable).traits |= {_LAW, "random"}
        survey.notes.setdefault(_LAW, set()).update(survey.reach(law))
    else:
        survey.doubt = f"nothing was built to give ${latex(variable)}$ its law"
    return True


@hooks.plans()
def _doubt_other_premises(survey: Survey) -> None:
    """A bound or an equation that such a variable meets at a few values may go against its law."""
    if _LAW not in survey.notes:
        return
    laws = [
        fact.body.args
        for fact in survey.facts
        if isinstance(fact.body, Property) and fact.body.name == _DRAWN
    ]
    own = {
        part
        for x, law in laws
        if isinstance(law, Law)
        for part in subterms(all_of(law.contains(x), *law.requirements))
    }
    solved = {
        rule.premise
        for u in survey.unknowns.values()
        if _LAW not in u.traits
        for rule in u.rules
        if rule.op == "="
    }

    def reads_one(term: Term) -> bool:
        return any(_LAW in u.traits or ("random" in u.traits and u.has_rule("=")) for u in survey.reach(term))

    for stated in (fact.body for fact in survey.facts if fact.body not in own | solved):
        if not isinstance(stated, Property) and varies(survey, stated) and reads_one(stated):
            survey.doubt = f"${latex(stated)}$ may go against a law"
    if any(
        len({r.value for r in u.rules if r.op == _LAW}) > 1 and not u.atom.fields[1]
        for u in survey.unknowns.values()
    ):
        survey.doubt = "a variable has two laws"


def _has_law(survey: Survey, term: Term) -> bool:
    """Whether `term` may read such a variable, if only through another."""
    if _LAW not in survey.notes:
        return False
    return any("random" in unknown.traits for unknown in survey.reach(term))


def _value_of(law: Concrete, name: Hashable, draw: Draw) -> Value:
    """A normal vector is a triangular map of independent sources."""
    if law.name != "normal" or type(law.parameters[1]) is not Matrix:
        return draw(name, law)
    lower, pivots = matrices.factor_definite(law.parameters[1])
    noise = [draw((name, place), _normal(0, pivot)) for place, pivot in enumerate(pivots)]
    return times(lower, matrices.column_of(noise)) + law.parameters[0]


def _coupled(compiler: Compiler, key: Key, law: Concrete, draw: Draw) -> Value:
    """Normal variables have any correlations, and others of one law are equal. A page means them apart."""
    point, chance = compiler.point, compiler.chance
    members = [unknown for unknown in chance.variables if _LAW in unknown.traits]
    is_alone = len(members) == 1 and len(key) == 1
    if (
        is_alone
        or "independent" in key[0].traits
        or chance.unchecked
        or chance.separations
        or key[0].atom.shape
    ):
        return _value_of(law, key, draw)
    is_tied = any(is_average(part) for fact in compiler.survey.facts for part in subterms(fact.body))
    if point.trial.dependence != "most" or (point.trial.tame and not is_tied):
        return draw(key, law)
    if law.name != "normal":
        return draw((law.name, *map(point.steady_place, law.parameters)), law)
    slope = point.cell((key[0].part("coupling"), *key[1:]), ANY)
    mixed = 2 * slope * draw("shared", _STANDARD) + (1 - slope * slope) * draw(key, _STANDARD)
    return mixed * (square_root(law.parameters[1]) * reciprocal(1 + slope * slope)) + law.parameters[0]


def _leaning(compiler: Compiler, unknown: Unknown, plain: Maker) -> Maker | None:
    """A random variable of which nothing is said may depend on one with a law."""
    survey, point = compiler.survey, compiler.point
    leaders = [
        u for u in compiler.chance.variables if _LAW in u.traits and not children(u.atom) and not u.atom.shape
    ]
    is_spoken_of = any(unknown in survey.reach(fact.body) for fact in survey.facts)
    if unknown.traits != {"random"} or unknown.atom.shape or is_spoken_of or not leaders:
        return None
    leader, draws = compiler.compile(leaders[0].atom, {}), survey.notes.setdefault("draws", [])

    def value(key: Key) -> Value:
        if not draws or point.trial.dependence != "most" or point.trial.tame:
            return plain(key)
        point.layout["leans", unknown] = leaders[0]
        return plain(key) + leader()

    return value


@hooks.draws()
def _from_sources(compiler: Compiler, unknown: Unknown, plain: Maker) -> Maker | None:
    if _LAW not in unknown.traits:
        return _leaning(compiler, unknown, plain) if _LAW in compiler.survey.notes else None
    draws = compiler.survey.notes.setdefault("draws", [])

    def value(key: Key) -> Value:
        if not draws or (law := compiler.cells.stated(key, _LAW)) is None:
            return plain(key)
        return _coupled(compiler, key, law, draws[-1])

    return value


def _mean(compiler: Compiler, body: Closure) -> Value:
    """Over the sources with a law, at each outcome of the others."""
    point, notes = compiler.point, compiler.survey.notes
    if any(key[0].root in notes.get(_LAW, ()) for key in point.overrides):
        raise NoModelError("a law is stated at one value of its parameter, which may not vary")
    draws = notes.setdefault("draws", [])

    def drawing(draw: Draw) -> Value:
        saved, point.cache = point.cache, dict(point.overrides)
        draws.append(draw)
        try:
            return body()
        finally:
            point.cache = saved
            draws.pop()

    return mean(compiler.chance.distribution(lambda: mean_of(point, drawing)))


@hooks.refines(Expect)
def _expectation(compiler: Compiler, term: Expect, scope: Scope) -> Closure | None:
    if term.law or not _has_law(compiler.survey, term):
        return None
    return remembered(compiler, term, scope, partial(_mean, compiler, charged(compiler, term.body, scope)))


@hooks.refines(Fn, "Var", "Cov")
def _covariance(compiler: Compiler, term: Fn, scope: Scope) -> Closure | None:
    if not _has_law(compiler.survey, term):
        return None
    first, second = term.args[0], fn("transpose", term.args[-1])
    return compiler.compile(sub(Expect(mul(first, second)), mul(Expect(first), Expect(second))), scope)


@hooks.refines(Conditional)
def _conditional(compiler: Compiler, term: Conditional, scope: Scope) -> Closure | None:
    if not _has_law(compiler.survey, term):
        return None
    if term.given or term.law:
        return out_of_reach("a mean given a variable with a named law is not evaluated")

    def within(body: Term) -> Term:
        return div(Expect(mul(term.event, body)), Expect(term.event))

    first, second = term.args[0], fn("transpose", term.args[-1])
    moment = (
        within(first)
        if term.kind == "E"
        else sub(within(mul(first, second)), mul(within(first), within(second)))
    )
    return compiler.compile(moment, scope)


@hooks.refines(Fn, "union", "intersection", "complement")
def _event(compiler: Compiler, term: Fn, scope: Scope) -> Closure | None:
    """As a polynomial, which can be traced."""
    if not _has_law(compiler.survey, term):
        return None
    missed = sub(ONE, mul(*(sub(ONE, event) for event in term.args)))
    forms = {"union": missed, "intersection": mul(*term.args), "complement": sub(ONE, term.args[0])}
    return compiler.compile(forms[term.name], scope)


def _under(compiler: Compiler, law: Concrete, function: Callable[[Value], Value]) -> Value:
    return mean_of(compiler.point, lambda draw: function(_value_of(law, "own", draw)))


@hooks.refines(Information)
def _entropy(compiler: Compiler, term: Information, scope: Scope) -> Closure | None:
    if not _has_law(compiler.survey, term):
        return None
    (variable, *others), unknown = term.groups[0].members, out_of_reach("this entropy is not evaluated")
    if (
        others
        or term.kind == "I"
        or term.given.members
        or term.event is not ONE
        or not isinstance(variable, Sym)
    ):
        return unknown
    key = compiler.key(variable, scope)

    def entropy() -> Value:
        law = compiler.cells.stated(key(), _LAW)
        is_fitting = law is not None and law.is_discrete == (term.kind == "H")
        return -_under(compiler, law, law.log_density) if is_fitting else unknown()

    return entropy


def _at_point(compiler: Compiler, term: Density, scope: Scope, name: str) -> Closure:
    """The method `name` of its law, which has a value on the support."""
    law, x = compiler.compile(term.distribution, scope), compiler.compile(term.point, scope)
    is_inside = compiler.compile(term.distribution.contains(term.point, "<="), scope)

    def value() -> Value:
        if Formula is not type(point := x()) and is_inside() is False:
            raise UndefinedError
        return getattr(law(), name)(point)

    return value


@hooks.refines(Density)
def _density(compiler: Compiler, term: Density, scope: Scope) -> Closure | None:
    return _at_point(compiler, term, scope, "density") if term.is_certain and not any(term.orders) else None


@hooks.surveys(Density)
def _note_counts(survey: Survey, term: Density) -> None:
    if term.is_certain and term.distribution.is_discrete:
        for count in (term.point, *term.parameters[: term.law == "binomial"]):
            survey.mark(count, "index")


@hooks.refines(Average)
def _average(compiler: Compiler, term: Average, scope: Scope) -> Closure | None:
    first, second = term.density, term.body
    if not isinstance(first, Density) or term.vars != (first.point,) or not first.is_certain:
        return None
    law, (inner, (slot,)) = compiler.compile(first.distribution, scope), compiler.bind(scope, *term.vars)
    body = compiler.compile(second, inner) if term.kind == "E" else None
    own, other = (
        _at_point(compiler, part, inner, "log_density")
        if isinstance(part, Density) and part.is_certain
        else compiler.compile(fn("log", part), inner)
        for part in (first, second)
    )
    supports = [
        compiler.compile(p.distribution.support, scope) for p in (first, second) if isinstance(p, Density)
    ]

    def at(x: Value) -> Value:
        compiler.point.slots[slot] = x
        return body() if body else own() - other() if term.kind == "KL" else -other()

    def average() -> Value:
        narrow, wide = supports[0](), supports[-1]()
        if not body and (float(narrow.start) < float(wide.start) or float(narrow.stop) > float(wide.stop)):
            raise UndefinedError
        return _under(compiler, law(), at)

    return average


@hooks.averages(Distributed)
def _is_average(term: Distributed) -> bool:
    return True


@hooks.judges(Distributed)
def _by_moments(compiler: Compiler, claim: Distributed, scope: Scope) -> Callable[[], Finding]:
    """The first few moments agree, as far as the law has them. If it has none, the mass up to 1 does."""
    law, x = compiler.compile(claim.law, scope), charged(compiler, claim.variable, scope)
    below_one = compiler.compile(Expect(indicator(Rel("<=", claim.variable, ONE))), scope)

    def statistics() -> list[Callable[[Value], Value]]:
        if shape_of(claim.variable):
            return [lambda value: value, lambda value: times(value, transpose(value))]
        return [partial(whole_power, count=k) for k in range(1, _MOMENTS_COMPARED + 1)]

    def compared(left: Value, right: Value) -> Finding:
        return Finding(relation_holds("=", left, right), "=", left, right)

    def finding() -> Finding:
        target, found = law(), None
        for statistic in statistics():
            try:
                wanted = _under(compiler, target, statistic)
                found = compared(_mean(compiler, lambda: statistic(x())), wanted)  # noqa: B023
            except (UndefinedError, GiveUpError):
                break
            if not found.holds:
                break
        return found or compared(below_one(), _under(compiler, target, _up_to_one))

    return finding


def _up_to_one(x: Value) -> Value:
    return Formula("test", x - 1, (-1, 0)) if type(x) is Formula else int(x <= 1)


@hooks.shows()
def _laws(compiler: Compiler, tables: dict[Unknown, list[Key]]) -> list[tuple[str, str]]:
    """The premises state the laws, so only a dependence is worth a row."""
    point, rows = compiler.point, []
    members = [table for table in tables if _LAW in table.traits]
    for table in members:
        del tables[table]
    for (table, *places), slope in [
        (key, value) for key, value in point.cells.items() if key[0].tag == "coupling"
    ]:
        name = latex(table.atom.but(indices=tuple(Sym(show(place)) for place in places)))
        rows.append((rf"\operatorname{{Corr}}({name}, Z)", show(2 * slope * reciprocal(1 + slope * slope))))
    for key, leader in point.layout.items():
        if type(key) is tuple and key[0] == "leans":
            rows.append((rf"\text{{added to }} {latex(key[1].atom)}", latex(leader.atom)))
    return rows
