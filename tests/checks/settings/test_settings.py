import pytest

SOURCES = {
    "a configuration": {"results/gated/config.yaml": "lr: 0.003\nbatch_size: 64\n"},
    "a snapshot": {
        "results/gated/train.py": "opt = AdamW(model.parameters(), lr=3e-3)\nload(batch_size=64)\n"
    },
    "option defaults": {
        "train.py": "import argparse\np = argparse.ArgumentParser()\n"
        'p.add_argument("--lr", default=3e-3)\np.add_argument("--batch-size", default=64)\n'
        "args = p.parse_args()\nfit(args.lr, args.batch_size)\n"
    },
    "a shell script": {"run.sh": "python train.py --lr 3e-3 --batch-size=64\n"},
}


@pytest.mark.parametrize("files", SOURCES.values(), ids=SOURCES)
def test_stated_settings_against_where_they_are_set(study, files):
    audited = study("We train with a learning rate of 0.01 and a batch size of 64.", files=files)
    assert audited.verdicts("0.01", "64") == ["unsupported", "supported"]
    assert audited.alarms == [("setting-mismatch", "warning")]


def test_the_reported_run_counts_and_not_a_later_one(study):
    files = {"results/gated/train.py": "fit(lr=0.003)", "results/retry/train.py": "fit(lr=0.01)"}
    (finding,) = study("We use a learning rate of 0.01.", files=files).findings("setting-mismatch")
    assert "0.01 is set in results/retry/train.py" in finding.message


def test_a_setting_that_the_package_does_not_record_is_not_accused(study):
    audited = study("We use a learning rate of 0.01.", files={"train.py": "load(batch_size=64)"})
    assert audited.alarms == []


@pytest.mark.parametrize(("stated", "verdict"), [("AdamW", "supported"), ("Adam", "unsupported")])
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
    assert audited.verdicts("1e-2", "64") == ["unsupported", "supported"]


def test_the_setting_of_another_stage_does_not_refute(study):
    files = {"results/gated/config.yaml": "finetune_epochs: 20\nbest_epoch: 7\n"}
    assert study("We train for 100 epochs.", files=files).alarms == []


SPELLINGS = {
    "unpacked": ("We use a discount of 0.97.", "0.97", "discount, steps = 0.97, 10\nfit(discount)"),
    "a product": ("We use a buffer of 16384 entries.", "16384", "buffer = 2**14\nfit(buffer)"),
    "a field": (
        "We use a momentum of 0.35.",
        "0.35",
        "class C:\n momentum: float = field(default=0.35)\nfit(C().momentum)",
    ),
    "by position": ("We use a momentum of 0.35.", "0.35", "def fit(momentum): pass\nfit(0.35)"),
    "in a lambda": (
        "We warm up for 50 steps.",
        "50",
        "warmup_steps = 50\nLambdaLR(lambda s: s / warmup_steps)",
    ),
    "a period": ("We evaluate every 500 steps.", "500", "if step % 500 == 0: evaluate()"),
    "a seed with an offset": ("We use seed 1337.", "1337", "torch.manual_seed(1337 + offset)"),
    "a layer": ("The probe has 96 units.", "96", "layer = nn.Linear(size, 96)"),
    "a comparison": ("We use a confidence threshold of 0.65.", "0.65", "kept = confidence > 0.65"),
    "one of the seeds": (
        "We use four random seeds (11, 12, 13, 14).",
        "11",
        "for seed in [11, 12, 13, 14]: fit(seed)",
    ),
}


@pytest.mark.parametrize(("says", "number", "script"), SPELLINGS.values(), ids=SPELLINGS)
def test_a_setting_is_confirmed_however_the_code_spells_it(study, says, number, script):
    assert study(says, files={"train.py": script}).verdicts(number) == ["supported"]


@pytest.mark.parametrize(("seeds", "is_confirmed"), [("[11, 12, 13, 14]", True), ("[4, 5]", False)])
def test_the_number_of_seeds_is_the_length_of_their_list(audit, seeds, is_confirmed):
    audited = audit({"paper.md": "We use 4 random seeds.", "train.py": f"for seed in {seeds}: fit(seed)"})
    assert (audited.verdicts("4") == ["supported"]) is is_confirmed


def test_seeds_in_the_code_do_not_outweigh_the_logs(study):
    audited = study("We use 4 random seeds.", files={"train.py": "for seed in [11, 12, 13, 14]: fit(seed)"})
    assert audited.verdicts("4") == ["contradicted"]


@pytest.mark.parametrize(
    ("calls", "verdict"),
    [("fit(lr=0.003)", "unsupported"), ("fit(lr=0.003)\nfit()", "supported"), ("fit(**given)", None)],
)
def test_a_default_counts_only_if_some_call_leaves_it(study, calls, verdict):
    files = {"train.py": f"def fit(lr=0.01): pass\n{calls}"}
    assert study("We use a learning rate of 0.01.", files=files).verdicts("0.01") == [verdict]


def test_an_option_may_have_been_passed_as_the_notes_say(study):
    files = {**SOURCES["option defaults"], "notes.txt": "Started with python train.py --lr 0.01"}
    assert study("We use a learning rate of 0.01.", files=files).alarms == []


def test_a_method_named_after_a_setting_is_not_accused(audit):
    paper = "| Method | AUROC |\n|-|-|\n| Dropout | 0.71 |\n| Entropy | 0.64 |"
    assert audit({"paper.md": paper, "train.py": "fit(dropout=0.1)"}).findings("setting-mismatch") == []


