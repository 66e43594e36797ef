"""How `holdsup report` scales with workers, and its memory with the number of packages."""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

FIXTURES = Path(__file__).parents[1] / "fixtures"
KINDS = ("clinic_sound", "clinic_faulty", "neighbours_sound", "neighbours_faulty")
#: The coordinating process reports its own peak, which leaves out the audits' processes.
COORDINATOR = (
    "import resource, sys; from holdsup.cli import main; assert main(sys.argv[1:]) == 0; "
    "print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)"
)


def measure(packages: list[Path], workers: int, output: Path) -> tuple[float, float]:
    """Seconds, and the peak in MiB."""
    flags = ["--offline", "--jobs", str(workers), "--output", str(output)]
    start = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-c", COORDINATOR, "report", *packages, *flags], capture_output=True, check=True
    )
    return time.perf_counter() - start, int(done.stdout) / (2**20 if sys.platform == "darwin" else 2**10)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--packages", type=int, default=400)
    count = parser.parse_args().packages
    with tempfile.TemporaryDirectory() as scratch:
        packages = [shutil.copytree(FIXTURES / KINDS[n % 4], Path(scratch, f"p{n}")) for n in range(count)]
        seconds = {}
        for size, workers in ((count // 10, 2), (count, 1), (count, 2)):
            seconds[workers], memory = measure(packages[:size], workers, Path(scratch, "risk.html"))
            print(
                f"{size} packages, {workers} at once: {seconds[workers]:.1f} s, {memory:.0f} MiB", flush=True
            )
    print(f"two workers are {seconds[1] / seconds[2]:.2f} times as fast as one")


if __name__ == "__main__":
    main()
