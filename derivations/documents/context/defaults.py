"""What a proof takes for granted of a letter or a sign, held against the remarks of the page.

A default that the words put in doubt becomes a condition, and one that they contradict is no reading.
"""

import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from derivations.decision import Condition
from derivations.documents.context.facts import Fact, Facts
from derivations.documents.structure.chains import Chain, Link
from derivations.documents.structure.languages import PROPERTIES, REMARKS, whole
from derivations.documents.structure.prose import Gist, Remark, Setting
from derivations.kernel.theories.calculus.theorems import CONTINUOUS
from derivations.read.conventions.randomness import has_moment
from derivations.terms.build import MINUS_ONE, ONE, all_of, factors_of, fn
from derivations.terms.fields.probability import is_moment
from derivations.terms.nodes import Add, Big, Call, Derivative, Limit, Mul, Num, Pow, Rel, Sort, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.traverse import children, families, family, free_symbols, sort_key, subterms

_HIGHEST_POWER, _MOST_WORDS = 4, 200
# For how many sentences words that are not understood at all count against a letter.
_RECALL = 2
_CHANGING = (Gist.UNREAD, Gist.VARYING, Gist.RECURRING)
_NUMBER, _ROUGH = whole(REMARKS["number"]), whole(REMARKS["rough"])
_STATISTIC, _STOCHASTIC = whole(REMARKS["statistic"]), whole(REMARKS["stochastic"])
_FUNCTION_OF = whole(REMARKS["follows"])
_SQUARE = whole(f"{REMARKS['square']}|{PROPERTIES['invertible']}")
_OTHER_ROLES = {letter: whole(REMARKS[f"no {letter}"]) for letter in "fF"}
_Words = dict[tuple[Term, ...], Fraction]


class Default(NamedTuple):
    text: str
    remark: Remark
    is_contradicted: bool


def is_about(remark: Remark, name: Sym | Call) -> bool:
    """A calligraphic letter is another than the plain one, and a bold letter may be the same."""
    parts = name.parts
    if remark.gist is Gist.SET:
        return name is Sym(remark.subject)
    mark = parts.accents[:1] or [parts.font] * (parts.font == "mathcal")
    return remark.subject == "".join((*mark, parts.letter))


def is_said_to_vary(setting: Setting, name: Sym) -> bool:
    said = (remark for remark in setting.remarks if is_about(remark, name))
    return any(remark.gist is Gist.VARYING or _FUNCTION_OF.search(remark.words) for remark in said)


def is_recent(remark: Remark, setting: Setting) -> bool:
    return setting.sentence - remark.sentence <= _RECALL


def is_on_notation(remark: Remark, link: Link, used: Iterable[Fact]) -> bool:
    """Whether the remark is on every formula, on a sign that the link has, or on the law of a fact."""
    if remark.subject.startswith(r"\sim "):
        laws = (fact.chain.whole.source for fact in used if fact.chain)
        return any(remark.subject.split()[1] in law.partition(r"\sim")[2] for law in laws)
    signs = {"", link.sign, *(token.text for token in (*link.left.tokens, *link.right.tokens))}
    return remark.subject in signs and (remark.is_on_sign or not remark.subject)


def outdated(facts: Facts, chain: Chain) -> Iterator[Fact]:
    """The numbers that letters had before this sentence said something else of them, as "k is now less"."""
    for remark in chain.setting.remarks:
        if remark.sentence == chain.setting.sentence and remark.gist in _CHANGING:
            for _, fact in facts.rules_for(Sym(remark.subject)):
                is_earlier = fact.chain and fact.chain.setting.sentence < remark.sentence
                if is_earlier and fact.is_special_value and not fact.is_assumed:
                    yield fact


def _product(left: _Words, right: _Words) -> _Words:
    found: _Words = {}
    for ours, a in list(left.items())[:_MOST_WORDS]:
        for theirs, b in list(right.items())[:_MOST_WORDS]:
            found[ours + theirs] = found.get(ours + theirs, Fraction()) + a * b
    return found


