"""The name of a premise or a label, as a link to its place: on this page, or on any other."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.nodes import make_refnode

from derivations.sphinxext.elements import Content, as_nodes, listing, math, span, words
from derivations.sphinxext.ledger import Place, tallies
from derivations.wording import is_number

# Turns the name of a premise into a link to where it is stated.
Cite = Callable[[str], Content]

_LINE_ELSEWHERE = re.compile(r"(?:line )?(\d+) of (\S.*)")
_MENTION = re.compile(r"(?<![\w)])\(([\w:.-]+)\)|\b(line \d+(?: of [\w.-]*\w)?)")


class Elsewhere(nodes.Inline, nodes.TextElement):
    """Stands for a link to the place `name` until every page has been read. It holds the text without one.

    `homes` are the files to look in first. With `file`, the place must be in a file of that name.
    """


def cited(names: Sequence[str], cite: Cite) -> list[Content]:
    return listing([[cite(name)] for name in names])


def unlinked(name: str) -> nodes.inline:
    """A premise goes by a label, a line, a sentence, or its own LaTeX."""
    if is_number(name):
        return span("", f"({name})")
    is_words = "$" in name or name.startswith("line ") or re.search(r"(?<![\\\w{])[a-z]{3,} [a-z]{2,}", name)
    return span("", *words(name)) if is_words and ("$" in name or "\\" not in name) else span("", math(name))


def elsewhere(name: str, homes: Collection[str] = ()) -> Elsewhere:
    if line := _LINE_ELSEWHERE.fullmatch(name):
        text = f"line {line[1]} of {line[2]}"
        return Elsewhere("", text, name=f"line {line[1]}", homes=list(homes), file=line[2])
    return Elsewhere("", "", unlinked(name), name=name, homes=list(homes), file="")


def with_links(text: str, cite: Cite) -> list[nodes.Node]:
    """As `words`, with a link for each equation and each line that the text mentions."""

    def linked(plain: str) -> Iterator[Content]:
        end = 0
        for found in _MENTION.finditer(plain):
            yield from (plain[end : found.start()], cite(found[1] or found[2]))
            end = found.end()
        yield plain[end:]

    parts = (linked(str(node)) if isinstance(node, nodes.Text) else [node] for node in words(text))
    return as_nodes(each for part in parts for each in part)


def renumbered(text: str, places: Mapping[str, Place]) -> str:
    """With the numbers that the page shows in place of the labels that the text mentions."""
    parts = text.split("$")
    parts[::2] = [
        _MENTION.sub(lambda found: places[found[1]].text if found[1] in places else found[0], part)
        for part in parts[::2]
    ]
    return "$".join(parts)


def link_pages(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    for node in list(doctree.findall(Elsewhere)):
        shown: nodes.Node = span("", *node.children)
        if found := _home(app, node, docname):
            home, place = found
            if not node["file"]:
                title = app.env.titles[home].astext()
                is_clear = home == docname or not place.text.startswith("(")
                shown = nodes.Text(place.text if is_clear else f"{place.text} of “{title}”")
            shown = make_refnode(app.builder, docname, home, place.anchor, shown)
        node.replace_self(shown)


def _home(app: Sphinx, node: Elsewhere, here: str) -> tuple[str, Place] | None:
    """A name that several pages have, and no citation singles out, stays without a link."""
    name, pages = node["name"], tallies(app.env)
    having = [docname for docname, tally in pages.items() if name in tally.places]
    if node["file"]:
        having = [docname for docname in having if pages[docname].path.name == node["file"]]
    elif here in having:
        having = [here]
    elif name.startswith("line "):
        return None
    if cited_homes := [docname for docname in having if str(pages[docname].path) in node["homes"]]:
        having = cited_homes
    elif not (node["file"] or here in having or re.search("[A-Za-z]{2}", name)):
        return None  # Any page may have an equation (3).
    return (having[0], pages[having[0]].places[name]) if len(having) == 1 else None
