"""Time every feature through every interface, beside its peers.

Needs the `benchmark` extra and an otherwise idle POSIX machine. Without `--book`, a book is generated.
"""

import argparse
import json
import os
import platform
import random
import shutil
import statistics
import tempfile
import time
from collections import Counter
from pathlib import Path

from book import CHAINS, chain, write_book
from targets import targets
from timing import best_of, check, cold, command, compare, measure, python

HERE = Path(__file__).parent
CLAIM = r"\sum_{i=1}^n (x_i + 1) = n + \sum_{i=1}^n x_i"


def tally(run):
    summary = json.loads(run.output)["summary"]
    return f"{summary['proved']} of {summary['steps']} steps proved in {summary['files']} files"


def startup(book, scratch, options):
    """Whole processes, against importing SymPy."""
    peer = best_of(lambda: python("-c", "import sympy"), 5)
    compare("--help", best_of(lambda: command("--help"), 5), "import sympy", peer, 1)
    compare("prove, a small claim", best_of(lambda: command("prove", CLAIM), 5), "import sympy", peer, 0.5)


def claims(book, scratch, options):
    """`verify` on true and false claims of each family, against Math-Verify. Medians."""
    import math_verify

    from derivations import verify

    def timed(function, cases):
        results, times = [], []
        for case in cases:
            start = time.perf_counter()
            results.append(function(*case))
            times.append(time.perf_counter() - start)
        return Counter(results), statistics.median(times)

    def ours(left, right, premises):
        return str(verify(f"{left} = {right}", assume=premises).verdict)

    def explained(left, right, premises):
        return str(verify(f"{left} = {right}", assume=premises))

    def peer(left, right, premises):
        return math_verify.verify(math_verify.parse(f"${left}$"), math_verify.parse(f"${right}$"))

    rng = random.Random(1)
    for family in CHAINS:
        true = [(sides[0], sides[-1], premises) for premises, sides in (chain(family, rng) for _ in range(5))]
        false = [(left, f"2 ({right})", premises) for left, right, premises in true]
        for cases, verdict, answer in ((true, "proved", True), (false, "refuted", False)):
            (verdicts, seconds), (answers, peer_seconds) = timed(ours, cases), timed(peer, cases)
            what = f"{family}: {verdicts[verdict]} of {len(cases)} {verdict}"
            compare(what, seconds, f"Math-Verify ({answers[answer]} right)", peer_seconds)
        measure(f"{family}: refuted, with a repair", timed(explained, false)[1])
    for terms in (10, 100, 1000):
        left, right = (
            " + ".join(form.format(k=k) for k in range(terms)) for form in ("{k}(x + y)", "{k}y + {k}x")
        )
        verdicts, seconds = timed(ours, [(left, right, [])])
        compare(
            f"{terms} terms: {next(iter(verdicts))}",
            seconds,
            "Math-Verify",
            timed(peer, [(left, right, [])])[1],
        )


