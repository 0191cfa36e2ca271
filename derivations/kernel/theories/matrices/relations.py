"""Relations between neighbouring letters: premises, inverses, blocks and Kronecker products."""

from __future__ import annotations

from collections.abc import Callable

from derivations.kernel.core import arithmetic, equations, matching, signs
from derivations.kernel.core.extensions import matrix_equation
from derivations.kernel.core.hooks import TrustedHook
from derivations.kernel.core.polynomials import Poly, is_guarded, lone_atom, scaled, term_of, word_of
from derivations.kernel.core.record import rewrite
from derivations.kernel.core.scope import Quantifier, Scope
from derivations.kernel.theories.matrices import entries, inverses, words
from derivations.kernel.theories.matrices.letters import Word, by_word, is_square
from derivations.terms.build import ONE, ZERO, add, fn, is_fn, mul, sub
from derivations.terms.nodes import Big, Call, Expect, Fn, Identity, Num, Pow, Sym, Term
from derivations.terms.shapes import sides
from derivations.terms.traverse import children, families, free_symbols, size, sort_key

reduces_word: TrustedHook[Callable[[Scope, Word], Poly | None]] = TrustedHook("Word")
"""Under no kind: a simpler form of a product of letters, once the relations here have found none."""


def order(own: Word) -> tuple[int, list[tuple[bool, int, str]]]:
    """Longer words are greater, and so is a transposed letter: Aᵀ = A is read from left to right."""
    if isinstance(own[0], Identity):
        return 0, []
    return len(own), [(is_fn(letter, "transpose"), size(letter), sort_key(letter)) for letter in own]


def solved_for(scope: Scope, poly: Poly, own: Word) -> Poly | None:
    """What the word equals if `poly` is 0, provided that its coefficient is not."""
    factor = by_word(poly)[own]
    if is_guarded(factor) or not signs.has(scope, factor, signs.NONZERO):
        return None
    rest = {m: -c for m, c in poly.items() if word_of(m) is not mul(*own)}
    return arithmetic.times(scope, rest, arithmetic.to_power(scope, factor, -1))


@matrix_equation()
def learn(scope: Scope, at: Quantifier, poly: Poly, left: Poly) -> None:
    """Make rules of a matrix equation, of its transpose and, if A B = I for square A and B, of B A = I."""
    inner = at.inner
    if blocks := _blocks(poly):
        for block in blocks:
            _forget(scope, inner)
            equations.learn(scope, at, block, ZERO)
        return
    consequences = [term_of(words.transposed(inner, poly))]
    grouped = sorted(by_word(poly).items(), key=lambda item: order(item[0]))
    if (
        len(grouped) == 2
        and isinstance(grouped[0][0][0], Identity)
        and signs.has(inner, grouped[0][1], signs.NONZERO)
    ):
        (identity, scale), (own, factor) = grouped
        turns = [own[n:] + own[:n] for n in range(1, len(own)) if sides(own[n])[0] is sides(own[0])[0]]
        consequences += [add(mul(term_of(factor), *turn), mul(term_of(scale), *identity)) for turn in turns]
        if all(map(is_square, own)):
            determinants = (
                fn("det", mul(term_of(f), *word))
                for word, f in ((own, factor), (identity, scaled(scale, -1)))
            )
            equations.learn(scope, at, *determinants)
    entrywise = [
        entries.equation(at, term) for term in (term_of(poly), *consequences[1:]) if scope.style.entries
    ]
    _add_rule(scope, at, poly, lone_atom(left))
    for consequence in consequences:
        _forget(scope, inner)
        if remainder := inner.normal(consequence):
            _add_rule(scope, at, remainder, None)
    for learn_entries in entrywise:
        learn_entries(scope)


def _blocks(poly: Poly) -> list[Term]:
    """The blocks of a matrix, if all of it is written in blocks."""
    own = list(by_word(poly))
    starts = [word[0] for word in own if not isinstance(word[0], Identity)]
    ends = [children(word[-1])[0] for word in own if is_fn(word[-1], "transpose")]
    rows, columns = (words.selectors_like(found[0]) if found else [] for found in (starts, ends))
    if not rows or not all(start in rows for start in starts):
        return []
    whole = term_of(poly)
    return [mul(fn("transpose", row), whole, column) for row in rows for column in columns or [ONE]]


