"""Where a page's links and pictures lead. Only the web and the other pages of the site can be linked to."""

import base64
import mimetypes
import re
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from os.path import realpath
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from docutils import nodes

from derivations.sphinxext.elements import span
from derivations.sphinxext.sheet import fresh_slug
from derivations.sphinxext.site.marks import unmarked

LARGEST_PICTURE = 5_000_000
_WEB_ADDRESS = re.compile(r"https?://|mailto:", re.IGNORECASE)
_OTHER_SCHEME = re.compile(r"[^/#]*:|//")
_PAGE_SUFFIXES = ("", ".html", ".md", ".ipynb", ".qmd", ".rmd", ".rst", ".tex")


@dataclass(frozen=True)
class Surroundings:
    """Pictures are taken from under `root` only. `addresses` has the site's page for each real path."""

    root: Path
    addresses: Mapping[str, str]

    def link(self, page: Path, address: str, label: list[nodes.Node]) -> nodes.Node:
        """A link that leads out of the site's pages keeps its address as a tooltip."""
        if target := address if _WEB_ADDRESS.match(address) else self._within_site(page, address):
            return nodes.reference("", "", *label, refuri=target)
        explanation = f"not part of this site: {unmarked(unquote(address))}"
        return nodes.abbreviation("", "", *label, explanation=explanation)

    def picture(self, page: Path, address: str, description: str) -> nodes.Node:
        """Embedded, so that it needs no network, and an SVG file cannot be opened to run its scripts."""
        path = _local(page, address)
        kind = mimetypes.guess_type(path.name)[0] or ""
        if kind.startswith("image/") and path.is_relative_to(self.root):
            with suppress(OSError):
                if path.is_file() and path.stat().st_size <= LARGEST_PICTURE:
                    uri = f"data:{kind};base64,{base64.b64encode(path.read_bytes()).decode()}"
                    return nodes.image(uri=uri, alt=description)
        return self.link(page, address, [span("why", f"[{description or 'picture'}]")])

    @cached_property
    def _by_stem(self) -> dict[str, list[Path]]:
        found = defaultdict(list)
        for path in map(Path, self.addresses):
            found[path.stem].append(path)
        return found

    def _within_site(self, page: Path, address: str) -> str:
        if _OTHER_SCHEME.match(address):
            return ""
        name, _, fragment = address.partition("#")
        anchor = f"#{fresh_slug(unquote(fragment).removeprefix('mjx-eqn:'), ())}" if fragment else ""
        if not name:
            return anchor
        target = self.addresses.get(str(_local(page, name))) or self._built_page(page, name)
        return target and target + anchor

    def _built_page(self, page: Path, address: str) -> str:
        """A link may name the page that another tool builds, and count from the top of that tool's site."""
        named = PurePosixPath(unquote(address))
        if named.suffix.lower() not in _PAGE_SUFFIXES:
            return ""
        alike = self._by_stem.get(named.stem, [])
        found = [path for path in alike if path.parent == _local(page, address).parent]
        if not found and named.is_absolute():
            found = [path for path in alike if path.parent.name == named.parent.name] or alike
        return self.addresses[str(found[0])] if len(found) == 1 else ""


def _local(page: Path, address: str) -> Path:
    return Path(realpath(page.parent / unquote(address.partition("#")[0]).replace("\0", "")))