@pytest.mark.parametrize(
    ("script", "found"),
    [
        ("class Clipped(torch.optim.Adam): pass\nClipped(weights)", 1),
        ("probe = Adam(weights)\narguments = TrainingArguments('out')", 0),
        ("probe = Adam(weights)\nfit(optim='adamw_torch')", 0),
    ],
)
def test_an_optimiser_that_a_subclass_or_a_library_makes(study, script, found):
    audited = study("We train with the AdamW optimizer.", files={"train.py": script})
    assert len(audited.findings("optimiser-mismatch")) == found


def test_the_range_of_a_sweep_is_not_held_to_one_setting(study):
    files = {"results/gated/train.py": "fit(dropout=0.25)"}
    assert study("We sweep the dropout from 0.1 to 0.9.", files=files).alarms == []
    assert study("We use a dropout of 0.1.", files=files).alarms == [("setting-mismatch", "warning")]


IDLE = {
    "never used": "dropout = 0.35",
    "only printed": "dropout = 0.35\nprint(dropout)",
    "in a function that nothing calls": "def old():\n    fit(dropout=0.35)\nfit()",
    "a plot's": "import matplotlib.pyplot as plt\ndropout = 0.35\nplt.axvline(dropout)",
}


@pytest.mark.parametrize("script", IDLE.values(), ids=IDLE)
def test_a_literal_that_no_run_uses_supports_nothing(study, script):
    assert "supported" not in study("We use a dropout of 0.35.", files={"train.py": script}).verdicts("0.35")


@pytest.mark.parametrize("used", [0.0014, 0.1, 0.00001])
def test_a_setting_is_neither_rounded_nor_a_percentage(study, used):
    audited = study("We use a learning rate of 0.001.", files={"train.py": f"fit(lr={used})"})
    assert audited.alarms == [("setting-mismatch", "warning")]


def test_each_verdict_shows_its_source(study):
    script = "def probe():\n    Adam(lr=0.1)\ndef main():\n    Adam(lr=0.003)\nprobe()\nmain()"
    audited = study("We train with Adam at a learning rate of 0.003.", files={"train.py": script})
    assert [claim.source for claim in audited.report.claims if claim.kind == "setting"] == [
        'calls("train.py", "Adam")',
        'setting("train.py", "lr", function="main")',
    ]


def drifted(main):
    runs = {"final": (main, 0.8125), "trial": ("use_cache: true\nnum_prompts: 640", 0.7031)}
    files = {f"runs/{name}/config.yaml": config for name, (config, _) in runs.items()}
    return files | {f"runs/{name}/scores.json": {"recall": recall} for name, (_, recall) in runs.items()}


@pytest.mark.parametrize(
    "says", ["We score 640 prompts.", "The cache was switched on.", "We ran with the cache."]
)
@pytest.mark.parametrize(
    ("config", "verdict"),
    [
        ("use_cache: false\nnum_prompts: 320", "unsupported"),
        ("use_cache: true\nnum_prompts: 640", "supported"),
    ],
)
def test_an_unreported_run_does_not_speak_for_the_reported_one(audit, says, config, verdict):
    audited = audit({"paper.md": f"{says} The final run has a recall of 0.8125.", **drifted(config)})
    assert [claim.verdict for claim in audited.report.claims if claim.kind == "setting"] == [verdict]


def test_a_run_that_the_sentence_names_speaks_for_itself(audit):
    paper = "The trial had 640 prompts. The final run has a recall of 0.8125."
    assert audit({"paper.md": paper, **drifted("num_prompts: 320")}).verdicts("640") == ["supported"]


@pytest.mark.parametrize(("logged", "verdict"), [(4, "unsupported"), (12, "supported")])
def test_the_log_of_an_earlier_model(audit, logged, verdict):
    files = {"run.py": "fit(num_heads=12)", "run.log": f"Namespace(num_heads={logged})\ntest_recall: 0.8125"}
    paper = "The encoder has 12 heads. Its test recall is 0.8125."
    assert audit({"paper.md": paper, **files}).verdicts("12") == [verdict]


def test_a_number_typed_into_a_plotting_script_supports_nothing(study):
    audited = study("We use 640 prompts.", files={"make_figures.py": "draw(num_prompts=640)"})
    assert "supported" not in audited.verdicts("640")


@pytest.mark.parametrize(
    "says",
    [
        "We time inference at batch size 1.",
        "In round two, 3 trials vary dropout.",
        "It fell in all epochs: −0.41.",
    ],
)
def test_a_number_beside_the_name_of_a_setting(study, says):
    assert study(says, files={"train.py": "fit(batch_size=32, dropout=0.1, epochs=9)"}).alarms == []


def test_a_paper_with_experiments_of_several_sizes(study):
    assert study("We use 3 seeds. A separate audit has 6 seeds, and 4/9 seeds diverge.").alarms == []


@pytest.mark.parametrize("source", ['setting("train.py", "lr")', 'read("config.yaml", "/lr")'])
def test_a_declared_setting_is_not_rounded_either(audit, source):
    declared = f"version = 1\n[[claim]]\nfile = 'paper.md'\nat = 'a pace of {{}}'\nsource = '{source}'"
    files = {"train.py": "fit(lr=1.5e-3)", "config.yaml": "lr: 0.0015", "holdsup.sources.toml": declared}
    assert audit({"paper.md": "We use a pace of 0.002.", **files}).verdicts("0.002") == ["contradicted"]


def test_the_limit_of_an_axis_does_not_shield_a_wrong_number(audit):
    files = {"out/scores.json": {"precision": 0.6412, "recall": 0.5523}, "out/chart.json": {"y_max": 0.61}}
    audited = audit({"paper.md": "The model has a precision of 0.641. Its recall is 0.61.", **files})
    assert audited.verdicts("0.61") == ["contradicted"]
