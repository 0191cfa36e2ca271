"""Jekyll: `_config.yml`, and the layouts and includes that frame each page."""

from derivations.documents.sources.folder import Folder
from derivations.documents.sources.macros.stock import undisputed
from derivations.documents.sources.tool import Tool


def _macros(folder: Folder) -> list[str]:
    """Which layout a page has is not worked out, so a macro on which they differ is left out."""
    templates = folder.templates("_layouts") + folder.templates("_includes")
    return undisputed(templates) + folder.macros("_config.yml")


TOOL = Tool(("_config.yml", "_layouts"), _macros)
