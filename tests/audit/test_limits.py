"""Each package is audited in a process whose memory and processor time are capped."""

import io
import json
import os
import subprocess
import sys
import tarfile
import zipfile
from itertools import pairwise

import pytest

from holdsup import HoldsupError, audit_package
from holdsup.audit import archives, folder

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces these caps")

SOUND = {"paper.md": "The forest has an accuracy of 0.912.", "forest.json": {"accuracy": 0.9123}}
CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
from holdsup.cli import main
sys.exit(main(["audit", "--offline", "--format", "json", *sys.argv[1:]]))
"""


def audit_capped(*arguments):
    environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, "-P", "-c", CAPPED, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, env=environment)
    assert done.returncode in (0, 1, 2) and "Traceback" not in done.stderr, done.stderr[-2000:]
    return done


def complaints(done):
    """What the report says of each file that it could not read."""
    report = json.loads(done.stdout)
    damaged = (finding for finding in report["findings"] if finding["rule"] == "damaged-file")
    return {item["subject"]: item["reason"] for item in report["not_checked"]} | {
        finding["location"]["file"]: finding["message"] for finding in damaged
    }


def packed(name, megabytes):
    with (
        zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive,
        archive.open(name, "w") as member,
    ):
        for _ in range(megabytes):
            member.write(b" " * 2**20)
    return file.getvalue()


def test_results_past_a_limit_are_named_and_the_rest_is_audited(package):
    header = b"{'descr': '<f8', 'fortran_order': False, 'shape': (100000000000,), }\n"
    aliases = [f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]" for n in range(12)]
    files = {
        "deep.json": "[" * 100_000,
        "deep.yaml": "[" * 5_000,
        "deep.ipynb": "[" * 100_000,
        "laughs.yaml": "\n".join(["a0: &a0 [1.5]", *aliases]),
        "vast.npy": b"\x93NUMPY\x01\x00" + len(header).to_bytes(2, "little") + header,
        "bomb.xlsx": packed("xl/workbook.xml", 70),
    }
    root = package(SOUND | files)
    for name in ("huge.csv", "huge.parquet", "model.safetensors"):
        with (root / name).open("wb") as file:
            file.truncate(8 * 2**30)
    done = audit_capped(root)
    assert complaints(done).keys() >= {*files, "huge.csv", "huge.parquet"}
    assert json.loads(done.stdout)["claims"][0]["verdict"] == "supported"


def test_latex_that_grows_without_end_is_cut_off(package):
    names = ["m" + letter for letter in "abcdefgh"]
    macros = "".join(rf"\def\{a}{{{(chr(92) + b + ' ') * 30}}}" for a, b in pairwise(names))
    files = {
        "macros.tex": rf"{macros}\begin{{document}}\ma\end{{document}}",
        "arguments.tex": r"\def\d#1{#1#1#1#1#1#1#1#1}\begin{document}" + r"\d{" * 14 + "x" + "}" * 14,
        "braces.tex": "{" * 5_000 + "0.912" + "}" * 5_000,
        "chain.tex": r"\input{0}",
        "wide.tex": r"\input{long}" * 1_900,
    }
    chain = {f"{n}.tex": rf"\input{{{n + 1}}}\input{{{n + 1}}}" for n in range(40)}
    root = package(files | chain | {"long.tex": "% " + "word " * 200_000 + "\n"})
    said = complaints(audit_capped(root, *(f"--paper={name}" for name in files)))
    assert "expands without end" in said["macros.tex"] and "expands without end" in said["arguments.tex"]
    assert "inputs are limited" in said["wide.tex"] and "inputs are limited" in said["19.tex"]


@pytest.mark.parametrize(
    ("name", "member", "megabytes", "cause"),
    [
        ("a.zip", "paper.md", 140, "200 times its size"),
        ("paper.docx", "word/document.xml", 40, "unpacks to more"),
    ],
)
def test_a_bomb_is_refused(package, name, member, megabytes, cause):
    done = audit_capped(package({name: packed(member, megabytes)}) / name)
    assert done.returncode == 2 and cause in done.stderr


def test_too_many_files_are_refused(package, monkeypatch, tmp_path):
    root = package(SOUND | {f"images/{n}.png": b"" for n in range(5)})
    with tarfile.open(tmp_path / "a.tar", "w") as archive:
        archive.add(root, "package")
    for module, path in ((folder, root), (archives, tmp_path / "a.tar")):
        monkeypatch.setattr(module, "MOST_FILES", 5)
        with pytest.raises(HoldsupError, match="more than 5 files"):
            audit_package(path)


def test_no_path_or_link_reaches_outside(package, audit, tmp_path):
    for name in ("secret.tex", "secret.png", "secret.json"):
        (tmp_path / name).write_text('{"accuracy": 0.777}')
    inputs = rf"\input{{../secret}} \input{{{tmp_path}/secret}} \input{{link}} \includegraphics{{../secret}}"
    root = package({"main.tex": rf"\begin{{document}}{inputs}\end{{document}}"})
    (root / "link.tex").symlink_to(tmp_path / "secret.tex")
    (root / "link.json").symlink_to(tmp_path / "secret.json")
    (root / "up").symlink_to(tmp_path)
    audited = audit({})
    assert (audited.report.result_files, audited.claim("0.777")) == ((), None)
    assert len(audited.findings("damaged-file")[0].places) == 3
    assert audited.findings("missing-figure")


@pytest.mark.parametrize(
    ("on_full_disk", "status"), [("SIG_IGN", 2), ("SIG_DFL", -25)], ids=["full", "killed"]
)
def test_a_write_that_fails_halfway_leaves_the_earlier_report(package, tmp_path, on_full_disk, status):
    (output := tmp_path / "report.json").write_text("earlier")
    limited = (
        f"import resource, signal, sys; signal.signal(signal.SIGXFSZ, signal.{on_full_disk});"
        "resource.setrlimit(resource.RLIMIT_CORE, (0, 0));"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (99, 99));"
        "from holdsup.cli import main; sys.exit(main(sys.argv[1:]))"
    )
    arguments = ["audit", package(SOUND), "--offline", "--format=json", "--output", output]
    done = subprocess.run([sys.executable, "-BP", "-c", limited, *arguments], capture_output=True)
    assert (done.returncode, output.read_text()) == (status, "earlier")


@pytest.mark.parametrize(
    ("text", "reason"),
    [("Many words. " * 100_000, "over 1 MiB"), ("It was 0.5. " * 10_001, "over 10,000 results")],
    ids=["text", "numbers"],
)
def test_a_paper_past_a_limit_is_refused_with_the_limit(package, text, reason):
    with pytest.raises(HoldsupError, match=reason):
        audit_package(package(SOUND | {"paper.md": text}))


def test_an_embedded_image_does_not_count_as_text(audit):
    paper = f"{SOUND['paper.md']}\n\n[plot]: <data:image/png;base64,{'A' * 2**20}>"
    assert audit(SOUND | {"paper.md": paper}).verdicts("0.912") == ["supported"]


def test_a_table_of_samples_by_id_is_searched_in_part_and_listed(audit):
    audited = audit(SOUND | {"scores.json": {f"sample_{n}": n / 7 for n in range(2_001)}})
    assert audited.verdicts("0.912") == ["supported"]
    assert any(i.subject == "scores.json" and "limit" in i.reason for i in audited.report.not_checked)
