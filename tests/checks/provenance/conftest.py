import subprocess
import sys
from dataclasses import replace

import pytest

from holdsup.checks import RULES
from holdsup.core.records.process import Relay
from holdsup.core.records.record import save_run
from holdsup.core.records.recorder import record_run

PAPER = """
    # Gating

    We add an adaptive gate to the network.

    | Method | Accuracy | Loss |
    |---|---|---|
    | Baseline | 0.812 | 0.534 |
    | Gated | 0.874 | 0.417 |
"""
TRAIN = """
    import json, time

    class AdaptiveGate:
        def __init__(self):
            self.gain = 0.062

        def forward(self, accuracy):
            return accuracy + self.gain

    def plot_curves():
        pass

    gate = AdaptiveGate()
    results = {
        "baseline": {"accuracy": 0.812, "loss": 0.534},
        "gated": {"accuracy": gate.forward(0.812), "loss": 0.417, "seconds": time.time() % 1},
    }
    json.dump(results, open("results.json", "w"))
"""


class Study:
    """A small package to run, edit and commit."""

    def __init__(self, package, audit, monkeypatch):
        self.write, self._audit = package, audit
        self.folder = package({"paper.md": PAPER, "train.py": TRAIN})
        monkeypatch.chdir(self.folder)

    def run(self, *command):
        save_run(record_run(command or (sys.executable, "train.py"), self.folder, (), Relay()), self.folder)

    def edit(self, name, old, new):
        text = (self.folder / name).read_text()
        assert old in text
        (self.folder / name).write_text(text.replace(old, new))

    def git(self, *arguments):
        author = ("-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgSign=false")
        return subprocess.check_output(["git", *author, *arguments], cwd=self.folder, text=True).strip()

    def commit(self):
        self.git("add", "--all")
        self.git("commit", "--quiet", "--message", "Change")
        return self.git("rev-parse", "HEAD")[:8]

    def audit(self, **options):
        """Without the rules that read code, which rightly object to the script's typed-in results."""
        audited, on_code = (
            self._audit({}, **options),
            {rule.NAME for rule in RULES if ".code." in rule.__name__},
        )
        kept = tuple(finding for finding in audited.report.findings if finding.rule not in on_code)
        audited.report = replace(audited.report, findings=kept)
        return audited

    def found(self, rule, **options):
        return [(finding.severity, finding.message) for finding in self.audit(**options).findings(rule)]

    def skipped(self, **options):
        return " ".join(f"{n.subject}: {n.reason}" for n in self.audit(**options).report.not_checked)


@pytest.fixture
def study(package, audit, monkeypatch):
    return Study(package, audit, monkeypatch)
