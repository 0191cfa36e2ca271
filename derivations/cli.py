"""The `derivations` command. Each subcommand imports what it needs, so that none pays for another."""

import argparse
import atexit
import gc
import io
import os
import re
import signal
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn, TextIO

from derivations.documents.sources.limits import STEP_SECONDS
from derivations.errors import DerivationsError

if TYPE_CHECKING:
    from derivations.decision import Decision
    from derivations.sphinxext.site import Site

# The module of `report` for each format.
_REPORTS = {"text": "text", "concise": "concise", "json": "data", "github": "github", "sarif": "sarif"}


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    if arguments is None:
        # The process is ours. Its modules live to the end, so sweeping them at start and at exit is in vain.
        gc.set_threshold(50_000)
        atexit.register(gc.freeze)
    options = _parser().parse_args(_with_minus_signs(sys.argv[1:] if arguments is None else arguments))
    try:
        status: int = options.run(options)
        sys.stdout.flush()
    except DerivationsError as error:
        _complain(error)
        return 2
    except KeyboardInterrupt:
        print("derivations: interrupted", file=sys.stderr)
        return 128 + signal.SIGINT
    except BrokenPipeError:
        # The reader has left, as `head` does. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    return status


def _complain(error: DerivationsError) -> None:
    _write([f"derivations: error: {error}"], sys.stderr, str)


def _with_minus_signs(arguments: Sequence[str]) -> list[str]:
    """Keep a claim such as `-x<1` from being taken for an option."""
    if not arguments or arguments[0] != "prove":
        return list(arguments)
    return [f" {argument}" if re.match("-[^-].", argument) else argument for argument in arguments]


def _positive(kind: type[float]) -> Callable[[str], float]:
    def positive(text: str) -> float:  # argparse puts this name in its complaint
        if not kind(text) > 0:
            raise ValueError(text)
        return kind(text)

    return positive


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print("derivations", version("derivations"))
        parser.exit()


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="derivations",
        description="Prove each step of a derivation for every size, or show the smallest counterexample.",
        epilog="Exit status: 0 if nothing failed, 1 if something did, 2 on wrong usage or unreadable input.",
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)

    def command(run: Callable[[argparse.Namespace], int]) -> argparse.ArgumentParser:
        subparser = commands.add_parser(run.__name__.lstrip("_"), help=run.__doc__, description=run.__doc__)
        subparser.set_defaults(run=run)
        return subparser

    check, prove, site, demo, server = map(command, (_check, _prove, _site, _demo, _server))
    server.add_argument("--stdio", action="store_true", help="the default, which some editors spell out")
    _add_check_options(check)
    prove.add_argument("claim", metavar="CLAIM", help=r"a relation in LaTeX, such as '\sum_{i=1}^n 1 = n'")
    prove.add_argument(
        "--assume", action="append", default=[], metavar="P", help="a premise; may be repeated"
    )
    prove.add_argument("--proof", action="store_true", help="show the proof, as a calculation")
    prove.add_argument("--align", action="store_true", help="print the calculation as LaTeX to paste")
    prove.add_argument("--why", action="store_true", help="show a counterexample without each premise used")
    for subparser in (check, prove):
        subparser.add_argument(
            "--timeout",
            type=_positive(float),
            default=STEP_SECONDS,
            metavar="SECONDS",
            help="leave a step open after this long (default: %(default)g)",
        )
    site.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="documents, folders and scripts")
    site.add_argument("-o", "--output", type=Path, required=True, metavar="DIR", help="where to put the site")
    demo.add_argument(
        "-o", "--output", type=Path, default="derivations-site", metavar="DIR", help="default: %(default)s"
    )
    return parser


def _add_check_options(check: argparse.ArgumentParser) -> None:
    add = check.add_argument
    add("paths", nargs="*", type=Path, metavar="PATH", help="documents, folders and scripts (default: .)")
    add("--strict", action="store_true", help="pass only steps that are proved outright or given")
    add("--format", choices=_REPORTS, default="text", help="default: %(default)s")
    add("-v", "--verbose", "--all", action="store_true", help="list every step and how it was read")
    add("--calculations", action="store_true", help="with --format json, work out each proved step")
    add("-j", "--jobs", type=_positive(int), metavar="N", help="processes to use (default: one a core)")
    add("--no-cache", action="store_true", help="neither read nor write verdicts of earlier runs")
    add("--watch", action="store_true", help="check again whenever a file changes")
    add = check.add_mutually_exclusive_group().add_argument
    add("--baseline", type=Path, metavar="FILE", help="fail only on what is worse than FILE records")
    add("--write-baseline", type=Path, metavar="FILE", help="record today's verdicts in FILE")


