"""The whole explanation under a failed `assert result`, where pytest would show a shortened repr."""

import re

import pytest

from derivations.result import Result


def add_explanations(error: AssertionError) -> None:
    failed = pytest.ExceptionInfo.from_exception(error).traceback[-1]
    words = re.findall(r"\w+", str(failed.statement)) if failed.frame.code.fullsource else []
    # pytest keeps the parts of an asserted expression in variables whose names start with @.
    values = [value for name, value in failed.locals.items() if name in words or name.startswith("@")]
    for explanation in dict.fromkeys(str(value) for value in values if type(value) is Result and not value):
        error.add_note(explanation)
