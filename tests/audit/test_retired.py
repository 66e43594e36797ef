import json
from pathlib import Path

from holdsup.cli import main
from holdsup.reports.risk.modes import mode_of

FIXTURES = Path(__file__).parents[2] / "fixtures"
CONFIGURATION = """
[severity]
causal-wording = "off"

[[waivers]]
rule = "unbacked-record"
reason = "the leaderboard is public"
"""


def test_a_configuration_that_names_a_retired_rule_opens_and_passes(tmp_path):
    (tmp_path / "holdsup.toml").write_text(CONFIGURATION)
    flags = ["--config", str(tmp_path / "holdsup.toml"), "--fail-on", "warning"]
    assert main(["audit", str(FIXTURES / "clinic_sound"), *flags]) == 0


def test_a_saved_finding_of_a_retired_rule_is_shown_under_its_failure_mode(tmp_path, capsys):
    saved = tmp_path / "report.json"
    main(["audit", str(FIXTURES / "clinic_faulty"), "--format", "json", "--output", str(saved)])
    report = json.loads(saved.read_text())
    report["findings"] = [report["findings"][0] | {"rule": "causal-wording", "message": "depth drives it"}]
    saved.write_text(json.dumps(report))
    assert main(["report", str(saved), "--format", "markdown"]) == 0
    assert "depth drives it" in capsys.readouterr().out
    assert mode_of("causal-wording").name == "over-interpretation"


def test_explaining_a_retired_rule_says_that_it_is_gone(capsys):
    assert main(["explain", "false-trend"]) == 0
    assert "no longer" in capsys.readouterr().out
