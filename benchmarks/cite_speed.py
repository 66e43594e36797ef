"""Time `holdsup cite --offline`, as a whole process, on references drawn from a file of records."""

import argparse
import gzip
import heapq
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

FIELDS = ("title", "author", "year", "booktitle", "journal", "doi")


def measure(*arguments: str | Path) -> tuple[float, float, float]:
    """The seconds, the processor seconds and the peak megabytes of one command."""
    start = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, "-m", "holdsup", *arguments], stdout=subprocess.DEVNULL
    ) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"holdsup {arguments[0]} failed")
    peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak


def sample(records: Path, count: int, chance: random.Random) -> list[dict[str, str]]:
    """Without holding the file in memory, which a child process would inherit and count as its own."""
    with gzip.open(records) if records.suffix == ".gz" else records.open("rb") as lines:
        return [json.loads(line) for line in heapq.nsmallest(count, lines, key=lambda _: chance.random())]


def bibliography(records: Path, count: int) -> str:
    """Every other title loses a word, because a miss takes the slower search for near titles."""
    chance, entries = random.Random(0), []
    for number, record in enumerate(sample(records, count, chance)):
        words = record["title"].split()
        if number % 2 and (bare := [word for word in words if word.isalpha()]):
            words.remove(chance.choice(bare))
        record["title"] = " ".join(words)
        body = "".join(f"  {name} = {{{record[name]}}},\n" for name in FIELDS if name in record)
        entries.append(f"@inproceedings{{r{number},\n{body}}}\n")
    return "".join(entries)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("records", type=Path, help="JSON Lines, plain or gzipped")
    parser.add_argument("--references", type=int, default=1000, help="(default: 1000)")
    parser.add_argument("--rounds", type=int, default=5, help="timed runs of cite (default: 5)")
    options = parser.parse_args()
    if min(options.rounds, options.references) < 1:
        parser.error("--rounds and --references must be at least 1")
    with tempfile.TemporaryDirectory() as scratch:
        index, references = Path(scratch, "index.sqlite"), Path(scratch, "references.bib")
        seconds, busy, megabytes = measure("index", "build", options.records, "--output", index)
        print(f"index build: {seconds:.1f} s ({busy:.1f} s of CPU), {megabytes:.0f} MB")
        print(f"index: {index.stat().st_size / 2**20:.0f} MB on disk")
        references.write_text(bibliography(options.records, options.references), encoding="utf-8")
        cite = ("cite", references, "--offline", "--index", index, "--format", "json", "--fail-on", "never")
        times, busy_times, peaks = zip(*(measure(*cite) for _ in range(options.rounds)), strict=True)
        seconds, busy = statistics.median(times), statistics.median(busy_times)
        print(f"cite: median {seconds:.2f} s ({busy:.2f} s of CPU), at most {max(peaks):.0f} MB")


if __name__ == "__main__":
    main()
