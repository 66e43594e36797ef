"""How results are named, ordered and saved, and what else is logged, changes no verdict."""

import csv
import io
import json
import random
import tempfile
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from holdsup import audit_package

METHODS, DATA = ("ridge", "forest", "gated", "lasso"), ("tides", "winds", "floods")
examples = settings(max_examples=10, deadline=None, derandomize=True)
seeds = st.integers(0, 10**6)


class Study:
    """Four methods on three data sets, three seeds each, and a paper with one false cell."""

    def __init__(self, seed):
        self.draw = draw = random.Random(seed)
        means = iter(draw.sample([0.41 + 0.0413 * n for n in range(13)], 13))
        centres = {(method, data): next(means) for method in METHODS for data in DATA}
        self.rows = [
            {"method": method, "dataset": data, "seed": n, "accuracy": round(centre + shift, 4)}
            for (method, data), centre in centres.items()
            for n, shift in enumerate((-0.0041, 0.0013, 0.0028))
        ]
        shown = {key: f"{100 * centre:.1f}" for key, centre in centres.items()}
        false, told = draw.sample(sorted(shown), 2)
        self.false = shown[false] = f"{100 * next(means) + 1.7:.1f}"
        lines = [f"| {m.title()} | {' | '.join(shown[m, d] for d in DATA)} |" for m in METHODS]
        self.paper = (
            "# Results\n\nTable 1: Accuracy (%).\n\n| Method | Tides | Winds | Floods |\n|-|-|-|-|\n"
            + "\n".join(lines)
            + f"\n\nOn {told[1].title()}, {told[0].title()} has an accuracy of {shown[told]}%.\n"
        )

    def holds(self, files):
        """That the false cell is contradicted, and all twelve other numbers are supported."""
        with tempfile.TemporaryDirectory() as scratch:
            for name, text in {"paper.md": self.paper, **files}.items():
                (path := Path(scratch, name)).parent.mkdir(parents=True, exist_ok=True)
                path.write_text(text)
            claims = audit_package(scratch).claims
        assert len(claims) == 13
        assert [(c.text, c.verdict) for c in claims if c.verdict != "supported"] == [
            (self.false, "contradicted")
        ]


def as_csv(rows, delimiter=","):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), delimiter=delimiter)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def nested(rows):
    tree = {}
    for row in rows:
        tree.setdefault(row["method"], {}).setdefault(row["dataset"], {})[f"seed_{row['seed']}"] = {
            "accuracy": row["accuracy"]
        }
    return tree


def by_run(rows, name_of=lambda method: method):
    runs = {}
    for row in rows:
        file = f"runs/{name_of(row['method'])}/seed_{row['seed']}.json"
        runs.setdefault(file, {})[row["dataset"]] = {"accuracy": row["accuracy"]}
    return {file: json.dumps(logged) for file, logged in runs.items()}


LAYOUTS = {
    "csv": lambda rows: {"results.csv": as_csv(rows)},
    "tsv": lambda rows: {"results.tsv": as_csv(rows, "\t")},
    "json lines": lambda rows: {"results.jsonl": "\n".join(map(json.dumps, rows))},
    "records": lambda rows: {"results.json": json.dumps(rows)},
    "nested": lambda rows: {"results.json": json.dumps(nested(rows))},
    "yaml": lambda rows: {"results.yaml": yaml.safe_dump(nested(rows))},
    "a file a run": by_run,
}


@pytest.mark.parametrize("layout", LAYOUTS)
@examples
@given(seeds)
def test_the_format_and_the_order_of_rows_change_nothing(layout, seed):
    study = Study(seed)
    study.draw.shuffle(study.rows)
    study.holds(LAYOUTS[layout](study.rows))


@examples
@given(seeds)
def test_the_names_and_so_the_order_of_runs_change_nothing(seed):
    study = Study(seed)
    names = study.draw.sample(["run_0", "run_1", "run_2", "zebra", "attempt", "b7", "new"], len(METHODS))
    study.holds(by_run(study.rows, dict(zip(METHODS, names, strict=True)).get))


@examples
@given(seeds)
def test_unrelated_results_change_nothing(seed):
    study = Study(seed)
    others = [
        {
            "probe": f"probe {n // 20}",
            "layer": n % 20,
            "drift": study.draw.random(),
            "heat": 100 * study.draw.random(),
        }
        for n in range(1000)
    ]
    study.holds({**by_run(study.rows), "analysis/probes.csv": as_csv(others)})
