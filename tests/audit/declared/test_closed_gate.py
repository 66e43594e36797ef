import pytest

TWO = "Brisk reaches 91.1% accuracy. Its robustness score is 0.738."
SWAPPED = """### Accuracy

| Model | Accuracy | Loss |
|---|---|---|
| Brisk | 93.4 | 0.389 |
| Baseline | 85.3 | 0.447 |
"""
COVERING = """[[table]]
file = "paper.md"
at = "Accuracy"
source = 'mean(read("runs/*.json", "/$m", model="$x"))'
rows = { Brisk = { x = "brisk" }, Baseline = { x = "baseline" } }
columns = { Accuracy = { m = "accuracy" }, Loss = { m = "loss" } }
cells = { Brisk = { Accuracy = 'read("other.json", "/value")' } }
"""


def test_a_result_with_no_source_is_an_error_once_there_are_sources(audit, files, claim):
    assert audit(files(TWO)).report.passed
    audited = audit(files(TWO + " We train for 20 epochs.", claim("reaches {}", "mean($brisk)")))
    [finding] = audited.findings("missing-source")
    assert (finding.severity, finding.location) == ("error", audited.claim("0.738").location)


@pytest.mark.parametrize(
    ("options", "severity"),
    [
        ({}, "note"),
        ({"require_sources": True}, "error"),
        ({"require_sources": True, "trust_author": True}, "note"),
    ],
)
def test_a_skip_is_listed_and_counts_as_a_waiver_when_sources_are_required(
    audit, files, claim, options, severity
):
    entries = claim("reaches {}", "mean($brisk)") + claim("score is {}", more="skip = 'read off a plot'")
    audited = audit(files(TWO, entries), **options)
    [finding] = audited.findings("missing-source")
    assert (finding.severity, audited.claim("0.738").verdict) == (severity, "unchecked")
    assert "read off a plot" in finding.message


def test_the_caller_can_insist_on_the_file_and_name_it(audit, files, claim, tmp_path):
    given = files("Brisk reaches 91.1% accuracy.")
    assert audit(given, require_sources=True).alarms == [("missing-source", "error")]
    (tmp_path / "own.toml").write_text(claim("reaches {}", 'mean(read("runs/brisk*", "/accuracy"))'))
    assert audit(given, require_sources=True, sources=tmp_path / "own.toml").alarms == []


@pytest.mark.parametrize("cell", ["""Accuracy = 'read("other.json", "/value")'""", "skip"])
def test_neither_a_source_nor_a_skip_clears_an_error_unless_the_author_is_trusted(audit, files, cell):
    entry = COVERING if cell != "skip" else '[[table]]\nfile = "paper.md"\nat = "Accuracy"\nskip = "old"\n'
    given = files(SWAPPED.replace("93.4", "95.2"), entry) | {"other.json": {"value": 0.952}}
    audited = audit(given)
    assert (audited.claim("95.2").verdict, audited.claim("95.2").basis) == ("contradicted", "found")
    assert not audited.report.passed
    assert audit(given, trust_author=True).claim("95.2").verdict == (
        "unchecked" if cell == "skip" else "supported"
    )


def test_sources_settle_a_paper_that_holdsup_could_not_place(audit, files, claim):
    text = "The pace is 1.068 as fast."
    assert audit(files(text)).alarms == [("nothing-checked", "error")]
    assert audit(files(text, claim("pace is {}", "mean($brisk) / mean($base)"))).alarms == []


@pytest.mark.parametrize(
    ("text", "source", "doubt"),
    [
        (
            "It reaches 93.4%.",
            'read("runs/*", "/accuracy", model="brisk", seed=2)',
            "leaves out seed 0, seed 1",
        ),
        ("Over three seeds it reaches 93.4%.", 'read("runs/brisk_2.json", "/accuracy")', "takes seed 2"),
        ("With seed 2 it reaches 93.4%.", 'read("runs/brisk_2.json", "/accuracy")', ""),
        ("It reaches 92.3%.", 'mean(read("runs/brisk*", "/accuracy", seed=[0, 2]))', "leaves out seed 1"),
        ("Over two seeds it reaches 92.3%.", 'mean(read("runs/brisk*", "/accuracy", seed=[0, 2]))', ""),
        ("It reaches 93.4%.", "max($brisk)", "takes the highest"),
        ("At best it reaches 93.4%.", "max($brisk)", ""),
        ("Baseline reaches 91.1%.", "mean($brisk)", 'reads "brisk", and the text names "baseline"'),
        ("Unlike Baseline, Brisk reaches 91.1%.", "mean($brisk)", ""),
    ],
)
def test_a_source_that_is_not_what_the_words_say_is_doubted(audit, files, claim, text, source, doubt):
    findings = audit(files(text, claim("reaches {}", source)), trust_author=True).findings("doubtful-source")
    assert [(f.severity, doubt in f.message) for f in findings] == [("warning", True)] * bool(doubt)


@pytest.mark.parametrize(
    ("text", "is_needed"),
    [
        ("The other reached 0.500 there.", True),
        ("| Test | Observation |\n|---|---|\n| Pace | it starts 1.75x as often as we had thought |", True),
        ("It then takes 5 ms.", True),
        ("That is above chance = 0.22.", True),
        ("We use a dropout of 0.25.", False),
        ("Smith et al. (2020) report 77.4% accuracy.", False),
    ],
)
def test_wording_does_not_excuse_a_decimal(audit, files, claim, text, is_needed):
    audited = audit(files(f"Brisk reaches 91.1% accuracy.\n\n{text}", claim("reaches {}", "mean($brisk)")))
    assert audited.alarms == [("missing-source", "error")] * is_needed


def test_a_measure_that_is_typed_in_the_code_is_doubted(audit, files, claim):
    given = files(
        "It reaches an accuracy of 0.951.", claim("accuracy of {}", 'setting("run.py", "accuracy")')
    )
    audited = audit(given | {"run.py": "import table\ntable.add(accuracy=0.951)\n"}, trust_author=True)
    assert "typed in the code" in audited.findings("doubtful-source")[0].message


def test_a_test_on_chosen_seeds_is_doubted(audit, files, claim):
    entry = claim("always wins", 'all(read("runs/brisk_2.json", "/accuracy") > $base)')
    assert audit(files("Brisk always wins.", entry)).alarms == [("doubtful-source", "warning")]


@pytest.mark.parametrize(("said", "alarms"), [("We drop a warm-up.", 0), ("", 1)])
def test_the_first_steps_may_be_left_out_as_a_warm_up(audit, files, claim, said, alarms):
    given = files(
        f"It runs at 7.25. {said}", claim("runs at {}", 'mean(read("t.csv", "tx", ts=range(1, 3)))')
    )
    audited = audit(given | {"t.csv": "ts,tx\n0,1.5\n1,7.0\n2,7.5\n"})
    assert audited.alarms == [("doubtful-source", "warning")] * alarms


def test_output_in_an_agents_history_supports_with_a_warning(audit, files, claim):
    given = files("Its recall is 0.612.", claim("recall is {}", 'line("chat.json", "recall: {}")'))
    audited = audit(given | {"chat.json": [{"name": "executor", "content": "recall: 0.612"}]})
    assert (audited.verdicts("0.612"), audited.alarms) == (["supported"], [("doubtful-source", "warning")])
