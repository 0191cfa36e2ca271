import io
import re
from dataclasses import dataclass
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from sphinx.application import Sphinx
from sphinx.util.docutils import docutils_namespace, patch_docutils

CONF = """
extensions = ["myst_parser", "derivations.sphinxext"]
myst_enable_extensions = ["amsmath", "dollarmath"]
"""


@dataclass
class Project:
    root: Path

    def write(self, files):
        for name, text in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(text, encoding="utf-8")

    def build(self, builder="html", jobs=1, **settings):
        """Build as `sphinx-build -W` does. Gives the exit status, the warnings and the documents read."""
        warnings, read = io.StringIO(), []
        out = self.root.parent / builder
        with patch_docutils(self.root), docutils_namespace():
            app = Sphinx(
                self.root, self.root, out, out / ".doctrees", builder, settings,
                status=None, warning=warnings, warningiserror=True, parallel=jobs,
            )  # fmt: skip
            app.connect("env-before-read-docs", lambda app, env, names: read.extend(names))
            app.build()
        return app.statuscode, re.sub(r"\x1b\[[\d;]*m", "", warnings.getvalue()), read

    def page(self, name):
        return BeautifulSoup((self.root.parent / "html" / f"{name}.html").read_text("utf-8"), "html.parser")

    def verdicts(self, name):
        return [badge.text for badge in self.page(name).select(".dv-evidence .dv-badge")]


@pytest.fixture(autouse=True)
def private_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("DERIVATIONS_CACHE_DIR", str(tmp_path / "cache"))


@pytest.fixture
def project(tmp_path):
    made = Project(tmp_path / "source")
    made.write({"conf.py": CONF})
    return made
