"""A graph's links, and their test on the sealed rows."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from holdsup.core.stored import rebuild
from holdsup.core.study.hypothesis import Figures, UntestableError
from holdsup.core.study.inference import Contrast, benjamini_hochberg, infer
from holdsup.core.study.journal import Journal
from holdsup.core.study.judging import ALPHA
from holdsup.core.study.scores import residuals, standardised
from holdsup.core.study.splits import Splits
from holdsup.core.study.table import Array, Kind, Sample
from holdsup.core.study.variables import Variable, cells_of
from holdsup.core.study.views import in_natural_view

GRAPH, SCHEMA_VERSION = "graph.json", 1
MOST_CELLS = 64


@dataclass(frozen=True, slots=True)
class Link:
    source: str
    target: str
    #: The columns that are held fixed when it is tested.
    given: tuple[str, ...] = ()
    #: "data", "prior" or "model". With none, source and target could be swapped.
    direction_from: str | None = None
    #: The ids of the hypotheses about its two ends that passed on the exploration rows.
    claims: tuple[str, ...] = ()
    sealed: Figures | None = None

    @property
    def is_confirmed(self) -> bool:
        return self.sealed is not None and (self.sealed.adjusted_p or 0) <= ALPHA


def links_in(journal: Journal) -> list[Link]:
    """As they were frozen, before the seal was opened."""
    return [rebuild(Link, saved) for event in journal.of("graph") for saved in event["links"]]


def confirm(links: Sequence[Link], splits: Splits) -> list[Link]:
    """Benjamini-Hochberg over all the links. One that could not be tested still counts."""
    exploration, sealed = in_natural_view(splits.exploration), in_natural_view(splits.sealed)
    found = [_on_sealed(link, exploration, sealed) for link in links]
    adjusted = benjamini_hochberg([f.p if f and f.effect > 0 else 1 for f in found])
    return [
        replace(link, sealed=figures and replace(figures, adjusted_p=p))
        for link, figures, p in zip(links, found, adjusted, strict=True)
    ]


def graph_document(links: Sequence[Link]) -> dict[str, Any]:
    def edge(link: Link) -> dict[str, Any]:
        lists = {"given": list(link.given), "claims": list(link.claims)}
        return {**asdict(link), **lists, "directed": link.direction_from is not None}

    return {
        "schema_version": SCHEMA_VERSION,
        "edges": [edge(link) for link in links if link.is_confirmed],
        "unconfirmed": [edge(link) for link in links if not link.is_confirmed],
    }


def _on_sealed(link: Link, exploration: Sample, sealed: Sample) -> Figures | None:
    """The link's shape is fitted on the exploration rows, so the sealed rows answer one question."""
    variables = _variables(link, exploration)
    try:
        first, second = _canonical(link, variables, exploration)
        rows, x, y, controls = _vectors(link, variables, sealed)
        return infer(Contrast(x @ first, y @ second, rows).adjusted(controls), robust=True)
    except UntestableError:
        return None


def _variables(link: Link, exploration: Sample) -> list[Variable]:
    return [Variable.fitted(exploration.table[name]) for name in (link.source, link.target, *link.given)]


def _vectors(link: Link, variables: list[Variable], sample: Sample) -> tuple[Sample, Array, Array, Array]:
    rows = sample.take(sample.table[link.source].present & sample.table[link.target].present)
    if not {link.source, link.target} <= set(rows.structure.smooth):
        rows = replace(rows, places=None)
    if len(rows) < 10:
        raise UntestableError("too few rows have both ends")
    source, target, *given = variables
    controls = [np.zeros((len(rows), 1)), *(each.as_cause(rows.table) for each in given)]
    if len(levels := [each.codes(rows.table) for each in given if each.kind is Kind.CATEGORY]) > 1:
        cells = cells_of(levels)
        controls += [np.eye(cells.max() + 1)[cells]] if cells.max() < MOST_CELLS else []
    return rows, source.as_cause(rows.table), target.as_effect(rows.table), np.column_stack(controls)


def _canonical(link: Link, variables: list[Variable], sample: Sample) -> tuple[Array, Array]:
    """The weights that score the two ends so as to make their partial correlation largest."""
    _, x, y, controls = _vectors(link, variables, sample)
    x, y = (residuals(vectors, standardised(controls))[0] for vectors in (x, y))
    to_x, to_y = _whitening(x), _whitening(y)
    left, _, right = np.linalg.svd((x @ to_x).T @ (y @ to_y))
    return to_x @ left[:, 0], to_y @ right[0]


def _whitening(vectors: Array) -> Array:
    sizes, axes = np.linalg.eigh(vectors.T @ vectors)
    if not (kept := sizes > 1e-7 * len(vectors)).any():
        raise UntestableError("nothing varies once the other columns are held fixed")
    return np.asarray(axes[:, kept] / np.sqrt(sizes[kept]))
