import ntpath
from types import SimpleNamespace

import pytest

from holdsup.core import paths


@pytest.mark.parametrize(
    ("path", "name"),
    [
        (r"C:\study\runs\a.json", "runs/a.json"),
        (r"C:\runs\a.json", "../runs/a.json"),
        (r"D:\runs\a.json", "D:/runs/a.json"),
        (r"\\server\share\a.json", "//server/share/a.json"),
    ],
)
def test_a_path_has_a_name_from_any_windows_drive(monkeypatch, path, name):
    monkeypatch.setattr(paths, "os", SimpleNamespace(path=ntpath))
    assert paths.relative(path, r"C:\study") == name
