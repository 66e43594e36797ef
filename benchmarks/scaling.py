"""How an audit's time and memory grow with the paper, the runs, distinct values, curves and rows."""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

MEASURES = ("accuracy", "recall", "precision", "loss")
ROWS_IN_TABLE = 5
POINTS_IN_CURVE = 5000


def name(run: int) -> str:
    """A word of its own for each run, since names that differ only in a number could be seeds."""
    return "net" + "".join("bcdfghjklm"[int(digit)] + "a" for digit in f"{run:04}")


def write(root: Path, *, tables=4, runs=20, values=0, points=0, rows=0) -> None:
    draw = random.Random(0)
    results = {name(run): {m: draw.uniform(0.5, 0.99) for m in MEASURES} for run in range(runs)}
    for run, logged in results.items():
        (root / run).mkdir()
        (root / run / "metrics.json").write_text(json.dumps(logged))
    for study in range(values // 2000):  # Each value has names of its own, so none is summed up with another.
        groups = {name(a): {f"drift_{name(b)}": draw.random() for b in range(40)} for a in range(100, 150)}
        (root / f"{name(study + 200)}_probe.json").write_text(json.dumps(groups))
    for curve in range(points // POINTS_IN_CURVE // 2):
        curve_points = (f"{step},{draw.random():.5f}\n" for step in range(POINTS_IN_CURVE))
        (root / name(curve % runs) / f"{name(curve)}_history.csv").write_text(
            "step,drift\n" + "".join(curve_points)
        )
    if rows:
        lines = (f"{name(row % 7)},{name(row % 5)},{draw.uniform(0, 90):.2f}\n" for row in range(rows))
        (root / "results.csv").write_text("site,shift,wait\n" + "".join(lines))
    paper = ["# A study\n\n## Results\n"]
    for table in range(tables):
        shown = [name((table * ROWS_IN_TABLE + row) % runs) for row in range(ROWS_IN_TABLE)]
        paper += [f"| Method | {' | '.join(MEASURES)} |", "|---" * (1 + len(MEASURES)) + "|"]
        paper += [f"| {run} | {' | '.join(f'{v:.3f}' for v in results[run].values())} |" for run in shown]
        paper += [f"\n{run} reaches an accuracy of {results[run]['accuracy']:.3f}.\n" for run in shown]
    (root / "paper.md").write_text("\n".join(paper))


def audit(sizes: dict[str, int]) -> tuple[float, float]:
    """Processor seconds and peak MiB of the whole process, which must support 95% of the paper."""
    with tempfile.TemporaryDirectory() as scratch:
        write(Path(scratch), **sizes)
        command = [sys.executable, "-m", "holdsup", "audit", scratch, "--offline", "--strict"]
        process = subprocess.Popen([*command, "--fail-on", "warning"], stdout=subprocess.PIPE, text=True)
        shown = process.stdout.read() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
    counts = re.search(r"(\d+) claims: (\d+) supported", shown)
    if status or not counts or int(counts[2]) < 0.95 * int(counts[1]):
        sys.exit(f"the audit did not confirm the paper:\n{shown[-1500:]}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def main() -> None:
    sizes = {"tables": 20, "runs": 500, "values": 10_000, "points": 200_000, "rows": 30_000}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help=f"some of: {', '.join(sizes)}")
    print("| grows | from | seconds | ten times as many | ratio | MiB |\n|---|---:|---:|---:|---:|---:|")
    for what in parser.parse_args().only or sizes:
        (small, _), (large, memory) = (audit({what: sizes[what] * factor}) for factor in (1, 10))
        print(
            f"| {what} | {sizes[what]:,} | {small:.1f} | {large:.1f} | {large / small:.1f} | {memory:.0f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