def documents(book, scratch, options):
    """`check` of the whole book: against Math-Verify on one core, with two jobs, and from the cache."""
    one, peer = cold(book), python(HERE / "peer.py", book, cores=1)
    print(f"{tally(one)}; Math-Verify {peer.output.strip()}")
    compare("cold, one job", one.seconds, "Math-Verify", peer.seconds, 2)
    copy = shutil.copytree(book, scratch / "copy", copy_function=shutil.copyfile)
    two = check(copy, "--jobs", 2)
    compare("cold, two jobs", two.seconds, "one job", one.seconds, 1.7)
    print(f"largest process: {max(one.megabytes, two.megabytes):.0f} MB (target: under 500)")
    compare("second run", check(copy, "--jobs", 1).seconds, "the cold run", one.seconds, 10)
    texts = sorted((path for path in copy.rglob("*") if path.suffix in (".md", ".tex")), key=os.path.getsize)
    with texts[len(texts) // 2].open("a", encoding="utf-8") as page:
        page.write("\n$$ (a + 1)^2 = a^2 + 2a + 1 $$\n")
    compare(
        "after editing a page of median size",
        check(copy, "--jobs", 1).seconds,
        "the cold run",
        one.seconds,
        10,
    )


def scaling(book, scratch, options):
    """Ten times the pages, and a page ten times as long."""
    few = max(options.pages // 10, 1)
    for what, small, large in (("pages", (few, 7), (10 * few, 7)), ("length", (1, 7 * few), (1, 70 * few))):
        base = cold(write_book(scratch / f"{what}-1", *small))
        tenfold = cold(write_book(scratch / f"{what}-10", *large))
        ratio = tenfold.seconds / base.seconds
        measure(f"ten times the {what}", tenfold.seconds, f"{ratio:.1f}× the time (target: at most 12×)")


def formats(book, scratch, options):
    """The same pages in each format."""
    for suffix in (".md", ".tex", ".rst", ".ipynb", ".txt"):
        run = cold(write_book(scratch / suffix[1:], max(options.pages // 10, 1), suffix=suffix))
        measure(suffix, run.seconds, tally(run))


def interfaces(book, scratch, options):
    """pytest, the site, scripts and the demo, against `check` of the same pages."""
    from derivations import catalog

    small = write_book(scratch / "small", max(options.pages // 10, 1))
    pytest = ("-m", "pytest", "-q", "-p", "no:cacheprovider", "--rootdir", scratch)
    base = check(small, "--no-cache").seconds
    compare("pytest --derivations", python(*pytest, "--derivations", small).seconds, "check", base)
    shutil.rmtree(os.environ["DERIVATIONS_CACHE_DIR"], ignore_errors=True)
    compare("site", command("site", small, "-o", scratch / "site").seconds, "check", base)
    unrelated = scratch / "test_unrelated.py"
    unrelated.write_text("def test_sum():\n    assert 1 + 1 == 2\n", encoding="utf-8")
    loaded = best_of(lambda: python(*pytest, unrelated), 5)
    without = best_of(lambda: python(*pytest, "-p", "no:derivations", unrelated), 5)
    compare("an unrelated test run", loaded, "one without the plugin", without, 1 / 1.1)
    script = check(Path(catalog.__file__).with_name("boltzmann.py"))
    measure("check of a script", script.seconds, tally(script))
    measure("demo", command("demo", "-o", scratch / "demo").seconds)


def own_process(name, about):
    def section(book, scratch, options):
        print(python(HERE / f"{name}.py").output, end="")

    section.__name__, section.__doc__ = name, about
    return section


SECTIONS = {
    section.__name__: section
    for section in (
        startup,
        own_process("reading", "Reading LaTeX, against SymPy's parser."),
        own_process("boltzmann", "A proof for every n, against SymPy at one n."),
        claims,
        own_process("arrays", "`to_numpy`, against plain NumPy and `lambdify`."),
        documents,
        scaling,
        formats,
        interfaces,
        targets,
    )
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"any of {', '.join(SECTIONS)}")
    parser.add_argument("--book", type=Path, metavar="DIR", help="a folder of Markdown or LaTeX pages")
    parser.add_argument("--pages", type=int, default=100, help="the size of generated books (default: 100)")
    parser.add_argument("--long", type=Path, metavar="FILE", help="a long file with chain lines, for targets")
    parser.add_argument("--release", metavar="PYTHON", help="an interpreter with the release, for targets")
    parser.add_argument("--release-books", type=Path, nargs="+", metavar="DIR", help="what both check")
    options = parser.parse_args()
    if unknown := [name for name in options.sections if name not in SECTIONS]:
        parser.error(f"no such section: {unknown[0]}")
    print(f"Python {platform.python_version()} on {platform.platform()}, {os.cpu_count()} cores")
    # An installed package has its bytecode, as the peers do.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    for name in options.sections or SECTIONS:
        print(f"\n{name}: {SECTIONS[name].__doc__}", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            scratch = Path(folder)
            os.environ["DERIVATIONS_CACHE_DIR"] = str(scratch / "cache")
            SECTIONS[name](options.book or write_book(scratch / "book", options.pages), scratch, options)


if __name__ == "__main__":
    main()
