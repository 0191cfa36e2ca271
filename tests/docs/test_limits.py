"""The manual states the limits that the code has."""

import re
from pathlib import Path
from pkgutil import resolve_name

import pytest

PAGE = (Path(__file__).parents[2] / "docs" / "limits.md").read_text("utf-8")
UNITS = {" MB": 10**6, " GB": 10**9, "": 1}
# For each row of the page, the constants behind the numbers of its value.
CONSTANTS = {
    "A document": "documents.sources.limits:MAX_TEXT_BYTES",
    "A notebook": "documents.sources.limits:MAX_NOTEBOOK_BYTES documents.sources.limits:MAX_TEXT_BYTES",
    r"Nesting of `\input` and `\include`": "documents.sources.limits:MAX_INPUT_DEPTH",
    "The search for a chapter's main file": "documents.sources.limits:MAX_FOLDERS_UP",
    "The `assume:` comments that a step tries": "documents.context.facts:_STANDING_PER_TOPIC",
    "A formula": "read.tex.tokens:MAX_LENGTH",
    "Nesting of brackets, fractions and scripts": "read.tex.tokens:MAX_DEPTH",
    "Indices of one sum": "read.tex.tokens:MAX_DEPTH",
    "The order of a derivative": "read.notations.calculus.derivatives:_HIGHEST_ORDER",
    "What the macros of one formula expand to": "read.tex.macros:MAX_EXPANSION",
    "The body of a macro": "read.tex.macros:_LONGEST_BODY",
    "A number as it is written": "read.notations.arithmetic.numbers:_MOST_DIGITS",
    "The proof of a claim": "decide:WORK",
    "One attempt at a step of a document, which gets several": "documents.search.proofs:WORK",
    "A term with its definitions unfolded": "kernel.core.elaboration:_LARGEST_TERM",
    "An exact number in a proof": "kernel.core.arithmetic:MOST_BITS",
    "A polynomial that is factored or divided": "kernel.core.rings:MOST_ATOMS kernel.core.rings:MOST_TERMS"
    " kernel.core.rings:HIGHEST_DEGREE",
    "A sum with fixed bounds that is written out": "kernel.theories.sums.ranges:_LONGEST_ENUMERATION",
    "A product with fixed bounds that is written out": "kernel.theories.sums.products:_LONGEST_ENUMERATION",
    "An exact number in a counterexample": "evaluate.numbers.scalars:MAX_BITS",
    "A matrix in a counterexample": "evaluate.points.cells:MAX_ENTRIES",
    "A number in an exponent that is put to SymPy": "tactics.oracle:_HIGHEST_DEGREE",
    "One step": "documents.sources.limits:STEP_SECONDS",
    "One attempt at a proof": "kernel.core.record:PROOF_SECONDS",
    "A limit, integral or series that is put to SymPy": "tactics.oracle:_SECONDS",
    "The memory of a worker, on Linux": "documents.sources.limits:WORKER_BYTES",
    "A picture of a page": "sphinxext.site.links:LARGEST_PICTURE",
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
