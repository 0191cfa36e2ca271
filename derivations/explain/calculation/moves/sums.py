"""The ranges and the indices of sums and products."""

from collections.abc import Iterator

from derivations.explain.calculation.forms import key
from derivations.explain.calculation.move import Rewrite, move
from derivations.explain.calculation.pieces import (
    bare,
    base_and_exponent,
    coefficient,
    difference,
    edited,
    exponent_sum,
    factors,
    gathered,
    raised,
    scaled,
    summands,
    total,
    whole_number,
    without,
)
from derivations.explain.calculation.setting import Setting
from derivations.terms.build import (
    INFINITY,
    MINUS_INFINITY,
    MINUS_ONE,
    ONE,
    TRUE,
    TWO,
    all_of,
    conjuncts,
    is_fn,
    mul,
    negation,
    num,
)
from derivations.terms.nodes import Add, Big, Cases, Finite, Mul, Pow, Range, Rel, Term
from derivations.terms.printing import latex
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import free_symbols, substitute, subterms

_MOST_WRITTEN_OUT = 6


def _joined(term: Big, parts: list[Term]) -> Term:
    return total(parts) if term.op == "sum" else mul(*parts)


def _at(term: Big, value: Term) -> Term:
    return gathered(substitute(term.body, {term.var: value}))


def _is_series(term: Big) -> bool:
    return term.op in ("sum", "product") and not (term.op == "product" and shape_of(term))


def _excluded(term: Big) -> list[Term]:
    guards = (guard for guard in conjuncts(term.where) if isinstance(guard, Rel) and guard.op == "!=")
    return [g.right if g.left is term.var else g.left for g in guards if term.var in (g.left, g.right)]


def _splitting(term: Big, value: Term) -> tuple[str, str]:
    case = f"${latex(Rel('=', term.var, value))}$"
    return f"split off {case}", f"take the term {case} into the {term.op}"


def _special_values(term: Big, setting: Setting) -> Iterator[Term]:
    """The indices that another sum of the step leaves out, and those that this one has a case for."""
    yield from (value for other in setting.seen(Big) for value in _excluded(other))
    for cases in (part for part in subterms(term.body) if isinstance(part, Cases)):
        yield from _excluded(term.but(where=negation(cases.branches[0][1])))
    for law in setting.laws:
        # Where y_k is x_k but for one k, a sum of the x_k differs from theirs in that term alone.
        if isinstance(value := law.statement.right, Cases) and len(law.vars) == 1:
            usual = substitute(value.branches[-1][0], {law.vars[0]: term.var})
            if term.var in free_symbols(usual) and usual in subterms(term.body):
                yield from _excluded(term.but(var=law.vars[0], where=negation(value.branches[0][1])))


@move(Big, always=2)
def _split_off(term: Big, setting: Setting) -> Iterator[Rewrite]:
    dummies = {other.var for other in setting.seen(Big)}.difference(*map(free_symbols, setting.ends))
    for value in dict.fromkeys(_special_values(term, setting)) if _is_series(term) else ():
        is_in_scope = free_symbols(value) & dummies <= free_symbols(term)
        if value not in _excluded(term) and term.var not in free_symbols(value) and is_in_scope:
            rest = term.but(where=all_of(term.where, Rel("!=", term.var, value)))
            yield Rewrite(_joined(term, [rest, _at(term, value)]), *_splitting(term, value))


def _gap(first: Term, second: Term) -> int | None:
    """`first` - `second`, if that is a whole number."""
    return next(
        (n for n in (0, 1, -1, 2, -2) if key(exponent_sum([first])) == key(exponent_sum([second, num(n)]))),
        None,
    )


def _other_ranges(term: Big, setting: Setting) -> list[Range]:
    ranges = (other.domain for other in setting.seen(Big) if _is_series(other))
    return [other for other in dict.fromkeys(ranges) if isinstance(other, Range) and other is not term.domain]


