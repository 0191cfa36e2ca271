"""The names that are defined by the variable of a derivative, an integral or a limit, and vary with it."""

from collections.abc import Iterator, Sequence

from derivations.documents.context.equations.patterns import quantities
from derivations.documents.context.equations.rules import Rule, occurs, unfolded
from derivations.documents.context.facts import Facts, Use
from derivations.kernel.theories.probability.joint_laws import is_law
from derivations.read.conventions.dependence import may_vary
from derivations.read.drafts import UNKNOWN_DERIVATIVE
from derivations.terms.fields.laws import Distributed
from derivations.terms.fields.probability import is_moment
from derivations.terms.nodes import Add, Big, Call, Derivative, Expect, Limit, Sym, Term
from derivations.terms.traverse import Family, families, family, free_symbols, sort_key, subterms


def _variations(term: Term) -> Iterator[tuple[Term, frozenset[Family]]]:
    """Each part in which a variable moves, with that variable."""
    for part in subterms(term):
        match part:
            case (
                Derivative(body, variable)
                | Big("integral", variable, _, _, body)
                | Limit(variable, _, _, body)
            ):
                yield body, quantities(variable)


def _definitions(facts: Facts, body: Term, moving: frozenset[Family]) -> dict[Use, list[Use]]:
    """The definitions that `body` reaches, outermost first, each with those that it mentions."""

    def within(term: Term, bound: tuple[Sym, ...] = ()) -> list[Use]:
        present = families(term).difference(moving, map(family, bound))
        names = (part for part in subterms(term) if isinstance(part, Sym | Call) and family(part) in present)
        return list(filter(None, map(facts.definition_of, names)))

    reached, found = within(body), {}
    for use in reached:
        if use not in found:
            found[use] = within(use[0].value, use[0].parameters)
            reached += found[use]
    return found


def _moves(rule: Rule, moving: frozenset[Family]) -> bool:
    if is_law(rule.pattern) and isinstance(rule.value, Expect) and is_law(rule.value.body):
        return False  # In p(y) = E[p(y | θ)], the θ is averaged out.
    return not moving.isdisjoint(families(rule.value).difference(map(family, rule.parameters)))


def moving_definitions(facts: Facts, term: Term) -> list[Use]:
    """The definitions without which a name in `term` would pass for a constant, however deep they lie."""
    found: dict[Use, None] = {}
    for body, moving in _variations(term):
        definitions = _definitions(facts, body, moving)
        varying = {use for use in definitions if _moves(use[0], moving)}
        while more := {use for use, inner in definitions.items() if not varying.isdisjoint(inner)} - varying:
            varying |= more
        found |= dict.fromkeys(use for use in definitions if use in varying)
    return list(found)


def _slopes_of_names(term: Term) -> Iterator[tuple[Term, Term]]:
    """Each name without arguments that is differentiated, with the variable."""
    for part in subterms(term):
        match part:
            case Derivative(Sym() as name, variable):
                yield name, variable
            case Derivative(Call() as name, variable) if name.is_implicit:
                yield name, variable
            case Call(spelling, (name, variable)) if spelling == UNKNOWN_DERIVATIVE:
                yield name, variable
            case Call(_, args, orders) if orders and part.is_implicit:
                yield from ((part.but(orders=()), arg) for arg, n in zip(args, orders, strict=True) if n)


def held_still(rules: Sequence[Rule], term: Term) -> Iterator[tuple[Sym, Term]]:
    """By r² = x² + y², the speed ṙ is 0 only if x and y stand still. These letters, with the variable."""
    for name, variable in _slopes_of_names(term) if rules else ():
        value = unfolded(name, rules)
        if value is not name and families(variable).isdisjoint(families(value)):
            letters = sorted(free_symbols(value), key=sort_key)
            yield from ((letter, variable) for letter in letters if may_vary(letter, variable))


def moves_a_law(facts: Facts, term: Term) -> bool:
    """Whether `term` differentiates a moment by a parameter of its law. It would pass for a constant."""
    for part in (part for part in subterms(term) if isinstance(part, Derivative)):
        averaged = frozenset[Family]().union(*map(families, filter(is_moment, subterms(part.body))))
        known = (fact.core for fact in (*facts.laws_about(averaged), *facts.standing_about(averaged)))
        laws = (law for law in known if isinstance(law, Distributed) and quantities(law.variable) <= averaged)
        if any(quantities(part.by) & families(law.law) for law in laws):
            return True
    return False


def summed_definitions(facts: Facts, term: Term) -> Iterator[Use]:
    """The definitions of names under a sum that have its dummy in them. The kernel takes that for another."""
    for part in subterms(term):
        if isinstance(part, Big) and part.op != "integral":
            for rule, fact in _definitions(facts, part.body, frozenset([family(part.var)])):
                # In y = a_i + b_i, the name is the same for every i.
                is_value = part.var in free_symbols(rule.value) and family(part.var) in quantities(rule.value)
                if is_value and not (rule.parameters or fact.is_special_value):
                    yield rule, fact


def is_observation(facts: Facts, rule: Rule, term: Term) -> bool:
    """In y = Xβ + ε with random ε, y may be data that does not vary with β, if `term` has a β of its own."""
    moved = [(body, moving) for body, moving in _variations(term) if _moves(rule, moving)]
    if not moved or any(occurs(rule, body) and moving.isdisjoint(families(body)) for body, moving in moved):
        return False
    summands = rule.value.args if isinstance(rule.value, Add) else ()
    noise = frozenset(family(summand) for summand in summands if isinstance(summand, Sym))
    return any(fact.is_about_chance for fact in facts.standing_about(noise))


def is_held_fixed(facts: Facts, rule: Rule, term: Term) -> bool:
    """Whether `term` differentiates by the rule's name, or holds it fixed while its value varies."""
    if not isinstance(rule.pattern, Sym | Call):
        return False
    derivatives = [part for part in subterms(term) if isinstance(part, Derivative)]
    if any(family(rule.pattern) in families(derivative.by) for derivative in derivatives):
        return True
    return is_observation(facts, rule, term)
