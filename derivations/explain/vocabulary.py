"""The symbols that a claim is written in, by the part that each plays."""

from derivations.terms.claim import Claim
from derivations.terms.nodes import Call, Define, Entry, Fn, ForAll, Property, Range, Sym, Term
from derivations.terms.traverse import Family, children, families, family, free_symbols, subterms


class Vocabulary:
    """`atoms` has one example of each symbol. `unknowns` are those that are neither defined nor integers."""

    def __init__(self, claim: Claim) -> None:
        facts = [premise.statement for premise in claim.premises]
        definitions = {family(fact.name): fact for fact in facts if isinstance(fact, Define)}
        terms = [claim.statement]
        for term in terms:
            terms += [
                found
                for name in sorted(families(term))
                if (found := definitions.get(name)) and found not in terms
            ]
        self.parts = [*subterms(Fn("", tuple(terms)))]
        names = frozenset().union(*map(families, terms))
        self._free = frozenset().union(*map(free_symbols, terms))
        examples: dict[Family, Term] = {}
        for part in self.parts:
            if isinstance(part, Sym | Call) and family(part) in names:
                examples.setdefault(family(part), part)
        self.sizes = self._free_in([size for part in self.parts for size in _sizes_of(part)])
        indices = self._free_in([index for part in self.parts for index in _indices_of(part)])
        self.indices = [index for index in indices if index not in self.sizes]
        self.atoms: list[Term] = [*dict.fromkeys([*examples.values(), *self.sizes])]
        self.unknowns = [
            atom
            for name, atom in examples.items()
            if name not in definitions and atom not in self.sizes and atom not in self.indices
        ]
        bodies = [fact.body if isinstance(fact, ForAll) else fact for fact in facts]
        declared = [
            arg
            for body in bodies
            if isinstance(body, Property) and body.name == "random"
            for arg in body.args
        ]
        random = {family(arg) for arg in declared if isinstance(arg, Sym | Call)}
        self.random = [atom for name, atom in examples.items() if name in random and name not in definitions]

    def _free_in(self, terms: list[Term]) -> list[Term]:
        dimensions = {
            part
            for whole in self.parts
            for size in getattr(whole, "shape", None) or ()
            for part in subterms(size)
        }
        found = (part for term in terms for part in subterms(term) if isinstance(part, Sym))
        return [*dict.fromkeys(part for part in found if part in self._free or part in dimensions)]


def _sizes_of(term: Term) -> tuple[Term, ...]:
    return (term.high,) if isinstance(term, Range) else getattr(term, "shape", None) or ()


def _indices_of(term: Term) -> tuple[Term, ...]:
    if isinstance(term, Entry):
        return term.row, term.column
    if isinstance(term, Range):
        return (term.low,)
    return children(term) if isinstance(term, Sym) or (isinstance(term, Fn) and term.name == "delta") else ()
