"""Time what a package's code adds to `holdsup audit`, as a whole process."""

import argparse
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PACKAGE = ROOT / "fixtures" / "neighbours_sound"


def copy_code(sources: list[Path], lines: int, into: Path) -> int:
    """Copy whole files, going round again if there are too few, until there are this many lines."""
    files = [(top, path) for top in sources for path in sorted(top.rglob("*.py"))]
    sizes = [path.read_bytes().count(b"\n") for _, path in files]
    if not sum(sizes):
        sys.exit("there is no Python code in these folders")
    copied = turn = 0
    while copied < lines:
        lap, position = divmod(turn, len(files))
        top, path = files[position]
        target = into / f"copy_{lap}_{sources.index(top)}" / path.relative_to(top)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, target)
        copied, turn = copied + sizes[position], turn + 1
    return copied


def processor_seconds(package: Path) -> float:
    """Processor time, which other work on the machine disturbs less than it does the clock."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    command = [sys.executable, "-m", "holdsup", "audit", str(package), "--offline", "--fail-on", "never"]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="*", type=Path, help="folders of code (default: the fixtures)")
    parser.add_argument("--lines", type=int, default=20_000, help="lines of code to add (default: 20,000)")
    parser.add_argument("--rounds", type=int, default=5, help="timed runs of each audit (default: 5)")
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    with tempfile.TemporaryDirectory() as scratch:
        grown = Path(shutil.copytree(PACKAGE, Path(scratch) / "package"))
        lines = copy_code(options.sources or [ROOT / "fixtures"], options.lines, grown)
        # The two take turns, and the first round only warms the caches.
        rounds = [processor_seconds(grown) - processor_seconds(PACKAGE) for _ in range(options.rounds + 1)]
    print(f"{lines:,} lines of code add {statistics.median(rounds[1:]):.2f} s")


if __name__ == "__main__":
    main()
