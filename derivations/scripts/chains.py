"""What a chain of steps says of its two ends."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from derivations.lemmas.lemma import Lemma
from derivations.scripts.line import Citation, Line


@dataclass(frozen=True)
class Ends:
    """`line` goes from the first side to the last. It is proved afresh, as each step has its own domain."""

    line: Line

    def as_lemmas(self) -> tuple[Lemma, ...]:
        return self.line.as_lemmas() if self.line.result else ()


def whole_chains(steps: Sequence[Line]) -> Iterator[Ends]:
    """For each chain of several steps that all point one way."""
    continued = {step.before for step in steps}
    for last in (step for step in steps if step.op and step not in continued):
        links = [line for line in (last, *last.earlier()) if line.op][::-1]
        orders = {link.op for link in links} - {"="}
        if len(links) > 1 and len({order[0] for order in orders}) <= 1:
            yield Ends(
                replace(
                    last,
                    previous=links[0].previous,
                    op=min(orders, key=len, default="="),
                    local=tuple(premise for link in links for premise in link.local),
                    cites=tuple(Citation(link.id, link, (link,)) for link in links),
                )
            )
