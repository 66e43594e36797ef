import pytest

from holdsup import HoldsupError
from holdsup.cli import main

WRONG = {"0.912": "0.952"}


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ("min_check = 0.5", 'unknown key "min_check"; did you mean "min_checked"?'),
        ('[[waivers]]\nrule = "wrong-bold"\nreasons = "x"', 'in waivers.0; did you mean "reason"?'),
        ('[[waivers]]\nrule = "wrong-bold"', "'reason' is a required property"),
        ('[[waivers]]\nrule = "wrong-bold"\nreason = " "', "waivers.0.reason: it needs words"),
        ('[severity]\nwrong_bold = "off"', 'did you mean "wrong-bold"?'),
        ('[directions]\nscore = "up"', "directions.score: 'up' is not one of"),
        ("min_checked = 80", "min_checked: 80 is greater than the maximum of 1"),
        ("version = 2", "version: 1 was expected"),
        (r'paper = "out\main.md"', "write paths with /"),
        ("paper = ", "is not valid TOML"),
        ('results = ["../elsewhere"]', "outside the package"),
        ('paper = "/etc/*.md"', "outside the package"),
    ],
)
def test_a_bad_configuration_names_its_cause(gate, config, message):
    with pytest.raises(HoldsupError) as raised:
        gate(config)
    assert message in str(raised.value)


def test_a_link_does_not_take_the_configured_paper_out_of_the_package(gate, tmp_path):
    (tmp_path / "private.md").write_text("The score is 0.5.")
    (tmp_path / "package").mkdir()
    (tmp_path / "package" / "link.md").symlink_to(tmp_path / "private.md")
    with pytest.raises(HoldsupError, match="outside the package"):
        gate('paper = "l*.md"')


@pytest.mark.parametrize(
    "saved",
    [
        "paper = 'out/a.md'\r\n".encode("utf-8-sig"),
        "paper = 'out/a.md'\r\n".encode("utf-16"),
        b"```toml\npaper = 'out/a.md'\n```\n",
        rb"paper = 'out\a.md'",
    ],
    ids=["Notepad", "PowerShell", "fenced", "backslashes"],
)
def test_a_configuration_as_people_save_it(gate, saved):
    assert gate(saved, files={"out/a.md": "Nothing."}).report.papers == ("out/a.md",)


def test_a_no_break_space_is_named(gate):
    with pytest.raises(HoldsupError, match="no-break space"):
        gate("min_checked =\u00a00.5")


def test_settings_in_pyproject(gate):
    audited = gate(
        edits=WRONG, files={"pyproject.toml": '[tool.holdsup.severity]\nnumber-mismatch = "warning"'}
    )
    assert audited.alarms == [("number-mismatch", "warning")]
    assert audited.report.configuration[-1] == "pyproject.toml sets number-mismatch to warning"


def test_the_paper_is_the_configured_one(gate):
    assert gate('paper = "notes.md"', files={"notes.md": "Nothing."}).report.papers == ("notes.md",)


def test_a_rule_that_is_off_is_listed_as_not_checked(gate):
    report = gate('[severity]\nnumber-mismatch = "off"', WRONG).report
    assert report.passes()
    assert [item.subject for item in report.not_checked] == ["number-mismatch"]


@pytest.mark.parametrize(
    ("ours", "baseline", "passes"), [("run_2", "run_1", True), ("run_1", "run_2", False)]
)
def test_a_name_holds_a_row_to_its_run(gate, ours, baseline, passes):
    assert gate(f'[names]\nOurs = "{ours}"\nBaseline = "{baseline}"').report.passes() == passes


def test_a_name_for_a_run_that_is_not_there(gate):
    assert "run_9, a name that no result has" in gate('[names]\nOurs = "run_9"').report.not_checked[0].reason


def test_an_unbound_claim_shows_the_line_that_settles_it(audit):
    files = {
        "paper.md": "| Model | Wins |\n|-|-|\n| Ours | 12.35 |",
        "r.json": {"a7": {"wins": 14.25}, "b2": {"wins": 9.75}},
    }
    assert 'add "Ours" = "ITS_NAME_IN_THE_LOGS" under [names]' in audit(files).claim("12.35").reason
    assert audit({"holdsup.toml": '[names]\n"Ours" = "a7"'}).verdicts("12.35") == ["contradicted"]


@pytest.mark.parametrize(("way", "verdict"), [("higher", "supported"), ("lower", "unsupported")])
def test_a_direction_settles_a_comparison(gate, way, verdict):
    claim = "Our method outperforms the baseline in score on Tides."
    assert '"score" = "higher" or "lower"' in gate(more=claim).claim("outperforms").reason
    assert gate(f'[directions]\nscore = "{way}"', more=claim).verdicts("outperforms") == [verdict]


@pytest.mark.parametrize(("least", "alarms"), [(0.85, 0), (0.9, 1)])
def test_a_least_share_of_results_checked(gate, least, alarms):
    audited = gate(f"min_checked = {least}", more="The purity is 41.37.")
    assert audited.alarms == [("too-little-checked", "error")] * alarms


@pytest.mark.parametrize(("files", "alarms"), [({}, 0), ({"scores.pkl": b"\x80"}, 1)])
def test_strict_fails_when_a_check_could_not_run(gate, files, alarms):
    assert gate(files=files).alarms == []
    assert gate(files=files, strict=True).alarms == [("incomplete-audit", "error")] * alarms


def test_init_writes_a_configuration_that_loads_even_uncommented(gate, tmp_path):
    gate()
    root = tmp_path / "package"
    assert main(["init", str(root)]) == 0
    assert main(["init", str(root)]) == 2
    lines = (root / "holdsup.toml").read_text().splitlines()
    assert 'paper = "paper.md"' in lines
    settings = [line.removeprefix("# ") if " = " in line or "[[" in line else line for line in lines]
    audited = gate("\n".join(settings), files={"more/results/a.json": {}})
    assert audited.alarms == [("stale-waiver", "warning")]
