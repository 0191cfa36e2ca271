"""What the sides of a step are made of, and so what an unstated fact could be about."""

from derivations.documents.context.equations.patterns import is_name, quantities
from derivations.documents.context.equations.similarity import differing_part, spelling
from derivations.kernel.theories.probability.joint_laws import is_law
from derivations.read.conventions.randomness import has_moment
from derivations.terms.build import add, factors_of, is_fn
from derivations.terms.fields.probability import Average, Conditional, is_moment
from derivations.terms.names import parts_of
from derivations.terms.nodes import (
    Add,
    Big,
    Call,
    Cases,
    Derivative,
    Entry,
    Expect,
    Fn,
    Limit,
    Mul,
    Num,
    Pow,
    Sort,
    Sym,
    Term,
)
from derivations.terms.traverse import (
    Family,
    bound_by,
    children,
    families,
    family,
    free_symbols,
    sort_key,
    subterms,
)


def _is_unknown(term: Term) -> bool:
    """Whether the author may know more about the value of `term` than the page says."""
    if isinstance(term, Derivative | Limit):
        return any(isinstance(part, Call) for part in subterms(term)) or is_name(term)
    return isinstance(term, Call | Average) or is_moment(term)


def _counts_its_set(total: Big) -> bool:
    """Whether a term is added once for each member of a named set, whose size the author may know."""
    terms = total.body.args if isinstance(total.body, Add) else (total.body,)
    is_named = total.op == "sum" and isinstance(total.domain, Sym | Call)
    return is_named and any(total.var not in free_symbols(term) for term in terms)


def ingredients(term: Term) -> set[object]:
    """The quantities of `term`, and each part of it that an unstated fact could be about."""
    dummies = {var for part in subterms(term) for var in bound_by(part)}
    found: set[object] = set(quantities(term))
    for part in subterms(term):
        if isinstance(part, Big) and _counts_its_set(part):
            found.add(("size", part.domain))
        if _is_unknown(part):
            found.add((spelling(part), part.orders if isinstance(part, Call) else ()))
        elif isinstance(part, Big) and any(arity for _, arity in families(part.body)):
            found.add(part.domain)  # The author may know the values outside it.
        elif isinstance(part, Sym | Entry) and children(part) and dummies.isdisjoint(free_symbols(part)):
            found.add(part)  # A start value or a recurrence may tie x_0 or x_{t-1} to the others.
    return found


def have_same_ingredients(left: Term, right: Term) -> bool:
    """Also where the sides differ."""
    ours, theirs = differing_part(left, right)
    return ingredients(left) == ingredients(right) and quantities(ours) == quantities(theirs)


def looks_like_identity(left: Term, right: Term) -> bool:
    """Whether an equation that stands alone reads as a rewriting, and not as a condition."""
    if not families(left) and not families(right):
        return True
    is_plain = not any(isinstance(s, Num | Call) or (is_name(s) and not has_moment(s)) for s in (left, right))
    has_power = any(isinstance(part, Pow | Fn | Big) for side in (left, right) for part in subterms(side))
    return is_plain and quantities(left) == quantities(right) and (has_power or len(quantities(left)) > 1)


def _has_lost_its_sum(letter: Sym, left: Term, right: Term) -> bool:
    """Whether it still indexes the same array, and is reckoned with: x_i alone may stand for any of them."""
    entries = [part for part in subterms(right) if isinstance(part, Sym) and letter in part.indices]
    is_operand = any(isinstance(part, Mul | Pow) and letter in children(part) for part in subterms(right))
    return is_operand and not set(entries).isdisjoint(subterms(left))


def has_stray_letter(left: Term, right: Term) -> bool:
    """Whether a summand on the right alone has a free letter that the step otherwise sums over."""
    sums = [part for side in (left, right) for part in subterms(side) if isinstance(part, Big)]
    strays = (free_symbols(right) - free_symbols(left)) & {total.var for total in sums}
    others = (quantities(left) ^ quantities(right)).difference(map(family, strays))
    is_in_sum = any(not strays.isdisjoint(free_symbols(total)) for total in sums if total.op == "sum")
    is_unsummed = any(_has_lost_its_sum(letter, left, right) for letter in strays)
    return (is_in_sum or is_unsummed) and not any(arity for _, arity in others) and not has_moment(right)


