"""Lay out the packages in `labelled/` as corpora, for the scorer and for `fit_weights.py`.

Only places and verdicts are kept here. The papers and results come from clones of their repositories.
"""

import argparse
import csv
import json
import os
import subprocess
import tempfile
from pathlib import Path

LABELLED = Path(__file__).with_name("labelled")


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def check_out(clone, commit, root, into):
    into.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as scratch:
        environment = {**os.environ, "GIT_INDEX_FILE": f"{scratch}/index", "GIT_NO_LAZY_FETCH": "1"}
        git = ["git", "-C", str(clone), "-c", "core.symlinks=false", f"--work-tree={into}"]
        subprocess.run([*git, "read-tree", f"{commit}:{root.strip('./')}"], env=environment, check=True)
        # A clone may lack its largest files, which git reports one by one.
        subprocess.run([*git, "checkout-index", "--all"], env=environment, capture_output=True, check=False)


def label(row, package):
    line, column = int(row["line"]), int(row["column"])
    text = (package / row["file"]).read_bytes().decode("utf-8", "replace").split("\n")[line - 1]
    place = {"file": row["file"], "line": line, "column": column}
    verdict = {key: row[key] for key in ("truth", "kind", "needs")}
    return {**place, "text": text[column - 1 :][: int(row["length"])], **verdict, "why": ""}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, help="a folder with a clone at OWNER+REPO/repo for each source")
    parser.add_argument("out", type=Path, help="a new folder, which gets one corpus for each set")
    parser.add_argument("--set", choices=("development", "held_out", "review"), help="this set alone")
    options = parser.parse_args()
    labels = rows(LABELLED / "labels.csv")
    for meta in rows(LABELLED / "packages.csv"):
        if options.set not in (None, meta["set"]):
            continue
        folder = options.out.resolve() / meta["set"] / meta["package"]
        clone = options.clones / meta["source"].replace("/", "+") / "repo"
        check_out(clone, meta["commit"], meta["root"], folder / "package")
        own = [label(row, folder / "package") for row in labels if row["package"] == meta["package"]]
        (folder / "labels.json").write_text(json.dumps({**meta, "labelled_by": "model", "labels": own}))


if __name__ == "__main__":
    main()
