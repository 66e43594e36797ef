import sys

import pytest

from holdsup.core.errors import HoldsupError
from holdsup.core.storage import cache_folder, exclusively, state_folder


@pytest.mark.parametrize("platform", ["linux", "darwin"])
def test_folders_are_where_the_first_release_kept_them(tmp_path, monkeypatch, platform):
    monkeypatch.setattr(sys, "platform", platform)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "elsewhere"))
    monkeypatch.delenv("XDG_STATE_HOME")
    assert cache_folder() == tmp_path / "elsewhere" / "holdsup"
    assert state_folder() == tmp_path / ".local" / "state" / "holdsup"


def test_a_folder_takes_one_run_at_a_time(tmp_path):
    folder = tmp_path / "new" / "run"
    with exclusively(folder), pytest.raises(HoldsupError, match="another run"), exclusively(folder):
        pass
    with exclusively(folder):
        assert folder.is_dir()


def test_a_file_in_the_place_of_the_folder_is_named(tmp_path):
    (tmp_path / "run").write_text("notes")
    with pytest.raises(HoldsupError, match="cannot use the folder"), exclusively(tmp_path / "run"):
        pass
