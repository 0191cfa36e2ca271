"""The ratios that speed is judged by, each from runs made one after the other."""

import json
import random
import shutil
import statistics
import time
from pathlib import Path

from book import chain, write_book, write_comments
from timing import best_of, check, cold, compare, measure, python

HERE = Path(__file__).parent


def _against_peer(book):
    ours, peer = cold(book), python(HERE / "peer.py", book, cores=1)
    compare("cold check, one job", ours.seconds, "Math-Verify", peer.seconds, 4)


def _against_release(books, release):
    runs = [(cold(book), cold(book, interpreter=release)) for book in books]
    seconds = [sum(run.seconds for run in side) for side in zip(*runs, strict=True)]
    proved = [
        sum(step["verdict"] == "proved" for run in side for step in json.loads(run.output)["steps"])
        for side in zip(*runs, strict=True)
    ]
    compare(f"books, {proved[0]} steps proved", seconds[0], f"the release ({proved[1]})", seconds[1], 2)


def _with_a_wrong_sign(text):
    """The edit is in the middle one of the chain lines that have a plus."""
    lines = text.split("\n")
    places = [place for place, line in enumerate(lines) if "&=" in line.replace(" ", "") and " + " in line]
    middle = places[len(places) // 2]
    return "\n".join([*lines[:middle], lines[middle].replace(" + ", " - ", 1), *lines[middle + 1 :]])


def _long_file(path, scratch):
    copy = shutil.copytree(path.parent, scratch / "long-copy", copy_function=shutil.copyfile) / path.name
    one, two = check(copy, "--jobs", 1), check(copy, "--no-cache", "--jobs", 2)
    compare("one long file, two cores", two.seconds, "one core", cold(copy).seconds, 1.7)
    copy.write_text(_with_a_wrong_sign(copy.read_text(encoding="utf-8")), encoding="utf-8")
    compare("that file, after editing a line", check(copy, "--jobs", 1).seconds, "cold", one.seconds, 10)


def _under_pytest(scratch):
    files = write_book(scratch / "many", 300, sections=2)
    options = "-q", "-p", "no:cacheprovider", "--rootdir", scratch, "--derivations", files
    base, plugin = check(files, "--no-cache"), python("-m", "pytest", *options)
    assert "failed" not in plugin.output.splitlines()[-1]
    compare("pytest --derivations, 300 files", plugin.seconds, "check", base.seconds, 1 / 1.5)


def _matrix_claims():
    import math_verify

    from derivations import verify

    def ours(left, right, premises):
        return bool(verify(f"{left} = {right}", assume=premises))

    def peer(left, right, premises):
        return math_verify.verify(math_verify.parse(f"${left}$"), math_verify.parse(f"${right}$"))

    def timed(function):
        right, times = 0, []
        for left, other, premises, is_true in cases:
            start = time.perf_counter()
            right += function(left, other, premises) == is_true
            times.append(time.perf_counter() - start)
        return statistics.median(times), f"{right} of {len(cases)} right"

    rng = random.Random(1)
    cases = [
        (sides[0], f"{factor}({sides[-1]})", premises, not factor)
        for premises, sides in (chain("matrices", rng) for _ in range(10))
        for factor in ("", "2")
    ]
    (seconds, score), (peer_seconds, peer_score) = timed(ours), timed(peer)
    compare(f"verify, matrix claims ({score})", seconds, f"Math-Verify ({peer_score})", peer_seconds, 2)


def _many_comments(scratch):
    pages = [write_comments(scratch / f"comments-{count}", count) for count in (1, 60, 600)]
    start = best_of(lambda: cold(pages[0]))
    few, many = (cold(page).seconds - start for page in pages[1:])
    measure("ten times the assume: comments", many, f"{many / few:.1f}× the time, start-up aside")


def targets(book, scratch, options):
    """Each ratio that has a target, but the server's: see `editor.py`."""
    _against_peer(book)
    if options.release:
        _against_release(options.release_books or [book], options.release)
    _long_file(options.long or write_book(scratch / "long", 1, sections=500) / "page0.md", scratch)
    _under_pytest(scratch)
    _matrix_claims()
    _many_comments(scratch)
