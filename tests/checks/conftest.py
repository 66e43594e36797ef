import pytest

#: Three methods on two data sets, three seeds each. The means are in TABLE.
ACCURACY = {
    "baseline": {"tides": [0.8012, 0.8054, 0.8033], "winds": [0.6121, 0.6189, 0.6152]},
    "forest": {"tides": [0.8411, 0.8466, 0.8437], "winds": [0.6733, 0.6791, 0.6759]},
    "gated": {"tides": [0.9102, 0.9148, 0.9122], "winds": [0.7344, 0.7396, 0.7371]},
}
TABLE = """
Table 1: Test accuracy (%). The best is in bold.

| Method | Tides | Winds |
|---|---|---|
| Baseline | 80.3 | 61.5 |
| Forest | 84.4 | 67.6 |
| Gated (ours) | **91.2** | **73.7** |
"""


@pytest.fixture
def study(audit):
    """Audit a sound report after some edits to its table, with more text, or with other files."""

    def run(text="", edits=(), files=(), accuracy=(), table=TABLE, **options):
        for old, new in dict(edits).items():
            assert old in table
            table = table.replace(old, new)
        results = {
            f"results/{method}/seed_{seed}.json": {
                data: {"accuracy": values[seed]} for data, values in by_data.items()
            }
            for method, by_data in (ACCURACY | dict(accuracy)).items()
            for seed in range(len(by_data["tides"]))
        }
        paper = f"# Gated models\n\n## Results\n{table}\n{text}\n"
        return audit({"paper.md": paper, **results, **dict(files)}, **options)

    return run
