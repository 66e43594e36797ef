"""What the model is told about the table and the trials."""

from collections.abc import Sequence

import numpy as np

from holdsup.core.study.claims import as_claim
from holdsup.core.study.hypothesis import Trial
from holdsup.core.study.table import Column, Kind, Sample

MOST_LEVELS = 40
LONGEST_CELL = 100
_TOLD = ("id", "status", "reason", "test", "statement", "guidance")


def describe(sample: Sample, sample_rows: int, seed: int) -> dict[str, object]:
    table, marks = sample.table, {"drifts": sample.structure.drifting, "smooth": sample.structure.smooth}
    columns = [_statistics(c) | {mark: True for mark in marks if c.name in marks[mark]} for c in table]
    shown = table.take(np.random.default_rng(seed).permutation(len(table))[:sample_rows])
    rows = [[cell[:LONGEST_CELL] for cell in row] for row in zip(*(c.texts() for c in shown), strict=True)]
    return {"rows": len(table), "columns": columns, "sample_rows": rows}


def history(trials: Sequence[Trial]) -> list[dict[str, object]]:
    return [
        {name: claim[name] for name in _TOLD if claim[name]}
        | {
            part: f"{f['effect']:.2f}, p={f['p']:.1g}"
            for part in ("train", "validation")
            if (f := claim[part])
        }
        for claim in map(as_claim, trials)
    ]


def _statistics(column: Column) -> dict[str, object]:
    told: dict[str, object] = {
        "name": column.name,
        "kind": column.kind,
        "missing": int((~column.present).sum()),
    }
    if column.origin:
        told["from_pictures"] = {"aspect": column.origin.aspect}
    if column.kind is Kind.CATEGORY:
        told["levels"] = {level[:LONGEST_CELL]: n for level, n in list(column.counts().items())[:MOST_LEVELS]}
    elif column.present.any():
        quantiles = np.nanquantile(column.values, (0.05, 0.25, 0.5, 0.75, 0.95)).tolist()
        spelled = [column.spell(round(q)) if column.kind is Kind.DATE else f"{q:.4g}" for q in quantiles]
        told["quantiles_5_25_50_75_95"] = spelled
    return told
