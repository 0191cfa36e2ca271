"""What a calculation takes for granted of its usual letters: a step size is positive, and a size is whole."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from derivations.decision import Condition, Decision, Verdict
from derivations.evaluate import Effort, examine
from derivations.proving import prove
from derivations.terms.build import (
    INFINITY,
    ONE,
    ZERO,
    as_difference,
    factors_of,
    is_fn,
    is_integer,
    mul,
    num,
)
from derivations.terms.claim import Claim, Premise
from derivations.terms.fields.asymptotics import has_growth
from derivations.terms.nodes import Add, Define, Fn, Interval, Mul, Num, Pow, Range, Rel, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.traverse import bound_by, children, free_symbols, fresh, sort_key, substitute, subterms
from derivations.terms.traverse import replace as replaced

_GREEK = "alpha beta gamma delta epsilon varepsilon eta kappa varkappa lambda mu rho sigma tau"
_SCALES = {*"cdhkrtBCDGKLMR", *(rf"\{name}" for name in _GREEK.split())}
_SIZES, _COUNTERS = {*"mnNT"}, {*"kmntNT"}
_SHARES = _SCALES | {*"pq", r"\theta"}
_MARGINS = ({r"\epsilon"}, {r"\varepsilon"}, {r"\delta"})
_WORK = 15_000


def _is_linear(term: Term) -> bool:
    match term:
        case Add(parts):
            return all(map(_is_linear, parts))
        case Mul(parts):
            varying = [part for part in parts if free_symbols(part)]
            return len(varying) <= 1 and all(map(_is_linear, varying))
    return isinstance(term, Sym) or not free_symbols(term)


def _shows_its_sign(term: Term, letter: Sym) -> bool:
    """Whether the letter stands anywhere but in its own square."""
    if isinstance(term, Pow) and term.base is letter and isinstance(term.exponent, Num):
        return term.exponent.value % 2 != 0
    return term is letter or any(_shows_its_sign(child, letter) for child in children(term))


def _inside(statement: Term, *functions: str) -> set[Sym]:
    return {s for part in subterms(statement) if is_fn(part, *functions) for s in free_symbols(part)}


def _signs(statement: Rel, letters: list[Sym]) -> Iterator[Premise]:
    """The letters are on both sides. To drop a term that only one side has is the step itself."""
    for letter in letters:
        if letter.name in _SIZES and not letter.indices:
            yield Premise(Rel(">=", letter, ONE), rf"${latex(letter)} \ge 1$")
        elif letter.parts.letter in _SCALES and _shows_its_sign(statement, letter):
            yield Premise(Rel(">", letter, ZERO), f"${latex(letter)} > 0$")
    for part in dict.fromkeys(subterms(statement)):
        if isinstance(part, Interval) and free_symbols(part) and free_symbols(part) <= {*letters}:
            if INFINITY not in subterms(part):
                yield Premise(Rel("<=", part.low, part.high), rf"${latex(part.low)} \le {latex(part.high)}$")


def _shares(statement: Rel, letters: list[Sym]) -> Iterator[Premise]:
    """The q of a factor 1 - q lies between 0 and 1."""
    factors = (
        child for part in subterms(statement) if isinstance(part, Mul | Pow) for child in children(part)
    )
    for one, share in dict.fromkeys(filter(None, map(as_difference, factors))):
        own = free_symbols(share)
        if one is ONE and own and own <= {*letters} and all(s.parts.letter in _SHARES for s in own):
            yield Premise(Rel(">", share, ZERO), f"${latex(share)} > 0$")
            yield Premise(Rel("<", share, ONE), f"${latex(share)} < 1$")


def _counts(statement: Rel, letters: list[Sym]) -> Iterator[Premise]:
    """A counter that is rounded or an exponent is whole, and a size under a logarithm is more than 1."""
    powers = (part for part in subterms(statement) if isinstance(part, Pow))
    whole = _inside(statement, "floor", "ceil").union(*(free_symbols(part.exponent) for part in powers))
    for letter in letters:
        if letter.name in _COUNTERS and letter in whole:
            yield Premise(is_integer(letter), f"${latex(letter)}$ is an integer")
        if letter.name in _SIZES and statement.op != "=" and letter in _inside(statement, "log"):
            yield Premise(Rel(">=", letter, num(2)), rf"${latex(letter)} \ge 2$")


def _size_behind(end: Term, count: Sym) -> tuple[Sym, Term] | None:
    """The letter of n/2 or of lg n, with the value at which that is `count`."""
    match factors_of(end):
        case [Fn("log", (Sym() as n,)), Pow(Fn("log", (Num() as base,)), Num(-1))]:
            return n, Pow(base, count)
        case [Sym() as n, Pow(Num() as divisor, Num(-1))]:
            return n, mul(divisor, count)
        case [Num(share), Sym() as n] | [Sym() as n, Num(share)] if share.numerator == 1 < share.denominator:
            return n, mul(num(share.denominator), count)
    return None


def _with_whole_ends(claim: Claim, settled: Collection[Sym]) -> Claim:
    """A sum up to lg n is one for powers of 2, and a sum up to n/2 one for even n."""
    terms = (claim.statement, *(premise.statement for premise in claim.premises))
    parts = [part for term in terms for part in subterms(term)]
    count = fresh(Sym("h"), {part for part in parts if isinstance(part, Sym)})
    ends = (end for part in subterms(claim.statement) if isinstance(part, Range) for end in children(part))
    addends = (part for end in ends for part in (children(end) if isinstance(end, Add) else (end,)))
    if not (found := [(end, *size) for end in addends if (size := _size_behind(end, count))]):
        return claim
    end, n, value = found[0]
    if n in settled or n.name not in _SIZES or n not in free_symbols(claim.statement):
        return claim
    if any(isinstance(p, Define) or getattr(p, "shape", None) or n in bound_by(p) for p in parts):
        return claim
    premises = [replace(p, statement=substitute(p.statement, {n: value})) for p in claim.premises]
    premises += [Premise(fact, "", implicit=True) for fact in (is_integer(count), Rel(">=", count, ONE))]
    return replace(
        claim,
        statement=substitute(replaced(claim.statement, end, count), {n: value}),
        premises=tuple(premises),
        conditions=(
            *claim.conditions,
            f"${latex(n)} = {latex(value)}$ for a positive integer ${latex(count)}$",
        ),
    )


def _proof(claim: Claim, usual: tuple[Premise, ...]) -> Decision | None:
    narrowed = replace(claim, premises=(*claim.premises, *usual))
    glance = examine(narrowed, Effort.GLANCE)
    if glance.disagreed or not glance.agreed or examine(narrowed, Effort.CONFIRM).disagreed:
        return None
    decision = prove(narrowed, work=_WORK, search_work=_WORK // 2, assume_signs=True)
    if decision.verdict is not Verdict.PROVED:
        return None
    taken = [premise.label for premise in usual if premise.label in decision.uses]
    return replace(
        decision,
        uses=tuple(label for label in decision.uses if label not in taken),
        conditions=(*(Condition(words, "sign") for words in taken), *decision.conditions),
    )


def with_usual_letters(claim: Claim, has_failed: bool, settled: Collection[Sym]) -> Decision | None:
    """The proof of a claim with those of these customs that it uses as conditions. Signs alone come first.

    An equation that `has_failed` for other values is left alone, and so is a mere comparison of letters.
    The page says more of the `settled` letters than the claim does, so they are not taken to be whole.
    """
    written, claim = claim, _with_whole_ends(claim, settled)
    statement = claim.statement
    if not isinstance(statement, Rel) or statement.op == "!=" or has_growth(statement):
        return None
    is_of_a_margin = {letter.name for letter in free_symbols(statement)} in _MARGINS
    if (has_failed and statement.op == "=") or (
        all(map(_is_linear, children(statement))) and not is_of_a_margin
    ):
        return None
    known = {premise.statement for premise in claim.premises}
    letters = [
        letter
        for letter in sorted(free_symbols(statement.left) & free_symbols(statement.right), key=sort_key)
        if not (letter.shape or letter.parts.font)
    ]
    signs = () if statement.op == "=" else tuple(_signs(statement, letters))
    both = (
        *_counts(statement, [letter for letter in letters if letter not in settled]),
        *signs,
        *(() if statement.op == "=" else _shares(statement, letters)),
    )
    choices = (
        tuple(dict.fromkeys(premise for premise in usual if premise.statement not in known))
        for usual in (signs, both)
    )
    proofs = (
        _proof(claim, usual)
        for usual in dict.fromkeys(choices)
        if usual or statement.op != "=" or claim is not written
    )
    return next(filter(None, proofs), None)
