"""The manual. Build it with `sphinx-build -W docs docs/_build`."""

import sys
from importlib.metadata import version as installed_version
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent))

project = html_title = "derivations"
release = installed_version("derivations")

extensions = ["myst_parser", "derivations.sphinxext", "kernel_rules"]
exclude_patterns = ["_build"]
myst_enable_extensions = ["amsmath", "colon_fence", "dollarmath"]
myst_heading_anchors = 3

html_theme = "furo"
html_css_files = ["derivations-site.css"]
html_show_copyright = False
