"""False discoveries and recall on tables whose rows depend on one another, with no flag to say how.

Each has eight measures. Only the last two are linked. A claim that sets a measure against a column that says
when, where or whose a row is counts as neither true nor false.
"""

import argparse
import time
from collections import Counter

import numpy as np
import pandas as pd
from discovery_tables import new_folder

from holdsup import discover

ROWS, MEASURES = 600, [*"abcdefgh"]


def noise(rng, rows=ROWS):
    return rng.normal(size=(rows, len(MEASURES)))


def series(rng, memory, rows=ROWS):
    values = noise(rng, rows)
    for row in range(1, rows):
        values[row] += memory * values[row - 1]
    return values


def effects(rng, labels):
    return noise(rng, labels.max() + 1)[labels]


def names(prefix, labels):
    return [f"{prefix}{label}" for label in labels]


def field(rng, places, reach, power=1):
    distances = np.linalg.norm(places[:, None] - places, axis=2)
    nearness = np.exp(-((distances / reach) ** power)) + 1e-4 * np.eye(len(places))
    return np.linalg.cholesky(nearness) @ noise(rng, len(places))


def days(step="D"):
    return pd.date_range("2001-01-01", periods=ROWS, freq=step)


def panel(rng, units, wanders=False, shocks=False):
    unit, year = np.divmod(np.arange(ROWS), ROWS // units)
    own = np.vstack([series(rng, wanders, ROWS // units) for _ in range(units)])
    values = 2 * effects(rng, unit) + own + shocks * 1.5 * effects(rng, year)
    return values, {"firm": names("f", unit), "year": 1990 + year}


def grouped(rng, count, label=lambda labels: names("g", labels), weight=1.5):
    labels = rng.integers(0, count, ROWS)
    return weight * effects(rng, labels) + noise(rng), {"origin": label(labels)}


def two_groupings(rng, first, second):
    values = effects(rng, first) + effects(rng, second) + 0.7 * noise(rng)
    return values, {"first": names("p", first), "second": names("q", second)}


def numbered_plots(rng):
    site, plot = np.divmod(unit := np.arange(ROWS) // 15, 10)
    return effects(rng, unit) + 0.7 * noise(rng), {"site": names("s", site), "plot": plot + 1}


def mapped(rng, columns=("latitude", "longitude"), power=1, stations=ROWS, rough=0.0):
    places, at = rng.uniform(size=(stations, 2)), np.arange(ROWS) % stations
    values = field(rng, places, 0.25, power)[at] + rough * noise(rng)
    return values, dict(zip(columns, 100 * places[at].T, strict=True))


def grid(rng):
    cells = np.column_stack(np.divmod(np.arange(ROWS), 24))
    return field(rng, cells / 24, 0.2), {"row": cells[:, 0], "col": cells[:, 1]}


def seasons(rng):
    wave = np.cos(np.arange(ROWS)[:, None] * np.pi / 6 + rng.uniform(0, 2 * np.pi, len(MEASURES)))
    return 2 * wave + noise(rng), {"month": days("MS")}


def coded(rng, code, scale=lambda values: 50 + 5 * values):
    values = noise(rng)
    values[:, -1] += values[:, -2]
    values = scale(values)
    values[rng.random(ROWS) < 0.15, :3] = code
    return values, {}


IN_ORDER = {
    "independent rows": lambda rng: (noise(rng), {}),
    "short memory": lambda rng: (series(rng, 0.6), {}),
    "smooth series": lambda rng: (series(rng, 1).cumsum(axis=0), {}),
    "walks under noise": lambda rng: (series(rng, 1) + 2 * noise(rng), {}),
    "short walks": lambda rng: (series(rng, 1, 100), {}),
    "trends": lambda rng: (np.outer(np.linspace(0, 4, ROWS), noise(rng, 1)) + noise(rng), {}),
    "unlabelled batches": lambda rng: (1.5 * effects(rng, np.arange(ROWS) // 30) + noise(rng), {}),
    "walks, each row thrice": lambda rng: (np.repeat(series(rng, 1, ROWS // 3), 3, axis=0), {}),
}
SHUFFLED = {
    "dated walks": lambda rng: (series(rng, 1), {"when": days()}),
    "numbered walks": lambda rng: (series(rng, 1), {"reading": np.arange(ROWS)}),
    "a core": lambda rng: (series(rng, 1), {"depth": rng.uniform(size=ROWS).cumsum()}),
    "seasons": seasons,
    "weekdays": lambda rng: (series(rng, 1) + 2 * effects(rng, np.arange(ROWS) % 7), {"day": days()}),
    "days of several rows": lambda rng: (
        series(rng, 1, ROWS // 4).repeat(4, axis=0) + noise(rng),
        {"day": days()[: ROWS // 4].repeat(4)},
    ),
    "panel of walks": lambda rng: panel(rng, 30, wanders=True),
    "panel with common shocks": lambda rng: panel(rng, 40, shocks=True),
    "panel of six walks": lambda rng: panel(rng, 6, wanders=True),
    "eight groups": lambda rng: grouped(rng, 8),
    "fifteen numbered groups": lambda rng: grouped(rng, 15, lambda labels: 101 + 7 * labels),
    "faint groups": lambda rng: grouped(rng, 25, weight=0.6),
    "pairs": lambda rng: grouped(rng, 300),
    "nested groups": lambda rng: two_groupings(rng, np.arange(ROWS) // 10, np.arange(ROWS) // 60),
    "crossed groups": lambda rng: two_groupings(rng, *np.divmod(np.arange(ROWS), 20)),
    "plots numbered by site": numbered_plots,
    "near copies": lambda rng: (noise(rng, 100).repeat(6, axis=0) + 0.05 * noise(rng), {}),
    "smooth map": lambda rng: mapped(rng, power=2, rough=0.1),
    "rough map": lambda rng: mapped(rng, ("x", "y"), rough=0.7),
    "map with odd names": lambda rng: mapped(rng, ("u", "v")),
    "stations": lambda rng: mapped(rng, stations=60, rough=0.4),
    "grid": grid,
}
LINKED_ALREADY = {
    "code 0": lambda rng: coded(rng, 0),
    "code -1": lambda rng: coded(rng, -1, np.exp),
    "code 9 on a scale": lambda rng: coded(rng, 9, lambda values: np.clip(np.round(3 + values), 1, 5)),
}
FORMS = IN_ORDER | SHUFFLED | LINKED_ALREADY


def table_of(form, seed):
    rng = np.random.default_rng([seed, len(form)])
    values, axes = FORMS[form](rng)
    if form not in LINKED_ALREADY:
        values[:, -1] += values[:, -2]
    table = pd.DataFrame(values, columns=MEASURES).assign(**axes).round(dict.fromkeys(MEASURES, 4))
    return table if form in IN_ORDER else table.sample(frac=1, random_state=rng)


def judged(claims):
    """Whether the link was found, and the false claims."""
    supported = [claim for claim in claims if claim["status"] == "supported"]
    measures = [{*claim["x"], *claim["y"]} & set(MEASURES) for claim in supported]
    pairs = list(zip(supported, measures, strict=True))
    false = [claim for claim, ends in pairs if len(ends) > 1 and ends != set(MEASURES[-2:])]
    return any(ends == set(MEASURES[-2:]) and claim["sign"] == 1 for claim, ends in pairs), false


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("forms", nargs="*", default=list(FORMS))
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--verbose", action="store_true")
    options, total = parser.parse_args(), Counter()
    for form in options.forms:
        count = Counter()
        for seed in range(options.seed, options.seed + options.runs):
            run = discover(table_of(form, seed), new_folder())
            is_found, false = judged(run.claims)
            count.update(runs=1, found=is_found, fooled=bool(false))
            if options.verbose and (false or not is_found):
                print(" ", seed, *run.treatment, *(claim["statement"] for claim in false[:3]), sep="\n    ")
        print(f"{form}: found in {count['found']}, a false claim in {count['fooled']}", flush=True)
        total += count
    print(f"Of {total['runs']} runs: found in {total['found']}, a false claim in {total['fooled']}")
    print(f"{time.process_time():.0f} s of processor time")


if __name__ == "__main__":
    main()
