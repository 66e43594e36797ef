import pytest

from holdsup.audit.code.tracing.tracer import Tracer

UNREADABLE = {
    "broken.py": ("def f(:\n", "does not parse"),
    "analysis.R": ("x <- 1\n", "in R"),
    "torn.ipynb": ('{"cells": [', "could not be read"),
    "list.ipynb": ("[1]", "not laid out"),
    "julia.ipynb": ('{"cells": [], "metadata": {"kernelspec": {"language": "julia"}}}', "julia"),
    "binary.py": (b"\x00\x01\x02a\x00\x00\x00b", "could not be read"),
    "huge.py": ("x = 1\n" * 200_000, "more than 1 MiB"),
    "deep.py": ("x = y" + ".a" * 2000, "nested too deeply"),
    "branchy.py": ("".join(f"if u: v{n} = 1\n" for n in range(4000)), "too many branches"),
}


@pytest.mark.parametrize("name", UNREADABLE)
def test_a_file_that_cannot_be_read_is_not_checked_and_the_others_still_are(study, name):
    content, reason = UNREADABLE[name]
    audited = study("json.dump({'auc': random.gauss(0.9, 0.01)}, out)", files={name: content})
    assert any(item.subject == name and reason in item.reason for item in audited.report.not_checked)
    assert audited.findings("unmeasured-result")


def test_a_fault_of_the_reader_costs_one_file(audit, monkeypatch):
    monkeypatch.setattr(Tracer, "emit", lambda *_: 1 / 0)
    script = "def f():\n    yield 1\nf()\n"
    report = audit({"paper.md": "# A paper\n\nText.", "run.py": script}).report
    assert any(item.subject == "run.py" and "ZeroDivisionError" in item.reason for item in report.not_checked)


def test_recursion_and_circular_imports_end(study):
    files = {
        "a.py": "from b import g\ndef f(x): return g(f(x))",
        "b.py": "from a import f\ndef g(x): return f(x)",
    }
    audited = study("from a import f\nx = []\nx.append(x)\njson.dump({'auc': f(x)}, out)", files=files)
    assert not [item for item in audited.report.not_checked if item.subject.endswith(".py")]
