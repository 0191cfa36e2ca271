"""A custom yields to the page: no density for a count, no mass for a normal law, no constant that moves."""

from collections.abc import Iterable

from derivations.decision import Condition
from derivations.documents.context.defaults import is_about, is_said_to_vary
from derivations.documents.context.dependence import is_observation, moving_definitions
from derivations.documents.context.equations.rules import Rule
from derivations.documents.context.facts import Facts
from derivations.documents.structure.languages import REMARKS, whole
from derivations.documents.structure.prose import Setting
from derivations.terms.applications import Optimum, Probability
from derivations.terms.build import MINUS_INFINITY, ZERO
from derivations.terms.fields.laws import Distributed, Law
from derivations.terms.nodes import Big, Call, Derivative, Expect, Interval, Mul, Num, Pow, Range, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.shapes import dimension
from derivations.terms.traverse import families, free_symbols, sort_key, substitute, subterms

_KINDS = {True: whole(REMARKS["is discrete"]), False: whole(REMARKS["is continuous"])}


def _hides_its_variable(facts: Facts, best: Optimum) -> bool:
    """Whether the objective has a name that is defined by what is optimised."""
    slopes = (Derivative(best.body, term) for term in best.over.terms if isinstance(term, Sym))
    return any(
        not (fact.is_remote or is_observation(facts, rule, slope))
        for slope in slopes
        for rule, fact in moving_definitions(facts, slope)
    )


def _has_varying_name(setting: Setting, best: Optimum) -> bool:
    """Whether words say that a letter of the objective depends on something, as a normaliser may."""
    letters = free_symbols(best.body).difference(*map(free_symbols, best.over.terms))
    return any(is_said_to_vary(setting, letter) for letter in letters)


def _laws(facts: Facts, variable: Sym) -> list[Law]:
    present = families(variable)
    known = (fact.core for fact in (*facts.laws_about(present), *facts.standing_about(present)))
    return [said.law for said in known if isinstance(said, Distributed) and said.variable is variable]


def _is_of_kind(facts: Facts, setting: Setting, variable: Sym, is_discrete: bool) -> bool:
    """By its law, or else by the last words on it."""
    if laws := _laws(facts, variable):
        return laws[0].is_discrete == is_discrete
    said = (remark.words for remark in reversed(setting.remarks) if is_about(remark, variable))
    kinds = ({kind for kind, pattern in _KINDS.items() if pattern.search(words)} for words in said)
    return next(filter(None, kinds), None) == {is_discrete}


def _misses_values(facts: Facts, setting: Setting, variable: Sym, domain: Term) -> bool:
    """Whether `domain` is of another kind than the variable's values, or lacks the negative ones."""
    if not isinstance(domain, Range | Interval):
        return False
    lows = [law.support.low for law in _laws(facts, variable)[:1]]
    is_cut = domain.low is ZERO and MINUS_INFINITY in lows
    return is_cut or _is_of_kind(facts, setting, variable, is_discrete=isinstance(domain, Interval))


def _is_of_another(setting: Setting, drawn: frozenset[Sym], total: Big) -> bool:
    """Whether the total is weighted by what the page calls the density of another variable."""
    letters = {variable.parts.letter for variable in drawn}
    for call in (part for part in subterms(total.body) if isinstance(part, Call) and not part.parts.label):
        owners = {remark.owner for remark in setting.remarks if remark.owner and is_about(remark, call)}
        if owners and letters and owners.isdisjoint(letters):
            return True
    return False


def _skips_a_value(facts: Facts, variable: Sym, total: Big) -> bool:
    """Whether the sum starts after the least value. The mean of a count may leave out 0, as its term is 0."""
    if not isinstance(total.domain, Range) or not (laws := _laws(facts, variable)):
        return False
    least, first = laws[0].support.low, total.domain.low
    if not (isinstance(least, Num) and isinstance(first, Num) and least.value < first.value):
        return False
    factors = (part.base if isinstance(part, Pow) else part for part in _factors(total.body))
    return all(dimension(substitute(factor, {total.var: least})) is not ZERO for factor in factors)


def _factors(term: Term) -> list[Term]:
    return [factor for arg in term.args for factor in _factors(arg)] if isinstance(term, Mul) else [term]


def _misreads_the_law(facts: Facts, setting: Setting, rule: Rule) -> bool:
    match rule.pattern, rule.value:
        case Expect() as mean, Big() as total:
            drawn = free_symbols(mean) - free_symbols(total)
            return _is_of_another(setting, drawn, total) or any(
                _misses_values(facts, setting, variable, total.domain)
                or _skips_a_value(facts, variable, total)
                for variable in (drawn if len(drawn) == 1 else ())
            )
        case Probability() as law, Big("integral") as total:
            drawn = free_symbols(law) - free_symbols(total)
            return any(_is_of_kind(facts, setting, variable, is_discrete=True) for variable in drawn)
        case Probability() as law, Call() as mass if mass.parts.letter == "f":
            drawn = free_symbols(law) - free_symbols(mass)
            return any(_is_of_kind(facts, setting, variable, is_discrete=False) for variable in drawn)
    return False


def left_out(facts: Facts, statement: Term, conditions: Iterable[Condition]) -> Sym | None:
    """A variable of which a sum is taken to hold all the values, though its law has a smaller one."""
    for condition in (condition for condition in conditions if "holds all the values" in condition.text):
        for total in (part for part in subterms(statement) if isinstance(part, Big)):
            if latex(total.domain) in condition.text:
                for variable in sorted(free_symbols(total), key=sort_key):
                    if _skips_a_value(facts, variable, total):
                        return variable
    return None


def is_against_the_page(facts: Facts, setting: Setting, custom: Rule) -> bool:
    if isinstance(custom.pattern, Optimum):
        return _hides_its_variable(facts, custom.pattern) or _has_varying_name(setting, custom.pattern)
    return _misreads_the_law(facts, setting, custom)
