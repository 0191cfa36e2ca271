"""The style sheet and MathJax, copied into the site so that it needs no network."""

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
