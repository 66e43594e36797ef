"""Recall and support rate with and without Reflect, under both rules, on a narrow and a wide table."""

import argparse
import time
from collections import Counter
from itertools import product

from discovery_tables import columns_of, new_folder, planted

from holdsup import discover


def tally(claims, patterns):
    """A claim is false if its columns do not all belong to one pattern."""
    supported = [columns_of(claim) for claim in claims if claim["status"] == "supported"]
    count = Counter(tried=len(claims), supported=len(supported))
    count["false"] = sum(not any(columns <= pattern for pattern in patterns) for columns in supported)
    for pattern in patterns:
        count[len(pattern)] += 1
        count[len(pattern), "found"] += pattern in supported
    return count


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--rows", type=int, default=2000)
    options = parser.parse_args()
    print("| Columns | Rule | Reflect | Pairs | Compound | Supported | False | Clock, s | Processor, s |")
    print("|--:|---|---|--:|--:|--:|--:|--:|--:|")
    for columns, rule, reflect in product((30, 200), ("sealed", "paper"), (True, False)):
        c, clock, processor = Counter(), time.perf_counter(), time.process_time()
        for seed in range(options.runs):
            table, patterns = planted(seed, options.rows, columns)
            c.update(
                tally(discover(table, new_folder(), rule=rule, reflect=reflect, seed=seed).claims, patterns)
            )
        recall = [f"{c[size, 'found']}/{c[size]}" for size in (2, 3)]
        times = [
            f"{s / options.runs:.1f}" for s in (time.perf_counter() - clock, time.process_time() - processor)
        ]
        cells = (
            columns,
            rule,
            "yes" if reflect else "no",
            *recall,
            f"{c['supported']}/{c['tried']}",
            c["false"],
            *times,
        )
        print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    main()
