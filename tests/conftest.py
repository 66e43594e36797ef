import json
import textwrap

import pytest

from holdsup import audit_package


@pytest.fixture(autouse=True)
def strict_and_private(monkeypatch, tmp_path_factory):
    """An internal error fails the test, and nothing is written to the user's own folders."""
    monkeypatch.setenv("HOLDSUP_TRACEBACK", "1")
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("XDG_CACHE_HOME", str(home / "cache"))
    monkeypatch.setenv("XDG_STATE_HOME", str(home / "state"))


@pytest.fixture
def package(tmp_path):
    """Write files into a fresh folder and return it. Text is dedented, and data is saved as JSON."""

    def write(files):
        for name, content in files.items():
            path = tmp_path / "package" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, bytes):
                path.write_bytes(content)
            else:
                text = (
                    textwrap.dedent(content).lstrip("\n") if isinstance(content, str) else json.dumps(content)
                )
                path.write_text(text, encoding="utf-8")
        return tmp_path / "package"

    return write


class Audited:
    def __init__(self, report):
        self.report = report

    def findings(self, rule):
        return [finding for finding in self.report.findings if finding.rule == rule]

    @property
    def alarms(self):
        """The rule and severity of each error and warning. Many tests' papers need make no claim."""
        findings = (finding for finding in self.report.findings if finding.rule != "no-claims")
        return [(f.rule, f.severity) for f in findings if f.severity != "note"]

    def claim(self, text):
        """The first claim with this text, or None."""
        return next((claim for claim in self.report.claims if claim.text == text), None)

    def verdicts(self, *texts):
        """A claim that is unchecked because its rule only warns of a contradiction is "doubtful"."""
        claims = map(self.claim, texts)
        return [claim and (claim.code if claim.code == "doubtful" else claim.verdict) for claim in claims]


@pytest.fixture
def audit(package):
    """Audit a package made of the given files."""
    return lambda files, **options: Audited(audit_package(package(files), **options))
