"""The manual states the limits that the code has."""

import re
from pathlib import Path
from pkgutil import resolve_name

import pytest

PAGE = (Path(__file__).parents[2] / "docs" / "limits.md").read_text("utf-8")
UNITS = {" MB": 10**6, " GB": 10**9, "": 1}
# For each row of the page, the constants behind the numbers of its value.
CONSTANTS = {
    "A document": "documents.limits:MAX_TEXT_BYTES",
    "A notebook": "documents.limits:MAX_NOTEBOOK_BYTES documents.limits:MAX_TEXT_BYTES",
    r"Nesting of `\input` and `\include`": "documents.limits:MAX_INPUT_DEPTH",
    "The search for a chapter's main file": "documents.limits:MAX_FOLDERS_UP",
    "A formula": "read.tokens:MAX_LENGTH",
    "Nesting of brackets, fractions and scripts": "read.tokens:MAX_DEPTH",
    "Indices of one sum": "read.tokens:MAX_DEPTH",
    "The order of a derivative": "read.derivatives:_HIGHEST_ORDER",
    "What the macros of one formula expand to": "read.macros:MAX_EXPANSION",
    "The body of a macro": "read.macros:_LONGEST_BODY",
    "A number as it is written": "read.meaning:_MOST_DIGITS",
    "The proof of a claim": "decide:WORK",
    "One attempt at a step of a document, which gets several": "documents.search:WORK",
    "A term with its definitions unfolded": "kernel.definitions:_LARGEST_TERM",
    "An exact number in a proof": "kernel.arithmetic:MOST_BITS",
    "A sum with fixed bounds that is written out": "kernel.ranges:_LONGEST_ENUMERATION",
    "A product with fixed bounds that is written out": "kernel.products:_LONGEST_ENUMERATION",
    "An exact number in a counterexample": "refute.scalars:MAX_BITS",
    "A matrix in a counterexample": "refute.cells:MAX_ENTRIES",
    "One step": "documents.limits:STEP_SECONDS",
    "One attempt at a proof": "kernel.record:PROOF_SECONDS",
    "A limit, integral or series that is put to SymPy": "tactics.oracle:_SECONDS",
    "The memory of a worker, on Linux": "documents.limits:WORKER_BYTES",
    "A picture of a page": "sphinxext.pages:LARGEST_PICTURE",
    "A proof as it is shown": "sphinxext.evidence:MOST_MOVES sphinxext.evidence:LONGEST_GOAL",
}
STATED = {
    limit: [int(digits.replace(",", "")) * UNITS[unit] for digits, unit in numbers]
    for limit, value in re.findall(r"^\| (.*?) \| (.*?) \|", PAGE, re.M)
    if (numbers := re.findall(r"(\d[\d,]*)( [MG]B)?", value))
}


@pytest.mark.parametrize("limit", STATED | CONSTANTS)
def test_a_stated_limit_is_the_code_s(limit):
    assert STATED[limit] == [resolve_name(f"derivations.{name}") for name in CONSTANTS[limit].split()]
