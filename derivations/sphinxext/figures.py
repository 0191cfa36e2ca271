"""A script's figure, drawn with Matplotlib for the web and for print."""

from hashlib import sha256
from io import BytesIO
from os.path import relpath
from pathlib import Path
from typing import Any

import matplotlib
from docutils import nodes
from matplotlib.figure import Figure as Canvas
from matplotlib.rcsetup import cycler
from sphinx.environment import BuildEnvironment

from derivations.scripts.derivation import Figure
from derivations.sphinxext.elements import words

_STYLE: dict[Any, Any] = {
    "axes.prop_cycle": cycler(color=["#2563eb", "#c2410c", "#15803d", "#7e22ce"]),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "font.size": 11,
    "legend.frameon": False,
    "lines.linewidth": 2,
    "mathtext.fontset": "cm",
    "svg.hashsalt": "derivations",
}
# Without a date, the same figure gives the same bytes.
_METADATA: dict[str, dict[str, None]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


def render_figure(figure: Figure, env: BuildEnvironment) -> nodes.figure:
    pictures = _draw(figure)
    stem = Path(env.doctreedir, "figures", sha256(pictures["svg"]).hexdigest()[:16])
    stem.parent.mkdir(parents=True, exist_ok=True)
    for suffix, picture in pictures.items():
        # Writing it again would make every other page that shows this figure look out of date.
        if not (path := stem.with_suffix(f".{suffix}")).exists():
            path.write_bytes(picture)
    uri = f"/{Path(relpath(stem, env.srcdir)).as_posix()}.*"
    image = nodes.image(uri=uri, alt=figure.caption.replace("$", ""))
    return nodes.figure("", image, nodes.caption("", "", *words(figure.caption)), classes=["dv-figure"])


def _draw(figure: Figure) -> dict[str, bytes]:
    pictures = {}
    with matplotlib.rc_context(_STYLE):
        canvas = Canvas(figsize=(5.6, 3.1), layout="constrained")
        figure.draw(canvas.add_subplot())
        for suffix, metadata in _METADATA.items():
            buffer = BytesIO()
            canvas.savefig(buffer, format=suffix, metadata=metadata, transparent=True)
            pictures[suffix] = buffer.getvalue()
    return pictures