def _words(term: Term) -> _Words:
    """`term` multiplied out, with its factors in the order written."""
    match term:
        case Num(value):
            return {(): value}
        case Add(args):
            total: _Words = {}
            for word, count in (item for arg in args for item in _words(arg).items()):
                total[word] = total.get(word, Fraction()) + count
            return total
        case Mul(args):
            return reduce(_product, map(_words, args))
        case Pow(base, Num(value)) if value in range(1, _HIGHEST_POWER + 1):
            return reduce(_product, [_words(base)] * int(value))
    return {(term,): Fraction(1)}


def _holds_in_any_ring(statement: Rel, letters: frozenset[Sym]) -> bool:
    """Whether the sides are equal without moving one of `letters` past another."""

    def spelled(side: Term) -> dict[object, Fraction]:
        total: dict[object, Fraction] = {}
        for word, count in _words(side).items():
            ordered = tuple(factor for factor in word if not letters.isdisjoint(free_symbols(factor)))
            key = ordered, frozenset(Counter(factor for factor in word if factor not in ordered).items())
            total[key] = total.get(key, Fraction()) + count
        return {key: count for key, count in total.items() if count}

    return spelled(statement.left) == spelled(statement.right)


def _numbers(statement: Rel, remarks: Iterable[Remark]) -> Iterator[Default]:
    scalars = [
        s for s in sorted(free_symbols(statement), key=sort_key) if not s.shape and s.sort is Sort.REAL
    ]
    kinds = [remark for remark in remarks if remark.gist in (Gist.UNKNOWN_KIND, Gist.STRUCTURE)]
    doubted = {symbol: remark for symbol in scalars for remark in kinds if is_about(remark, symbol)}
    if not doubted or has_moment(statement):
        return
    # An operator acts on whatever stands after it.
    is_operator = any(remark.gist is Gist.STRUCTURE for remark in doubted.values())
    ordered = frozenset(scalars if is_operator and len(doubted) == 1 else doubted)
    if not _holds_in_any_ring(statement, ordered):
        for symbol, remark in doubted.items():
            yield Default(f"${latex(symbol)}$ is a real number", remark, remark.gist is Gist.STRUCTURE)


def _factors(term: Term) -> list[Term]:
    """Those of a product in the order written, each without its exponent."""
    if isinstance(term, Pow):
        return _factors(term.base)
    return [part for arg in term.args for part in _factors(arg)] if isinstance(term, Mul) else [term]


def multiplied_letters(*sides: Term) -> list[Sym]:
    """The letters of sides that do nothing but multiply them, as one does in a group."""
    factors = [factor for side in sides for factor in _factors(side) if factor is not ONE]
    letters = [factor for factor in factors if isinstance(factor, Sym) and not factor.shape]
    return letters if letters == factors else []


def _elements(statement: Rel, remarks: Iterable[Remark]) -> Iterator[Default]:
    letters = dict.fromkeys(multiplied_letters(statement.left, statement.right))
    for remark in remarks if len(letters) > 1 else ():
        if remark.gist is Gist.GROUP and not _holds_in_any_ring(statement, frozenset(letters)):
            yield from (Default(f"${latex(letter)}$ is a real number", remark, True) for letter in letters)


def _swapped(statement: Rel) -> tuple[Sym, ...]:
    """The two letters, if all that the statement says is that they commute."""
    ours, theirs = _words(statement.left), _words(statement.right)
    gaps = {word: ours.get(word, 0) - theirs.get(word, 0) for word in ours | theirs}
    match [word for word in gaps if word or ours.get(word) or theirs.get(word)]:
        case [(Sym() as u, Sym() as v), other] if other == (v, u) and gaps[u, v] == -gaps[v, u] != 0:
            return tuple(s for s in (u, v) if not s.shape and s.sort is Sort.REAL and not s.indices)
    return ()


