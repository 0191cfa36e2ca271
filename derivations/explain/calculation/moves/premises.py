"""Using a definition or an equation, wherever one of its sides occurs."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import filterfalse, islice, permutations

from derivations.explain.calculation.forms import key
from derivations.explain.calculation.move import Rewrite, move
from derivations.explain.calculation.moves.polynomials import renamed_like
from derivations.explain.calculation.pieces import (
    bare,
    coefficient,
    edited,
    factors,
    inverted,
    product,
    quotient,
    reciprocal,
    replaced,
    scaled,
    summands,
    total,
    without,
)
from derivations.explain.calculation.setting import Law, Setting
from derivations.kernel.core.matching import bind, head
from derivations.terms.build import ONE, ZERO, fn
from derivations.terms.nodes import Add, At, Big, Call, Derivative, Entry, Mul, Num, Rel, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import children, families, family, free_symbols, size, substitute, subterms

_MOST_INSTANCES = 6


def _instances(variables: tuple[Sym, ...], pattern: Term, term: Term) -> Iterator[dict[Sym, Term]]:
    """Values of the variables of `pattern` with which a part of it is a part of `term`."""
    own = tuple(var for var in variables if var in free_symbols(pattern))
    anchors = [p for p in subterms(pattern) if p not in own and free_symbols(p).issuperset(own)]
    if not own:
        yield {}
    for anchor in dict.fromkeys((anchors[0], min(anchors, key=size))) if own and anchors else ():
        for part in subterms(term) if anchor is not pattern else (term,):
            if (values := bind(own, (anchor,), (part,))) is not None:
                yield values


def _among_summands(term: Term, old: Term, new: Term) -> Term | None:
    parts, wanted = summands(term), summands(old)
    for lead in (
        part for part in parts if key(bare(part)) == key(bare(wanted[0])) and coefficient(wanted[0])
    ):
        ratio, rest = coefficient(lead) / coefficient(wanted[0]), list(parts)
        for position, each in enumerate(wanted):
            keys = [key(part) for part in rest]
            if key(scaled(each, ratio)) not in keys:
                break
            rest[keys.index(key(scaled(each, ratio)))] = ZERO if position else Mul((scaled(ONE, ratio), new))
        else:
            return total(new if part is Mul((ONE, new)) else part for part in rest)
    return None


def _among_factors(term: Term, old: Term, new: Term) -> Term | None:
    own, places = factors(term), list[int]()
    wanted = factors(bare(old))
    for is_turned in (False, True):
        places.clear()
        for part in wanted:
            after = (
                max((n for n in places if shape_of(own[n].term)), default=-1) if shape_of(part.term) else -1
            )
            alike = (
                n
                for n, f in enumerate(own)
                if n > after and n not in places and key(f.term) == key(part.term)
            )
            places += islice((n for n in alike if own[n].divides == (part.divides != is_turned)), 1)
        word = [n for n, f in enumerate(own) if shape_of(f.term)]
        taken = [word.index(n) for n in places if n in word]
        if len(places) == len(wanted) and (not taken or taken[-1] - taken[0] == len(taken) - 1):
            at = word[taken[0]] if taken else min(places, key=lambda n: own[n].divides != is_turned)
            value = new if coefficient(old) == 1 else scaled(new, 1 / coefficient(old))
            return edited(
                term,
                dict.fromkeys(places, ONE)
                | {at: value if own[at].divides == is_turned else reciprocal(value)},
            )
    return None


def substituted(variables: tuple[Sym, ...], old: Term, new: Term, term: Term) -> Iterator[Term]:
    """`term` with `new` for an instance of `old`, which is all of it, or some of its terms or factors."""
    if (
        bare(old) is ONE
        or not coefficient(old)
        or not families(old) - set(map(family, variables)) <= families(term)
    ):
        return
    is_sum, is_product = (
        isinstance(old, Add) and isinstance(term, Add),
        isinstance(old, Mul) and isinstance(term, Mul),
    )
    if not (is_sum or is_product or head(old) == head(term)):
        return
    for values in islice(_instances(variables, old, term), _MOST_INSTANCES):
        before, after = substitute(old, values), substitute(new, values)
        if key(before) == key(term):
            yield after
        elif found := (is_sum and _among_summands(term, before, after)) or (
            is_product and _among_factors(term, before, after)
        ):
            yield found


def _is_symmetry(law: Law) -> bool:
    left, right = law.statement.left, law.statement.right
    is_entry = isinstance(left, Sym | Entry) or (isinstance(left, Call) and isinstance(right, Sym))
    return is_entry and left is not right and sorted(latex(left)) == sorted(latex(right))


def words_for(law: Law) -> str:
    left, right = law.statement.left, law.statement.right
    if _is_symmetry(law) or right is fn("transpose", left) or left is fn("transpose", right):
        return "symmetry"
    if right is ZERO and size(left) <= 6:
        return f"${latex(left)}$ is zero"
    if law.cites and "=" in law.cites[0]:
        return "substitute"  # the citation spells it out
    if law.is_definition:
        return f"substitute for ${latex(left)}$" if len(latex(left)) <= 40 else "substitute"
    return f"use ${latex(law.statement)}$" if size(law.statement) <= 14 else "substitute"


def _is_simpler(new: Term, old: Term, setting: Setting) -> bool:
    """Whether `old` holds a quantity that one end of the step lacks, or else is the longer."""
    shared = families(setting.ends[0]) & families(setting.ends[1])
    own, other = (len(families(side) - shared - families(rest)) for side, rest in ((old, new), (new, old)))
    return (own, size(old), key(old)) > (other, size(new), key(new))


def _is_mean(law: Law) -> bool:
    """Whether it defines a multiple of a sum. It is shorter to write the sum by that name."""
    own = factors(law.statement.right)
    sums = [factor for factor in own if isinstance(factor.term, Big) and not factor.divides]
    return law.is_definition and len(sums) == 1 and all(size(f.term) <= 3 for f in own if f not in sums)


def _uses(term: Term, setting: Setting, is_simplifying: bool, laws: Iterable[Law]) -> Iterator[Rewrite]:
    for law in laws:
        left, right = law.statement.left, law.statement.right
        is_forward = law.is_definition or _is_simpler(right, left, setting)
        old, new = (left, right) if is_forward == is_simplifying else (right, left)
        if law.statement.op == "=" and (law.is_definition or not (is_simplifying and _is_symmetry(law))):
            for found in substituted(law.vars, old, new, term):
                yield Rewrite(found, words_for(law), cites=law.cites)


@move(Term, always=1)
def _simplifying(term: Term, setting: Setting) -> Iterator[Rewrite]:
    yield from _uses(term, setting, True, filterfalse(_is_mean, setting.laws))


@move(Term)
def _the_other_way(term: Term, setting: Setting) -> Iterator[Rewrite]:
    yield from _uses(term, setting, False, setting.laws)


@move(Sym, Call, expand=10, combine=1)
def _unfold_a_mean(term: Term, setting: Setting) -> Iterator[Rewrite]:
    yield from _uses(term, setting, True, filter(_is_mean, setting.laws))


@move(Big, expand=1)
def _by_its_mean(term: Big, setting: Setting) -> Iterator[Rewrite]:
    for law in filter(_is_mean, setting.laws):
        for old, new in (pair for pair in _solved(law.statement) if isinstance(pair[0], Big)):
            for found in substituted(law.vars, old, new, term):
                yield Rewrite(
                    found,
                    f"express the sum through ${latex(law.statement.left)}$",
                    f"write out ${latex(new)}$ as a sum",
                    law.cites,
                )


@move(Big, say="the deviations from a mean add up to zero", always=0, differentiate=0)
def _deviations(term: Big, setting: Setting) -> Iterator[Rewrite]:
    """Unless that is what the step shows."""
    for law in filter(_is_mean, setting.laws) if term.op == "sum" and term not in setting.ends else ():
        own = next(f.term for f in factors(law.statement.right) if isinstance(f.term, Big))
        if key(term) == key(own.but(body=total([own.body, scaled(law.statement.left, -1)]))):
            yield Rewrite(ZERO, cites=law.cites)


@move(Call, always=1, differentiate=7)
def _defined_slope(term: Call, setting: Setting) -> Iterator[Rewrite]:
    """f'(a), where a premise defines f."""
    for law in setting.laws if len(term.orders) == 1 else ():
        name, value = law.statement.left, law.statement.right
        if (
            law.is_definition
            and isinstance(name, Call)
            and family(name) == family(term)
            and isinstance(x := name.args[0], Sym)
        ):
            for _ in range(term.orders[0]):
                value = Derivative(value, x)
            yield Rewrite(
                value if term.args[0] is x else At(x, term.args[0], value), words_for(law), cites=law.cites
            )


