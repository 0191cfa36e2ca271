"""Check what a site is to show, and run Sphinx on it."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from os.path import commonpath, realpath, relpath
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective, docutils_namespace, patch_docutils

from derivations.decision import Decision
from derivations.errors import DerivationsError
from derivations.report.progress import progress_bar
from derivations.report.text import place
from derivations.runner.calculations import Calculations
from derivations.runner.discovery import project_folder
from derivations.runner.run import check_paths
from derivations.scripts.derivation import Derivation, load
from derivations.sphinxext.elements import badge, box, paragraph, paragraphs
from derivations.sphinxext.ledger import Tally, tallies
from derivations.sphinxext.overview import overview, totals
from derivations.sphinxext.refutations import Trail
from derivations.sphinxext.scripts import decisions_in, render_chapter
from derivations.sphinxext.sheet import Sheet, fresh_slug
from derivations.sphinxext.site.links import Surroundings
from derivations.sphinxext.site.pages import render_page
from derivations.sphinxext.site.publish import own_files, publish, require_free
from derivations.sphinxext.site.sidebar import Sidebar

Render = Callable[[Sheet], nodes.section]

_TITLE = "Checked derivations"
_SPHINX_PAGES = ("index", "genindex", "search")
_LEGEND = {
    "proved": "True for every size and value that the premises allow, wherever both sides are defined.",
    "conditional": "Proved only under the conditions shown, or from a step that is itself undecided.",
    "refuted": "False: a counterexample satisfies the premises, or the shapes cannot match.",
    "tested": "Not proved, but the sides agreed at every point tried.",
    "open": "Not decided. The reason is given.",
    "given": "A definition or premise, taken as stated.",
    "erratum": "A slip that is shown on purpose, and refuted.",
}
_DEMO_ABOUT = """Every step on these pages was checked as the site was built, for all sizes at once.
Each shows the premises that it needs and its proof. The NumPy code beside it was run against it."""

# No package that makes links, styles or requests is loaded, and `ui/safe` guards the rest.
_TEX_EXTENSIONS = ["boldsymbol", "braket", "cancel", "centernot", "color", "mathtools", "upgreek"]
_MATHJAX = {
    "loader": {"load": ["ui/safe", *(f"[tex]/{name}" for name in _TEX_EXTENSIONS)]},
    # What is folded away is typeset when it is opened.
    "startup": {"elements": [".math:not(.dv-folded .math)"]},
    "tex": {
        "packages": ["base", "ams", "newcommand", "configmacros", "noundefined", *_TEX_EXTENSIONS],
        "macros": {
            "Bigsum": r"\sum",
            "bm": [r"\boldsymbol{#1}", 1],
            "mathbbm": [r"\mathbb{#1}", 1],
            "mathds": [r"\mathbb{#1}", 1],
            "intertext": [r"\text{#1}\\", 1],
            "shortintertext": [r"\text{#1}\\", 1],
            "ensuremath": ["{#1}", 1],
            "qedhere": "",
            "xspace": "",
        },
    },
    "options": {
        "enableMenu": False,
        "safeOptions": {"allow": dict.fromkeys(("URLs", "classes", "cssIDs", "styles"), "none")},
    },
}
_CONFIGURATION: dict[str, Any] = {
    "extensions": ["derivations.sphinxext"],
    "html_copy_source": False,
    "html_css_files": ["derivations-site.css"],
    "html_js_files": [("derivations-site.js", {"defer": "defer"})],
    "html_show_copyright": False,
    # A summary is fetched, which a browser refuses to do for a site that is opened from the disk.
    "html_show_search_summary": False,
    "html_show_sphinx": False,
    "html_theme": "furo",
    "html_title": _TITLE,
    "html_use_index": False,
    "mathjax3_config": _MATHJAX,
    "project": _TITLE,
    "smartquotes": False,
    # The caller is handed the failures.
    "suppress_warnings": ["derivations.failed"],
}


@dataclass(frozen=True)
class Site:
    """`counts` is by status, with marked errata apart as `erratum`. Messages are ready to print."""

    index: Path
    counts: Counter[str]
    failures: tuple[str, ...]
    warnings: tuple[str, ...] = ()


def build_demo(out: Path) -> Site:
    """Verify the built-in catalog, and build its site in `out`."""
    from derivations.catalog import chapters

    _require_room(out)
    pages: dict[str, Render] = {
        each.name: partial(_chapter, title=each.title, about=each.about, derivations=each.derivations)
        for each in chapters()
    }
    return _build(_DEMO_ABOUT, pages, decisions_in(it for each in chapters() for it in each.derivations), out)


def build_site(paths: Sequence[Path], out: Path) -> Site:
    """Check documents, the documents in folders, and named scripts, and build their site in `out`."""
    _require_room(out)
    scripts = {path: load(path) for path in paths if path.suffix == ".py"}
    documents = [path for path in paths if path not in scripts]
    ours = set(map(realpath, own_files(out)))
    with progress_bar() as progress:
        files = check_paths(documents, progress=progress) if documents else []
    files = [file for file in files if realpath(file.path) not in ours]
    warnings = [f"{place(it.path)}: warning: {it.omissions[0].message}" for it in files if it.left_out]
    files = [file for file in files if not file.left_out]
    sources = [*(file.path for file in files), *scripts]
    if not any(file.page for file in files) and not scripts:
        raise DerivationsError(
            "\n".join(f"{place(file.path)}: {file.error}" for file in files) or "no document to show"
        )
    top = commonpath([Path(realpath(path)).parent for path in sources])
    names = {path: relpath(realpath(path), top).encode(errors="replace").decode() for path in sources}
    docnames = _docnames(names)
    addresses = {realpath(path): f"{docname}.html" for path, docname in docnames.items()}
    around = Surroundings(project_folder(paths).resolve(), addresses)
    pages: dict[str, Render] = {
        docnames[file.path]: partial(render_page, file=file, name=names[file.path], around=around)
        for file in files
    }
    for path, found in scripts.items():
        pages[docnames[path]] = partial(_chapter, title=names[path], about="", derivations=found.values())
    decisions = [step.decision for file in files for step in file.steps]
    decisions += decisions_in(each for found in scripts.values() for each in found.values())
    site = _build("Every step on these pages was checked as the site was built.", pages, decisions, out)
    return replace(site, warnings=tuple(warnings))


def _chapter(sheet: Sheet, title: str, about: str, derivations: Iterable[Derivation]) -> nodes.section:
    chapter = render_chapter(sheet, title, about, derivations)
    chapter[1:1] = [totals(sheet.tally.counts), Trail()]
    return chapter


def _docnames(names: Mapping[Path, str]) -> dict[Path, str]:
    docnames: dict[Path, str] = {}
    taken = set(_SPHINX_PAGES)
    for path, name in names.items():
        docnames[path] = fresh_slug(str(Path(name).with_suffix("")), taken)
        taken.add(docnames[path])
    return docnames


def _require_room(out: Path) -> None:
    """Refuse the likeliest clash before the work is done."""
    require_free(out / "index.html", out, own_files(out))


def _build(about: str, pages: Mapping[str, Render], decisions: list[Decision], out: Path) -> Site:
    with progress_bar("Writing out proofs") as progress:
        calculations = Calculations(decisions, progress=progress)
    with TemporaryDirectory() as name:
        folder = Path(name)
        found = _run_sphinx({"index": partial(_front_page, about=about), **pages}, calculations, folder)
        try:
            publish(folder / "html", out)
        except OSError as error:
            raise DerivationsError(f"cannot write the site to {out}: {error}") from error
    counts = sum((found[docname].counts for docname in pages), Counter[str]())
    failures = tuple(failure.message for docname in pages for failure in found[docname].failures)
    return Site(out / "index.html", counts, failures)


def _run_sphinx(pages: Mapping[str, Render], calculations: Calculations, folder: Path) -> dict[str, Tally]:
    """Each source file is one fixed directive, so nothing that a user wrote is ever parsed as reST."""

    class Content(SphinxDirective):
        def run(self) -> list[nodes.Node]:
            sheet = Sheet(self.state.document)
            sheet.calculations = calculations
            return [pages[self.env.docname](sheet)]

    source = folder / "source"
    source.mkdir()
    chapters = [docname for docname in pages if docname != "index"]
    contents = "".join(f"   {docname}\n" for docname in chapters)
    for docname in pages:
        toctree = f"\n.. toctree::\n   :hidden:\n\n{contents}" if docname == "index" else ""
        (source / f"{docname}.rst").write_text(f".. content::\n{toctree}", encoding="utf-8")
    with patch_docutils(), docutils_namespace():
        app = Sphinx(
            source,
            None,
            folder / "html",
            folder / "doctrees",
            "html",
            dict(_CONFIGURATION),
            status=None,
            warning=sys.stderr,
        )
        app.add_directive("content", Content)
        Sidebar(app, chapters)
        app.build()
    return tallies(app.env)


def _front_page(sheet: Sheet, about: str) -> nodes.section:
    legend = box(
        "legend", *(paragraph("", badge(status), " ", meaning) for status, meaning in _LEGEND.items())
    )
    return sheet.section(
        [_TITLE], *paragraphs(about), overview(sheet), sheet.section(["What the verdicts mean"], legend)
    )
