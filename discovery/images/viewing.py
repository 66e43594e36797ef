"""The steps that come before a run's search when its table names pictures."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path

from holdsup.core.model import Model
from holdsup.core.study.journal import DATA, Journal
from holdsup.core.study.loading import Data
from holdsup.core.study.recorded import recorded_table
from holdsup.core.study.settings import Settings
from holdsup.core.study.splits import split
from holdsup.core.study.structure.finding import find_structure
from holdsup.core.study.table import Table
from holdsup.discovery.images.columns import Viewing
from holdsup.discovery.images.embedding import Embedder
from holdsup.discovery.images.gallery import find_pictures
from holdsup.discovery.tables.model.access import Access

GRADING_JOURNAL = "grading.jsonl"
#: The share of the cost ceiling that grading may use. The search needs the rest.
GRADING_SHARE = 0.7


def view(
    data: Data,
    table: Table,
    settings: Settings,
    folder: Path,
    earlier: Journal | None,
    access: Access,
    progress: Callable[[str], None],
) -> Viewing:
    """An `earlier` run, to be resumed or replayed, gives what its models made of the pictures."""
    assert settings.images
    base = Path(data).parent if isinstance(data, str | PathLike) else Path()
    viewing = Viewing(table, settings.images, find_pictures(table[settings.images], base), progress)
    kept = recorded_table(earlier) if earlier and earlier.path.with_name(DATA).is_file() else None
    model = None if kept else settings.image_model
    embedder = Embedder(model, may_download=not access.offline) if model else None
    viewing.measure()
    if kept:
        if len(kept) == len(table):
            viewing.table = Table((*viewing.table, *kept.columns[len(viewing.table.columns) :]))
        return viewing
    splits = split(
        viewing.table,
        find_structure(viewing.table, settings.declared),
        rule=settings.rule,
        seed=settings.seed,
    )
    if embedder:
        viewing.embed(embedder, splits)
    if settings.proposer != "builtin" and settings.sample_rows:
        progress(f"Sending to {access.name} a small copy of every picture (--sample-rows 0 sends none).")
        viewing.grade(access.open(folder / GRADING_JOURNAL, GRADING_SHARE * access.max_cost), splits)
    return viewing


def spent_on_grading(folder: Path) -> float:
    return Model(folder / GRADING_JOURNAL, max_cost=0, replay=True).cost
