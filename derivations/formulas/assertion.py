"""`assert_implements`: a regression test that holds code against its formula."""

import inspect
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from derivations.arrays.comparison import Comparison
from derivations.arrays.implements import compare
from derivations.read.inputs import as_premises

_CITATION = re.compile(r"(?P<path>[^#{}$=]+\.[A-Za-z]+)#(?P<label>.+)")


def assert_implements(
    function: Callable[..., Any], formula: Any = None, assume: Any = (), **options: Any
) -> Comparison:
    r"""Fail, with the smallest input that shows it, unless `function` computes `formula`.

    `function` takes arrays of NumPy, PyTorch, JAX or the array API. It may be a module, or a class to build.
    `formula` is LaTeX, SymPy, or an equation of a document such as `"paper.tex#eq:loss"`. A tuple or a dict
    of them stands for several outputs. Without one, the docstring's is taken. The arguments satisfy `assume`.

    - `inputs={"weights": "w"}`: the symbol for a parameter or an attribute whose name does not tell.
    - `functions={"f": np.tanh}`: the formula's unknown functions.
    - `arrays="torch"`, `dtype="float16"`, `types={"mask": bool}`: how the arguments are passed.
    - `batch=True` or names, `batch_axes=2`, `reduction="mean"`: leading axes that the formula leaves out.
    - `gradient=True` or names: also hold autograd against the formula's derivative.
    - `step=True` or a method's name: call it once for each step of a recurrence.
    - `in_place="x"`: it may write into that argument.
    - `sizes={"d": 64}`, `extremes=False`, `seed=1`: which inputs are tried.
    - `stable=True`: it must keep the digits that the formula keeps.

    >>> assert_implements(lambda x: x.mean(), r"\frac{1}{n} \sum_{i=1}^n x_i").passed
    True
    """
    __tracebackhide__ = True
    comparison = compare_from(calling_file(), function, formula, assume, options)
    if not comparison.passed:
        raise AssertionError(str(comparison))
    return comparison


def calling_file() -> Path:
    """Of whoever called the caller."""
    frame = inspect.currentframe()
    for _ in range(2):
        frame = frame and frame.f_back
    return Path(frame.f_code.co_filename if frame else ".").absolute()


def compare_from(
    home: Path, function: Any, formula: Any, assume: Any, options: Mapping[str, Any]
) -> Comparison:
    """Documents are looked for from the file `home`."""
    premises = list(as_premises(assume))
    if formula is None:
        from derivations.formulas.docstrings import documented

        formula = documented(function, premises)

    def resolved(item: Any) -> Any:
        if isinstance(item, Mapping):
            return {key: resolved(each) for key, each in item.items()}
        if isinstance(item, list | tuple):
            return list(map(resolved, item))
        if not (isinstance(item, str) and (citation := _CITATION.fullmatch(item))):
            return item
        from derivations.formulas.equations import cited

        return cited(Path(citation["path"]), citation["label"], home, premises)

    return compare(function, resolved(formula), resolved(premises), **options)
