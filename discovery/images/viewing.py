"""The steps that come before a run's search when its table names pictures."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path

from holdsup.core.model import DEFAULT_MODEL, Claude
from holdsup.core.study.journal import DATA, Journal
from holdsup.core.study.loading import Data
from holdsup.core.study.pictures import with_origins
from holdsup.core.study.settings import Settings
from holdsup.core.study.splits import split
from holdsup.core.study.storage import restore_table
from holdsup.core.study.table import Table
from holdsup.discovery.images.columns import Viewing
from holdsup.discovery.images.embedding import Embedder
from holdsup.discovery.images.gallery import find_pictures

GRADING_JOURNAL = "grading.jsonl"
#: The share of the cost ceiling that grading may use. The search needs the rest.
GRADING_SHARE = 0.7


def view(
    data: Data,
    table: Table,
    settings: Settings,
    *,
    folder: Path,
    earlier: Journal | None,
    offline: bool,
    max_cost: float,
    progress: Callable[[str], None],
) -> Viewing:
    """An `earlier` run, to be resumed or replayed, gives what its models made of the pictures."""
    assert settings.images
    base = Path(data).parent if isinstance(data, str | PathLike) else Path()
    viewing = Viewing(table, settings.images, find_pictures(table[settings.images], base), progress)
    kept = _kept_table(earlier) if earlier else None
    model = None if kept else settings.image_model
    embedder = Embedder(model, may_download=not offline) if model else None
    viewing.measure()
    if kept:
        if len(kept) == len(table):
            viewing.table = Table((*viewing.table, *kept.columns[len(viewing.table.columns) :]))
        return viewing
    splits = split(
        viewing.table, group=settings.group, time=settings.time, rule=settings.rule, seed=settings.seed
    )
    if embedder:
        viewing.embed(embedder, splits)
    if settings.proposer == "claude" and settings.sample_rows:
        progress("Sending to Claude a small copy of every picture (--sample-rows 0 sends none).")
        ceiling, model = GRADING_SHARE * max_cost, settings.model or DEFAULT_MODEL
        viewing.grade(Claude(folder / GRADING_JOURNAL, max_cost=ceiling, model=model, replay=offline), splits)
    return viewing


def spent_on_grading(folder: Path) -> float:
    return Claude(folder / GRADING_JOURNAL, max_cost=0, replay=True).cost


def _kept_table(journal: Journal) -> Table | None:
    path, data = journal.path.with_name(DATA), journal.events[0]["data"]
    return with_origins(restore_table(path, data["kinds"]), data) if path.is_file() else None
