"""From a file in any format to a `Page`."""

from derivations.documents.formats.library import Library, is_document, parse_page, read_page

__all__ = ["Library", "is_document", "parse_page", "read_page"]
