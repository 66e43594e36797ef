import pytest

SOURCES = {
    "a configuration": {"results/gated/config.yaml": "lr: 0.003\nbatch_size: 64\n"},
    "a snapshot": {"results/gated/train.py": "opt = AdamW(model.parameters(), lr=3e-3)\nbatch_size = 64\n"},
    "option defaults": {
        "train.py": 'p.add_argument("--lr", default=3e-3)\np.add_argument("--batch-size", default=64)\n'
    },
    "a shell script": {"run.sh": "python train.py --lr 3e-3 --batch-size=64\n"},
}


@pytest.mark.parametrize("files", SOURCES.values(), ids=SOURCES)
def test_stated_settings_against_where_they_are_set(study, files):
    audited = study("We train with a learning rate of 0.01 and a batch size of 64.", files=files)
    assert audited.verdicts("0.01", "64") == ["contradicted", "supported"]
    assert audited.alarms == [("setting-mismatch", "warning")]


def test_the_reported_run_counts_and_not_a_later_one(study):
    files = {"results/gated/train.py": "lr = 0.003\n", "results/retry/train.py": "lr = 0.01\n"}
    (finding,) = study("We use a learning rate of 0.01.", files=files).findings("setting-mismatch")
    assert "results/retry/train.py:1, which is not reported" in finding.message


def test_a_setting_that_the_package_does_not_record_is_not_accused(study):
    audited = study("We use a learning rate of 0.01.", files={"train.py": "batch_size = 64\n"})
    assert audited.alarms == []


@pytest.mark.parametrize(("stated", "verdict"), [("AdamW", "supported"), ("Adam", "contradicted")])
def test_the_optimiser(study, stated, verdict):
    files = {"train.py": "import torch\nopt = torch.optim.AdamW(model.parameters())\n"}
    assert study(f"We train with the {stated} optimizer.", files=files).verdicts(stated) == [verdict]


def test_labels_in_a_plotting_script_name_the_runs(audit):
    files = {f"run_{n}/out.json": {"loss": loss} for n, loss in enumerate((0.412, 0.377))}
    files["plot.py"] = 'labels = {"run_0": "Narrow", "run_1": "Wide"}\n'
    paper = "| Model | Loss |\n|-|-|\n| Narrow | 0.377 |\n| Wide | 0.412 |"
    assert audit({"paper.md": paper, **files}).alarms == [("misplaced-number", "error")]


def test_code_that_the_paper_prints(study):
    audited = study("```python\nopt = AdamW(lr=1e-2)\nbatch_size = 64\n```", files=SOURCES["a snapshot"])
    assert audited.verdicts("1e-2", "64") == ["contradicted", "supported"]


def test_the_setting_of_another_stage_does_not_refute(study):
    files = {"results/gated/config.yaml": "finetune_epochs: 20\nbest_epoch: 7\n"}
    assert study("We train for 100 epochs.", files=files).alarms == []
