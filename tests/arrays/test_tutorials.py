import doctest
import re
from importlib import import_module
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize("page", ["scripts.md", "code.md"])
def test_the_examples_of_a_tutorial_run(page):
    blocks = re.findall(r"^```(python|pycon)\n(.*?)^```", (DOCS / page).read_text("utf-8"), re.M | re.S)
    assert len(blocks) >= 3
    namespace = {}
    for language, text in blocks:
        if language == "python":
            exec(text, namespace)
        else:
            example = doctest.DocTestParser().get_doctest(text, namespace, page, page, 0)
            assert doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(example).failed == 0
    for name in [name for name in namespace if name.startswith("test_")]:
        namespace[name]()


@pytest.mark.parametrize(
    "module", ["derivation", "arrays.implements", "arrays.vectorise", "read.sympy_notation"]
)
def test_the_examples_of_a_docstring_run(module):
    failed, attempted = doctest.testmod(import_module(f"derivations.{module}"))
    assert failed == 0 < attempted
