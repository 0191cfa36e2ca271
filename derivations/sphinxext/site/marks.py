"""What stands in the Markdown of a page for a formula, a reference, a label or a line break.

They are characters for private use, which Markdown passes through. Names are in hexadecimal for the same
reason.
"""

import re
from textwrap import dedent

BREAK = "\ue004"
LABEL = "\ue003[0-9a-f]*\ue001"
REFERENCE = "\ue002[0-9a-f]*\ue001"
MARK = re.compile(
    f"\ue000(?P<formula>\\d+)\ue001|\ue002(?P<reference>[0-9a-f]*)\ue001|\ue003(?P<label>[0-9a-f]*)\ue001|{BREAK}"
)
RESERVED = dict.fromkeys(range(0xE000, 0xE005), "\ufffd")


def formula_mark(index: int) -> str:
    return f"\ue000{index}\ue001"


def reference_mark(name: str) -> str:
    return f"\ue002{_hexadecimal(name)}\ue001"


def label_mark(name: str) -> str:
    return f"\ue003{_hexadecimal(name)}\ue001"


def _hexadecimal(name: str) -> str:
    return name.strip().encode(errors="replace").hex()


def name_in(mark: re.Match[str]) -> str:
    return bytes.fromhex(mark["reference"] or mark["label"] or "").decode()


def unmarked(text: str) -> str:
    """Text for a place that can hold no formula or link."""
    return MARK.sub(lambda mark: "…" if mark["formula"] else name_in(mark) if mark["reference"] else "", text)


def fenced(source: str) -> str:
    fence = "~" * (3 + max(map(len, re.findall("~+", source)), default=0))
    return f"\n\n{fence}\n{dedent(source).strip()}\n{fence}\n\n"
