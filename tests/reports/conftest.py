import pytest

from holdsup.cli import main

#: Text that would do something if it were not kept as text.
MARKUP = "<img src=x onerror=alert(1)></script>[a](b) @team \x1b[2J ##[error] ::error::"
PAPER = """# A study

## Results

Table 1: Scores. <!-- holdsup: waive undefined-reference: %s --> See Table 9.

| Method | Accuracy | F1 |
|---|---|---|
| Forest &lt;img src=x onerror=alert(1)&gt; | 0.952 | 0.884 |
| Ridge | 0.831 | 0.792 |

The forest has an accuracy of 0.952. The purity is 41.37.
"""
RESULTS = {"forest": {"accuracy": 0.9123, "f1": 0.8841}, "ridge": {"accuracy": 0.8312, "f1": 0.7915}}


@pytest.fixture
def faulty(package):
    """A package with an error, a waiver and an unread file, with markup wherever it can hold text."""
    return package({"a, b/paper.md": PAPER % MARKUP, "results.json": RESULTS, "x\n::error::y.pkl": b"\x80"})


@pytest.fixture
def rendered(faulty, capsys, monkeypatch):
    monkeypatch.chdir(faulty.parent)

    def render(name):
        assert main(["audit", faulty.name, "--offline", "--trust-author", "--format", name]) == 1
        return capsys.readouterr().out

    return render
