import io
import json
import sys

import pytest

from holdsup import audit_package
from holdsup.cli import main

PAPER = """
    # Gated mixing

    ## Method

    The two branches are mixed by a learned gate. We train with Adam and a cosine schedule.

    ## Results

    | Model | Accuracy |
    |---|---|
    | Gated | 91.2 |
    | Plain | 88.4 |

    ## Conclusion

    Thanks to the learned gate, the model adapts to each input.
"""
CODE = """
    from torch.optim import Adam
    from torch.optim.lr_scheduler import CosineAnnealingLR

    def mix(a, b):
        weight = 0.5
        return weight * a + (1 - weight) * b

    def fit(model):
        return CosineAnnealingLR(Adam(model.parameters()), 10)
"""
RESULTS = {"gated": {"accuracy": 0.912}, "plain": {"accuracy": 0.884}}


class Reviewing:
    """A small package, and the commands that an agent would run on it."""

    concern = {  # noqa: RUF012
        "mode": "method differs from code",
        "bears_on_result": True,
        "explanation": "The gate is a constant.",
        "says": ["paper.md:5: a learned gate", "paper.md:16: the learned gate"],
        "evidence": ["train.py:5: weight = 0.5"],
    }
    upheld = {"concern": "k1", "stands": True, "bears_on_result": True, "note": "It is."}  # noqa: RUF012

    def __init__(self, root, capsys, monkeypatch):
        self.root, self.file = root, root / ".holdsup" / "review.json"
        self._capsys, self._monkeypatch = capsys, monkeypatch

    def run(self, *arguments, given=None):
        self._monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(json.dumps(given).encode())))
        status = main(list(map(str, arguments)))
        return status, *self._capsys.readouterr()

    def tool(self, name, *flags, **given):
        status, out, err = self.run("tool", name, self.root, *flags, given=given)
        assert status == 0, err
        return json.loads(out)

    def refusal(self, **given):
        (rejected,) = self.tool("submit", **given)["rejected"]
        return rejected["why"]

    def task(self, kind):
        return next(task["task"] for task in self.tool("tasks")["tasks"] if task["task"].startswith(kind))

    def answers(self):
        confirms = {
            "method": {"says": "paper.md:5: two branches", "evidence": ["train.py:6: weight * a +"]},
            "table": {"says": "paper.md:11: Gated", "evidence": ["train.py:4: def mix(a, b)"]},
            "metric": {"says": "paper.md:9: Accuracy", "evidence": ['results.json:1: "accuracy"']},
        }
        tasks = [task["task"] for task in self.tool("tasks")["tasks"]]
        found = ((task, confirms.get(task.partition("-")[0])) for task in tasks)
        return [
            {"task": task, "outcome": "holds", "confirms": [each]}
            if each
            else {"task": task, "outcome": "no claim"}
            for task, each in found
        ]

    def edit(self, name, old, new):
        text = (self.root / name).read_text()
        assert old in text
        (self.root / name).write_text(text.replace(old, new))

    def audit(self, **options):
        return audit_package(self.root, review=self.file, **options)

    def severities(self):
        return [finding.severity for finding in self.audit().findings if finding.rule == "model-concern"]

    def open_kinds(self):
        return [task.kind for task in self.audit().review.tasks if task.outcome == "not reviewed"]


@pytest.fixture
def reviewing(package, capsys, monkeypatch):
    root = package({"paper.md": PAPER, "train.py": CODE, "results.json": RESULTS})
    return Reviewing(root, capsys, monkeypatch)
