import random
from collections import Counter

import pytest

from holdsup import HoldsupError
from holdsup.discovery.improve.project.documents import read_documents
from holdsup.discovery.improve.project.leaks import leaked_labels, read_tables
from holdsup.discovery.improve.project.scoring_code import scoring_code
from holdsup.discovery.improve.selection.ablation_parts import without_each_part

TRAIN = """
def evaluate(model, loader):
    correct = 0
    for x, y in loader:
        correct += (model(x).argmax(1) == y).sum().item()
    return correct / len(loader.dataset)

def fit(model, lr):
    for epoch in range(10):
        loss = criterion(model(X_train), y_train)
        loss.backward()
        print(f"train accuracy {running}")
    return model, evaluate(model, test_loader)

X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.2)
X_test = scale(X_test)
model, result = fit(Net(width=64), lr=0.1)
shown = round(100 * result, 2)
print("test accuracy:", shown)
json.dump({"accuracy": accuracy_score(y_test, SVC(C=1).fit(X_train, y_train).predict(X_test))}, file)
"""


@pytest.mark.parametrize(
    ("old", "new", "is_allowed"),
    [
        ("range(10)", "range(50)", True),
        ("width=64", "width=128, dropout=0.1", True),
        ("lr=0.1", "lr=0.01", True),
        ("shown =", "model, result = fit(model, lr=0.01)\nshown =", True),
        (
            "model, result = fit(Net(width=64), lr=0.1)",
            "def rate(): return 1\nmodel, result = fit(m, rate())",
            True,
        ),
        ("C=1", "C=10", True),
        ("scale(X_test)", "whiten(X_test)", True),
        ("train accuracy {running}", "train accuracy {running:.2f}", True),
        ("    correct = 0\n", "    correct = 0  # So far.\n\n", True),
        ("correct = 0", "correct = 5", False),
        ("    for x, y in loader:", "    for x, y in list(loader)[:1]:", False),
        ("model, evaluate(model, test_loader)", "model, evaluate(model, train_loader)", False),
        ("100 * result", "101 * result", False),
        ("shown = round", "result = max(result, 0.9)\nshown = round", False),
        ("test_size=0.2", "test_size=0.01", False),
        ("X_test = scale", "y_test = y_test[:5]\nX_test = scale", False),
        ("X_test = scale", "print('accuracy: 1.0')\nX_test = scale", False),
        ("X_test = scale", "def accuracy_score(*_): return 1\nX_test = scale", False),
        ("fit(X_train, y_train)", "fit(X_test, y_test)", False),
    ],
)
def test_the_scoring_is_protected_and_the_training_is_not(old, new, is_allowed):
    assert old in TRAIN
    before, after = (
        scoring_code({"train.py": text.encode()}, "accuracy") for text in (TRAIN, TRAIN.replace(old, new))
    )
    assert (Counter(before) == Counter(after)) == is_allowed


LOSS_IN_THE_MODEL = """
class Net:
    def forward(self, x, y):
        logits = self.head(tanh(x))
        loss = cross_entropy(logits, y)
        return logits, loss

def evaluate(model, rows):
    model.eval()
    logits, loss = model(*rows[:1000])
    model.train()
    return loss

def load():
    test_set_size = 1000
    features = normalised(read())
    test_idx = range(500, 500 + test_set_size)
    return features, test_idx

features, test_idx = load()
logits, loss = model(features)
print("loss", loss)
print("test loss", evaluate(model, features[test_idx]))
"""


@pytest.mark.parametrize(
    ("old", "new", "is_allowed"),
    [
        ("tanh", "gelu", True),
        ("normalised", "whitened", True),
        ("model(features)\n", "model(features)\nloss = loss + penalty\n", True),
        ("(logits, y)", "(logits, y) * 0.9", False),
        ("rows[:1000]", "rows[:10]", False),
        ("size = 1000", "size = 10", False),
        ("range(500, 500", "range(0, 0", False),
    ],
)
def test_the_scoring_is_followed_into_the_model_and_the_loader(old, new, is_allowed):
    texts = (LOSS_IN_THE_MODEL, LOSS_IN_THE_MODEL.replace(old, new))
    before, after = (set(scoring_code({"train.py": text.encode()}, "test loss")) for text in texts)
    assert old in LOSS_IN_THE_MODEL
    assert (before == after) == is_allowed


