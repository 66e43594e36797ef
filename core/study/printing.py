"""The numbers of a run as its reports print them. The audit holds the reports to the same."""

from collections.abc import Sequence

from holdsup.core.study.hypothesis import Figures, Trial
from holdsup.core.study.links import Link
from holdsup.core.study.splits import Splits


def figures_by_part(trial: Trial) -> dict[str, tuple[str, ...]]:
    """The last part is the one that settles it."""
    parts = {"Training": trial.train, "Validation": trial.validation, "Sealed": trial.sealed}
    return {part: _cells(figures) for part, figures in parts.items() if figures}


def figures_of_link(link: Link) -> tuple[str, str]:
    assert link.sealed
    return f"{link.sealed.effect:.2f}", _p(link.sealed.adjusted_p or 0)


def sizes(splits: Splits) -> str:
    parts = {"training": splits.train, "validation": splits.validation, "sealed": splits.sealed}
    return ", ".join(f"{len(rows):,} {part}" for part, rows in parts.items() if rows)


def tally(trials: Sequence[Trial], proposer: str) -> str:
    held = sum(trial.status == "supported" for trial in trials)
    return f"Of {len(trials)} hypotheses from the {proposer} proposer, {held} held"


def sensitivity(splits: Splits) -> str:
    return f"A correlation under about {max(splits.detectable, 0.2):.2f} would often be missed"


def _cells(f: Figures) -> tuple[str, ...]:
    adjusted = "" if f.adjusted_p is None else _p(f.adjusted_p)
    return f"{f.effect:.2f}", f"{f.low:.2f} to {f.high:.2f}", _p(f.p), adjusted, f"{f.n:,}"


def _p(p: float) -> str:
    return f"{p:.2g}" if p >= 1e-99 else "under 1e-99"
