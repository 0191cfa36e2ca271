"""A run as a SARIF 2.1.0 log, for code scanning."""

import json
import os
from collections.abc import Iterator
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from derivations.documents.step import Fix
from derivations.report.problems import Problem, problems
from derivations.report.summary import Run

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_RULES = {
    "refuted": "The step is false: it has a counterexample.",
    "open": "The step is not decided.",
    "tested": "The step has no proof, and holds at the points that were tried.",
    "conditional": "The step is proved under a condition, or from an undecided step.",
    "proved": "The step is proved.",
    "given": "The statement is a definition or a premise.",
    "stale-baseline": "The baseline lists an error that is gone.",
    "unreadable": "The file could not be checked.",
    "not-read": "A passage was not read.",
}


def render(run: Run, everything: bool = False) -> Iterator[str]:
    rules = [{"id": kind, "shortDescription": {"text": words}} for kind, words in _RULES.items()]
    log = {
        "tool": {"driver": {"name": "derivations", "version": version("derivations"), "rules": rules}},
        "invocations": [{"executionSuccessful": not run.counts["unreadable"]}],
        "columnKind": "unicodeCodePoints",
        "results": [_result(problem.without_cell) for problem in problems(run, everything)],
    }
    yield json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [log]})


def _literally(message: str) -> str:
    """Single braces would be placeholders, and `[a](b)` a link."""
    return message.replace("{", "{{").replace("}", "}}").replace("](", "] (")


def _result(problem: Problem) -> dict[str, Any]:
    path, step = problem.in_repository, problem.step
    file = {"uri": Path(path).as_uri() if os.path.isabs(path) else quote(os.fsencode(path))}
    region = {"startLine": problem.line, "startColumn": problem.column, "endLine": problem.end_line}
    region = {key: value for key, value in region.items() if value}
    identity = json.dumps([path, step.id if step else problem.message])
    result = {
        "ruleId": problem.kind,
        "level": problem.level,
        "message": {"text": _literally("\n".join(problem.message))},
        "locations": [
            {"physicalLocation": {"artifactLocation": file} | ({"region": region} if region else {})}
        ],
        "partialFingerprints": {"step/v1": sha256(identity.encode()).hexdigest()},
    }
    fixes = [_fix(file, fix) for fix in step.fixes] if step and region else []
    return result | ({"fixes": fixes} if fixes else {})


def _fix(file: dict[str, str], fix: Fix) -> dict[str, Any]:
    start, end = {"startLine": fix.line, "startColumn": fix.column}, {"endLine": fix.end_line}
    replacement = {
        "deletedRegion": start | end | {"endColumn": fix.end_column},
        "insertedContent": {"text": fix.text},
    }
    return {
        "description": {"text": "With this edit the step is proved."},
        "artifactChanges": [{"artifactLocation": file, "replacements": [replacement]}],
    }