def _forget(scope: Scope, inner: Scope) -> None:
    current: Scope | None = inner
    while current is not None:
        current.word_rules, current.atom_rules = scope.word_rules, scope.atom_rules
        current.memory.clear()
        current = current.parent


def _add_rule(scope: Scope, at: Quantifier, poly: Poly, preferred: Term | None) -> None:
    """Solve for a letter that occurs once, which removes it for good, or else for the greatest word."""

    def rank(own: Word) -> tuple[bool, bool, bool, int, str]:
        random = not isinstance(own[0], Expect) and not families(own[0]).isdisjoint(scope.random)
        return own[0] is preferred, isinstance(own[0], Big | Expect), random, size(own[0]), sort_key(own[0])

    grouped = by_word(poly)
    lone = [own for own in grouped if len(own) == 1 and isinstance(own[0], Sym | Call | Expect | Big | Pow)]
    for own in (*sorted(lone, key=rank, reverse=True), greatest := max(grouped, key=order)):
        value = solved_for(at.inner, poly, own) if free_symbols(mul(*own)).issuperset(at.vars) else None
        if value is None or isinstance(own[0], Identity):
            continue
        if not equations.mentions(at, term_of(value), mul(*own)) or (
            own is greatest and not at.vars and len(own) > 1
        ):
            key, rule = matching.head(own[0]), at.fact((own, term_of(value)))
            scope.word_rules = {**scope.word_rules, key: (*scope.word_rules.get(key, ()), rule)}
            return


def reduced(scope: Scope, own: Word) -> Poly | None:
    for step in (_by_premise, inverses.cancelled, _by_structure, *reduces_word.of()):
        if (result := step(scope, own)) is not None:
            return result
    return None


@rewrite("a premise on matrices")
def _by_premise(scope: Scope, own: Word) -> Poly | None:
    """An instance of a matrix equation replaces the word that it was solved for, within any product."""
    for start, letter in enumerate(own):
        for rule in scope.word_rules.get(matching.head(letter), ()):
            pattern, value = rule.content
            found = own[start : start + len(pattern)]
            if (
                len(found) == len(pattern)
                and (values := matching.instance(scope, rule, pattern, found)) is not None
            ):
                replacement = scope.applied(value, values)
                return words.spliced(scope, own[:start], replacement, own[start + len(pattern) :])
    return None


def _neighbours(first: Term, second: Term) -> Term | None:
    match first, second:
        case Fn("transpose", (Call(words.SELECTOR, (i, *sizes)),)), Call(words.SELECTOR, (j, *others)):
            if sizes == others:
                return Identity(sides(second)[1]) if i is j else ZERO
        case Call(words.SELECTOR, (Num(place), *sizes)), Fn("transpose", (other,)):
            if other is first and place == len(sizes) - 1:
                earlier = [words.selector(n, tuple(sizes)) for n in range(len(sizes) - 1)]
                return sub(Identity(sides(first)[0]), add(*(mul(s, fn("transpose", s)) for s in earlier)))
        case Fn("kron", (a, b)), Fn("kron", (c, d)):
            if sides(a)[1] is sides(c)[0] and sides(b)[1] is sides(d)[0]:
                return fn("kron", mul(a, c), mul(b, d))
        case Fn("kron", (a, b)), Fn("vec", (x,)):
            if sides(b)[1] is sides(x)[0] and sides(a)[1] is sides(x)[1]:
                return fn("vec", mul(b, x, fn("transpose", a)))
        case Fn("transpose", (Fn("vec", (a,)),)), Fn("vec", (b,)):
            if sides(a) == sides(b):
                return fn("tr", mul(fn("transpose", a), b))
    return None


@rewrite("neighbouring letters")
def _by_structure(scope: Scope, own: Word) -> Poly | None:
    """Blocks multiply as blocks, and Kronecker products as (A ⊗ B)(C ⊗ D) = AC ⊗ BD.

    Also (A ⊗ B) vec X = vec(B X Aᵀ), and (vec A)ᵀ vec B = tr(Aᵀ B).
    """
    for place in range(len(own) - 1):
        if (joint := _neighbours(own[place], own[place + 1])) is not None:
            return words.spliced(scope, own[:place], scope.normal(joint), own[place + 2 :])
    return None
