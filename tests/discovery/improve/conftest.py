"""A baseline that runs in a moment: predict 2x from x, with noise that follows the seed."""

import textwrap

import pytest

from holdsup import improve_baseline
from holdsup.core.sandbox import NoSandboxError, find_sandbox

TINY = {
    "improve.toml": 'metric = "error"\nhigher_is_better = false\nname = "a slope"\ntask = "line fitting"',
    "data/inputs.json": [1, 2, 3, 4],
    "hidden/validation.json": [2, 4, 6, 8],
    "hidden/test.json": [2.1, 4.1, 6.1, 8.1],
    "line.py": """
        import json, random
        def line(slope, seed, offset=0.0):
            noise = random.Random(seed)
            return [slope * x + offset + noise.gauss(0, 0.05) for x in json.load(open("data/inputs.json"))]
    """,
    "baseline.py": """
        from line import line
        def predict(seed, split, parameters):
            return line(1.0, seed)
    """,
    "evaluate.py": """
        import json
        def evaluate(predictions, seed, split):
            truth = json.load(open(f"hidden/{split}.json"))
            return {"error": sum(abs(p - t) for p, t in zip(predictions, truth, strict=True)) / len(truth)}
    """,
    "paper/main.tex": "\\documentclass{article}\n\\begin{document}\nA line.\n\\end{document}\n",
}


def method(
    body="return line(parameters['slope'], seed)", parameters=None, ranges=None, says="It is steeper."
):
    head = f'"""A steeper line\n\n{says}\n"""\nfrom line import line\n'
    settings = f"PARAMETERS = {parameters or {'slope': 1.8}}\nRANGES = {ranges or {}}\n"
    return f"{head}{settings}def predict(seed, split, parameters):\n{textwrap.indent(body, '    ')}\n"


class Tiny:
    method = staticmethod(method)

    def __init__(self, package, out):
        self.write, self.out = package, out
        self.folder = package(TINY)

    def improve(self, ideas=None, **options):
        """Ideas are the texts of candidates, by name. Without any, Claude is the driver."""
        if ideas:
            self.write({f"ideas/{name}.py": text for name, text in ideas.items()})
            options = {"ideas": self.folder / "ideas", "online": False, **options}
        return improve_baseline(self.folder, self.out, **{"seeds": 3, **options})

    @property
    def paper(self):
        return " ".join((self.out / "paper/paper.tex").read_text().split())


@pytest.fixture(autouse=True)
def sandboxed_and_local(monkeypatch):
    for service in ("SEMANTIC_SCHOLAR", "CROSSREF", "OPENALEX", "ARXIV"):
        monkeypatch.setenv(f"HOLDSUP_{service}_URL", "off")
    try:
        find_sandbox()
    except NoSandboxError as error:
        pytest.skip(str(error))


@pytest.fixture
def tiny(package, tmp_path):
    return Tiny(package, tmp_path / "out")