def _indices(term: Term) -> list[Term]:
    """Those of an entry or a δ, or of each such factor of a product."""
    if isinstance(term, Mul):
        return [index for factor in term.args for index in _indices(factor)]
    if isinstance(term, Entry):
        return [*children(term)[1:]]
    return [*children(term)] if is_fn(term, "delta") else [*term.indices] if isinstance(term, Sym) else []


def has_repeated_index(left: Term, right: Term) -> bool:
    """Whether a product has an index twice that the other side lacks, in a step that writes no sum."""
    parts = [part for side in (left, right) for part in subterms(side)]
    lone = free_symbols(left) ^ free_symbols(right)
    is_repeated = any(indices.count(it) == 2 for indices in map(_indices, parts) for it in lone & {*indices})
    return is_repeated and not any(isinstance(part, Big) for part in parts)


def splits_a_mean(left: Term, right: Term) -> bool:
    """Whether the mean of a sum becomes one mean for each of its terms, which no unstated fact is about."""
    if not isinstance(left, Expect | Conditional) or not isinstance(right, Add):
        return False
    body, *conditions = children(left)
    means = [part for summand in right.args for part in factors_of(summand) if type(part) is type(left)]
    if not isinstance(body, Add) or not len(body.args) == len(right.args) == len(means):
        return False
    return quantities(right) <= quantities(left) and all(
        children(mean)[0] in factors_of(summand) and [*children(mean)[1:]] == conditions
        for summand, mean in zip(body.args, means, strict=True)
    )


def has_family_of_vectors(term: Term) -> bool:
    """Whether it sums over vectors v_i, which are often a basis with more to it than the step says."""
    sums = (part for part in subterms(term) if isinstance(part, Big))
    return any(
        isinstance(part, Sym) and part.shape and total.var in part.indices
        for total in sums
        for part in subterms(total.body)
    )


def has_pieces(term: Term) -> bool:
    """Whether a part of it takes one of a few forms or values, as an event does."""
    return any(
        is_fn(part, "abs", "sign", "max", "min")
        or isinstance(part, Cases)
        or (isinstance(part, Sym) and part.sort is Sort.EVENT)
        for part in subterms(term)
    )


def functions(term: Term) -> set[str]:
    return {part.name for part in subterms(term) if isinstance(part, Call)}


def lacks_functions(side: Term, other: Term) -> bool:
    """Whether only `other` has some unknown function. The probabilities of a law are tied to each other."""
    ours, theirs = (
        {"" if is_law(part) else part.name for part in subterms(term) if isinstance(part, Call)}
        for term in (side, other)
    )
    return not theirs <= ours | ({""} if has_moment(side) else set())


def is_count(letter: Sym) -> bool:
    return letter.parts.letter in tuple("ijklmnMN") and not letter.shape and not letter.indices


def rounded_counts(term: Term) -> list[Sym]:
    """The free letters, such as the n of ⌈n/2⌉, that are rounded and have the names of counts."""
    rounded = (part for part in subterms(term) if is_fn(part, "floor", "ceil"))
    inside = {letter for part in rounded for letter in free_symbols(part)}
    return sorted(filter(is_count, inside & free_symbols(term)), key=sort_key)


def is_optimum(quantity: Family) -> bool:
    name = parts_of(quantity[0])
    return "hat" in name.accents or name.upper.startswith(("*", r"\star"))


def arbitrary_constant(side: Term) -> Sym | None:
    """The C of `... + C`, which may be numbered."""
    if not isinstance(side, Add) or not isinstance(last := side.args[-1], Sym) or last.indices:
        return None
    is_alone = last not in free_symbols(add(*side.args[:-1]))
    return last if is_alone and last.parts.letter in ("C", "c") and not last.parts.accents else None


def has_slope_of(name: Term, term: Term) -> bool:
    """Whether `term` has y' or ẏ as a symbol of its own, for the symbol y."""
    if not isinstance(name, Sym) or name.parts.primes:
        return False
    marked = (part.parts for part in subterms(term) if isinstance(part, Sym))
    slopes = (own for own in marked if own.primes or own.accents[:1] in (("dot",), ("ddot",)))
    return any(own._replace(primes=0, accents=name.parts.accents) == name.parts for own in slopes)
