"""A run as one JSON object."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from derivations.decision import Counterexample
from derivations.documents.step import CheckedStep
from derivations.report.causes import cause_of
from derivations.report.summary import Run, left_out
from derivations.runner.calculations import Calculations
from derivations.runner.outcome import CheckedFile


def render(run: Run, everything: bool = False, calculations: Calculations | None = None) -> Iterator[str]:
    """Every step is listed. `everything` adds the proofs, and `calculations` the lines that a step skips."""
    report = {
        "steps": [
            _step(file, step, run.strict, everything)
            | (_calculation(step, calculations) if calculations else {})
            for file, step in run.steps
        ],
        "unchecked": [
            _at(file, it.line, it.cell, it.message)
            for file in run.files
            for it in (*file.omissions, *left_out(file))
        ],
        "errors": [{"path": str(file.path), "message": file.error} for file in run.files if file.error],
        "stale": [
            {"path": str(file.path), "message": it} for file in run.files for it in file.standing.stale
        ],
        "summary": run.counts,
    }
    yield json.dumps(report)


def _at(file: CheckedFile, line: int, cell: int | None, reason: str) -> dict[str, Any]:
    return {"path": str(file.path), "cell": cell, "line": line or None, "reason": reason}


def _counterexample(example: Counterexample) -> dict[str, Any]:
    return {"values": dict(example.values), "left": example.left, "right": example.right}


def _calculation(step: CheckedStep, calculations: Calculations) -> dict[str, Any]:
    found = calculations.of(step.decision, step.source)
    return {"calculation": found and {"lines": found.to_data(), "align": found.align()}}


def _step(file: CheckedFile, step: CheckedStep, strict: bool, proof: bool) -> dict[str, Any]:
    decision, example, cause = step.decision, step.decision.counterexample, cause_of(step)
    return _at(file, step.line, step.cell, file.failures.get(step.id, decision.reason)) | {
        "end_line": step.end_line,
        "column": step.column or None,
        "id": step.id,
        "label": step.label,
        "verdict": str(step.verdict),
        "outright": decision.outright,
        "failed": file.fails(step, strict),
        "uses": [name.removeprefix("line ") for name in decision.uses],
        "rests_on": [name.removeprefix("line ") for name in decision.rests_on],
        "conditions": [condition.text.replace("$", "") for condition in decision.conditions],
        "timed_out": decision.timed_out,
        "counterexample": example and _counterexample(example),
        "source": step.source,
        "reading": step.reading,
        "notes": step.notes,
        "hints": step.hints,
        "assume": step.assume,
        "fixes": [asdict(fix) for fix in step.fixes],
        "cause": cause and {"name": cause.name.lower(), "action": cause.action},
        **({"proof": step.to_data()["decision"]["proof"]} if proof else {}),
    }
