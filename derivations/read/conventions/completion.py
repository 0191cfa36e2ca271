"""What a claim means: the quantifiers and premises that a textbook leaves unsaid."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import combinations

from derivations.read.context import CLAIM, Context
from derivations.read.conventions.chance import interpreted
from derivations.read.conventions.classes import usable
from derivations.read.conventions.randomness import Chance, random_symbols
from derivations.read.conventions.ranges import Ranges, shape_ranges
from derivations.terms.build import (
    INTEGERS,
    MINUS_ONE,
    ONE,
    TRUE,
    all_of,
    any_of,
    conjuncts,
    inside,
    is_integer,
    negation,
    sub,
)
from derivations.terms.claim import Choice, Claim, Option, Premise, Weight
from derivations.terms.fields.asymptotics import has_growth
from derivations.terms.fields.calculus import Field
from derivations.terms.fields.probability import Average
from derivations.terms.nodes import (
    Add,
    Big,
    Call,
    Define,
    Entry,
    Fn,
    ForAll,
    Identity,
    Member,
    Mul,
    Num,
    Pow,
    Property,
    Range,
    Rel,
    Sym,
    Table,
    Term,
)
from derivations.terms.printing import latex
from derivations.terms.shapes import dimension
from derivations.terms.traverse import (
    Family,
    bound_by,
    children,
    families,
    family,
    free_symbols,
    per_term,
    subterms,
)

_COUNTERS = frozenset(map(Sym, "ijkl"))
_Role = tuple[str, Sym]
"""An integer's use: a `subscript`, an `index` of δ, an `upper` bound, part of a `bound`, a `dimension`."""


def definition(left: Term, right: Term) -> Define | None:
    """The equation as a definition, if it is not recursive and its left side is a name with parameters."""
    if not isinstance(left, Sym | Call) or (isinstance(left, Call) and any(left.orders)):
        return None
    if has_growth(right):  # a class of functions is no value
        return None
    parameters = children(left)
    if len(set(parameters)) < len(parameters) or family(left) in families(right):
        return None
    return Define(left, right) if all(isinstance(p, Sym) and not p.indices for p in parameters) else None


def _operands(role: str, term: Term) -> Iterator[_Role]:
    """The symbols of a polynomial. The x of ⌊x⌋ need not be an integer."""
    if isinstance(term, Sym):
        yield role, term
    elif isinstance(term, Add | Mul | Pow):
        for child in children(term):
            yield from _operands(role, child)


def _is_count(high: Term) -> bool:
    """The n of a sum up to n, or up to n - 1."""
    return isinstance(high, Sym) or (
        isinstance(high, Add) and high.args[1:] == (MINUS_ONE,) and isinstance(high.args[0], Sym)
    )


def _own_roles(term: Term) -> Iterator[_Role]:
    match term:
        case Range(low, high):
            yield from _operands("bound", low)
            yield from _operands("upper" if _is_count(high) else "bound", high)
        case Sym(_, indices):
            yield from (role for index in indices for role in _operands("subscript", index))
        case Entry(_, row, column):
            yield from (role for index in (row, column) for role in _operands("subscript", index))
        case Fn("delta", indices):
            yield from (role for index in indices for role in _operands("index", index))
    extents: tuple[Term, ...] = (term.size,) if isinstance(term, Identity) else ()
    if isinstance(term, Sym | Call | Table):
        extents = term.shape or ()
    for extent in extents:
        yield from _operands("dimension" if isinstance(extent, Sym) else "bound", extent)


@per_term
def _roles(term: Term) -> tuple[_Role, ...]:
    """The integers that are free in `term`."""
    found = [role for child in children(term) for role in _roles(child)]
    if bound := bound_by(term):
        found = [role for role in found if role[1] not in bound]
        found += _roles(term.domain) if isinstance(term, Big) else ()
    return tuple(dict.fromkeys([*_own_roles(term), *found]))


def _in_role(term: Term, *roles: str) -> list[Sym]:
    return list(dict.fromkeys(symbol for role, symbol in _roles(term) if role in roles))


@per_term
def subscripts(term: Term) -> tuple[Sym, ...]:
    """The letters that are free in the subscripts of `term`."""
    return tuple(symbol for symbol in _in_role(term, "subscript") if not symbol.indices)


@per_term
def _dummies(term: Term) -> frozenset[Sym]:
    return frozenset(part.var for part in subterms(term) if isinstance(part, Big))


def _sizes(statement: Term, facts: Sequence[Term]) -> set[Sym]:
    """The letters that a premise does not hold for all values of."""
    sizes = set(_in_role(statement, "upper", "bound"))
    for fact in facts:
        sizes |= set(_in_role(fact, "upper", "bound")).difference(subscripts(fact))
    dummies = _dummies(statement).union(*map(_dummies, facts))
    sizes = {size for size in sizes if size.name not in ("i", "j") and size not in dummies}
    return sizes.union(*(_in_role(term, "dimension") for term in (statement, *facts)))