def _commuting(statement: Rel, remarks: Iterable[Remark], known: Container[str]) -> Iterator[Default]:
    """uv = vu is only worth writing if it might fail, so nothing is taken for a number unless it is said."""
    for symbol in (symbol for symbol in _swapped(statement) if symbol.name not in known):
        said = [remark for remark in remarks if is_about(remark, symbol)]
        other = next((remark for remark in said if remark.gist is Gist.UNKNOWN_KIND), None)
        if other or not any(_NUMBER.search(remark.words) for remark in said):
            remark = other or Remark(symbol.name, Gist.PLAIN, "")
            yield Default(f"${latex(symbol)}$ is a real number", remark, bool(other))


def _operands(statement: Rel) -> list[Sym]:
    """The letters that are reckoned with. The set that a sum runs over is not."""
    parts = (part for part in subterms(statement) if isinstance(part, Add | Mul | Pow | Rel))
    return list(dict.fromkeys(child for part in parts for child in children(part) if isinstance(child, Sym)))


def _held(statement: Term, in_sums: bool) -> Iterator[tuple[Sym, Term]]:
    """Each plain letter under a derivative, an integral or a sum, with the variable of that."""
    for part in subterms(statement):
        match part:
            case Big(op) if op != "integral" and not in_sums:
                continue
            case Derivative(body, variable) | Big(_, variable, _, _, body):
                letters = sorted(free_symbols(body), key=sort_key)
                others = (s for s in letters if not s.indices and families(s).isdisjoint(families(variable)))
                yield from ((symbol, variable) for symbol in others)


def _slopes(statement: Rel, used: Iterable[Fact]) -> Iterator[Term]:
    """An f′ in the statement differentiates the formula that a fact gives for f."""
    primed = {family(part) for part in subterms(statement) if isinstance(part, Call) and part.orders}
    for name, value in (fact.sides for fact in used if fact.sides):
        if isinstance(name, Call) and not name.orders and family(name) in primed and len(name.args) == 1:
            yield Rel("=", *[Derivative(value, name.args[0])] * 2)


def _constants(statement: Term, setting: Setting, defined: set[Term]) -> Iterator[Default]:
    for remark in setting.remarks:
        varies = remark.gist is Gist.VARYING
        if varies or ((remark.partner or remark.gist is not Gist.PLAIN) and is_recent(remark, setting)):
            in_sums = varies or remark.gist is Gist.RECURRING
            for symbol, variable in _held(statement, in_sums):
                if (
                    is_about(remark, symbol)
                    and symbol not in defined
                    and remark.partner in ("", latex(variable))
                ):
                    text = f"${latex(symbol)}$ does not depend on ${latex(variable)}$"
                    yield Default(text, remark, varies and is_recent(remark, setting))


def _continuous(statement: Rel, remarks: Iterable[Remark]) -> Iterator[Default]:
    """The limit of a function that is said to jump need not be its value."""
    limits = (part for part in subterms(statement) if isinstance(part, Limit))
    calls = [part for limit in limits for part in subterms(limit.body) if isinstance(part, Call)]
    for remark in remarks if calls else ():
        if _ROUGH.search(remark.words) and any(is_about(remark, call) for call in calls):
            yield Default(f"${remark.subject}$ is continuous", remark, True)


def _paths(statement: Rel, remarks: Iterable[Remark]) -> Iterator[Default]:
    """The rules of calculus do not hold along a Brownian path."""
    for remark in (remark for remark in remarks if _STOCHASTIC.search(remark.words)):
        slopes = () if has_moment(statement) else subterms(statement)
        for slope in (part for part in slopes if isinstance(part, Derivative)):
            for symbol in sorted(free_symbols(slope.body) - {slope.by}, key=sort_key):
                if is_about(remark, symbol):
                    yield Default(f"${latex(symbol)}$ is differentiable", remark, True)


def _squares(statement: Rel, remarks: Sequence[Remark], known: Container[str]) -> Iterator[Default]:
    """Whoever writes (AᵀA)⁻¹ may mean a tall A, which an A⁻¹ nearby has made square."""
    inverted = (
        part.base for part in subterms(statement) if isinstance(part, Pow) and part.exponent is MINUS_ONE
    )
    for factors in map(factors_of, inverted):
        for matrix in (part for part in factors if isinstance(part, Sym) and part.name not in known):
            if matrix.shape and matrix.shape[0] is matrix.shape[1] and fn("transpose", matrix) in factors:
                if not any(is_about(remark, matrix) and _SQUARE.search(remark.words) for remark in remarks):
                    yield Default(f"${latex(matrix)}$ is square", Remark(matrix.name, Gist.PLAIN, ""), False)


