"""How often each rule fires on the development packages, and how often it is right.

An error must be right nine times in ten, and a warning more often than not. `labelled/findings.csv` holds a
model-labelled sample of findings, by place. A finding that cannot be confirmed is labelled wrong. One that is
not in the sample, and lies on a labelled claim, takes that label.
"""

import argparse
import csv
import hashlib
import json
import shlex
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

from lay_out_labelled import LABELLED, rows

from holdsup.checks import MANUAL

COUNTS = LABELLED / "rule_counts.csv"
PLACE = ("package", "rule", "file", "line", "column")
BY_CLAIM = {"faulty": "right", "sound": "wrong"}
BARS = {"error": lambda share: share >= 0.9, "warning": lambda share: share > 0.5, "note": lambda share: True}


def findings_of(folder, reports, command):
    """A report that is already kept is not made again."""
    report = reports / f"{folder.name}.json"
    if not report.exists():
        package = folder / "package"
        paper = package / json.loads((folder / "labels.json").read_text())["paper"]
        flags = ["--paper", paper, "--offline", "--format", "json", "--output", report]
        if subprocess.run([*command, "audit", package, *flags], capture_output=True).returncode > 1:
            sys.exit(f"{folder.name} could not be audited")
    labels = json.loads((folder / "labels.json").read_text())["labels"]
    claims = {(each["file"], each["line"], each["column"]): each["truth"] for each in labels}
    for finding in json.loads(report.read_text())["findings"]:
        place = finding["location"]
        claim = claims.get((place["file"], place["line"], place["column"]))
        yield {"package": folder.name, **finding, **place, "truth": BY_CLAIM.get(claim)}


def place_of(finding):
    return tuple(str(finding[key]) for key in PLACE)


def sample(findings, size):
    """The same every time, and one from each package before a second from any."""
    by_package = defaultdict(list)
    for finding in sorted(findings, key=lambda each: hashlib.sha256(str(place_of(each)).encode()).digest()):
        by_package[finding["package"]].append(finding)
    turns = [(turn, each) for own in by_package.values() for turn, each in enumerate(own)]
    return [each for _, each in sorted(turns, key=lambda pair: pair[0])[:size]]


def count(rule, severity, findings, truth):
    labels = list(filter(None, (truth.get(place_of(each), each["truth"]) for each in findings)))
    right = labels.count("right")
    return {
        "rule": rule,
        "severity": severity,
        "findings": len(findings),
        "packages": len({finding["package"] for finding in findings}),
        "read": len(labels),
        "right": right,
        "meets_bar": ("yes" if BARS[severity](right / len(labels)) else "no") if labels else "",
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the development set, as lay_out_labelled.py writes it")
    parser.add_argument("reports", type=Path, help="a folder that keeps each package's report")
    parser.add_argument("--holdsup", type=shlex.split, default=[sys.executable, "-m", "holdsup"])
    parser.add_argument("--unread", type=int, metavar="N", help="list what is unread of N findings a rule")
    parser.add_argument("--write", action="store_true", help=f"keep the counts in labelled/{COUNTS.name}")
    options = parser.parse_args()
    options.reports.mkdir(parents=True, exist_ok=True)
    truth = {place_of(row): row["truth"] for row in rows(LABELLED / "findings.csv")}
    groups = defaultdict(list)
    for folder in sorted(path.parent for path in options.corpus.glob("*/labels.json")):
        for finding in findings_of(folder, options.reports, options.holdsup):
            groups[finding["rule"], finding["severity"]].append(finding)
    if options.unread:
        for finding in (each for key in sorted(groups) for each in sample(groups[key], options.unread)):
            if place_of(finding) not in truth:
                print(*place_of(finding), finding["severity"], finding["message"], sep="\t")
        return 0
    silent = [(rule, "") for rule in MANUAL.keys() - {rule for rule, _ in groups}]
    table = [count(*key, groups[key], truth) for key in sorted([*groups, *silent])]
    with COUNTS.open("w", encoding="utf-8", newline="") if options.write else sys.stdout as out:
        writer = csv.DictWriter(out, table[0], lineterminator="\n")
        writer.writeheader()
        writer.writerows(table)
    return int(any(row["meets_bar"] == "no" for row in table))


if __name__ == "__main__":
    sys.exit(main())
