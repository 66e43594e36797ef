import pytest

from holdsup.core.errors import DamagedFileError, HoldsupError
from holdsup.core.files import read_text, without_fence, write_text

TEXT = "café: 0.91 ± 0.02\nend\n"


def read(tmp_path, data):
    (tmp_path / "file").write_bytes(data)
    return read_text(tmp_path / "file")


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_text_reads_the_same_however_it_was_saved(tmp_path, encoding, ending):
    assert read(tmp_path, TEXT.replace("\n", ending).encode(encoding)) == TEXT


def test_a_progress_bar_starts_no_new_line(tmp_path):
    assert read(tmp_path, b"1/2\r2/2\ndone\n") == "1/2 2/2\ndone\n"


def test_stray_nuls_keep_their_columns(tmp_path):
    assert read(tmp_path, b"method,score\nridge\0\0,0.5\n") == "method,score\nridge  ,0.5\n"


def test_a_binary_file_is_refused(tmp_path):
    with pytest.raises(DamagedFileError, match="not a text file"):
        read(tmp_path, b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\1\x20\0\0\1\x20\x08\x06")


def test_only_a_fence_around_the_whole_file_is_blanked():
    assert without_fence("```json\n{}\n```\n") == "       \n{}\n   \n"
    assert without_fence("Run:\n```\nls\n```\n") == "Run:\n```\nls\n```\n"


def test_writing_replaces_a_file_and_leaves_no_draft(tmp_path):
    write_text(tmp_path / "report", "old")
    write_text(tmp_path / "report", "new")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("report", "new")]


def test_a_failed_write_names_the_path(tmp_path):
    with pytest.raises(HoldsupError, match="cannot write"):
        write_text(tmp_path, "text")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("±1", "utf-8"),
        ("±1", "cp1252"),
        ("", "utf-8"),
        ("1/2 [==>]\b\b\b\b\b\b loss 0.4 ± 0.1\n" * 9, "utf-8"),
        ("\x1b[32m50%|███▌  |\x1b[0m\n", "utf-8"),
        ("loss 0.4\n" * 50_000 + "0.9 ± 0.1\n", "utf-8"),
        ("loss 0.4\n" * 50_000 + "0.9 ± 0.1\n", "cp1252"),
    ],
    ids=lambda value: ascii(value[:12]),
)
def test_logs_and_short_files_keep_their_signs(tmp_path, text, encoding):
    assert read(tmp_path, text.encode(encoding)) == text


def test_a_log_that_was_cut_off_inside_a_character_is_still_utf_8(tmp_path):
    assert read(tmp_path, "0.9 ± 0.1 █".encode()[:-1]) == "0.9 ± 0.1 \ufffd"