def _roles(conditions: Iterable[Condition], remarks: Iterable[Remark]) -> Iterator[Default]:
    """A reading of F as a distribution function, where words call it a tail, and likewise of f."""
    for remark in remarks:
        if remark.subject in _OTHER_ROLES and _OTHER_ROLES[remark.subject].search(remark.words):
            readings = (condition.text for condition in conditions if condition.kind == "reading")
            yield from (Default(text, remark, True) for text in readings if _is_role_of(remark.subject, text))


def _denied(conditions: Sequence[Condition], remarks: Iterable[Remark]) -> Iterator[Default]:
    for remark in (remark for remark in remarks if remark.gist in (Gist.CONTRARY, Gist.CONTRARY_HERE)):
        yield from (Default(c.text, remark, True) for c in conditions if re.search(remark.subject, c.text))


def _outside_moments(term: Term) -> Iterator[Term]:
    if not is_moment(term):
        yield term
        yield from (part for child in children(term) for part in _outside_moments(child))


def _statistics(
    statement: Rel, conditions: Iterable[Condition], remarks: Iterable[Remark]
) -> Iterator[Default]:
    """A sample mean is no constant, and a stopping time does not leave a moment as a size would."""
    for remark in (remark for remark in remarks if _STATISTIC.search(remark.words)):
        inner = [part for moment in filter(is_moment, subterms(statement)) for part in subterms(moment)]
        sizes = {size for part in inner if isinstance(part, Big) for size in free_symbols(part.domain)}
        for symbol in (symbol for symbol in free_symbols(statement) if is_about(remark, symbol)):
            text = f"${latex(symbol)}$ is constant"
            is_size = symbol in sizes and symbol in _outside_moments(statement)
            if is_size or (inner and any(condition.text == text for condition in conditions)):
                yield Default(text, remark, True)


def _is_role_of(letter: str, condition: str) -> bool:
    return bool(re.search(rf"^\${letter}[^$]*\$ is the |under \${letter}", condition))


def defaults(
    chain: Chain,
    link: Link,
    statement: Rel,
    used: list[Fact],
    declared: Container[str],
    conditions: Sequence[Condition],
) -> Iterator[Default]:
    """Those that a proof of `statement` from `used` leans on, and that the page puts in doubt."""
    remarks = chain.setting.remarks
    for remark in remarks:
        if remark.gist in (Gist.STRUCTURE, Gist.CONVENTION) and is_on_notation(remark, link, used):
            yield Default("the notation has its usual meaning", remark, remark.gist is Gist.STRUCTURE)
        if remark.gist in (Gist.NO_RING, Gist.SET):
            letters = (letter for letter in _operands(statement) if is_about(remark, letter))
            yield from (Default(f"${latex(letter)}$ is a real number", remark, True) for letter in letters)
    if (modulus := chain.setting.modulus) and link.sign != "=":
        remark = Remark("", Gist.CONVENTION, f"modulo {modulus}")
        yield Default(f"it is not meant modulo ${modulus}$", remark, False)
    yield from _numbers(statement, remarks)
    yield from () if used else _elements(statement, remarks)
    if any(condition.text == CONTINUOUS.text for condition in conditions):
        yield from _continuous(statement, remarks)
    yield from _paths(statement, remarks)
    yield from _squares(statement, remarks, declared)
    yield from _roles(conditions, remarks)
    yield from _denied(conditions, remarks)
    yield from _statistics(statement, conditions, remarks)
    yield from () if used else _commuting(statement, remarks, declared)
    yield from _constants(
        all_of(statement, *_slopes(statement, used)),
        chain.setting,
        {fact.sides[0] for fact in used if fact.sides},
    )
