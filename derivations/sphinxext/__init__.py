"""The Sphinx extension: `extensions = ["derivations.sphinxext"]`."""

from importlib.metadata import version

from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

from derivations.sphinxext import assets, citing, elements, ledger, overview, reading, refutations
from derivations.sphinxext.directives import CatalogDirective, DerivationDirective
from derivations.sphinxext.ordinary import CheckOrdinaryMath


def setup(app: Sphinx) -> ExtensionMetadata:
    app.setup_extension("sphinx.ext.mathjax")
    app.add_config_value("derivations_check_math", False, "env", bool)
    app.add_config_value("derivations_strict", False, "env", bool)
    app.add_config_value("derivations_calculations", True, "env", bool)
    app.add_domain(ledger.Ledger)
    app.add_directive("derivation", DerivationDirective)
    app.add_directive("derivation-catalog", CatalogDirective)
    app.add_directive("derivation-overview", overview.OverviewDirective)
    app.add_transform(CheckOrdinaryMath)
    app.add_node(elements.Fold, html=(elements.visit_fold, elements.depart_fold))
    app.add_node(elements.Summary, html=(elements.visit_summary, elements.depart_summary))
    app.add_node(elements.Break, html=(elements.visit_break, None))
    app.add_css_file("derivations.css")
    app.add_js_file("derivations.js", loading_method="defer")
    app.connect("config-inited", assets.prefer_local_mathjax)
    app.connect("config-inited", assets.add_print_styles)
    app.connect("env-get-outdated", reading.with_other_macros)
    app.connect("env-updated", ledger.warn_of_failures)
    app.connect("env-updated", ledger.interdependent_pages)
    app.connect("doctree-resolved", overview.fill_overviews)
    app.connect("doctree-resolved", refutations.fill_trails)
    app.connect("doctree-resolved", citing.link_pages)
    app.connect("build-finished", assets.copy_assets)
    release = version("derivations")
    return {
        "version": release,
        # Another release may decide a step differently, so it reads every document again.
        "env_version": int.from_bytes(release.encode()),
        "parallel_read_safe": True,
        "parallel_write_safe": True,
    }
