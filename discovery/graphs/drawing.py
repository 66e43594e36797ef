"""Lay a graph out on a circle, where no link passes through a node and no other program is needed."""

import cmath
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from holdsup.core.study.links import Link
from holdsup.discovery.tables.templating import render

COLOURS = {"data": "#1f5fa8", "prior": "#1b7a43", "model": "#b4530a", None: "#777777"}
LONGEST_LABEL, LETTER_WIDTH = 32, 7.5


@dataclass(frozen=True, slots=True)
class _Line:
    start: complex
    end: complex
    width: float
    origin: str | None


def as_dot(links: Sequence[Link]) -> str:
    def quoted(name: str) -> str:
        return '"' + name.replace("\\", "\\\\").replace('"', '\\"') + '"'

    return render("graph.dot", links=links, quoted=quoted, colours=COLOURS)


def as_svg(links: Sequence[Link]) -> str:
    names = _around(links)
    radius = max(90, 15 * len(names))
    places = {name: cmath.rect(radius, cmath.tau * (n + 0.01) / len(names)) for n, name in enumerate(names)}
    labels = {name: name if len(name) <= LONGEST_LABEL else name[: LONGEST_LABEL - 1] + "…" for name in names}
    reach = max(260, radius + 20 + LETTER_WIDTH * max(map(len, labels.values())))
    lines = [_line(link, places[link.source], places[link.target]) for link in links]
    return render(
        "graph.svg", places=places, labels=labels, lines=lines, radius=radius, reach=reach, colours=COLOURS
    )


def _line(link: Link, start: complex, end: complex) -> _Line:
    gap = 9 * (end - start) / abs(end - start)
    return _Line(
        start + gap, end - gap, 1 + 2 * (link.sealed.effect if link.sealed else 0), link.direction_from
    )


def _around(links: Sequence[Link]) -> list[str]:
    """Swap nodes for as long as that shortens the links."""
    names = list(dict.fromkeys(name for link in links for name in (link.source, link.target)))

    def length(order: list[str]) -> int:
        steps = (abs(order.index(link.source) - order.index(link.target)) for link in links)
        return sum(min(step, len(order) - step) for step in steps)

    while True:
        before = names
        for a, b in combinations(range(len(names)), 2):
            swapped = names.copy()
            swapped[a], swapped[b] = names[b], names[a]
            names = min(names, swapped, key=length)
        if names == before:
            return names
