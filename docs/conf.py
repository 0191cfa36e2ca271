"""The manual. Build it with `sphinx-build -W docs docs/_build`."""

from importlib.metadata import version as installed_version

project = html_title = "derivations"
release = installed_version("derivations")

extensions = ["myst_parser", "derivations.sphinxext"]
exclude_patterns = ["_build"]
myst_enable_extensions = ["amsmath", "colon_fence", "dollarmath"]
myst_heading_anchors = 3

html_theme = "furo"
html_css_files = ["derivations-site.css"]
html_show_copyright = False
