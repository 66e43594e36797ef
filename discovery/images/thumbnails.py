"""The report's section on the variables that came from pictures."""

import base64
from collections.abc import Iterable, Sequence
from contextlib import suppress

import numpy as np

from holdsup.core.study.table import Column, Table
from holdsup.discovery.images.gallery import Picture, UnreadableError
from holdsup.discovery.tables.sections import Drawing, Section
from holdsup.discovery.tables.templating import render

SIDE, AT_EACH_END = 80, 5


def pictures_section(training: Table, pictures: Sequence[Picture | None], used: Iterable[str]) -> Section:
    """The variables that a discovery `used` come first."""
    order = dict.fromkeys((*used, *training.names))
    visual = [training[name] for name in order if name in training and training[name].origin]
    drawings = (
        Drawing(column.name, f"plots/pictures-{n}.svg", _both_ends(column, pictures))
        for n, column in enumerate(visual, 1)
    )
    note = (
        f"These {len(visual)} variables came from the pictures. A name says what a variable is meant to "
        "measure; the training pictures at its two ends show what it does measure here."
    )
    return Section("Variables from pictures", (note,), tuple(drawings))


def _both_ends(column: Column, pictures: Sequence[Picture | None]) -> str:
    order = np.argsort(column.values, kind="stable")[: column.present.sum()]
    ends = [
        (label, _thumbnails(pictures[row] for row in rows))
        for label, rows in (("Lowest", order), ("Highest", order[::-1]))
    ]
    return render(
        "thumbnails.svg", name=column.name, ends=ends, side=SIDE, half=AT_EACH_END * (SIDE + 4) + 24
    )


def _thumbnails(pictures: Iterable[Picture | None]) -> list[str]:
    shown: dict[str, str] = {}
    for picture in filter(None, pictures):
        with suppress(UnreadableError):
            shown[picture.digest] = base64.b64encode(picture.jpeg(SIDE)).decode()
        if len(shown) == AT_EACH_END:
            break
    return list(shown.values())
