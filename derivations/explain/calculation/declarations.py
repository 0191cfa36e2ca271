"""What a page has to state, for the lines of a calculation to be read and proved there."""

from collections.abc import Iterator, Sequence

from derivations.kernel.core.randomness import random_families
from derivations.terms.applications import Density
from derivations.terms.build import ONE
from derivations.terms.claim import Claim, Premise
from derivations.terms.fields.asymptotics import Growth
from derivations.terms.fields.probability import is_moment
from derivations.terms.nodes import Define, Rel, Sort, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.traverse import family, free_symbols, subterms

_FIELDS = {Sort.REAL: r"\mathbb{R}", Sort.COMPLEX: r"\mathbb{C}"}


def assumed(statement: Term, used: Sequence[Premise]) -> Iterator[str]:
    """As a page would state them. The formula of a named density goes without saying."""
    yield from (latex(part.limit) for part in subterms(statement) if isinstance(part, Growth))
    for premise in used:
        match premise.statement:
            case Define(Density()) if "$" in premise.label:
                pass
            case Define(name, value) if name.name.startswith("{"):
                yield latex(Rel("=", name, value))
            case _ if not (premise.implicit and premise.label):
                yield latex(premise.statement)


def declared(claim: Claim, used: Sequence[Premise]) -> Iterator[str]:
    """What the use of a letter may not show: its shape, that it is complex, and that it is not random.

    A free index gets its range, which a claim takes from the sums and a page may not.
    """
    wholes = (claim.statement, *(premise.statement for premise in used))
    parts = [part for whole in wholes for part in subterms(whole) if part in free_symbols(whole)]
    letters = [part for part in parts if isinstance(part, Sym) and not part.name.startswith("{")]
    for letter in letters:
        if letter.sort is Sort.COMPLEX or (letter.shape and letter.sort is Sort.REAL):
            sizes = letter.shape[: 1 + (letter.shape[1] is not ONE)] if letter.shape else ()
            power = "^{" + r" \times ".join(map(latex, sizes)) + "}" if sizes else ""
            yield rf"{latex(letter)} \in {_FIELDS[letter.sort]}{power}"
    entries = (part for part in subterms(claim.statement) if isinstance(part, Sym))
    indices = {index for entry in entries for index in entry.indices} & free_symbols(claim.statement)
    for premise in claim.premises:
        if premise.implicit and premise.label and isinstance(bound := premise.statement, Rel):
            if bound.op in ("<=", ">=") and not indices.isdisjoint((bound.left, bound.right)):
                yield latex(bound)
    random = random_families(premise.statement for premise in claim.premises)
    named = {family(p.statement.name) for p in claim.premises if isinstance(p.statement, Define)}
    averaged = {var for part in subterms(claim.statement) if is_moment(part) for var in free_symbols(part)}
    for letter in letters if random else ():
        if letter in averaged and family(letter) not in random | named and not letter.indices:
            yield rf"{latex(letter)} \text{{ constant}}"
