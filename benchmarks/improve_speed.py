"""Time `holdsup improve` on the bundled baseline, from nothing and then resumed."""

import argparse
import contextlib
import ctypes
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

BASELINE = Path(__file__).resolve().parents[1] / "fixtures/baseline"
LIMIT_SECONDS = 180
PR_SET_CHILD_SUBREAPER = 36


def timed(out: str) -> tuple[float, float, dict]:
    """Seconds by the clock and of processor time, and the outcome."""
    command = [
        "improve",
        BASELINE,
        "--out",
        out,
        "--ideas",
        BASELINE / "ideas",
        "--offline",
        "--format",
        "json",
    ]
    start, used = time.perf_counter(), processor_seconds()
    run = subprocess.run(
        [sys.executable, "-m", "holdsup", *command], capture_output=True, text=True, check=False
    )
    if run.returncode:
        sys.exit(f"holdsup improve exited with {run.returncode}:\n{run.stderr.strip()}")
    return time.perf_counter() - start, processor_seconds() - used, json.loads(run.stdout)


def processor_seconds() -> float:
    """Of all descendants. bubblewrap leaves its inner process an orphan, so those are collected first."""
    with contextlib.suppress(ChildProcessError):
        while True:
            os.wait()
    times = os.times()
    return times.children_user + times.children_system


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    with tempfile.TemporaryDirectory() as out:
        runs = {"first": timed(out), "resumed": timed(out)}
    print("| run | clock (s) | processor (s) | result | claims supported |\n|---|---:|---:|---|---:|")
    for name, (clock, processor, outcome) in runs.items():
        verdicts = [claim["verdict"] for claim in outcome["audit"]["claims"]]
        supported = f"{verdicts.count('supported')} of {len(verdicts)}"
        print(f"| {name} | {clock:.1f} | {processor:.1f} | {outcome['result']} | {supported} |")
    if runs["first"][0] > LIMIT_SECONDS:
        sys.exit(f"the first run took over {LIMIT_SECONDS} s")


if __name__ == "__main__":
    main()
