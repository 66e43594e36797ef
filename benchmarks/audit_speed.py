"""Time `holdsup audit`, as a whole process, against importing pandas and scipy.stats, or another holdsup."""

import argparse
import json
import os
import statistics
import subprocess
import sys
from pathlib import Path

FIXTURES = Path(__file__).resolve().parents[1] / "fixtures"
HOLDSUP = str(Path(sys.executable).with_name("holdsup"))
YARDSTICK = [sys.executable, "-c", "import pandas, scipy.stats"]


def cost(command: list[str]) -> tuple[float, float]:
    """Processor seconds and peak MiB."""
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    if status:
        sys.exit(f"{' '.join(command)} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def row(name: str, command: list[str], yardstick: list[str], rounds: int) -> str:
    """The two take turns, so that a busy spell slows both."""
    turns = [(*cost(command), *cost(yardstick)) for _ in range(rounds)]
    own, memory, other, its_memory = map(statistics.median, zip(*turns, strict=True))
    return f"| {name} | {own:.2f} | {memory:.0f} | {other:.2f} | {its_memory:.0f} | {own / other:.2f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", nargs="*", type=Path, help="folders to audit (default: the fixtures)")
    parser.add_argument("--against", metavar="HOLDSUP", help="the command of another installation")
    parser.add_argument("--rounds", type=int, default=5, help="timed runs of each command (default: 5)")
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    packages = options.packages or sorted([*FIXTURES.glob("*_sound"), *FIXTURES.glob("*_faulty")])
    print(
        "| command | seconds | MiB | the yardstick's seconds | MiB | ratio |\n|---|---:|---:|---:|---:|---:|"
    )
    print(row("--help, against a bare start", [HOLDSUP, "--help"], [sys.executable, "-c", ""], 9))
    for package in packages:
        audit = ["audit", str(package), "--offline", "--fail-on", "never"]
        if (labels := package.with_name("labels.json")).exists():
            audit += ["--paper", str(package / json.loads(labels.read_text())["paper"])]
        yardstick = [options.against, *audit] if options.against else YARDSTICK
        name = "/".join(package.resolve().parts[-2:])
        print(row(name, [HOLDSUP, *audit], yardstick, options.rounds), flush=True)


if __name__ == "__main__":
    main()
