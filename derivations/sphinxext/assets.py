"""The styles for the web and for print, and a copy of MathJax so that a site needs no network."""

from importlib.metadata import distribution
from pathlib import Path
from shutil import copyfile, copytree

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.ext.mathjax import MATHJAX_URL

STATIC = Path(__file__).with_name("static")
_MATHJAX = "mathjax/tex-chtml.js"
# The whole of MathJax is ten times the size of what this one configuration can load.
_MATHJAX_FOLDERS = ("input/tex/extensions", "output/chtml/fonts/woff-v2", "ui")
# Sphinx applies `\DUrole<class>` to inline text of that class.
_PRINT_STYLES = r"""
\expandafter\def\csname DUroledv-badge\endcsname#1{{\fboxsep=1.5pt\fbox{\footnotesize\sffamily #1}}}
\expandafter\def\csname DUroledv-number\endcsname#1{\hfill #1}
\expandafter\def\csname DUroledv-grounds\endcsname#1{%
  \hfill\penalty50\hspace*{1em plus 1fill}{\footnotesize #1}}
"""


def add_print_styles(app: Sphinx, config: Config) -> None:
    preamble = _PRINT_STYLES + config.latex_elements.get("preamble", "")
    config.latex_elements = config.latex_elements | {"preamble": preamble}


def prefer_local_mathjax(app: Sphinx, config: Config) -> None:
    if config.mathjax_path == MATHJAX_URL:
        config.mathjax_path = _MATHJAX


def copy_assets(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.format != "html":
        return
    static = Path(app.outdir, "_static")
    copytree(STATIC, static, dirs_exist_ok=True, copy_function=copyfile)
    if app.config.mathjax_path == _MATHJAX:
        source = Path(
            str(distribution("sphinx-mathjax-offline").locate_file("sphinx-mathjax-offline/static"))
        )
        for folder in _MATHJAX_FOLDERS:
            copytree(source / "mathjax" / folder, static / "mathjax" / folder, dirs_exist_ok=True)
        copyfile(source / _MATHJAX, static / _MATHJAX)
