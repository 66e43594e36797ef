"""Time `holdsup discover` as a whole process, with its report and its own audit."""

import argparse
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
from discovery_tables import new_folder, planted


def dense(rows, columns):
    """Every column goes with every other, so the search uses its whole budget. One is a date."""
    rng = np.random.default_rng(0)
    kind = rng.integers(0, 6, rows)
    loadings = rng.normal(size=(6, 3, columns - 2))[kind]
    values = np.einsum("rk,rkc->rc", rng.normal(1, 1, (rows, 3)), loadings + 0.5) + rng.normal(
        size=(rows, columns - 2)
    )
    days = pd.Timestamp("2020") + pd.to_timedelta(rng.integers(0, 1500, rows), "D")
    return pd.DataFrame(values).add_prefix("c").round(4).assign(kind=np.array([*"abcdef"])[kind], day=days)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=50_000)
    parser.add_argument("--columns", type=int, default=30)
    options = parser.parse_args()
    tables = {
        "sparse": planted(0, options.rows, options.columns)[0],
        "dense": dense(options.rows, options.columns),
    }
    print("| Table | Hypotheses | Clock, s | Processor, s | Peak memory, MB |\n|---|--:|--:|--:|--:|")
    for name, table in tables.items():
        folder = Path(new_folder())
        table.to_csv(folder / "table.csv", index=False)
        command = [sys.executable, "-m", "holdsup", "discover", "table.csv", "--out", "out", "--offline"]
        start = time.perf_counter()
        child = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        clock = time.perf_counter() - start
        if status:
            sys.exit(f"the run on the {name} table failed")
        tried = len(json.loads((folder / "out/claims.json").read_text())["claims"])
        megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        print(f"| {name} | {tried} | {clock:.1f} | {usage.ru_utime + usage.ru_stime:.1f} | {megabytes:.0f} |")


if __name__ == "__main__":
    main()
