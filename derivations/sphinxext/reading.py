"""One binder for a build, and the documents that are out of date because another file changed."""

from hashlib import sha256
from pathlib import Path
from weakref import WeakKeyDictionary

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from derivations.documents.book.binder import Binder
from derivations.documents.sources.page import Page
from derivations.runner.discovery import Found, read_paths

INHERITED = "derivations-macros"
"""The key of `digest` in a document's metadata."""
# The environment is pickled, so a binder cannot be kept in it.
_BINDERS: WeakKeyDictionary[BuildEnvironment, Binder] = WeakKeyDictionary()


def read_page(env: BuildEnvironment, name: str) -> Found:
    sources = Path(env.srcdir)
    binder = _BINDERS.setdefault(env, Binder(sources, sources))
    return read_paths([Path(env.doc2path(name))], binder)[0]


def digest(page: Found) -> str:
    pages = [page, *(part.page for part in page.inclusions)] if isinstance(page, Page) else []
    return sha256(repr([it.digest for it in pages]).encode()).hexdigest()


def with_other_macros(
    app: Sphinx, env: BuildEnvironment, added: set[str], changed: set[str], removed: set[str]
) -> list[str]:
    _BINDERS.pop(app.env, None)
    kept = sorted(app.env.found_docs - added - changed - removed)
    known = {name: app.env.metadata.get(name, {}).get(INHERITED) for name in kept}
    return [name for name, before in known.items() if before and before != digest(read_page(app.env, name))]