@move(Big, always=5)
def _peel(term: Big, setting: Setting) -> Iterator[Rewrite]:
    """The first or the last term, where another sum of the step does without it."""
    if not _is_series(term) or not isinstance(own := term.domain, Range) or term.where is not TRUE:
        return
    others = _other_ranges(term, setting)
    if any(_gap(other.low, own.low) in (1, 2) for other in others):
        rest = term.but(domain=Range(exponent_sum([own.low, ONE]), own.high))
        yield Rewrite(_joined(term, [_at(term, own.low), rest]), *_splitting(term, own.low))
    if any(_gap(own.high, other.high) in (1, 2) for other in others):
        rest = term.but(domain=Range(own.low, exponent_sum([own.high, MINUS_ONE])))
        yield Rewrite(_joined(term, [rest, _at(term, own.high)]), *_splitting(term, own.high))


@move(Big)
def _cut(term: Big, setting: Setting) -> Iterator[Rewrite]:
    if _is_series(term) and isinstance(own := term.domain, Range):
        for other in _other_ranges(term, setting):
            if other.low is own.low and _gap(own.high, other.high) is None and other.high is not INFINITY:
                if term.var not in free_symbols(other):
                    parts = other, Range(exponent_sum([other.high, ONE]), own.high)
                    words = f"split the range at ${latex(other.high)}$", "join the ranges"
                    yield Rewrite(_joined(term, [term.but(domain=part) for part in parts]), *words)


@move(Big)
def _shift(term: Big, setting: Setting) -> Iterator[Rewrite]:
    if not _is_series(term) or not isinstance(own := term.domain, Range):
        return
    gaps = (
        _gap(a, b)
        for other in _other_ranges(term, setting)
        for a, b in zip(other.fields, own.fields, strict=True)
    )
    for gap in dict.fromkeys(filter(None, gaps)):
        low, high = (
            end if end in (INFINITY, MINUS_INFINITY) else exponent_sum([end, num(gap)]) for end in own.fields
        )
        where, body = (
            substitute(part, {term.var: total([term.var, num(-gap)])}) for part in (term.where, term.body)
        )
        yield Rewrite(
            term.but(domain=Range(low, high), where=where, body=body),
            f"shift the index ${latex(term.var)}$ by {abs(gap)}",
        )
    if own.high is not INFINITY and own.low is not MINUS_INFINITY and term.where is TRUE:
        mirrored = difference(exponent_sum(own.fields), term.var)
        if len([other for other in setting.seen(Big) if other.domain is own]) > 1:
            yield Rewrite(
                term.but(body=substitute(term.body, {term.var: mirrored})), "count from the other end"
            )


@move(Big, always=4)
def _write_out(term: Big, _: Setting) -> Iterator[Rewrite]:
    values: list[Term] | None = None
    if isinstance(term.domain, Finite):
        values = list(term.domain.items)
    elif isinstance(own := term.domain, Range):
        low, high = map(whole_number, own.fields)
        if low is not None and high is not None and high - low < _MOST_WRITTEN_OUT:
            values = [num(n) for n in range(low, high + 1)]
        elif own.low is own.high:
            values = [own.low]
    if values is not None and _is_series(term) and term.where is TRUE:
        words = f"write out the {term.op}", f"write as a {term.op}"
        yield Rewrite(_joined(term, [_at(term, value) for value in values]), *words)


@move(Big)
def _swap(term: Big, _: Setting) -> Iterator[Rewrite]:
    inner = term.body
    if (
        not isinstance(inner, Big)
        or {term.op, inner.op} - {"sum", "integral"}
        or term.var in free_symbols(inner.where)
    ):
        return
    words = "swap the sums" if term.op == inner.op == "sum" else "change the order of integration"
    if term.var not in free_symbols(inner.domain):
        yield Rewrite(inner.but(body=term.but(body=inner.body)), words)
    elif isinstance(own := term.domain, Range) and inner.domain is Range(own.low, term.var):
        yield Rewrite(
            inner.but(domain=own, body=term.but(domain=Range(inner.var, own.high), body=inner.body)), words
        )


def sifted(term: Big) -> tuple[Term, Term] | None:
    """The index that a Kronecker factor picks from a sum, and the term there."""
    for place, (factor, divides) in enumerate(factors(term.body) if term.op == "sum" else ()):
        if is_fn(factor, "delta") and term.var in factor.args and not divides:
            value = factor.args[factor.args[0] is term.var]
            return value, _at(term.but(body=without(term.body, [place])), value)
    return None


