"""The difference between a method and the baseline, with its 95% interval.

    python paired.py METRIC RESULTS...

Each RESULTS holds `proposed/`, `baseline/` and `example_shares.json`, and gets `paired.json`. This file
stands alone, because it is published with the paper and is what wrote those files.
"""

import json
import math
import statistics
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

#: A spread below this share of the values is rounding.
ROUNDING = 1e-9


class Interval(NamedTuple):
    difference: float
    #: None where nothing varied, so that the noise is unknown.
    lower: float | None
    upper: float | None


def paired_interval(
    proposed: Sequence[float], baseline: Sequence[float], shares: Sequence[float]
) -> Interval:
    """Over seeds, and over examples too if `shares` has what each group of them adds beyond its due."""
    from scipy.special import stdtrit

    differences = [ours - theirs for ours, theirs in zip(proposed, baseline, strict=True)]
    count, mean = len(differences), statistics.fmean(differences)
    floor = (ROUNDING * max(map(abs, (*proposed, *baseline)))) ** 2
    ours, theirs, paired = map(statistics.variance, (proposed, baseline, differences))
    if min(ours, theirs) <= floor:  # A method that ignores its seed is one draw, however often it is run.
        over_seeds = max(ours, theirs) * (1 + 1 / count)
    else:
        over_seeds = (paired if paired > floor else ours + theirs) / count
    variances = [(over_seeds, count - 1)]
    if (groups := len(shares)) > 1:
        over_examples = sum(share**2 for share in shares) * groups / (groups - 1)
        # If every group gains alike, only their number speaks against chance.
        variances.append((over_examples if over_examples > floor else mean**2 / groups, groups - 1))
    if (total := sum(variance for variance, _ in variances)) <= floor:
        return Interval(mean, None, None)
    freedom = 1 / sum((variance / total) ** 2 / degrees for variance, degrees in variances)  # Satterthwaite
    margin = float(stdtrit(freedom, 0.975)) * math.sqrt(total)
    return Interval(mean, mean - margin, mean + margin)


def _by_seed(folder: Path, metric: str) -> list[float]:
    return [json.loads(path.read_text())[metric] for path in sorted(folder.glob("seed_*.json"))]


if __name__ == "__main__":
    name = sys.argv[1]
    for split in map(Path, sys.argv[2:]):
        runs = (_by_seed(split / method, name) for method in ("proposed", "baseline"))
        found = paired_interval(
            next(runs), next(runs), json.loads((split / "example_shares.json").read_text())
        )
        values = {"mean_difference": found.difference, "lower_limit": found.lower, "upper_limit": found.upper}
        (split / "paired.json").write_text(json.dumps(values) + "\n")
