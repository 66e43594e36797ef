import csv
import json
import os
import re
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from holdsup import survey
from holdsup.audit.retired import RETIRED
from holdsup.checks import MANUAL
from holdsup.cli import main
from holdsup.reports.risk.modes import MODES
from holdsup.reports.risk.tally import Share

TABLE = "| Method | Accuracy | F1 |\n|-|-|-|\n| Forest | %s | 0.884 |\n| Ridge | 0.831 | 0.792 |\n"
RESULTS = {"forest": {"accuracy": 0.9123, "f1": 0.8841}, "ridge": {"accuracy": 0.8312, "f1": 0.7915}}
PATHS = ["a/sound", "a/bare", "b/faulty", "b/empty"]


@pytest.fixture
def papers(package, monkeypatch):
    files = {"a/bare/paper.md": TABLE % 0.912, "b/empty/notes.txt": ""}
    for folder, accuracy in (("a/sound", 0.912), ("b/faulty", 0.952)):
        files |= {
            f"{folder}/paper.md": TABLE % accuracy,
            f"{folder}/r.json": RESULTS,
            f"{folder}/run.py": "x = 1",
        }
    monkeypatch.chdir(package({**files, "b/faulty/holdsup.toml": '[severity]\nnumber-mismatch = "off"'}))


@pytest.fixture
def report(papers, capsys):
    def run(*arguments):
        assert main(["report", *arguments, "--offline", "--format", "json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def standings(document):
    return {package["path"]: package["modes"]["misreported numbers"] for package in document["packages"]}


def save(*folders):
    for folder in folders:
        main(["audit", folder, "--config", os.devnull, "--format", "json", "--output", f"{folder}.json"])
    return [f"{folder}.json" for folder in folders]


def test_every_rule_belongs_to_one_mode():
    assert sorted(rule for mode in MODES for rule in mode.rules) == sorted([*MANUAL, *RETIRED])


def test_not_checked_is_never_clean_and_a_package_has_no_say(report):
    document = report(*PATHS, "--by", "1")
    assert list(standings(document).values()) == ["clean", "not checked", "error", "not checked"]
    assert "no paper (LaTeX" in document["packages"][3]["failure"]
    misreported = document["modes"][0]
    assert [misreported["groups"][name]["shown"]["count"] for name in "ab"] == [0, 1]
    assert "0.9123" in misreported["examples"][0]["evidence"][0]


def varied(name, *findings):
    """The faulty paper's saved report, with its finding as each rule and severity."""
    document = json.loads(Path(save("b/faulty")[0]).read_text())
    first = document["findings"][0]
    document["findings"] = [first | {"rule": rule, "severity": severity} for rule, severity in findings]
    Path(name).write_text(json.dumps(document))
    return name


def test_suspicions_are_kept_apart_and_modes_sorted_by_what_is_shown(report):
    names = [
        varied("slip.json", ("number-mismatch", "error"), ("leakage", "error")),
        varied("leak.json", ("leakage", "error"), ("unmeasured-result", "warning")),
        *(varied(f"doubt{n}.json", ("unmeasured-result", "warning")) for n in range(2)),
        *save("a/bare"),
    ]
    document = report(*names)
    assert document["shown_wrong"]["count"] == 2
    assert [(m["name"], m["shown"]["count"], m["papers"]["warning"]) for m in document["modes"][:3]] == [
        ("leakage", 2, 0),
        ("misreported numbers", 1, 0),
        ("fabricated results", 0, 3),
    ]
    assert {(m["shown"]["total"], sum(m["papers"].values())) for m in document["modes"]} == {(5, 5)}
    assert main(["report", *names, "--output", "risk.md", "--also", "html=risk.html"]) == 0
    for page in (Path("risk.md").read_text(), Path("risk.html").read_text()):
        assert "A fault is shown in 2 of 5 papers" in page
        assert not re.search("≥|at least \\d|lower bound", page)
    markdown = Path("risk.md").read_text()
    assert set(re.findall(r"\(#paper-(\d)\)", markdown)) == set(re.findall(r"### Paper (\d)", markdown))
    assert "- Shown in [slip.json](#paper-1), [leak.json](#paper-2)" in markdown


def test_a_reviewers_concern_counts_under_its_mode_and_only_a_review_clears_a_conclusion(report):
    document = json.loads(Path(save("b/faulty")[0]).read_text())
    document["findings"][0] |= {"rule": "model-concern", "mode": "leakage"}
    task = {"kind": "method", "location": document["findings"][0]["location"], "outcome": "holds"}
    Path("read.json").write_text(json.dumps(document | {"review": {"reviewer": "an agent", "tasks": [task]}}))
    read, unread = (package["modes"] for package in report("read.json", "b/faulty.json")["packages"])
    assert (read["leakage"], read["over-interpretation"]) == ("error", "clean")
    assert unread["over-interpretation"] == "not checked"


def test_each_package_is_audited_with_its_own_review(report, capsys):
    Path("reviews/a").mkdir(parents=True)
    (review := Path("reviews/a/sound.json")).write_text('{"review_version": 99}')
    sound, faulty = report("a/sound", "b/faulty", "--reviews", "reviews")["packages"]
    assert "cannot read the review" in sound["failure"] and faulty["failure"] is None
    assert main(["report", "a/sound", "b/faulty", "--reviews", "reviews", "--output", str(review)]) == 2


def test_the_interval_is_wilsons():
    assert Share(2, 10).interval == pytest.approx((0.0567, 0.5098), abs=1e-4)


def test_saved_reports_with_groups_and_scores_from_a_table(report):
    sound, faulty = save("a/sound", "b/faulty")
    names = [f"{kind}{n}.json" for kind in "sf" for n in range(3)]
    for name in names:
        Path(name).write_text(Path(sound if name[0] == "s" else faulty).read_text())
    rows = [f"{name};{name[0]};{score},5" for name, score in zip(names, (7, 6, 8, 2, 3, 1), strict=True)]
    Path("meta.csv").write_text("\n".join(["Path;Agent;Score", *rows]))
    document = report(*names, "--metadata", "meta.csv", "--by", "agent", "--scores", "score")
    assert document["groups"]["f"]["shown_wrong"]["share"] == 1
    assert document["modes"][0]["mean_score"] == {"shown": 2.5, "clean": 7.5}
    assert document["score_correlation"]["rho"] == pytest.approx(-0.878, abs=1e-3)


def test_the_spreadsheet_holds_no_formula_and_markdown_no_markup(papers):
    name = "=cmd<img src=x>.json"
    Path(save("b/faulty")[0]).rename(name)
    assert main(["report", name, "--output", "risk.csv", "--also", "markdown=risk.md"]) == 0
    (row,) = csv.DictReader(Path("risk.csv").read_text().splitlines())
    assert (row["path"], row["misreported numbers"], row["leakage"]) == (f"'{name}", "error", "clean")
    assert r"\<img" in Path("risk.md").read_text()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--by", "agent"], "--metadata"),
        (["--reviews", "b"], "sound.json"),
        (["--jobs", "0"], "positive"),
        (["--config", "absent.toml"], "absent.toml"),
    ],
)
def test_bad_flags_stop_before_any_audit(papers, capsys, arguments, cause):
    assert main(["report", "a/sound", *arguments]) == 2
    assert cause in capsys.readouterr().err


