"""Math-Verify on the chain lines of a book: each row `&= ...` against the row above it."""

import logging
import re
import sys
from itertools import pairwise
from pathlib import Path

from math_verify import parse, verify

_EQUALS = re.compile(r"&\s*(?:=|\\(?:overset|stackrel)\{.*?\}\{=\})")


def right_side(row):
    return re.sub(r"(?:\\\\|\\;|[\s.,])+$", "", _EQUALS.split(row)[-1])


def chain_lines(folder):
    for page in sorted(path for path in folder.rglob("*") if path.suffix in (".md", ".tex")):
        for above, row in pairwise(page.read_text(encoding="utf-8", errors="replace").split("\n")):
            if _EQUALS.match(row.lstrip()):
                yield right_side(above), right_side(row)


if __name__ == "__main__":
    logging.disable()
    answers = [
        verify(parse(f"${left}$"), parse(f"${right}$")) for left, right in chain_lines(Path(sys.argv[1]))
    ]
    print(f"accepts {sum(answers)} of {len(answers)} chain lines")