@per_term
def _stepped(fact: Term) -> frozenset[Sym]:
    """The n of a recurrence, which ties s_n to s_{n-1}."""
    members: dict[Family, set[Term]] = defaultdict(set)
    for part in subterms(fact):
        if isinstance(part, Sym) and part.indices:
            members[family(part)].update(part.indices)
    pairs = (pair for indices in members.values() for pair in combinations(indices, 2))
    steps = (first for first, second in pairs if isinstance(dimension(sub(first, second)), Num))
    return frozenset(var for index in steps for var in free_symbols(index))


def _arguments(fact: Term, statement: Term) -> list[Sym]:
    """In p(x) > 0, x stands for every value if the claim only sums or integrates over it."""
    totals = (part for part in subterms(statement) if isinstance(part, Big | Average))
    dummies = {var for total in totals for var in bound_by(total)} - free_symbols(statement)
    arguments = (arg for part in subterms(fact) if isinstance(part, Call) for arg in part.args)
    # What is said of a field holds everywhere.
    dummies.update(arg for part in subterms(fact) if isinstance(part, Field) for arg in free_symbols(part))
    return [arg for arg in arguments if isinstance(arg, Sym) and arg in dummies & free_symbols(fact)]


@lru_cache(maxsize=4096)  # a premise comes back in attempt after attempt
def _quantified(fact: Term, sizes: frozenset[Sym] = frozenset(), reals: tuple[Sym, ...] = ()) -> Term:
    if isinstance(fact, Define):
        return fact
    named = [var for var in fact.vars if var in subscripts(fact.body)] if isinstance(fact, ForAll) else []
    if isinstance(fact, ForAll) and named:
        fact = fact.but(vars=tuple(var for var in fact.vars if var not in named))
    indices = [var for var in subscripts(fact) if var not in sizes or var in named]
    variables = tuple(dict.fromkeys([*indices, *reals]))
    if not variables:
        is_conditional = isinstance(fact, ForAll) and not fact.vars
        return any_of(negation(fact.fields[1]), fact.fields[2]) if is_conditional else fact
    guards = [inside(var, extent) for var in indices for extent in shape_ranges(fact, var)]
    guards += [Rel(">=", var, ONE) for var in indices if var in _in_role(fact, "upper")]
    match fact:
        case Rel("!=", Sym(first, (i,)), Sym(second, (j,))) if first == second and {i, j} == set(indices):
            guards.append(Rel("!=", i, j))
        case ForAll(given, where, fact):
            variables, guards = (*given, *variables), [where, *guards]
    parts = conjuncts(all_of(*map(is_integer, indices), *guards))
    return ForAll(variables, all_of(*dict.fromkeys(parts)), fact)


def _over_declared(fact: Term, declared: Collection[Term]) -> Term:
    """Beside n ∈ ℤ, what holds "for all n" holds for the integers."""
    if not isinstance(fact, ForAll):
        return fact
    whole = (part for part in map(is_integer, fact.vars) if part in declared)
    return fact.but(where=all_of(*dict.fromkeys([*conjuncts(fact.where), *whole])))


def _general(fact: Term, statement: Term, sizes: set[Sym], fixed: frozenset[str]) -> Term:
    held = {symbol for symbol in free_symbols(fact) if symbol.name in fixed}
    reals = tuple(var for var in _arguments(fact, statement) if var not in held)
    return _quantified(fact, frozenset(sizes | held), reals)


def _comparisons(facts: Iterable[Term]) -> Iterator[tuple[Term, Term]]:
    """Each pair of a smaller and a larger side."""
    for fact in facts:
        match fact:
            case Rel("<" | "<=", smaller, larger) | Rel(">" | ">=", larger, smaller):
                yield smaller, larger
            case Rel("=", left, right) | Define(left, right):
                yield from ((left, right), (right, left))
            case Member(element, domain) if domain is not INTEGERS:
                yield from ((element, domain), (domain, element))


def _is_declared(size: Sym, facts: Sequence[Term]) -> bool:
    """Whether the premises say how small a size may be."""

    def is_size(term: Term) -> bool:
        return isinstance(term, Sym) and family(term) == family(size)

    bodies = [part for fact in facts for part in conjuncts(fact.body if isinstance(fact, ForAll) else fact)]
    if any(isinstance(fact, Member | Define) and is_size(children(fact)[0]) for fact in bodies):
        return True
    return any(
        (is_size(larger) and isinstance(smaller, Num))
        or (is_size(smaller) and isinstance(larger, Num) and larger.value <= 1)
        for smaller, larger in _comparisons(bodies)
    )


