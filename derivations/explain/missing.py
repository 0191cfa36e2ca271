"""Premises that an author may have left unsaid, and with which a claim is proved."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cache, lru_cache, partial
from itertools import chain, combinations, islice, pairwise, permutations

from derivations.decision import Decision
from derivations.evaluate import Effort, Screen, examine
from derivations.explain.needs import PROOF_WORK, proof_of
from derivations.explain.vocabulary import Vocabulary
from derivations.terms.build import (
    HALF,
    INFINITY,
    MINUS_ONE,
    ONE,
    PI,
    TRUE,
    TWO,
    ZERO,
    all_of,
    conjuncts,
    div,
    fn,
    is_fn,
    is_integer,
    mul,
    num,
    unquantified,
)
from derivations.terms.claim import Claim, Premise
from derivations.terms.nodes import (
    Add,
    Big,
    Call,
    Const,
    Define,
    Derivative,
    Entry,
    Expect,
    Finite,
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
    Term,
)
from derivations.terms.printing import array_name, latex
from derivations.terms.traverse import children, families, family, free_symbols, subterms
from derivations.wording import listed

_LETTERS = tuple(map(Sym, "ijklmnpq"))
_MAX_GUESSES, _FEW_GUESSES, _MAX_PROOFS = 80, 2, 4
_LARGE, _SMALL = num(100), div(ONE, num(100))


class Kind(Enum):
    """Of premises. The order is that of the search."""

    INDICES = auto()
    EQUAL_INDICES = auto()
    SYMMETRY = auto()
    INDEPENDENCE = auto()
    MEAN = auto()
    WHOLE = auto()
    SIGN = auto()
    NEGATIVE = auto()
    TOTALS = auto()
    TWO_VALUES = auto()
    STRUCTURE = auto()


@dataclass(frozen=True)
class MissingPremise:
    """`text` completes "it holds if". `latex` is ready to paste, one premise a string. Without a `decision`,
    the claim was only tested with it."""

    text: str
    latex: tuple[str, ...]
    premises: tuple[Premise, ...]
    decision: Decision | None


@dataclass(frozen=True)
class _Guess:
    """A guess of a `group` is tried together with the others of it, when none is enough alone.

    It is `implied_by` stronger premises that many guesses share, the strongest first.
    """

    statement: Term
    group: str = ""
    words: str = ""
    spelling: str = ""
    implied_by: tuple[Term, ...] = ()

    @property
    def latex(self) -> str:
        return self.spelling or latex(unquantified(self.statement))

    @property
    def text(self) -> str:
        return f"{self.words} (${self.latex}$)" if self.words else f"${self.latex}$"


def _tells_integers(term: Term) -> bool:
    """Whether `term` is simpler at integers, as ⌊c⌋ and (-1)ⁿ are."""
    return is_fn(term, "floor", "ceil") or (isinstance(term, Pow) and term.base is MINUS_ONE)


def _hides_a_sign(term: Term) -> bool:
    """|x|, or the root of a square."""
    is_root = isinstance(term, Pow) and term.exponent is HALF and isinstance(term.base, Pow)
    return is_root or is_fn(term, "abs", "sign")


def _is_smooth(term: Term) -> bool:
    """Whether `term` has one formula in its parts for all their values."""
    if isinstance(term, Pow):
        return isinstance(term.exponent, Num) and term.exponent.value.denominator == 1
    if isinstance(term, Big):
        return term.op == "sum" and isinstance(term.domain, Range) and term.domain.high is not INFINITY
    is_plain = type(term) in (Num, Const, Sym, Call, Add, Mul, Range, Define, Entry, Identity, Derivative)
    return is_plain or term is TRUE or is_fn(term, "exp", "sin", "cos", "transpose", "tr", "det")


def _orderings(letters: Sequence[Term]) -> Iterator[_Guess]:
    rising, falling = (
        all_of(*(Rel("<", a, b) for a, b in pairwise(way))) for way in (letters, letters[::-1])
    )
    for a, b in permutations(letters, 2):
        whole = rising if letters.index(a) < letters.index(b) else falling
        yield _Guess(Rel("<=", a, b), implied_by=(whole,))


class _Guesser:
    def __init__(self, claim: Claim) -> None:
        self.words = words = Vocabulary(claim)
        self.is_bound = isinstance(claim.statement, Rel) and claim.statement.op != "="
        # An equation without pieces that fails at one point fails in every range.
        stated = (
            p.statement for p in claim.premises if not p.implicit and not isinstance(p.statement, Define)
        )
        is_tied = any(isinstance(part, Rel) and part.op == "=" for term in stated for part in subterms(term))
        parts = (part for part in words.parts[1:] if part is not claim.statement)
        self.is_analytic = not self.is_bound and not is_tied and all(map(_is_smooth, parts))
        self.letters = [letter for letter in _LETTERS if letter not in words.sizes]
        general = [self._general(atom) for atom in words.unknowns if len(children(atom)) <= 3]
        self.matrices = [atom for atom in general if atom.shape and ONE not in atom.shape]
        self.divided = [atom for atom in general if _divides_by_its_length(atom, words.parts)]
        sets = {part.domain for part in words.parts if isinstance(part, Big)}
        self.scalars = [atom for atom in general if not atom.shape and atom not in sets]
        self.random = [self._general(atom) for atom in words.random]

    def _general(self, atom: Sym | Call) -> Sym | Call:
        if isinstance(atom, Call):
            return atom
        return atom.but(indices=tuple(self.letters[: len(atom.indices)]))

    def guess(self, body: Term, group: str = "", words: str = "", spelling: str = "") -> _Guess:
        """A premise holds for all values of its subscripts."""
        used = {index for part in subterms(body) if isinstance(part, Sym) for index in part.indices}
        variables = tuple(letter for letter in self.letters if letter in used)
        statement = ForAll(variables, all_of(*map(is_integer, variables)), body) if variables else body
        return _Guess(statement, group, words, spelling)

    def of(self, kinds: Collection[Kind]) -> list[_Guess]:
        makers = {
            Kind.INDICES: self._integers,
            Kind.EQUAL_INDICES: self._equal_indices,
            Kind.SYMMETRY: self._symmetries,
            Kind.INDEPENDENCE: self._independence,
            Kind.MEAN: self._means,
            Kind.WHOLE: self._whole,
            Kind.SIGN: self._signs,
            Kind.NEGATIVE: self._negative,
            Kind.TOTALS: self._totals,
            Kind.TWO_VALUES: self._two_values,
            Kind.STRUCTURE: self._structures,
        }
        wanted = set(kinds) - ({Kind.SIGN} if self.is_analytic else set())
        return [guess for kind, make in makers.items() if kind in wanted for guess in make()]

    def _scalars_in(self, parts: Iterator[Term]) -> list[Sym | Call]:
        inside = {name for part in parts for name in families(part)}
        return [atom for atom in self.scalars if isinstance(atom, Sym) and family(atom) in inside]

    def _whole(self) -> Iterator[_Guess]:
        parts = self.words.parts
        waves = (part for part in parts if is_fn(part, "sin", "cos", "tan") and PI in parts)
        for atom in self._scalars_in(chain(waves, filter(_tells_integers, parts))):
            yield self.guess(is_integer(atom), "whole", f"${latex(atom)}$ is an integer")

    def _negative(self) -> Iterator[_Guess]:
        for atom in self._scalars_in(filter(_hides_a_sign, self.words.parts)):
            yield self.guess(Rel("<", atom, ZERO))

    def _integers(self) -> Iterator[_Guess]:
        indices, sizes = self.words.indices, self.words.sizes
        yield from (_Guess(Rel("!=", a, b), "usual") for a, b in combinations(indices, 2))
        yield from (_Guess(Rel(">=", size, least), "usual") for size in sizes for least in (ONE, TWO))
        yield from (
            _Guess(Rel("<=", a, b))
            for a, b in permutations([*indices, *sizes], 2)
            if a in indices or b in sizes
        )
        yield from (_Guess(Rel("<", index, size)) for index in indices for size in sizes)
        yield from (_Guess(Rel(">=", index, TWO)) for index in indices)
        yield from (_Guess(Rel("=", a, b)) for a, b in combinations(sizes, 2))

    def _equal_indices(self) -> Iterator[_Guess]:
        yield from (_Guess(Rel("=", a, b)) for a, b in combinations(self.words.indices, 2))

    def _symmetries(self) -> Iterator[_Guess]:
        for atom in self.scalars:
            if isinstance(atom, Sym) and len(atom.indices) == 2:
                (i, j), name = atom.indices, array_name(atom)
                yield self.guess(
                    Rel("=", atom, atom.but(indices=(j, i), shape=None)), "usual", f"${name}$ is symmetric"
                )
                yield self.guess(
                    Rel("=", atom.but(indices=(i, i), shape=None), ZERO),
                    "usual",
                    f"${name}$ has a zero diagonal",
                )
        for atom in self._square():
            yield self.guess(Rel("=", fn("transpose", atom), atom), "usual", f"${latex(atom)}$ is symmetric")
            if isinstance(atom, Sym) and not atom.indices and atom.shape:
                i = self.letters[0]
                where = all_of(is_integer(i), Rel("<=", ONE, i), Rel("<=", i, atom.shape[0]))
                zero = ForAll((i,), where, Rel("=", Entry(atom, i, i), ZERO))
                yield _Guess(zero, "", f"${latex(atom)}$ has a zero diagonal")

    def _square(self) -> list[Sym | Call]:
        return [atom for atom in self.matrices if atom.shape and atom.shape[0] is atom.shape[1]]

    def _independence(self) -> Iterator[_Guess]:
        for a, b in combinations(self.random, 2):
            words = f"${latex(a)}$ and ${latex(b)}$ are independent"
            spelling = rf"{latex(a)} \perp {latex(b)}"
            yield self.guess(Property("independent", (a, b)), "usual", words, spelling)
        for atom in self.random:
            if isinstance(atom, Sym) and len(atom.indices) == 1:
                spelling = rf"{latex(atom)} \perp {latex(atom.but(indices=(self.letters[1],), shape=None))}"
                words = f"the ${latex(atom)}$ are independent"
                yield self.guess(Property("independent entries", (atom,)), "usual", words, spelling)

    def _means(self) -> Iterator[_Guess]:
        yield from (self.guess(Rel("=", Expect(atom), ZERO), "centred") for atom in self.random)

    def _signs(self) -> Iterator[_Guess]:
        between = {atom: all_of(Rel("<", ZERO, atom), Rel("<", atom, ONE)) for atom in self.scalars}
        fractions = all_of(*(self.guess(bounds).statement for bounds in between.values()))
        positives = all_of(*(self.guess(Rel(">", atom, ZERO)).statement for atom in self.scalars))
        as_positive = partial(replace, implied_by=(fractions, positives))
        for atom in self.scalars:
            yield as_positive(self.guess(Rel(">=", atom, ZERO)))
            yield as_positive(self.guess(Rel(">", atom, ZERO), "positive"))
        plain = [atom for atom in self.scalars if not children(atom)]
        yield from _orderings(plain[:4])
        for atom in self.scalars:
            yield replace(
                self.guess(between[atom], spelling=f"0 < {latex(atom)} < 1"), implied_by=(fractions,)
            )
            yield as_positive(self.guess(Rel("!=", atom, ZERO)))
        for least in (ONE, _LARGE) if self.is_bound else ():
            yield from (_Guess(Rel(">=", atom, least)) for atom in (*plain, *self.words.sizes))
        if self.is_bound:
            yield from (_Guess(all_of(Rel("<", ZERO, atom), Rel("<", atom, _SMALL))) for atom in plain)

    def _totals(self) -> Iterator[_Guess]:
        for atom in self.scalars:
            if total := self._total(atom):
                yield _Guess(Rel("=", total, ONE), "positive")
                yield _Guess(Rel("=", total, ZERO))

    def _two_values(self) -> Iterator[_Guess]:
        for atom in self.scalars:
            if isinstance(atom, Sym) and atom.indices:
                for values in (ZERO, ONE), (MINUS_ONE, ONE):
                    yield self.guess(Member(atom, Finite(values)))

    def _total(self, atom: Sym | Call) -> Term | None:
        """The sum of an array, or the integral of a function, over the first range that fits."""
        for whole in self.words.parts:
            if isinstance(whole, Big) and whole.op in ("sum", "integral"):
                member = atom.but(indices=(whole.var,), shape=None) if isinstance(atom, Sym) else atom
                ends = free_symbols(whole.domain)
                is_fixed = not isinstance(whole.domain, Range) or ends.issubset(self.words.sizes)
                if is_fixed and family(member) == family(atom) and whole.var in children(member):
                    return Big(whole.op, whole.var, whole.domain, TRUE, member)
        return None

    def _structures(self) -> Iterator[_Guess]:
        for a, b in combinations(self._square(), 2):
            if a.shape == b.shape:
                yield self.guess(Rel("=", mul(a, b), mul(b, a)), "", f"${latex(a)}$ and ${latex(b)}$ commute")
        for atom in self.matrices:
            unit = Identity((atom.shape or (ONE, ONE))[1])
            yield self.guess(
                Rel("=", mul(fn("transpose", atom), atom), unit),
                "",
                f"${latex(atom)}$ has orthonormal columns",
            )
        for atom in self.divided:
            yield self.guess(Rel("=", _squared_length(atom), ONE), "", f"${latex(atom)}$ is a unit vector")
        for atom in self._square():
            yield self.guess(Rel("=", mul(atom, atom), atom), "", f"${latex(atom)}$ is idempotent")
            for name, sign in ("positive semidefinite", r"\succeq"), ("positive definite", r"\succ"):
                yield self.guess(
                    Property(name, (atom,)), "", f"${latex(atom)}$ is {name}", f"{latex(atom)} {sign} 0"
                )


def _squared_length(vector: Term) -> Term:
    return mul(fn("transpose", vector), vector)


def _divides_by_its_length(atom: Sym | Call, parts: Iterable[Term]) -> bool:
    is_column = atom.shape is not None and atom.shape[1] is ONE
    divisors = (p for p in parts if is_fn(p, "inverse") or (isinstance(p, Pow) and p.exponent is MINUS_ONE))
    return is_column and any(families(divisor) == families(atom) for divisor in divisors)


def _premises(guesses: Sequence[_Guess]) -> tuple[Premise, ...]:
    return tuple(Premise(part, guess.latex) for guess in guesses for part in _parts(guess.statement))


def _parts(statement: Term) -> list[Term]:
    if isinstance(statement, ForAll):
        return [ForAll(statement.vars, statement.where, part) for part in conjuncts(statement.body)]
    parts = conjuncts(statement)
    return [piece for part in parts for piece in _parts(part)] if parts[1:] else parts


def _with(claim: Claim, guesses: Sequence[_Guess]) -> Claim:
    return replace(claim, premises=claim.premises + _premises(guesses))


def _seems_enough(claim: Claim, guesses: Sequence[_Guess]) -> bool:
    return _seems_to_hold(_with(claim, guesses))


@lru_cache(maxsize=256)  # the explanations of one step try some of the same guesses
def _seems_to_hold(widened: Claim) -> bool:
    glance = examine(widened, Effort.GLANCE)
    if glance.disagreed or not glance.agreed:
        return False
    evidence = examine(widened, Effort.CONFIRM)
    return bool(evidence.agreed) and not evidence.disagreed


def _candidates(claim: Claim, kinds: Collection[Kind] = tuple(Kind)) -> Iterator[list[_Guess]]:
    """Single guesses, and then what is needed of a whole group."""
    stated = {premise.statement for premise in claim.premises}
    guesses = [guess for guess in _Guesser(claim).of(kinds) if guess.statement not in stated][:_MAX_GUESSES]

    @cache
    def fails_with(stronger: Term) -> bool:
        """One such failure rules out all the guesses that `stronger` implies."""
        return examine(_with(claim, [_Guess(stronger, spelling="a guess")]), Effort.GLANCE).disagreed

    # What holds at a point where the claim fails is not what it lacks.
    screen = Screen(claim, len(guesses), tame=True) if len(guesses) > _FEW_GUESSES else None
    met = {guess for guess in guesses if screen and screen.passes(guess.statement)}
    unmet = (guess for guess in guesses if guess not in met)
    hopeful = (guess for guess in unmet if not any(map(fails_with, guess.implied_by)))
    yield from ([guess] for guess in hopeful if _seems_enough(claim, [guess]))
    for groups in ("usual",), ("positive",), ("usual", "centred"), ("whole",):
        together = [guess for guess in guesses if guess.group in groups]
        if len(together) > 1 and not met.issuperset(together) and _seems_enough(claim, together):
            for guess in together[::-1]:
                fewer = [other for other in together if other is not guess]
                together = fewer if fewer and _seems_enough(claim, fewer) else together
            if len(together) > 1:
                yield together


def _missing(guesses: Sequence[_Guess], decision: Decision | None) -> MissingPremise:
    text, spellings = listed(guess.text for guess in guesses), tuple(guess.latex for guess in guesses)
    return MissingPremise(text, spellings, _premises(guesses), decision)


def missing_premises(claim: Claim, *, work: int = PROOF_WORK) -> list[MissingPremise]:
    """The first way to complete the premises so that the claim is proved, if any. `work` bounds a proof."""
    for guesses in islice(_candidates(claim), _MAX_PROOFS):
        if decision := proof_of(_with(claim, guesses), work):
            return [_missing(guesses, decision)]
    return []


def likely_premise(claim: Claim, kinds: Collection[Kind], work: int) -> MissingPremise | None:
    """A premise of `kinds` with which a step of a page is proved, or else one with which it seems to hold."""
    tested = None
    for guesses in islice(_candidates(claim, kinds), _MAX_PROOFS):
        if decision := proof_of(_with(claim, guesses), work, assume_signs=True):
            return _missing(guesses, decision)
        tested = tested or _missing(guesses, None)
    return tested
