"""The tutorial on PyTorch: each of its edits, in turn, has the effect that it says."""

import re
from pathlib import Path

import pytest

pytest.importorskip("torch")
PAGE = (Path(__file__).parents[2] / "docs" / "pytorch.md").read_text("utf-8")


def failure(files):
    namespace = {"__name__": "layers"}
    exec(files["layers.py"] + files["test_layers.py"].replace("from layers import RMSNorm", ""), namespace)
    try:
        namespace["test_norm"]()
    except AssertionError as error:
        return f"AssertionError: {error}"
    return ""


def test_the_tutorial(project):
    files = dict(re.findall(r"```(?:latex|py)\n[%#] (\S+)\n(.*?)```", PAGE, re.S))
    project(files)
    outcomes = [failure(files)]
    for old, new in re.findall(r"```diff\n-(.*)\n\+(.*)\n", PAGE):
        files = {name: text.replace(old, new) for name, text in files.items()}
        outcomes.append(failure(files))
    over_the_batch, overflow = re.findall(r"```text\n(.*)\n", PAGE)
    assert outcomes[0].startswith(over_the_batch) and overflow in outcomes[2], outcomes
    assert outcomes[1::2] == ["", ""]