def _index_ranges(statement: Term, facts: Sequence[Term], indices: Iterable[Sym]) -> Iterator[Term]:
    ranges, pairs = Ranges([statement, *facts]), list(_comparisons(facts))
    free = free_symbols(statement).union(*map(free_symbols, facts))
    dummies = _dummies(statement).union(*map(_dummies, facts))
    indices = list(indices)
    for var in indices:
        has_low = any(larger is var and smaller not in indices for smaller, larger in pairs)
        has_high = any(smaller is var and larger not in indices for smaller, larger in pairs)
        for union in ranges.of_index(statement, var):
            if any(free_symbols(domain) & dummies - free for domain in union):
                continue
            if not has_low and not has_high:
                yield any_of(*(inside(var, domain) for domain in union))
            elif len(union) == 1 and isinstance(domain := union[0], Range):
                yield TRUE if has_low else Rel("<=", domain.low, var)
                yield TRUE if has_high else Rel("<=", var, domain.high)


def _members_of_summed_functions(statement: Term) -> list[Sym]:
    """The m of p_m(x), beside a sum over the j of p_j(x)."""
    calls = (part for part in subterms(statement) if isinstance(part, Call))
    slots = [((call.name, at), index) for call in calls for at, index in enumerate(call.subscripts)]
    sums = (part for part in subterms(statement) if isinstance(part, Big) and isinstance(part.domain, Range))
    counters = {total.var for total in sums} if slots else ()
    summed = {slot for slot, index in slots if index in counters}
    free = free_symbols(statement)
    return [index for slot, index in slots if slot in summed and isinstance(index, Sym) and index in free]


def _unsaid(statement: Term, facts: Sequence[Term], sizes: set[Sym]) -> Iterator[Term]:
    roles = dict.fromkeys(role for term in (statement, *facts) for role in _roles(term))
    for role, symbol in roles:
        yield is_integer(symbol)
        is_size = role == "upper" and not _is_declared(symbol, facts)
        if role == "dimension" or is_size:
            yield Rel(">=", symbol, ONE)
    members = _members_of_summed_functions(statement)
    yield from map(is_integer, members)
    indices = [var for var in dict.fromkeys((*subscripts(statement), *members)) if var not in sizes]
    # In 1 ≤ i ≤ n, n is a bound even if no sum runs up to it, and i an index even if it is no subscript.
    for smaller, larger in _comparisons(fact for fact in facts if isinstance(fact, Rel) and fact.op != "="):
        if smaller in indices and isinstance(larger, Sym):
            yield is_integer(larger)
        elif larger in sizes and smaller in _COUNTERS and (ONE, smaller) in _comparisons(facts):
            yield is_integer(smaller)
    if indices:
        yield from _index_ranges(statement, facts, indices)


def _is_running(size: Sym, context: Context, choices: list[Choice]) -> bool:
    """Beside a recurrence in n, a_n ≥ 0 may be meant for every n, though n is a size too."""
    one = Option("one", f"the premises speak of one ${size.name}$")
    every = Option("every", f"the premises hold for every ${size.name}$", Weight.REMOTE)
    return context.choose(choices, f"subscript {size.name} of a premise", one, every) == "every"


def complete(
    statement: Term, premises: Sequence[Premise], context: Context = CLAIM, *, chance: Chance | None = None
) -> Claim:
    """The claim with every convention spelled out.

    `chance` is what the text shows of its random variables. Without it, the premises list them all.
    """
    premises = usable(statement, premises, context)
    parts = [(part, premise) for premise in premises for part in conjuncts(premise.statement)]
    declared = {part for part, _ in parts}
    parts = [(_over_declared(part, declared), premise) for part, premise in parts]
    sizes = _sizes(statement, [part for part, _ in parts])
    stated, choices = [], list[Choice]()
    stepped = set[Sym]().union(*(_stepped(part) for part, _ in parts))
    for part, premise in parts:
        fixed = sizes - _stepped(part) if context.premises_are_complete else sizes
        if context.premises_are_complete and not isinstance(part, ForAll | Define):
            fixed = fixed - {
                n for n in subscripts(part) if n in fixed & stepped and _is_running(n, context, choices)
            }
        stated.append(replace(premise, statement=_general(part, statement, fixed, premise.fixed)))
    facts = [premise.statement for premise in stated]
    unsaid = [part for fact in _unsaid(statement, facts, sizes) for part in conjuncts(fact)]
    integers = [fact.element for fact in unsaid if isinstance(fact, Member) and fact.set is INTEGERS]
    symbols, conditions = random_symbols([statement, *facts], integers, context, chance or Chance())
    unsaid += [Property("random", (symbol,)) for symbol in symbols]

    implicit = []
    for fact in dict.fromkeys(unsaid):
        # A ragged bound n_i or a random X_i speaks for its whole family. The range of a free index does not.
        is_family = isinstance(fact, Property) or any(children(fact)[:1] == (s,) for s in integers)
        general = _quantified(fact) if is_family else fact
        if general not in facts:
            implicit.append(Premise(general, latex(fact), implicit=True))
    kept = [premise for premise in stated if not _says_constant(premise.statement)]
    return interpreted(
        Claim(statement, (*kept, *implicit), tuple(conditions), choices=tuple(choices)), context
    )


def _says_constant(fact: Term) -> bool:
    body = fact.body if isinstance(fact, ForAll) else fact
    return isinstance(body, Property) and body.name == "constant"
