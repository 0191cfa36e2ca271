"""The cases that each theory keeps under tests/kernel, and what their files share.

A file `*twins.txt` has a `[heading]` for each rewrite: true claims, the first of which needs it, and false
twins that a lax version would prove. `!` marks a false claim, and `?` one that is false for a reason that
brute force cannot certify. A file `*traps.txt` has the same form, with any headings.

A file `*cases.py` may define these.

- `CALLS`: by the name of a rule, its "legal", "illegal" and "futile" calls. A call is a claim and the rule's
  arguments, where `$` starts a term and `$$` a statement. After a legal call the proof can be finished. An
  illegal call is refused. A futile call, on a false claim, leaves a goal that cannot be proved.
- `INSTANCES`: the name of a lemma and its arguments, in LaTeX. `SETTING` is a claim whose premises say what
  the letters are.
"""

import runpy
from functools import cache
from pathlib import Path

from derivations.terms.build import INFINITY, ONE, ZERO
from derivations.terms.nodes import Interval, Sym

from .referee import sections

KERNEL = Path(__file__).parents[1] / "kernel"

SQUARE = r"A, B \in \mathbb{R}^{n \times n}"
RANDOM = r"X \text{ random}"
UNIT, HALF_LINE, A_TO_B = Interval(ZERO, ONE), Interval(ZERO, INFINITY), Interval(Sym("a"), Sym("b"))
SUM, INTEGRAL = r"$\sum_{k=1}^{n} x_k", r"$\int_0^1 f(x) dx"
FIRST_PREMISE = object()
THE_GOAL = object()


@cache
def case_files():
    return [runpy.run_path(str(path)) for path in sorted(KERNEL.rglob("*cases.py"))]


def gathered(paths):
    found = {}
    for path in sorted(paths):
        for heading, lines in sections(path).items():
            found.setdefault(heading, []).extend(lines)
    return found
