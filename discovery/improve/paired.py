"""The difference between a method and the baseline, paired by seed, with its 95% interval.

    python paired.py METRIC RESULTS...

Each RESULTS holds `proposed/` and `baseline/`, and gets `difference.json`. This file stands alone, because it
is published with the paper and is what wrote those files.
"""

import json
import math
import statistics
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple


class Interval(NamedTuple):
    difference: float
    lower: float
    upper: float


def paired_interval(proposed: Sequence[float], baseline: Sequence[float]) -> Interval:
    from scipy.special import stdtrit

    differences = [ours - theirs for ours, theirs in zip(proposed, baseline, strict=True)]
    count, mean = len(differences), statistics.fmean(differences)
    margin = float(stdtrit(count - 1, 0.975)) * statistics.stdev(differences) / math.sqrt(count)
    return Interval(mean, mean - margin, mean + margin)


def _by_seed(folder: Path, metric: str) -> list[float]:
    return [json.loads(path.read_text())[metric] for path in sorted(folder.glob("seed_*.json"))]


if __name__ == "__main__":
    name = sys.argv[1]
    for split in map(Path, sys.argv[2:]):
        found = paired_interval(_by_seed(split / "proposed", name), _by_seed(split / "baseline", name))
        values = {"mean_difference": found.difference, "lower_limit": found.lower, "upper_limit": found.upper}
        (split / "difference.json").write_text(json.dumps(values) + "\n")