def test_a_package_that_takes_too_long_costs_only_itself(report):
    document = report("a/sound", *save("b/faulty"), "--timeout", "0.01")
    assert [package["failure"] for package in document["packages"]] == [
        "its audit took more than 0.01 s",
        None,
    ]


def test_an_interrupted_batch_resumes_and_redoes_what_changed(report, monkeypatch):
    saved, seen, examine = save("a/sound", "a/bare", "b/faulty"), [], survey.examine

    def interrupted_once(job):
        seen.append(job.given)
        if len(seen) == 3:
            raise KeyboardInterrupt
        return examine(job)

    monkeypatch.setattr(survey, "examine", interrupted_once)
    assert main(["report", *saved, "--jobs", "1"]) == 130
    Path(saved[1]).write_text(Path(saved[2]).read_text())
    assert list(standings(report(*saved, "--jobs", "1")).values()) == ["clean", "error", "error"]
    assert seen[3:] == saved[1:]


def test_a_cluster_gives_the_same_report_although_a_worker_dies(report):
    from distributed import Client

    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    address, dask = f"tcp://127.0.0.1:{port}", [sys.executable, "-m", "dask"]
    quiet = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    processes = [subprocess.Popen([*dask, "scheduler", "--port", str(port), *quiet])]
    processes += [
        subprocess.Popen([*dask, "worker", address, "--no-nanny", "--nthreads", "1", *quiet]) for _ in "ab"
    ]
    try:
        with Client(address, timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
            command = [
                sys.executable,
                "-m",
                "holdsup",
                "report",
                *PATHS,
                "--format",
                "json",
                "--scheduler",
                address,
            ]
            batch = subprocess.Popen(command, stdout=subprocess.PIPE)
            while batch.poll() is None and not all(client.processing().values()):
                time.sleep(0.02)
            assert batch.poll() is None
            processes[1].kill()
            document = json.loads(batch.communicate(timeout=120)[0])
    finally:
        for process in processes:
            process.kill()
            process.wait()
    assert list(standings(document).values()) == ["clean", "not checked", "error", "not checked"]
    assert [bool(package["failure"]) for package in document["packages"]] == [False, False, False, True]
