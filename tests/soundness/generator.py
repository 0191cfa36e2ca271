"""Seeded random claims: laws and tempting non-laws with their holes filled in, and small mutations of those.

No claim carries a label. Whether it is true is for brute force to say.
"""

import random
import re
from dataclasses import replace

from derivations.errors import ShapeError, UnsupportedError
from derivations.kernel.core.scope import Style
from derivations.terms.build import MINUS_ONE, ONE, TRUE, add, fn, mul, neg, num
from derivations.terms.nodes import Add, Big, Fn, Interval, Mul, Num, Pow, Property, Range, Rel, Sym
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import children, map_children, subterms

from .referee import read, sections

GRAMMAR = sections("grammar.txt")
FAMILIES = [name.removeprefix("laws of ") for name in GRAMMAR if name.startswith("laws of ")]
_HOLE = re.compile(r"@([A-Z][a-z]*)(\d?)\[([^][@]*)\]")
_DEEPEST = 2


def _filled(text, rng, premises, depth=0):
    """Holes of one name get one filler, each with its own arguments. A filler may bring premises."""
    chosen = {}

    def fill(hole):
        if (name := hole[1] + hole[2]) not in chosen:
            options = [line for line in GRAMMAR[hole[1]] if depth < _DEEPEST or f"@{hole[1]}" not in line]
            filler, *more = rng.choice(options).split(" ;; ")
            chosen[name] = _filled(filler, rng, premises, depth + 1)
            premises.extend(more)
        arguments = hole[3].split(",") if "#2" in chosen[name] else [hole[3]]
        return re.sub(r"#(\d)", lambda place: arguments[int(place[1]) - 1], chosen[name])

    while _HOLE.search(text):
        text = _HOLE.sub(fill, text)
    return text


def _variants(term):
    """The slips that an author makes in one place."""
    match term:
        case Num(value):
            return [num(value + 1), num(value - 1), num(-value)]
        case Range(low, high) | Interval(low, high):
            moved = [(add(low, step), high) for step in (ONE, MINUS_ONE)]
            moved += [(low, add(high, step)) for step in (ONE, MINUS_ONE)]
            return [type(term)(*ends) for ends in (*moved, (high, low))]
        case Big(op, var, domain, where, body) if where is not TRUE:
            return [Big(op, var, domain, TRUE, body)]
        case Rel(op, left, right) if not shape_of(left) and not shape_of(right):
            return [Rel(other, left, right) for other in ("=", "!=", "<", "<=", ">", ">=") if other != op]
        case Sym(name, (first, *rest), shape):
            return [Sym(name, (*rest, first), shape), Sym(name, (add(first, ONE), *rest), shape)]
        case Sym(_, (), shape) if shape:
            return [fn("transpose", term)]
        case Add((*first, last)):
            return [add(*first), add(*first, neg(last))]
        case Mul(factors):
            return [mul(*factors[::-1]), mul(*factors[1:])]
        case Pow(base) | Fn("abs" | "transpose", (base,)):
            return [base]
    return []


def _slipped(term, rng):
    """`term` with a slip at one occurrence of one of its parts."""
    places = []

    def visit(part):
        places.append(part)
        for child in children(part):
            visit(child)

    visit(term)
    target = rng.choice([place for place, part in enumerate(places) if _variants(part)] or [-1])
    numbers = iter(range(len(places)))

    def rebuilt(part):
        return rng.choice(_variants(part)) if next(numbers) == target else map_children(part, rebuilt)

    return rebuilt(term)


def _mutated(claim, rng):
    """The claim with a slip, or with a premise changed or left out."""
    stated = [
        premise
        for premise in claim.premises
        if not premise.implicit
        and not any(isinstance(p, Property) and p.name == "random" for p in subterms(premise.statement))
    ]
    if not stated or rng.random() < 0.6:
        return replace(claim, statement=_slipped(claim.statement, rng))
    victim = rng.choice(stated)
    others = tuple(premise for premise in claim.premises if premise is not victim)
    if isinstance(victim.statement, Rel) and rng.random() < 0.6:
        others += (replace(victim, statement=_slipped(victim.statement, rng)),)
    return replace(claim, premises=others)


def _style(rng):
    axes = (Sym("n"),) * (rng.random() < 0.25)
    entries, closed_forms, descending = (rng.random() < 0.5 for _ in range(3))
    return Style(
        first=rng.choice((1, 1, 0, 2)),
        trim=rng.choice((0, 0, 1)),
        axes=axes,
        entries=entries,
        closed_forms=closed_forms,
        descending=descending,
    )


def generate(seed):
    """A family, a claim and a style of normal form. None if the draw cannot be read or its shapes clash."""
    rng, family = random.Random(seed), FAMILIES[seed % len(FAMILIES)]
    setting = GRAMMAR[f"setting of {family}"]
    lines = [rng.choice(GRAMMAR[f"laws of {family}"]), *rng.sample(setting, rng.choice((0, 0, 1, 1, 2)))]
    premises = []
    statement, *stated = _filled(" ;; ".join(lines), rng, premises).split(" ;; ")
    premises = list(dict.fromkeys(stated + premises))
    rng.shuffle(premises)
    try:
        claim = read(" ;; ".join([statement, *premises]))
        claim = _mutated(claim, rng) if rng.random() < 0.45 else claim
        for part in (claim.statement, *(premise.statement for premise in claim.premises)):
            shape_of(part)
    except (ShapeError, UnsupportedError):
        return None
    return family, claim, _style(rng)
