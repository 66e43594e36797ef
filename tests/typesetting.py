"""Make a PDF of texts and rules at given places."""

import io

import matplotlib
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

WIDTH, HEIGHT = 612, 792


def typeset(*pages):
    """Each item is (x, y, text), with a style if it likes, or (left, y, right) for a rule."""
    with matplotlib.rc_context({"pdf.use14corefonts": True}), PdfPages(file := io.BytesIO()) as document:
        for items in pages:
            figure = Figure((WIDTH / 72, HEIGHT / 72))
            for x, y, what, *style in items:
                if isinstance(what, str):
                    figure.text(
                        x / WIDTH, y / HEIGHT, what, **{"size": 10, "weight": "medium", **dict(*style)}
                    )
                else:
                    figure.add_artist(Line2D([x / WIDTH, what / WIDTH], [y / HEIGHT] * 2, linewidth=0.5))
            document.savefig(figure)
    return file.getvalue()