@move(Big, always=1, differentiate=8)
def _kronecker(term: Big, _: Setting) -> Iterator[Rewrite]:
    if found := sifted(term):
        yield Rewrite(found[1], f"only the term ${latex(Rel('=', term.var, found[0]))}$ is not zero")


@move(Big, say="multiply out, and split the sum", differentiate=9)
def _kronecker_in_a_bracket(term: Big, _: Setting) -> Iterator[Term]:
    """So that the sum with the Kronecker factor stands alone."""

    def has_delta(part: Term) -> bool:
        return any(is_fn(each, "delta") and term.var in each.args for each in subterms(part))

    for place, (bracket, divides) in enumerate(factors(term.body) if term.op == "sum" else ()):
        if isinstance(bracket, Add) and not divides and has_delta(bracket):
            bodies = (scaled(edited(term.body, {place: part}), 1) for part in summands(bracket))
            yield total(mul(num(coefficient(body)), term.but(body=bare(body))) for body in bodies)
            return


@move(Pow, say="write the square as a double sum", back="a double sum of products is a square", expand=9)
def _square(term: Pow, setting: Setting) -> Iterator[Term]:
    if isinstance(own := term.base, Big) and own.op == "sum" and term.exponent is TWO and not shape_of(own):
        if any(isinstance(other.body, Big) for other in setting.seen(Big)):
            inner = setting.with_new_dummy(own, own)
            yield own.but(body=inner.but(body=mul(own.body, inner.body)))


@move(Big, always=4)
def _product_of(term: Big, _: Setting) -> Iterator[Rewrite]:
    if term.op != "product" or shape_of(term):
        return
    base, exponent = base_and_exponent(term.body)
    own = factors(term.body)
    if term.var not in free_symbols(term.body):
        if isinstance(term.domain, Range) and term.where is TRUE:
            count = exponent_sum([difference(term.domain.high, term.domain.low), ONE])
            yield Rewrite(Pow(term.body, count), "all factors of the product are equal")
    elif term.var not in free_symbols(base):
        yield Rewrite(
            raised(base, term.but(op="sum", body=exponent)), "add the exponents", "split the exponent"
        )
    elif own[0].term is not term.body and not any(shape_of(f.term) for f in own):
        constant = [n for n, f in enumerate(own) if term.var not in free_symbols(f.term)]
        if constant and len(constant) < len(own) - 1:
            parts = (
                without(term.body, set(range(len(own))).difference(constant)),
                without(term.body, constant),
            )
            yield Rewrite(
                mul(*(term.but(body=part) for part in parts)), "split the product", "join the products"
            )
        new = edited(term.body, {n: term.but(body=f.term) for n, f in enumerate(own) if f.term is not ONE})
        if len(own) > 2:
            yield Rewrite(
                mul(*(term.but(body=f.value) for f in own if f.term is not ONE)),
                "split the product",
                "join the products",
            )
        yield Rewrite(new, "split the product", "join the products")
        for place, factor in enumerate(own) if len(own) > 2 else ():
            if term.var not in free_symbols(factor.base):
                new = mul(term.but(body=without(term.body, [place])), term.but(body=factor.value))
                yield Rewrite(new, "split the product", "join the products")
    elif term.var not in free_symbols(exponent) and exponent is not ONE:
        yield Rewrite(raised(term.but(body=base), exponent), "power of a product")


@move(Big, say="move the factors into the inner sum", back="take constant factors out of the inner sum")
def _nest(term: Big, _: Setting) -> Iterator[Term]:
    """So that the sums can be swapped."""
    own = factors(term.body) if isinstance(term.body, Mul) and term.op == "sum" else ()
    for place, (inner, divides) in enumerate(own):
        if (
            isinstance(inner, Big)
            and inner.op == "sum"
            and not divides
            and inner.var not in free_symbols(term.body)
        ):
            yield term.but(body=inner.but(body=edited(term.body, {place: inner.body})))
