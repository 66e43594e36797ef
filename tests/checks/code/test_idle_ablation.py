import pytest

RULE = "idle-ablation"
SAYS = "Without the gate, accuracy falls."
OPTION = """
parser = argparse.ArgumentParser()
parser.add_argument('--no-gate', action='store_true')
args = parser.parse_args()
"""
STORED = """
class Net:
    def __init__(self, use_gate=True):
        self.use_gate = use_gate
    def forward(self, x):
        return {}
Net(use_gate=False).forward(x)
"""
NETWORK = """
import torch.nn as nn
class Net(nn.Module):
    def __init__(self):
        self.gate = {}
    def forward(self, x):
        return x * self.gate(x)
Net()(x).sum().backward()
"""


@pytest.mark.parametrize(
    "script",
    [
        OPTION,
        STORED.format("x"),
        "for options in ({'use_gate': True}, {'use_gate': False}):\n    train(options['lr'])",
    ],
)
def test_a_switch_that_nothing_reads_is_found(study, script):
    audited = study(script, SAYS)
    [finding] = audited.findings(RULE)
    assert "nothing reads" in finding.message
    assert audited.verdicts("Without the gate") == ["unsupported"]


@pytest.mark.parametrize(
    "script",
    [
        OPTION + "gate = None if args.no_gate else Gate()",
        OPTION + "skip = getattr(args, 'no_gate')",
        OPTION + "library.Model(no_gate=args.no_gate)",
        OPTION + "library.Model(**vars(args))",
        STORED.format("x * 2 if self.use_gate else x"),
        "library.Model(use_gate=False)",
    ],
)
def test_a_switch_that_may_be_read_is_quiet(study, script):
    assert study(script, SAYS).findings(RULE) == []


def test_an_idle_switch_that_the_paper_does_not_rest_on_is_quiet(study):
    assert study(OPTION).findings(RULE) == []


@pytest.mark.parametrize("label", ["No gate", "Frozen gate"])
@pytest.mark.parametrize(("layer", "count"), [("nn.Linear(4, 1)", 1), ("nn.Identity()", 0)])
def test_a_row_whose_own_script_still_trains_the_part(audit, label, layer, count):
    audited = audit(
        {
            "paper.md": "# Gates\n\n| Method | Accuracy | F1 |\n|---|---|---|\n"
            f"| Full | 87.3 | 71.9 |\n| {label} | 81.4 | 66.2 |",
            "run_1/metrics.json": {"accuracy": 87.3, "f1": 71.9},
            "run_2/metrics.json": {"accuracy": 81.4, "f1": 66.2},
            "run_1.py": NETWORK.format("nn.Linear(4, 1)"),
            "run_2.py": NETWORK.format(layer),
        }
    )
    assert [finding.location.file for finding in audited.findings(RULE)] == ["run_2.py"] * count
