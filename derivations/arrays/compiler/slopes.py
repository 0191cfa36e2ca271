"""Derivatives in a form that costs about as much as the formula itself."""

from collections import defaultdict
from itertools import product

from derivations.arrays.layout.entries import entry
from derivations.arrays.reference.derivative import primed, worked_out
from derivations.terms.build import ONE, ZERO, add, fn, mul
from derivations.terms.definitions import DefinitionTable
from derivations.terms.nodes import Add, Big, Call, Cases, Derivative, Entry, Fn, Mul, Rel, Term
from derivations.terms.traverse import free_symbols, subterms

Deltas = tuple[Term, ...]


def slope(term: Term, definitions: DefinitionTable) -> Term | None:
    """The value of a derivative or of an entry of one, and None for any other term."""
    match term:
        case Derivative():
            found = worked_out(term, ONE, ONE, definitions)
        case Entry(Derivative() as whole, row, column):
            found = worked_out(whole, row, column, definitions)
        case Call() if meaning := primed(term, definitions):
            found = meaning
        case _:
            return None
    return entry(add(*(mul(*deltas, rest) for deltas, rest in _by_deltas(found).items())))


def _by_deltas(term: Term) -> dict[Deltas, Term]:
    """`term` as a sum of Kronecker deltas times the rest. A delta that is a factor spares its sum an axis."""
    parts = defaultdict[Deltas, list[Term]](list)
    match term:
        case Fn("delta"):
            return {(term,): ONE}
        case Add(args):
            for deltas, rest in (pair for arg in args for pair in _by_deltas(arg).items()):
                parts[deltas].append(rest)
        case Mul(args):
            for choice in product(*(_by_deltas(arg).items() for arg in args)):
                deltas = tuple(delta for own, _ in choice for delta in own)
                parts[deltas].append(mul(*(rest for _, rest in choice)))
        case Big("sum", var):
            for deltas, rest in _by_deltas(term.body).items():
                inside = [delta for delta in deltas if var in free_symbols(delta)]
                outside = tuple(delta for delta in deltas if delta not in inside)
                parts[outside].append(mul(term.but(body=mul(*inside, rest)), *_ties(term)))
        case Cases(branches):
            split = [(_by_deltas(value), condition) for value, condition in branches]
            for deltas in dict.fromkeys(key for own, _ in split for key in own if own[key] is not ZERO):
                parts[deltas].append(Cases(tuple((own.get(deltas, ZERO), case) for own, case in split)))
        case Fn("conjugate" | "Re" | "Im" as name, (inner,)):
            return {deltas: fn(name, rest) for deltas, rest in _by_deltas(inner).items()}
    return {deltas: add(*rests) for deltas, rests in parts.items()} or {(): term}


def _ties(total: Big) -> list[Term]:
    """Factors that are 1, or have no value if the sum asks where an extremum is and there is a tie."""
    places = (part for part in subterms(total.where) if isinstance(part, Big) and part.op.startswith("arg"))
    return [Cases(((ONE, Rel("=", place, place)),)) for place in places]
