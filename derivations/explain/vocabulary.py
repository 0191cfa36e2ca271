"""The symbols that a claim is written in, by the part that each plays."""

from derivations.terms.claim import Claim
from derivations.terms.nodes import Call, Define, Entry, Fn, Range, Sym, Term
from derivations.terms.sorts import Sorts
from derivations.terms.traverse import Family, children, families, family, free_symbols, subterms


def _with_definitions(statement: Term, definitions: dict[Family, Define]) -> list[Term]:
    terms = [statement]
    for term in terms:
        used = [definitions[name] for name in sorted(families(term)) if name in definitions]
        terms += [definition for definition in used if definition not in terms]
    return terms


class Vocabulary:
    """`atoms` has one example of each symbol. `unknowns` are those that are neither defined nor integers."""

    def __init__(self, claim: Claim) -> None:
        facts = [premise.statement for premise in claim.premises]
        definitions = {family(fact.name): fact for fact in facts if isinstance(fact, Define)}
        whole = Fn("", tuple(_with_definitions(claim.statement, definitions)))
        self.parts = [*subterms(whole)]
        examples: dict[Family, Sym | Call] = {}
        for part in self.parts:
            if isinstance(part, Sym | Call) and family(part) in families(whole):
                examples.setdefault(family(part), part)
        dimensions = [size for part in self.parts for size in getattr(part, "shape", None) or ()]
        self._free = free_symbols(whole).union(*map(free_symbols, dimensions))
        self.sizes = self._free_in([size for part in self.parts for size in _sizes_of(part)])
        indices = self._free_in([index for part in self.parts for index in _indices_of(part)])
        self.indices = [index for index in indices if index not in self.sizes]
        self.atoms: list[Term] = [*dict.fromkeys([*examples.values(), *self.sizes])]
        undefined = [atom for name, atom in examples.items() if name not in definitions]
        self.unknowns = [atom for atom in undefined if atom not in self.sizes + self.indices]
        self.random = [atom for atom in undefined if family(atom) in Sorts(facts).random]

    def _free_in(self, terms: list[Term]) -> list[Term]:
        return [*dict.fromkeys(part for term in terms for part in subterms(term) if part in self._free)]


def _sizes_of(term: Term) -> tuple[Term, ...]:
    return (term.high,) if isinstance(term, Range) else getattr(term, "shape", None) or ()


def _indices_of(term: Term) -> tuple[Term, ...]:
    if isinstance(term, Entry):
        return term.row, term.column
    if isinstance(term, Range):
        return (term.low,)
    return children(term) if isinstance(term, Sym) or (isinstance(term, Fn) and term.name == "delta") else ()
