"""A calculation as plain data, which every front end renders."""

import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from derivations.wording import is_number, listed

IMPLIES = r"\Rightarrow"
_IN_WORDS = {
    "=": "=",
    "<": "is below",
    ">": "exceeds",
    r"\le": "is at most",
    r"\ge": "is at least",
    r"\ne": "is not",
}


@dataclass(frozen=True)
class Line:
    """`latex` stands in `relation` to the line above, for `reason`: text with mathematics between dollars.

    A line with no relation starts a chain. After `IMPLIES` comes a whole statement. `cites` are the labels of
    the premises used, and `changed` the stretches of `latex` that are new. `conditions` are what this line
    needs beyond the step's own. A folded line stands for its `finer` lines, of which the last is itself.
    `is_leap` if no single move explains it, so that the reason only names what the kernel used.
    """

    relation: str
    latex: str
    reason: str = ""
    cites: tuple[str, ...] = ()
    changed: tuple[tuple[int, int], ...] = ()
    conditions: tuple[str, ...] = ()
    finer: tuple["Line", ...] = ()
    is_leap: bool = False

    def marked(self, before: str, after: str) -> str:
        r"""`latex` with each changed part between `before` and `after`, such as `{\color{blue}` and `}`."""
        text = self.latex
        for start, end in reversed(self.changed):
            text = text[:start] + before + text[start:end] + after + text[end:]
        return text

    @property
    def grounds(self) -> str:
        """The reason with its citations and conditions. A custom is cited by a sentence."""
        cited = listed(_citation(label) for label in self.cites if "$" not in label)
        customs = listed(label for label in self.cites if "$" in label)
        clauses = (("by", cited), ("since", customs), ("if", listed(self.conditions)))
        return ", ".join(filter(None, [self.reason, *(f"{word} {text}" for word, text in clauses if text)]))


def _citation(label: str) -> str:
    if is_number(label) or re.fullmatch(r"\w+:[^\s=\\]+", label):
        return f"({label})"
    return label if re.match(r"line \d|\S+ of \S+$", label) else f"${label}$"


@dataclass(frozen=True)
class Calculation:
    """The lines that lead from one side of a proved step to the other. The kernel has verified each.

    `premises` are what the lines rest on, and `shapes` declare the letters, both in LaTeX.
    """

    lines: tuple[Line, ...]
    premises: tuple[str, ...] = ()
    shapes: tuple[str, ...] = ()

    def unfolded(self) -> Iterator[Line]:
        for line in self.lines:
            yield from line.finer or (line,)

    def align(self) -> str:
        """An `align*` block for a paper, after its premises as comments that `check` reads."""
        rows: list[str] = []
        for line, above in zip(self.lines, (None, *self.lines), strict=False):
            remark = rf" && \text{{{_escaped(line.grounds)}}}" if line.grounds else ""
            if line.relation == IMPLIES:
                rows.append(rf"{IMPLIES} \quad & {line.latex}{remark}")
            elif not line.relation:
                rows.append(f"& {line.latex}{remark}")
            elif above and not above.relation and not above.grounds:
                rows[-1] = f"{above.latex} &{line.relation} {line.latex}{remark}"
            else:
                rows.append(f"&{line.relation} {line.latex}{remark}")
        comments = [f"% assume: {premise}" for premise in (*self.shapes, *self.premises)]
        return "\n".join([*comments, r"\begin{align*}", " \\\\\n".join(rows), r"\end{align*}"])

    def to_data(self) -> list[dict[str, Any]]:
        return [asdict(line) for line in self.lines]


def _apart(formula: str) -> str:
    """With its relation set apart from its sides, so that `check` takes "k = i" for no claim."""
    for sign in re.finditer(r"[=<>]|\\(le|ge|ne)(?![A-Za-z])", formula):
        left, right = formula[: sign.start()], formula[sign.end() :]
        if sum(map(left.count, "{([")) == sum(map(left.count, "})]")) and left.strip() and right.strip():
            return f"{left.rstrip(' :')}$ {_IN_WORDS[sign[0]]} ${_apart(right.lstrip())}"
    return formula


def _escaped(text: str) -> str:
    """A label may hold characters that mean something to TeX outside mathematics."""
    special = str.maketrans({character: "\\" + character for character in "_#%&"})
    pieces = enumerate(text.split("$"))
    return "$".join(_apart(piece) if place % 2 else piece.translate(special) for place, piece in pieces)
