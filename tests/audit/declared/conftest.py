import pytest

SCORES = {"brisk": (0.912, 0.887, 0.934), "baseline": (0.851, 0.866, 0.842)}
NAMES = """version = 1
[names]
brisk = 'read("runs/*.json", "/accuracy", model="brisk")'
base = 'read("runs/*.json", "/accuracy", model="baseline")'
"""


@pytest.fixture
def files():
    """A paper with this text, six runs, and these entries unless they are None."""

    def make(text, entries=None, *, paper="paper.md", scores=SCORES):
        runs = {
            f"runs/{model}_{seed}.json": {
                "model": model,
                "seed": seed,
                "accuracy": score,
                "loss": 1.3 - score,
            }
            for model, own in scores.items()
            for seed, score in enumerate(own)
        }
        sources = {} if entries is None else {"holdsup.sources.toml": NAMES + entries}
        return {
            paper: f"# Brisk\n\n## Results\n\n{text}\n" if paper.endswith(".md") else text,
            **runs,
            **sources,
        }

    return make


@pytest.fixture
def claim():
    def entry(at, source=None, *, file="paper.md", more=""):
        given = "" if source is None else f"source = {source!r}\n"
        return f"[[claim]]\nfile = '{file}'\nat = '{at}'\n{given}{more}\n"

    return entry
