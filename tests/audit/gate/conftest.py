import pytest

RESULTS = {
    "run_1/out.json": {"tides": {"score": 0.8312}, "winds": {"score": 0.7915}, "floods": {"score": 0.5534}},
    "run_2/out.json": {"tides": {"score": 0.9123}, "winds": {"score": 0.8841}, "floods": {"score": 0.6272}},
}
PAPER = """# Scores

| Score | Tides | Winds | Floods |
|---|---|---|---|
| Baseline | 0.831 | 0.792 | 0.553 |
| Ours | 0.912 | 0.884 | 0.627 |
"""


@pytest.fixture
def gate(audit):
    """Audit a trusted author's small package under a configuration, after replacing some of its paper."""

    def run(config=None, edits=(), more="", files=(), config_file=None, trust_author=True, **options):
        paper = PAPER
        for old, new in dict(edits).items():
            paper = paper.replace(old, new)
        configured = {} if config is None else {"holdsup.toml": config}
        return audit(
            {"paper.md": f"{paper}\n{more}\n", **RESULTS, **configured, **dict(files)},
            config=config_file,
            trust_author=trust_author,
            **options,
        )

    return run
