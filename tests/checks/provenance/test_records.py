import json
import sys

import pytest


def test_an_honest_recorded_study_is_quiet_and_its_record_is_no_result(study):
    study.run()
    report = study.audit().report
    assert [f for f in report.findings if f.severity != "note"] == []
    assert (report.result_files, report.not_checked) == (("results.json",), ())


def test_a_result_edited_to_match_the_paper(study):
    study.run()
    for name in ("results.json", "paper.md"):
        study.edit(name, "0.417", "0.317")
    audited = study.audit()
    assert audited.alarms == [("result-edited", "error")]
    assert audited.verdicts("0.317") == ["unchecked"]


def test_reformatting_a_result_or_running_again_is_no_edit(study):
    study.run()
    study.run()
    results = study.folder / "results.json"
    results.write_text(json.dumps(json.loads(results.read_text()), indent=4, sort_keys=True), newline="\r\n")
    assert study.audit().alarms == []


def test_added_rows_warn_but_a_log_may_grow(study):
    study.run("sh", "-c", "printf 'name,speed\\na,1.25\\n' > more.csv; echo 'loss: 0.25' > train.log")
    study.edit("more.csv", "1.25\n", "1.25\nb,2.5\n")
    study.edit("train.log", "\n", "\ndone\n")
    ((severity, message),) = study.found("result-edited")
    assert (severity, message.startswith("more.csv was added to")) == ("warning", True)
    assert "train.log: its last lines" in study.skipped()


def test_a_result_with_no_run_behind_it(study):
    study.run()
    study.write({"wide/results.json": {"accuracy": 0.891, "loss": 0.388}, "unused.json": {"speed": 1.25}})
    study.edit("paper.md", "0.417 |\n", "0.417 |\n| Wide | 0.891 | 0.388 |\n")
    assert study.found("unrecorded-result") == [
        ("warning", "the paper rests on wide/results.json, which no recorded run wrote")
    ]


@pytest.mark.parametrize(
    ("old", "new", "count"),
    [
        ("accuracy + self.gain", "accuracy - self.gain", 1),
        ('"loss": 0.534', '"loss": 0.5', 1),
        ("import json, time", '"""Train."""\nimport json,   time  # Comment', 0),
        ("    pass", "    print('never entered')\ndef added(): pass", 0),
    ],
)
def test_only_a_change_to_executed_code_counts(study, old, new, count):
    study.write({"other.py": "a = 1"})
    study.run()
    study.write({"other.py": "a = 2"})
    study.edit("train.py", old, new)
    assert study.audit().alarms == [("code-changed", "warning")] * count


def test_a_configuration_named_in_the_command_counts(study):
    study.write({"settings.json": {"depth": 2}})
    study.run(sys.executable, "train.py", "--config=settings.json")
    study.write({"settings.json": {"depth": 3}})
    assert study.found("code-changed")[0][1].startswith("settings.json changed after")


def test_a_component_that_was_built_but_never_used(study):
    study.edit("train.py", "gate.forward(0.812)", "0.874")
    study.run()
    (finding,) = study.audit().findings("never-executed")
    assert finding.message == 'the paper describes "adaptive gate", but no recorded run executed AdaptiveGate'
    assert (finding.location.file, finding.related[0].location.line) == ("paper.md", 3)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("paper.md", "We add an", "We do not use an"),
        ("train.py", "gate = ", "def fast_adaptive_gate(): pass\nfast_adaptive_gate()\ngate = "),
        ("train.py", "gate = ", "layer = dict(adaptive_gate=True)\ngate = "),
        ("train.py", "    pass", "    import numba"),
    ],
)
def test_look_alikes_of_an_unused_component(study, name, old, new):
    study.edit("train.py", "gate.forward(0.812)", "0.874")
    study.edit(name, old, new)
    study.run()
    assert study.found("never-executed") == []


def test_a_component_that_reading_the_code_exposes_is_reported_once(study, audit):
    study.edit("train.py", "gate.forward(0.812)", "0.874")
    study.edit("paper.md", "We add an adaptive gate", "## Method\n\nA contrastive loss is added")
    study.edit("train.py", "plot_curves", "contrastive_loss")
    study.run()
    assert len(study.found("never-executed")) == 1
    training = """
        import torch
        def fit(model, x, y):
            task_loss = torch.nn.functional.cross_entropy(model(x), y)
            contrastive_loss = model(x).pow(2).mean()
            loss = task_loss + contrastive_loss.detach()
            loss.backward()
        fit(torch.nn.Linear(2, 2), torch.ones(1, 2), torch.ones(1))
    """
    audited = audit({"fit.py": training})
    assert (len(audited.findings("inactive-component")), audited.findings("never-executed")) == (1, [])


def test_a_damaged_record_accuses_nobody(study):
    study.run()
    study.write({".holdsup/runs/later.json": "{"})
    study.edit("results.json", "0.417", "0.4171")
    assert study.audit().alarms == []
    assert "later.json: it is not a run record" in study.skipped()