@lru_cache(maxsize=256)
def _solved(equation: Rel) -> list[tuple[Term, Term]]:
    """Each term and each scalar factor of a side, with what the equation makes of it."""
    found = []
    for side, other in ((equation.left, equation.right), (equation.right, equation.left)):
        parts = summands(side)
        for place, part in enumerate(parts):
            value = total([other, *(scaled(rest, -1) for n, rest in enumerate(parts) if n != place)])
            if len(parts) > 1:
                found.append((part, value))
            for n, factor in enumerate(factors(part)):
                if not (shape_of(factor.term) or isinstance(factor.term, Num) or factor.term is part):
                    rest = without(part, [n])
                    if not any(shape_of(f.term) for f in factors(rest)):
                        found.append(
                            (
                                factor.term,
                                quotient(rest, value) if factor.divides else product(inverted(rest), value),
                            )
                        )
    return [(old, new) for old, new in found if old not in subterms(new) and bare(old) is not ONE]


@move(Term, cost=3.1)
def _solved_for(term: Term, setting: Setting) -> Iterator[Rewrite]:
    for law in setting.laws:
        if law.statement.op == "=" and size(law.statement) <= 60:
            for old, new in _solved(law.statement):
                for found in substituted(law.vars, old, new, term):
                    words = (
                        f"solve for ${latex(bare(old))}$ and substitute"
                        if size(old) <= 12
                        else "solve and substitute"
                    )
                    yield Rewrite(found, words, cites=law.cites)


