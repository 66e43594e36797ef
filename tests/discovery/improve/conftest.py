"""Two projects that run in a moment: one with an evaluator of its own, and an ordinary one."""

import difflib
import textwrap

import pytest

from holdsup import improve_baseline
from holdsup.core.sandbox import NoSandboxError, find_sandbox
from holdsup.discovery.improve.paper import typesetting

#: Predict 2x from x, with noise that follows the seed.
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

#: Classify by a threshold, which is set badly and measured on a noisy input.
ORDINARY = {
    "README.md": "# Threshold\n\nThis small program tells the high readings of a gauge from the low ones.\n",
    "config.json": '{\n  "threshold": 0.2,\n  "test_size": 200\n}\n',
    "data/offsets.csv": "offset\n0.0\n",
    "model.py": """
        def predict(x, threshold, noise):
            x = x + noise.gauss(0, 0.3)
            return x > threshold
    """,
    "train.py": """
        import json, random, sys
        from model import predict
        seed, split = int(sys.argv[1]), sys.argv[2]
        config = json.load(open("config.json"))
        offset = float(open("data/offsets.csv").read().split()[1])
        noise = random.Random(seed)
        source = random.Random(split)
        inputs = [source.random() + offset for _ in range(config["test_size"])]
        labels = [x > 0.5 for x in inputs]
        guesses = [predict(x, config["threshold"], noise) for x in inputs]
        correct = sum(guess == label for guess, label in zip(guesses, labels))
        accuracy = correct / len(labels)
        print(f"{split} accuracy: {accuracy:.4f}")
    """,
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
        """Ideas are the texts of candidates, by name. Without any, the model is the driver."""
        if ideas:
            self.write({f"ideas/{name}.py": text for name, text in ideas.items()})
            options = {"ideas": self.folder / "ideas", "online": False, **options}
        return improve_baseline(self.folder, self.out, **{"seeds": 3, **options})

    @property
    def paper(self):
        return " ".join((self.out / "paper/paper.tex").read_text().split())


class Ordinary(Tiny):
    def __init__(self, package, out):
        self.write, self.out = package, out
        self.folder = package(ORDINARY)

    def patch(self, *edits, says=""):
        """Each edit is a file, a text in it, and its replacement."""
        lines = [f"{says}\n\n"] * bool(says)
        for name, old, new in edits:
            text = (self.folder / name).read_text()
            assert old in text
            versions = (each.splitlines(keepends=True) for each in (text, text.replace(old, new)))
            lines += difflib.unified_diff(*versions, f"a/{name}", f"b/{name}")
        return "".join(lines)

    def improve(self, patches=None, **options):
        if patches:
            (ideas := self.out.with_name("ideas")).mkdir(exist_ok=True)
            for name, text in patches.items():
                (ideas / f"{name}.patch").write_bytes(text if isinstance(text, bytes) else text.encode())
            options["ideas"] = ideas
        usual = {"run": "python train.py {seed} {split}", "metric": "accuracy", "higher_is_better": True}
        return improve_baseline(self.folder, self.out, **{"seeds": 3, "online": False, **usual, **options})


@pytest.fixture
def ordinary(package, tmp_path):
    return Ordinary(package, tmp_path / "out")


@pytest.fixture
def typesets():
    """Only the tests that ask for this spend time on a PDF."""


@pytest.fixture(autouse=True)
def sandboxed_and_local(monkeypatch, request):
    if "typesets" not in request.fixturenames:
        monkeypatch.setattr(typesetting, "ENGINE", "no-pdflatex")
    for service in ("SEMANTIC_SCHOLAR", "CROSSREF", "OPENALEX", "ARXIV"):
        monkeypatch.setenv(f"HOLDSUP_{service}_URL", "off")
    try:
        find_sandbox()
    except NoSandboxError as error:
        pytest.skip(str(error))


@pytest.fixture
def tiny(package, tmp_path):
    return Tiny(package, tmp_path / "out")
