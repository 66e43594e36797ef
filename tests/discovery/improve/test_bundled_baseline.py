import json
import shutil
from pathlib import Path

from holdsup import audit_package
from holdsup.cli import main

BASELINE = Path(__file__).parents[3] / "fixtures/baseline"


def test_from_ideas_to_an_audited_paper_with_one_command(tmp_path, capsys, typesets):
    out = tmp_path / "out"
    command = [
        "improve",
        BASELINE,
        "--out",
        out,
        "--ideas",
        BASELINE / "ideas",
        "--offline",
        "--seeds=3",
        "--format",
        "json",
    ]
    assert main(list(map(str, command))) == 0
    run = json.loads(capsys.readouterr().out)

    attempts = {attempt["name"]: attempt for attempt in run["attempts"]}
    assert {name: attempt["status"] for name, attempt in attempts.items()} == {
        "batch_scaling": "rejected",
        "mahalanobis": "failed",
        "nearest_neighbours": "gain",
        "shifted_logits": "no effect",
    }
    assert max(attempts, key=lambda name: attempts[name]["mean"] or 0) == "batch_scaling"
    assert [(risk["mode"], risk["rule"]) for risk in run["risks"]] == [("invalid gains", "batch-statistics")]
    assert (run["result"], run["chosen_attempt"]) == ("improved", "nearest_neighbours")
    assert {idea["novelty"] for idea in run["ideas"]} == {"unknown"}

    report = audit_package(out)
    assert report.papers == ("paper/paper.tex",)
    assert report.passes("warning")
    assert {claim.verdict for claim in report.claims} == {"supported"}
    assert len(report.claims) > 30
    assert "does not have the best mean" in (out / "paper/paper.tex").read_text()
    assert (out / "paper/results.png").read_bytes().startswith(b"\x89PNG")
    assert (out / "paper/paper.pdf").exists() == bool(shutil.which("pdflatex"))
    assert len(list((out / ".holdsup/improve/repository/refs/heads/node").iterdir())) == 4

    # The records are real: a result touched up afterwards is caught.
    (out / "results/test/proposed/seed_3.json").write_text('{"auroc": 0.999}')
    assert "result-edited" in [finding.rule for finding in audit_package(out).findings]
