"""How all figures look, and how they become files."""

import io
import warnings
from typing import Any

import matplotlib as mpl
from matplotlib.figure import Figure

# After Okabe and Ito's palette for colour-blind readers.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#222222")
STYLE: Any = {
    "text.parse_math": False,  # or a user's label with two dollar signs would be a formula
    "svg.fonttype": "none",
    "pdf.fonttype": 42,  # TrueType, which journals ask for
    "axes.spines.top": False,
    "axes.spines.right": False,
    "figure.constrained_layout.use": True,
}
_UNSTAMPED = {
    "svg": dict.fromkeys(("Creator", "Date", "Format", "Type")),
    "pdf": dict.fromkeys(("Creator", "Producer", "CreationDate")),
}


@mpl.rc_context(STYLE)
def file_of(figure: Figure, kind: str) -> bytes:
    """As "svg" or "pdf"."""
    file = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # an SVG's text is drawn by its reader's fonts
        figure.savefig(file, format=kind, metadata=_UNSTAMPED[kind])
    return file.getvalue()


def inline(svg: bytes) -> str:
    """For a page."""
    return svg[svg.index(b"<svg") :].decode()