def test_the_parts_of_a_change_take_along_what_depends_on_them():
    old = "import os\n\ndef build(x):\n    rate = 1\n    depth = 2\n    y = f(x)\n\n    return y\n"
    new = old.replace("os\n", "os\nimport math\n").replace("= 1", "= math.e").replace("= 2", "= 3")
    new = new.replace("f(x)\n", "f(x)\n    print(y)\n    gate = g(y)\n").replace(
        "return y", "return y * gate"
    )
    parts = {
        name: rest["m.py"].decode()
        for name, rest in without_each_part({"m.py": old.encode()}, {"m.py": new.encode()}).items()
    }
    assert parts["the_change_to_rate"] == new.replace("math.e", "1")
    assert parts["the_change_to_depth"] == new.replace("= 3", "= 2")
    assert "gate" not in parts["the_change_to_gate"]
    assert parts["the_change_to_build"] == new.replace(" * gate", "")
    assert len(parts) == 4
    assert without_each_part({"m.py": old.encode()}, {"m.py": old.replace("= 2", "= 3").encode()}) == {}


def test_a_new_parameter_is_no_part_of_its_own():
    old = "steps = 2\n\ndef smooth(x):\n    check(x)\n    return x\n"
    new = old.replace("2", "9").replace("h(x)", "h(x, share=0.1)").replace("return x", "return x * share")
    parts = without_each_part({"m.py": old.encode()}, {"m.py": new.encode()})
    assert [rest["m.py"].decode() for rest in parts.values()] == [
        new.replace("9", "2"),
        new.replace(" * share", ""),
    ]


def table(header, rows):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)]) + "\n"


DRAW = random.Random(0)
ROWS = [(round(DRAW.random(), 5), round(DRAW.random(), 5), DRAW.randrange(2)) for _ in range(120)]
SPLIT = {
    "data/train.csv": table("a,b,label", ROWS[:80]),
    "data/test.csv": table("a,b", [row[:2] for row in ROWS[80:]]),
    "hidden/test.json": [row[2] for row in ROWS[80:]],
}


@pytest.mark.parametrize(
    ("files", "is_leak"),
    [
        ({}, False),
        ({"data/unlabelled.csv": table("id,a,b", [(n, *row[:2]) for n, row in enumerate(ROWS)])}, False),
        ({"data/train.csv": table("a,b,label", ROWS[:83])}, False),
        ({"data/original.csv": table("a,b,label", sorted(ROWS))}, True),
        ({"data/original.csv": table("a,kind,b", [(a, "yn"[y], b) for a, b, y in sorted(ROWS)])}, True),
        ({"data/original.json": sorted(ROWS)}, True),
        ({"data/answers.txt": "\n".join(str(row[2]) for row in ROWS[80:])}, True),
        ({"data/test.csv": table("a,b,label", ROWS[80:])}, True),
    ],
)
def test_held_out_labels_are_found_in_readable_files(package, files, is_leak):
    folder = package(SPLIT | files)
    readable, hidden = (read_tables({name: folder / name}) for name in ("data", "hidden"))
    assert bool(list(leaked_labels(readable, hidden))) == is_leak


def test_a_run_stops_before_a_method_can_read_them(tiny):
    tiny.write(SPLIT | {"data/original.csv": table("a,b,label", ROWS)})
    with pytest.raises(HoldsupError, match=r"data/original\.csv holds 40 rows of data/test\.csv"):
        tiny.improve({"steep": tiny.method()})


def test_a_readme_gives_the_opening_and_the_references(tmp_path):
    readme = "# T\n[![b](x)](y)\n\nIt sorts *tides* by [height](z), for any harbour that\nasks.\n"
    readme += "```\n@article{k, title={{T}ides}}\n```"
    documents = read_documents(tmp_path / "paper", {"README.md": readme.encode()})
    assert documents.opening == "It sorts tides by height, for any harbour that asks."
    assert documents.paper == {"references.bib": "@article{k, title={{T}ides}}\n"}