def _mirrored(term: Term, law: Law) -> Iterator[Term]:
    """`term` with a symmetry used at one place."""
    yield from substituted(law.vars, law.statement.left, law.statement.right, term)
    for place, child in enumerate(children(term)):
        yield from (replaced(term, {(place,): new}) for new in _mirrored(child, law))


@move(Add, cost=0.9, always=5)
def _alike_by_symmetry(term: Add, setting: Setting) -> Iterator[Rewrite]:
    """A symmetry that makes one term like another, which is spelled as in the step if either is."""
    parts, seen = summands(term), {key(part) for end in setting.ends for part in subterms(end)}
    order = sorted(range(len(parts)), key=lambda place: key(bare(parts[place])) in seen)
    for law in filter(_is_symmetry, setting.laws):
        for place, other in permutations(order, 2):
            model = scaled(bare(parts[other]), coefficient(parts[place]))
            if key(model) != key(parts[place]) and key(model) in map(key, _mirrored(parts[place], law)):
                start = next((each for each in _mirrored(model, law) if key(each) == key(parts[place])), None)
                new = total(model if n == place else part for n, part in enumerate(parts))
                yield Rewrite(
                    new,
                    words_for(law),
                    cites=law.cites,
                    first=renamed_like(parts, {place: start} if start else {}),
                )
                return
