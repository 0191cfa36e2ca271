"""Whole sites that need no `conf.py`: the catalog's, and one from a user's pages and scripts."""

from derivations.sphinxext.site.build import Site, build_demo, build_site

__all__ = ["Site", "build_demo", "build_site"]
