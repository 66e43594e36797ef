"""The graph's files, and its section of the report."""

import json
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from holdsup.core.study.hypothesis import Trial
from holdsup.core.study.links import GRAPH, Link, graph_document
from holdsup.core.study.printing import figures_of_link
from holdsup.discovery.graphs.drawing import as_dot, as_svg
from holdsup.discovery.graphs.learning import ends_of
from holdsup.discovery.tables.sections import Drawing, Section

DOT = "graph.dot"
MOST_CHAINS_SHOWN = 15
_CAUTION = (
    "A link is an association that stays when its neighbours are held fixed. An arrow from the data is the "
    "direction that fits best if no common cause is missing and nothing feeds back; the sealed "
    "rows confirm the link, not its direction."
)
_HEADS = ("Link", "Direction from", "Held fixed", "Sealed partial correlation", "Adjusted p", "Claims")


@dataclass(frozen=True, slots=True)
class Chain:
    """A discovery whose two ends have no link of their own, and the shortest open path between them."""

    claim: str
    path: tuple[str, ...]
    #: Whether every step is an arrow, and all point the same way.
    is_mediation: bool
    text: str


def graph_section(links: Sequence[Link], discoveries: Sequence[Trial]) -> Section:
    held = [link for link in links if link.is_confirmed]
    chains = list(_chains(links, discoveries))
    listed = [{"claim": c.claim, "path": c.path, "mediation": c.is_mediation} for c in chains]
    document = json.dumps({**graph_document(links), "chains": listed}, indent=1, allow_nan=False)
    paragraphs = (
        f"Of {len(links)} links from the exploration rows, {len(held)} held on the sealed rows.",
        _CAUTION,
        *(
            f"{c.claim} may be {'mediated' if c.is_mediation else 'indirect'}: {c.text}."
            for c in chains[:MOST_CHAINS_SHOWN]
        ),
    )
    drawings = (Drawing("Direct links", "plots/graph.svg", as_svg(held)),) if held else ()
    files = ((GRAPH, document + "\n"), (DOT, as_dot(held)))
    return Section("Graph", paragraphs, drawings, _HEADS, tuple(map(_row, held)), files)


def _row(link: Link) -> tuple[str, ...]:
    return (
        f"{link.source} {'→' if link.direction_from else '—'} {link.target}",
        link.direction_from or "",
        ", ".join(link.given),
        *figures_of_link(link),
        ", ".join(link.claims),
    )


def _chains(links: Sequence[Link], discoveries: Sequence[Trial]) -> Iterator[Chain]:
    steps: dict[tuple[str, str], str] = {}
    for link in (link for link in links if link.is_confirmed):
        steps[link.source, link.target], steps[link.target, link.source] = (
            "→←" if link.direction_from else "——"
        )
    told = [{link.source, link.target} for link in links]
    for trial in (trial for trial in discoveries if not trial.hypothesis.given):
        ends = ends_of(trial)
        if len(ends) == 2 and ends not in told and (path := _open_path(min(ends), max(ends), steps)):
            told.append(ends)
            path = path[::-1] if steps[path[-2], path[-1]] == "←" else path
            marks = [steps[step] for step in pairwise(path)]
            text = path[0] + "".join(f" {mark} {name}" for mark, name in zip(marks, path[1:], strict=True))
            yield Chain(trial.id, path, set(marks) == {"→"}, text)


def _open_path(start: str, goal: str, steps: dict[tuple[str, str], str]) -> tuple[str, ...]:
    """No association passes a node where two arrows meet."""
    paths: deque[tuple[str, ...]] = deque([(start,)])
    taken: set[tuple[str, str]] = set()
    while paths:
        if (path := paths.popleft())[-1] == goal:
            return path
        arrived_by = steps[path[-2], path[-1]] if len(path) > 1 else ""
        for step, mark in steps.items():
            if (
                step[0] == path[-1]
                and step[1] not in path
                and step not in taken
                and arrived_by + mark != "→←"
            ):
                taken.add(step)
                paths.append((*path, step[1]))
    return ()