def _check(options: argparse.Namespace) -> int:
    """Check the steps of documents and of named scripts."""
    options.paths = options.paths or [Path()]
    if not options.watch:
        return _check_once(options)
    if options.write_baseline:
        raise DerivationsError("--watch cannot be used with --write-baseline")
    from derivations.runner.watch import changes

    for _ in changes(options.paths):
        if sys.stdout.isatty():
            print(end="\033[H\033[2J", flush=True)
        try:
            _check_once(options)
        except DerivationsError as error:
            _complain(error)
        sys.stdout.flush()
        print("Watching for changes. Ctrl-C stops.", file=sys.stderr)
    return 0


def _check_once(options: argparse.Namespace) -> int:
    from derivations.report import text
    from derivations.report.progress import progress_bar
    from derivations.report.summary import Run
    from derivations.runner.baseline import against_baselines, write_baseline
    from derivations.runner.run import check_paths

    if options.calculations and options.format != "json":
        raise DerivationsError("--calculations needs --format json")
    with progress_bar() as progress:
        files = check_paths(options.paths, options.jobs, not options.no_cache, progress, options.timeout)
    if written := options.write_baseline:
        write_baseline(written, files)
    run = Run(against_baselines(files, written or options.baseline, options.paths), options.strict)
    report = import_module(f"derivations.report.{_REPORTS[options.format]}")
    _write(text.errors(run), sys.stderr, text.coloured)
    render = report.render
    if options.calculations:
        from derivations.runner.calculations import Calculations

        decisions = (step.decision for _, step in run.steps)
        with progress_bar() as progress:
            found = Calculations(decisions, options.jobs, progress, not options.no_cache, options.timeout)
        render = partial(render, calculations=found)
    _write(render(run, options.verbose), sys.stdout, text.coloured if report is text else str)
    if written:
        _write([f"Wrote the baseline {written}."], sys.stderr, str)
    return 0 if written and run.status == 1 else run.status


def _write(messages: Iterable[str], stream: TextIO, coloured: Callable[[str], str]) -> None:
    from derivations.wording import printable_lines

    colour = stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    stream.writelines(f"{coloured(it) if colour else it}\n" for it in map(printable_lines, messages))


def _prove(options: argparse.Namespace) -> int:
    """Decide one claim. The exit status is 0 only if it is proved."""
    from derivations.runner.workers import run_tasks

    task = partial(_answer, options.claim, options.assume, options.proof, options.align, options.why)
    [(_, answer)] = run_tasks([task], 1, options.timeout)
    if isinstance(answer, DerivationsError):
        raise answer
    proved, explanation = answer
    print(explanation)
    return 0 if proved else 1


def _answer(
    claim: str,
    assume: list[str],
    proof: bool,
    align: bool,
    why: bool,
    skip: Mapping[str, "Decision"],
    starting: Callable[[str], None],
) -> tuple[bool, str]:
    """Runs in a worker. If it is only the explanation that gets stuck, the verdict stands."""
    from derivations.api import verify

    if "verdict" in skip:
        return False, f"open: {skip['verdict'].reason}"
    starting("verdict")
    result = verify(claim.strip(), assume=[premise.strip() for premise in assume])
    starting("explanation")
    if align and not skip and result.calculation:
        return True, result.calculation.align()
    return bool(result), result.explain(proof=proof and not skip, needs=why, hints=not skip)


def _site(options: argparse.Namespace) -> int:
    """Build a proof site from your own pages and scripts."""
    from derivations.sphinxext.site import build_site

    return _announce(build_site(options.paths, options.output))


def _demo(options: argparse.Namespace) -> int:
    """Verify the built-in catalog and build its site."""
    from derivations.sphinxext.site import build_demo

    return _announce(build_demo(options.output))


def _server(options: argparse.Namespace) -> NoReturn:
    """Run the language server on standard input and output."""
    from derivations.server.protocol import serve

    serve()
    raise SystemExit  # The protocol has closed standard output, so there is nothing to flush.


def _announce(site: "Site") -> int:
    from derivations.report.summary import counted, verdict_counts
    from derivations.wording import printable_lines

    for warning in site.warnings:
        print(printable_lines(warning))
    for failure in site.failures:
        print(printable_lines(failure), end="\n\n")
    steps = counted(site.counts.total(), "step")
    print(f"{steps}: {verdict_counts(site.counts)}; {len(site.failures)} failed.")
    print(f"The site is at {site.index}")
    return 1 if site.failures else 0
