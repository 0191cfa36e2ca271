"""What the protocol cannot bring about: a step that runs away, and a look between two checks."""

import asyncio
from pathlib import Path

import pytest

from derivations.documents.sources.project import Project
from derivations.server import work
from derivations.server.buffer import Buffer, Part
from derivations.server.session import Session
from derivations.server.shown import Edited

TEXT = "$$ a + a = 2a $$\n\nWords.\n\n$$ b + b = 3b $$\n\nWords.\n\n$$ c + c = 2c $$"
# The step with 3b does `{fault}`, and leaves a file to say that it has begun.
FAULTY = """
import os, time
from derivations.documents.memo import steps
check_step = steps.check_step
def faulty(step, context):
    if "3b" in step.link.source:
        is_first = not os.path.exists({begun!r})
        open({begun!r}, "w").close()
        {fault}
    return check_step(step, context)
steps.check_step = faulty
"""


def parts(text):
    return {None: Part.of("file:///a.md", 1, text)}


def previewed(first, last):
    return work.preview(Path("a.md"), TEXT, Project(), Edited(None, first, last), lambda _: None)


def test_a_preview_has_the_edited_steps_alone():
    assert [(it.step.line, str(it.step.verdict)) for it in previewed(5, 5)] == [(5, "refuted")]
    assert previewed(3, 3) == []


def test_steps_follow_their_lines_and_an_edited_one_is_dropped():
    buffer = Buffer(Path("a.md"), parts(TEXT))
    buffer.add(previewed(1, 9))
    buffer.change(parts(TEXT.replace("3b $$", "2b $$\n\nMore.")))
    assert [(it.step.line, it.opening) for it in buffer.steps.values()] == [(1, (1, 1)), (11, (11, 1))]
    assert buffer.edited == Edited(None, 5, 7)


@pytest.fixture
def verdicts(tmp_path, monkeypatch):
    """Those of each whole check. The first of `edits` is made during the fault, the rest after a check."""

    async def check(edits):
        complete, found = asyncio.Queue(), []
        session = Session(lambda _, is_complete: is_complete and complete.put_nowait(None))
        session.step_seconds = 4
        session.update("a", tmp_path / "a.md", parts(TEXT))
        try:
            while not (tmp_path / "begun").exists():
                await asyncio.sleep(0.02)
            for text in edits:
                session.update("a", tmp_path / "a.md", parts(text))
                await complete.get()
                decisions = (it.step.decision for _, it in sorted(session.buffers["a"].steps.items()))
                found.append(["timed out" if it.timed_out else str(it.verdict) for it in decisions])
        finally:
            session.stop()
        return found

    def verdicts(fault, *edits):
        (tmp_path / "sitecustomize.py").write_text(FAULTY.format(fault=fault, begun=str(tmp_path / "begun")))
        monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=":")
        return asyncio.run(asyncio.wait_for(check(edits), 120))

    return verdicts


def test_a_runaway_step_costs_only_itself_and_only_once_though_the_typing_goes_on(verdicts):
    fault = "time.sleep(99 * is_first)"
    stuck = ["proved", "timed out", "proved"]
    edits = "Words.\n\n" + TEXT, TEXT, TEXT.replace("3b", "2b")
    assert verdicts(fault, *edits) == [stuck, stuck, ["proved"] * 3]


def test_a_worker_that_is_killed_costs_no_verdict(verdicts):
    assert verdicts("is_first and os._exit(1)", TEXT) == [["proved", "refuted", "proved"]]


def test_a_page_that_the_settings_exclude_has_no_project_to_preview_it_with(project, monkeypatch):
    project({"pyproject.toml": '[tool.derivations]\nexclude = ["a.md"]', "a.md": TEXT, "b.md": TEXT})
    monkeypatch.setattr(work, "_documents", {})
    assert [bool(work.begin(Path(it), {}, {}, print).project) for it in ("a.md", "b.md")] == [False, True]
