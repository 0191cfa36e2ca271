"""Back to the author's words, where the reading of a claim has put it in others."""

from collections.abc import Iterator
from decimal import Decimal
from functools import partial

from derivations.decision import Verdict
from derivations.errors import DerivationsError
from derivations.explain.calculation.folding import Link
from derivations.explain.calculation.frames import frame_of
from derivations.proving import WORK, prove
from derivations.read.claims import read_claim
from derivations.terms.build import ONE, as_difference, fn
from derivations.terms.fields.probability import (
    Average,
    Conditional,
    Information,
    Marginal,
    is_event,
    is_moment,
)
from derivations.terms.nodes import Big, Call, Expect, Num, Rel, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.traverse import bound_by, children, free_symbols, map_children, substitute, subterms
from derivations.wording import listed

_NOUNS = {
    "E": "the expectation",
    "Var": "the variance",
    "Cov": "the covariance",
    "H": "the entropy",
    "h": "the differential entropy",
    "I": "the mutual information",
    "KL": "the Kullback-Leibler divergence",
}


def plainer(term: Term, outer: frozenset[Sym] = frozenset()) -> Term:
    """A convention that writes out a mean gives each dummy new primes, of which few are needed.

    It also writes an entropy with no condition as one given nothing, less log 1.
    """
    if (parts := as_difference(term)) and parts[1] is fn("log", ONE):
        return plainer(parts[0], outer)
    if isinstance(term, Big) and term.var.name.endswith("'"):
        var = term.var.but(name=term.var.name.rstrip("'"))
        inner = {dummy for part in subterms(term.body) for dummy in bound_by(part)}
        while var in outer | inner | free_symbols(term):
            var = var.but(name=var.name + "'")
        term = term.but(
            var=var,
            where=substitute(term.where, {term.var: var}),
            body=substitute(term.body, {term.var: var}),
        )
    return map_children(term, lambda child: plainer(child, outer.union(bound_by(term))))


def with_decimals(term: Term) -> Term:
    """With its decimals printed as such."""
    if (
        isinstance(term, Num)
        and term.value.denominator >= 10
        and 10**30 % term.value.denominator == 0 < term.value
    ):
        return Sym(f"{Decimal(term.value.numerator) / term.value.denominator:f}")
    return map_children(term, with_decimals)


def _noun(term: Term) -> str:
    if isinstance(term, Information | Average):
        return _NOUNS[term.kind]
    if isinstance(term, Expect | Conditional) and is_event(children(term)[0]):
        return "the probability" if isinstance(term, Expect) else "conditional probability"
    return _NOUNS.get(getattr(term, "kind", getattr(term, "name", "E")), "") if is_moment(term) else ""


def _convention(written: Term) -> str:
    if nouns := dict.fromkeys(filter(None, map(_noun, subterms(written)))):
        return f"definition of {listed(nouns)}"
    return "definition of conditional probability" if "|" in latex(written) else "in terms of the joint law"


def _spellings(read: Term, written: Term) -> Iterator[tuple[Term, Term]]:
    """The parts that the reading has only spelled anew, such as p(x, y) for p(y, x)."""
    if isinstance(read, Marginal) and isinstance(written, Call):
        yield read, written
    elif type(read) is type(written) and len(children(read)) == len(children(written)):
        if isinstance(read, Big) and isinstance(written, Big):
            yield read.domain, written.domain
        for pair in zip(children(read), children(written), strict=True):
            yield from _spellings(*pair)


def _respelled(term: Term, spellings: dict[Term, Term]) -> Term:
    return spellings.get(term) or map_children(term, lambda child: _respelled(child, spellings))


def _is_proved_as_printed(written: Term, read: Term) -> bool:
    """Whether the equation of the two, read afresh like any claim, is proved."""
    try:
        claim = read_claim(latex(Rel("=", written, read)))
    except DerivationsError:
        return False
    return prove(claim, work=WORK // 10, search_work=WORK // 60, show_proof=False).verdict is Verdict.PROVED


def _noted(link: Link, written: Term) -> Link:
    note = f"this is how ${latex(written)}$ is read"
    return link._replace(reason="; ".join(filter(None, [link.reason, note])))


def as_written(links: list[Link], read: Term, written: Term) -> list[Link]:
    """With the author's spellings, and with a first and a last line in the author's words.

    Where a side's meaning comes from its page, so that no such line can be proved, a reason names it instead.
    """
    frame, own = frame_of(written), frame_of(read)
    if not frame or not own or (links[0].after, links[-1].after) != own.ends or len(links) < 2:
        return links
    left, right = frame.ends
    pairs = (*_spellings(links[0].after, left), *_spellings(links[-1].after, right))
    spellings: dict[Term, Term] = {old: new for old, new in pairs if isinstance(old, Marginal | Sym)}
    start, *rest = (link.mapped(partial(_respelled, spellings=spellings)) for link in links)
    first, last = start.after, rest[-1].after
    if latex(left) != latex(first):
        if _is_proved_as_printed(left, first):
            start, rest = start._replace(after=left), [Link(left, "=", first, _convention(left)), *rest]
        else:
            start = _noted(start, left)
    if latex(right) != latex(last):
        if _is_proved_as_printed(right, last):
            rest.append(Link(last, "=", right, _convention(right)))
        else:
            return [start, *rest[:-1], _noted(rest[-1], right)]
    moving = [link for link in rest if link.relation != "=" or latex(link.before) != latex(link.after)]
    return [start, *(moving or rest)]
