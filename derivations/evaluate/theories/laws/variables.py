"""Random variables with a named law.

Inside a mean, such a variable is a function of independent sources. Variables that need not be independent
share sources in some trials. Outside a mean it takes a few values of its support.
"""

from collections.abc import Hashable

from derivations.evaluate import hooks
from derivations.evaluate.closures.compiler import Compiler, Scope
from derivations.evaluate.closures.findings import judge
from derivations.evaluate.numbers import matrices
from derivations.evaluate.numbers.digits import show
from derivations.evaluate.numbers.formulas import Formula
from derivations.evaluate.numbers.jets import Value
from derivations.evaluate.numbers.matrices import Matrix, times
from derivations.evaluate.numbers.scalars import reciprocal, square_root
from derivations.evaluate.numbers.signals import GiveUpError, NoModelError, UndefinedError
from derivations.evaluate.points.chance import mean
from derivations.evaluate.points.draws import ANY
from derivations.evaluate.points.point import Closure, Maker
from derivations.evaluate.points.rules import RuleWriter, varies
from derivations.evaluate.points.survey import Survey, is_average
from derivations.evaluate.points.unknowns import Key, Unknown
from derivations.evaluate.theories.laws.densities import Concrete
from derivations.evaluate.theories.laws.integration import Draw, mean_of
from derivations.terms.build import all_of
from derivations.terms.fields.laws import Distributed, Law
from derivations.terms.nodes import Property, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.traverse import children, subterms

_DRAWN, LAW = "drawn from", "law"
_INFINITY = float("inf")
_STANDARD = Concrete("normal", (0, 1), -_INFINITY, _INFINITY)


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
    if isinstance(variable, Sym) and writer.add(variable, LAW, law):
        survey.unknown(variable).traits |= {LAW, "random"}
        survey.notes.setdefault(LAW, set()).update(survey.reach(law))
    else:
        survey.doubt = f"nothing was built to give ${latex(variable)}$ its law"
    return True


@hooks.plans()
def _doubt_other_premises(survey: Survey) -> None:
    """A bound or an equation that such a variable meets at a few values may go against its law."""
    if LAW not in survey.notes:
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
        if LAW not in u.traits
        for rule in u.rules
        if rule.op == "="
    }

    def reads_one(term: Term) -> bool:
        return any(LAW in u.traits or ("random" in u.traits and u.has_rule("=")) for u in survey.reach(term))

    for stated in (fact.body for fact in survey.facts if fact.body not in own | solved):
        if not isinstance(stated, Property) and varies(survey, stated) and reads_one(stated):
            survey.doubt = f"${latex(stated)}$ may go against a law"
    if any(
        len({r.value for r in u.rules if r.op == LAW}) > 1 and not u.atom.fields[1]
        for u in survey.unknowns.values()
    ):
        survey.doubt = "a variable has two laws"


def has_law(survey: Survey, term: Term) -> bool:
    """Whether `term` may read such a variable, if only through another."""
    if LAW not in survey.notes:
        return False
    return any("random" in unknown.traits for unknown in survey.reach(term))


def value_of(law: Concrete, name: Hashable, draw: Draw) -> Value:
    """A normal vector is a triangular map of independent sources."""
    if law.name != "normal" or type(law.parameters[1]) is not Matrix:
        return draw(name, law)
    lower, pivots = matrices.factor_definite(law.parameters[1])
    noise = [draw((name, place), _normal(0, pivot)) for place, pivot in enumerate(pivots)]
    return times(lower, matrices.column_of(noise)) + law.parameters[0]


def _coupled(compiler: Compiler, key: Key, law: Concrete, draw: Draw) -> Value:
    """Normal variables have any correlations, and others of one law are equal. A page means them apart."""
    point, chance = compiler.point, compiler.chance
    members = [unknown for unknown in chance.variables if LAW in unknown.traits]
    is_alone = len(members) == 1 and len(key) == 1
    if (
        is_alone
        or "independent" in key[0].traits
        or chance.unchecked
        or chance.separations
        or key[0].atom.shape
    ):
        return value_of(law, key, draw)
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
        u for u in compiler.chance.variables if LAW in u.traits and not children(u.atom) and not u.atom.shape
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
    if LAW not in unknown.traits:
        return _leaning(compiler, unknown, plain) if LAW in compiler.survey.notes else None
    draws = compiler.survey.notes.setdefault("draws", [])

    def value(key: Key) -> Value:
        if not draws or (law := compiler.cells.stated(key, LAW)) is None:
            return plain(key)
        return _coupled(compiler, key, law, draws[-1])

    return value


def overall_mean(compiler: Compiler, body: Closure) -> Value:
    """Over the sources with a law, at each outcome of the others."""
    point, notes = compiler.point, compiler.survey.notes
    if any(key[0].root in notes.get(LAW, ()) for key in point.overrides):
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


@hooks.shows()
def _laws(compiler: Compiler, tables: dict[Unknown, list[Key]]) -> list[tuple[str, str]]:
    """The premises state the laws, so only a dependence is worth a row."""
    point, rows = compiler.point, []
    members = [table for table in tables if LAW in table.traits]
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
