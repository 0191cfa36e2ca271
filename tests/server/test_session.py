"""What the protocol cannot bring about: a step that runs away, and a look between two checks."""

import asyncio
from pathlib import Path

from derivations.documents.sources.project import Project
from derivations.server import work
from derivations.server.buffer import Buffer, Part
from derivations.server.session import Session
from derivations.server.shown import Edited

TEXT = "$$ a + a = 2a $$\n\nWords.\n\n$$ b + b = 3b $$\n\nWords.\n\n$$ c + c = 2c $$"
RUNAWAY = """
import time
from derivations.documents.memo import steps
check_step = steps.check_step
steps.check_step = lambda step, at: time.sleep(99 * ("b" in step.link.source)) or check_step(step, at)
"""


def parts(text):
    return {None: Part.of("file:///a.md", 1, text)}


def previewed(first, last):
    return work.preview(Path("a.md"), TEXT, Project(), Edited(None, first, last), {}, lambda _: None)


def test_a_preview_has_the_edited_steps_alone():
    assert [(it.step.line, str(it.step.verdict)) for it in previewed(5, 5)] == [(5, "refuted")]
    assert previewed(3, 3) == []


def test_steps_follow_their_lines_and_an_edited_one_is_dropped():
    buffer = Buffer(Path("a.md"), parts(TEXT))
    buffer.add(previewed(1, 9))
    buffer.change(parts(TEXT.replace("3b $$", "2b $$\n\nMore.")))
    assert [(it.step.line, it.opening) for it in buffer.steps.values()] == [(1, (1, 1)), (11, (11, 1))]
    assert buffer.edited == Edited(None, 5, 7)


def test_a_runaway_step_costs_only_itself(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(RUNAWAY)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=":")

    async def check():
        complete = asyncio.Event()
        session = Session(lambda _, is_complete: is_complete and complete.set())
        session.step_seconds = 4
        session.update("a", tmp_path / "a.md", parts(TEXT))
        try:
            await asyncio.wait_for(complete.wait(), 120)
        finally:
            session.stop()
        return [it.step.decision for _, it in sorted(session.buffers["a"].steps.items())]

    assert [(str(it.verdict), it.timed_out) for it in asyncio.run(check())] == [
        ("proved", False),
        ("open", True),
        ("proved", False),
    ]
