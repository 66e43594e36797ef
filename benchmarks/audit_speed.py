"""Time `holdsup audit`, as a whole process, against importing pandas and scipy.stats; and `--help` too."""

import argparse
import statistics
import subprocess
import sys
import time
from pathlib import Path

FIXTURES = Path(__file__).resolve().parents[1] / "fixtures"
HOLDSUP = str(Path(sys.executable).with_name("holdsup"))
YARDSTICK = ["-c", "import pandas, scipy.stats"]


def seconds(arguments: list[str]) -> float:
    start = time.perf_counter()
    run = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=False)
    elapsed = time.perf_counter() - start
    if run.returncode:
        sys.exit(f"python {' '.join(arguments)} failed:\n{run.stderr.strip()}")
    return elapsed


def row(name: str, arguments: list[str], yardstick: list[str], rounds: int) -> str:
    """The two take turns, so that a busy spell slows both. The first round only warms the caches."""
    pairs = [(seconds([HOLDSUP, *arguments]), seconds(yardstick)) for _ in range(rounds + 1)]
    own, other = map(statistics.median, zip(*pairs[1:], strict=True))
    return f"| {name} | {own:.3f} | {other:.3f} | {own / other:.2f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", nargs="*", type=Path, help="folders to audit (default: the fixtures)")
    parser.add_argument("--rounds", type=int, default=5, help="timed runs of each command (default: 5)")
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    packages = options.packages or sorted([*FIXTURES.glob("*_sound"), *FIXTURES.glob("*_faulty")])
    print("| command | its time (s) | the yardstick's (s) | ratio |\n|---|---:|---:|---:|")
    print(row("--help, against a bare start", ["--help"], ["-c", "pass"], 6 * options.rounds))
    for package in packages:
        audit = ["audit", str(package), "--offline", "--fail-on", "never"]
        print(row("/".join(package.resolve().parts[-2:]), audit, YARDSTICK, options.rounds), flush=True)


if __name__ == "__main__":
    main()
