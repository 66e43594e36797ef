import pytest

from holdsup.audit.code.reading import read_code
from holdsup.audit.code.tracing.values import alternatives
from holdsup.audit.folder import Folder


@pytest.fixture
def arrivals(package):
    """The constants that can reach each call of `show`."""

    def trace(files):
        calls = read_code(Folder(package(files))).calls(["show"])
        return [sorted(value.literal for value in alternatives(call.inputs[0])) for call in calls]

    return trace


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("def same(x): return x\nshow(same(1))\nshow(same(2))", [[1], [2]]),
        ("x = 1\nif unknown:\n    x = 2\nshow(x)", [[1, 2]]),
        ("def pick(name): return 1 if name == 'a' else 2\nshow(pick('b'))", [[2]]),
        ("x = 1\nfor _ in unknown:\n    show(x)\n    x = 2", [[1, 2]]),
        ("try:\n    x = 1\nexcept OSError:\n    x = 2\nshow(x)", [[1, 2]]),
        ("table = {'a': 1, 'b': 2}\nshow(table['b'])\nshow(table[unknown])", [[2], [1, 2]]),
        ("for a, b in zip([1, 2], [3, 4]):\n    show(b)", [[3, 4]]),
        ("class A:\n    def __init__(self, x): self.x = x\nclass B(A): ...\nB(1)\nshow(B(2).x)", [[2]]),
        ("def job(): show(1)\npool.submit(job)", [[1]]),
        ("start()\ndef unused(): show(1)", []),
        ("def of_a_library(): show(1)", [[1]]),
    ],
)
def test_a_value_is_followed(arrivals, script, expected):
    assert arrivals({"run.py": script}) == expected


def test_an_import_takes_the_nearest_module_of_its_name(arrivals):
    files = {"a/sizes.py": "N = 1", "b/sizes.py": "N = 2", "b/run.py": "from sizes import N\nshow(N)"}
    assert arrivals(files) == [[2]]


def test_a_column_counts_characters_and_not_bytes(package):
    [call] = read_code(Folder(package({"RUN.PY": "name = 'naïve'; show(1)"}))).calls(["show"])
    assert (call.location.column, call.quote) == (17, "show(1)")
