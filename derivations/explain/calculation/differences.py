"""Where two terms differ."""

from derivations.explain.calculation.forms import distance, key
from derivations.explain.calculation.pieces import factors, summands, total
from derivations.kernel.core.matching import label
from derivations.terms.build import mul
from derivations.terms.nodes import Add, Entry, Mul, Num, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.traverse import bound_by, children, size, subterms


def counterparts(old: Term, new: Term) -> dict[int, Term | None] | None:
    """For each child of `new` that has changed, the child of `old` that it came from, if there is one.

    None if the two are not of one kind.
    """
    if type(old) is not type(new) or label(old) != label(new) or bound_by(old) != bound_by(new):
        return None
    before, after = list(children(old)), dict(enumerate(children(new)))
    if not isinstance(new, Add | Mul):
        if isinstance(new, Sym | Num | Entry) or len(before) != len(after):
            return None
        return {place: before[place] for place, part in after.items() if part is not before[place]}
    for place, part in list(after.items()):
        if part in before:
            before.remove(after.pop(place))
    if len(after) == len(before):
        return dict(zip(after, before, strict=True))
    found: dict[int, Term | None] = {}
    for place, part in after.items():
        nearest = min(before, key=lambda each: distance(each, part), default=None)
        found[place] = nearest if nearest and distance(nearest, part) < 1.5 * size(part) - 6 else None
    return found


def core(before: Term, after: Term) -> tuple[Term, Term]:
    """The two without the terms or factors that they have in common."""
    is_sum = isinstance(before, Add) or isinstance(after, Add)
    old, rest = (summands(side) if is_sum else [f.value for f in factors(side)] for side in (before, after))
    new = []
    for part in rest:
        if twin := next((each for each in old if key(each) == key(part)), None):
            old.remove(twin)
        else:
            new.append(part)
    if len(new) == len(rest):
        return before, after
    return (
        core(*(total(side) if is_sum else mul(*side) for side in (old, new)))
        if old and new
        else (before, after)
    )


def renaming(before: Term, after: Term) -> str:
    """The words for a change of dummies, if there is one."""
    own, other = ({var for part in subterms(side) for var in bound_by(part)} for side in (before, after))
    old, new = own - other, other - own
    if len(old) == len(new) == 1:
        return f"rename ${latex(*old)}$ to ${latex(*new)}$"
    return "rename the dummies" if old or new else ""


def rearrangement(before: Term, after: Term) -> str:
    """What sets apart two terms that a reader takes for the same."""
    if latex(before) == latex(after):
        return "both sides are the same"
    own, other = (
        {abs(p.value) for p in subterms(side) if isinstance(p, Num)} - {1} for side in (before, after)
    )
    return renaming(before, after) or ("arithmetic" if own != other else "rearrange")
