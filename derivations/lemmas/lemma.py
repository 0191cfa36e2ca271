"""A proved claim, with all that it rests on."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol, runtime_checkable

from derivations.decision import Condition
from derivations.kernel.core.domains import is_unbounded
from derivations.kernel.core.randomness import random_families
from derivations.terms.build import INFINITY, all_of, conjuncts, is_integer, unquantified
from derivations.terms.definitions import DefinitionTable
from derivations.terms.fields.bounds import OfFunction, is_placeholder
from derivations.terms.fields.complex_numbers import OWN
from derivations.terms.nodes import (
    ELEMENTWISE,
    Add,
    At,
    Big,
    Blocks,
    Call,
    Cases,
    Const,
    Define,
    Derivative,
    Entry,
    Expect,
    Finite,
    Fn,
    ForAll,
    Identity,
    Interval,
    Limit,
    Logic,
    Member,
    Mul,
    Num,
    Pow,
    Property,
    Range,
    Rel,
    Sort,
    Sym,
    Table,
    Term,
)
from derivations.terms.traverse import Family, bound_by, children, families, family, free_symbols, subterms

_PLAIN = (Num, Const, Add, Mul, Pow, Entry, Identity, Table, Blocks, Cases, Range, Interval, Finite)
_PLAIN_TOO = (Limit, At, Expect, Rel, Logic, ForAll, Property, OfFunction)
_FUNCTIONS = ELEMENTWISE.union(
    OWN,
    ("max", "min", "beta", "binom", "delta", "Var", "Cov"),
    ("transpose", "tr", "det", "hadamard", "kron", "vec", "norm", "diag", "diagonal"),
)


class General(NamedTuple):
    """A lemma without definitions, whose letters stand for any values."""

    statement: Term
    hypotheses: tuple[Term, ...]


@dataclass(frozen=True)
class Lemma:
    """`statement` holds wherever it and the `premises` have a value, and these and the `conditions` hold."""

    name: str
    statement: Term
    premises: tuple[Term, ...]
    conditions: tuple[Condition, ...]

    @cached_property
    def random(self) -> frozenset[Family]:
        return random_families(self.premises)

    @cached_property
    def hypotheses(self) -> tuple[Term, ...]:
        """To be random is no statement that one proves: it is compared letter by letter."""
        parts = (part for premise in self.premises for part in conjuncts(premise))
        return tuple(part for part in parts if not declares_random(part))

    @cached_property
    def parts(self) -> tuple[Term, ...]:
        return tuple(subterms(all_of(self.statement, *self.hypotheses)))

    @property
    def moves_chance(self) -> bool:
        """Whether it matters what the law of a random variable depends on."""
        return bool(self.random) and any(map(_is_analytic, self.parts))

    @cached_property
    def general(self) -> General | None:
        """None if its meaning hangs on its letters, as that of p(x), dy/dx or O(h) does."""
        table, others = definitions_among(self.hypotheses)
        by = (part.by for part in self.parts if isinstance(part, Derivative))
        if self.moves_chance or any(not families(each).isdisjoint(table.table) for each in by):
            return None
        statement, *hypotheses = map(table.written_out, (self.statement, *others))
        whole = all_of(statement, *hypotheses)
        parts = [part for part in subterms(whole) if not is_placeholder(part)]
        dummies = {var for part in parts for var in bound_by(part)}
        sizes = {size for part in parts for side in sizes_of(part) for size in free_symbols(side)}
        if not all(map(is_plain, parts)) or any(map(_is_named_by_its_letters, parts)):
            return None
        if families(whole) & table.table.keys() or sizes & dummies or self.random & {*map(family, dummies)}:
            return None
        ends = (end for part in parts if isinstance(part, Range) for end in children(part))
        whole_ends = (e for e in ends if not is_unbounded(e) and free_symbols(e).isdisjoint(dummies))
        return General(statement, tuple(dict.fromkeys([*hypotheses, *map(is_integer, whole_ends)])))


@runtime_checkable
class Citable(Protocol):
    """What `assume` takes as a lemma: a result, a step or a `Derivation`."""

    def as_lemmas(self) -> tuple[Lemma, ...]:
        """Raises `LemmaError` unless it is proved."""


def declares_random(statement: Term) -> bool:
    return isinstance(core := unquantified(statement), Property) and core.name == "random"


def definitions_among(statements: Iterable[Term]) -> tuple[DefinitionTable, list[Term]]:
    """The definitions that the kernel unfolds, and the other statements."""
    table, others = DefinitionTable(), []
    for statement in statements:
        core, guards = statement, []
        if isinstance(statement, ForAll):
            core, guards = statement.body, conjuncts(statement.where)
        indices = core.name.indices if isinstance(core, Define) and isinstance(core.name, Sym) else ()
        if not (isinstance(core, Define) and {*guards} <= {*map(is_integer, indices)} and table.enter(core)):
            others.append(statement)
    return table, others


def sizes_of(term: Term) -> tuple[Term, ...]:
    """The sizes that a term carries. They are not among its children."""
    return (term.size,) if isinstance(term, Identity) else getattr(term, "shape", None) or ()


def unknowns(term: Term) -> Iterator[Sym | Call]:
    """Each symbol and unknown function, whether free, bound or in a shape."""
    for part in subterms(term):
        if isinstance(part, Sym | Call):
            yield part
        yield from (unknown for size in sizes_of(part) for unknown in unknowns(size))


def is_plain(part: Term) -> bool:
    """Whether its meaning depends on nothing but the values of its children. New notation is not plain."""
    match part:
        case Sym() | Call():
            return part.sort in (Sort.REAL, Sort.COMPLEX)
        case Fn(name):
            return name in _FUNCTIONS
        case Big(op, _, domain):
            return not op.startswith("arg") and isinstance(domain, Range | Interval | Finite)
        case Member(_, domain):
            return isinstance(domain, Const | Range | Finite)
        case Derivative(_, by):
            return isinstance(by.matrix if isinstance(by, Entry) else by, Sym)
    return type(part) in _PLAIN + _PLAIN_TOO


def is_finite(term: Term) -> bool:
    """Whether ∞ is at most a bound in it."""
    inner = (term.body,) if isinstance(term, Big | Limit) else children(term)
    return term is not INFINITY and all(map(is_finite, inner))


def _is_named_by_its_letters(part: Term) -> bool:
    return isinstance(part, Call) and (type(part) is not Call or part.is_implicit or part.is_mark)


def _is_analytic(part: Term) -> bool:
    return isinstance(part, Derivative | Limit | At) or (isinstance(part, Big) and part.op == "integral")
