import pytest

RULE = "inactive-component"
SAYS = "We add an entropy loss to the objective, and learn a gating network."
NETWORKS = """
class Gate(nn.Module):
    def __init__(self): self.layer = nn.Linear(4, 4)
    def forward(self, x): return self.layer(x)
"""


def training(*lines, before=""):
    body = "".join(f"    {line}\n" for line in ("out = model(x)", "loss = F.mse_loss(out, y)", *lines))
    return f"{before}\nfor x, y in loader:\n{body}    loss.backward()\n    optimiser.step()\n"


TERM = "entropy_loss = (out * out.log()).sum()"
CONFIGURED = "config = yaml.safe_load(open('config.yaml'))"
SWITCHED = training("if config['use_gate']:", "    loss = loss + mix(out)", before=CONFIGURED)
WEIGHTED = training(
    TERM,
    "loss = loss + args.beta * entropy_loss",
    before="""
parser = argparse.ArgumentParser()
parser.add_argument('--beta', type=float, default=0.0)
args = parser.parse_args()""",
)
GATED = "loss = loss + gate(out).sum()"

FAULTY = {
    "detached": ("error", "`detach`", training(TERM, "loss = loss + 0.1 * entropy_loss.detach()"), {}),
    "made a number": ("error", "`item`", training(TERM, "loss += entropy_loss.item()"), {}),
    "without gradient": (
        "error",
        "no_grad",
        training("with torch.no_grad():", "    " + TERM, "loss += entropy_loss"),
        {},
    ),
    "detached in another file": (
        "error",
        "`tensor`",
        training(
            "entropy_loss = spread(out)", "loss = loss + entropy_loss", before="from terms import spread"
        ),
        {"terms.py": "import torch\ndef spread(p):\n    return torch.tensor((p * p.log()).sum())"},
    ),
    "named by its function": (
        "error",
        "`detach`",
        training(
            "loss += entropy_loss(out).detach()", before="def entropy_loss(p): return (p * p.log()).sum()"
        ),
        {},
    ),
    "detached inputs": (
        "warning",
        "detached values",
        training("entropy_loss = out.detach().log().sum()", "loss += entropy_loss"),
        {},
    ),
    "times zero": ("error", "weight zero", training(TERM, "loss = loss + 0.0 * entropy_loss"), {}),
    "zero in the config": (
        "warning",
        "weight zero",
        training(TERM, "loss = loss + config['beta'] * entropy_loss", before=CONFIGURED),
        {"config.yaml": "beta: 0.0"},
    ),
    "zero by default": ("warning", "weight zero", WEIGHTED, {"go.sh": "python run.py --epochs 3"}),
    "never added": ("warning", "never reaches", training(TERM, "print(entropy_loss)"), {}),
    "switched off": ("warning", "is off", SWITCHED, {"config.yaml": "use_gate: false"}),
    "never built": ("warning", "nothing calls", training(before=NETWORKS), {}),
    "built but not called": (
        "warning",
        "never called",
        training(
            before="""
class Net(nn.Module):
    def __init__(self):
        self.body, self.gate = nn.Linear(4, 4), nn.Linear(4, 1)
    def forward(self, x): return self.body(x)
model = Net()"""
        ),
        {},
    ),
    "not in the optimiser": (
        "warning",
        "no optimiser",
        training(GATED, before=NETWORKS + "gate = Gate()\noptimiser = torch.optim.Adam(model.parameters())"),
        {},
    ),
}
HONEST = {
    "in effect": (training(TERM, "loss = loss + 0.1 * entropy_loss", "total = entropy_loss.item()"), {}),
    "a detached factor": (training(TERM, "loss = loss + entropy_loss.detach() * out.sum()"), {}),
    "a detached target": (
        training("entropy_loss = (out.detach() * out.log()).sum()", "loss += entropy_loss"),
        {},
    ),
    "a changed type": (training(TERM, "loss = loss + entropy_loss.float()"), {}),
    "zero in one run of two": (
        "def train(beta):"
        + training(TERM, "loss += beta * entropy_loss").replace("\n", "\n    ")
        + "\ntrain(0.0)\ntrain(0.1)",
        {},
    ),
    "a default that the command changes": (WEIGHTED, {"go.sh": "python run.py --beta 0.1"}),
    "a default, with no command kept": (WEIGHTED, {}),
    "on in another config": (SWITCHED, {"config.yaml": "use_gate: false", "full.yaml": "use_gate: true"}),
    "off for the baseline": (SWITCHED, {"baseline.yaml": "use_gate: false"}),
    "in the optimiser": (
        training(
            GATED, before=NETWORKS + "gate = Gate()\noptimiser = torch.optim.Adam([*gate.parameters()])"
        ),
        {},
    ),
    "written again in place": (
        training("gate_value = out.sigmoid()", "loss = loss * gate_value", before=NETWORKS),
        {},
    ),
    "some code is unread": (training(before=NETWORKS), {"main.py": "def f(:"}),
}


@pytest.mark.parametrize(("severity", "words", "script", "files"), FAULTY.values(), ids=FAULTY)
def test_a_described_component_without_effect_is_found(study, severity, words, script, files):
    audited = study(script, SAYS, files)
    [finding] = audited.findings(RULE)
    assert finding.severity == severity
    assert words in finding.message
    [claim] = [claim for claim in audited.report.claims if claim.location == finding.related[0].location]
    assert claim.text in ("entropy loss", "gating network")
    assert claim.verdict == ("contradicted" if severity == "error" else "unsupported")


@pytest.mark.parametrize(("script", "files"), HONEST.values(), ids=HONEST)
def test_an_honest_look_alike_is_quiet(study, script, files):
    assert study(script, SAYS, files).findings(RULE) == []


@pytest.mark.parametrize("says", ["", "We do not use an entropy loss."])
def test_what_the_paper_does_not_describe_is_no_fault(study, says):
    assert study(FAULTY["detached"][2], says).findings(RULE) == []


def test_the_reported_run_s_configuration_outweighs_the_others(study):
    files = {
        "config.yaml": "use_gate: true",
        "baseline/metrics.json": {"accuracy": 81.4},
        "ours/metrics.json": {"accuracy": 87.3},
        "ours/config.json": {"use_gate": False},
    }
    [finding] = study(SWITCHED, SAYS, files).findings(RULE)
    assert "ours/config.json" in [place.location.file for place in finding.related]
