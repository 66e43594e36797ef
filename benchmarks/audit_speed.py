"""Time `holdsup audit`, as a whole process, against importing pandas and scipy.stats."""

import argparse
import statistics
import subprocess
import sys
import time
from pathlib import Path

FIXTURES = Path(__file__).resolve().parents[1] / "fixtures"
YARDSTICK = ["-c", "import pandas, scipy.stats"]


def seconds(arguments: list[str]) -> float:
    start = time.perf_counter()
    run = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=False)
    elapsed = time.perf_counter() - start
    if run.returncode:
        sys.exit(f"python {' '.join(arguments)} failed:\n{run.stderr.strip()}")
    return elapsed


def medians(package: Path, rounds: int) -> tuple[float, float]:
    """The audit's time and the yardstick's. They take turns, so that a busy spell slows both."""
    audit = ["-m", "holdsup", "audit", str(package), "--offline", "--fail-on", "never"]
    pairs = [(seconds(audit), seconds(YARDSTICK)) for _ in range(rounds + 1)]
    audits, yardsticks = zip(*pairs[1:], strict=True)  # The first round only warms the caches.
    return statistics.median(audits), statistics.median(yardsticks)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", nargs="*", type=Path, help="folders to audit (default: the fixtures)")
    parser.add_argument("--rounds", type=int, default=5, help="timed runs of each command (default: 5)")
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    packages = options.packages or sorted([*FIXTURES.glob("*_sound"), *FIXTURES.glob("*_faulty")])
    print("| package | audit (s) | import (s) | ratio |\n|---|---:|---:|---:|")
    for package in packages:
        audit, yardstick = medians(package, options.rounds)
        name = "/".join(package.resolve().parts[-2:])
        print(f"| {name} | {audit:.2f} | {yardstick:.2f} | {audit / yardstick:.2f} |", flush=True)


if __name__ == "__main__":
    main()
