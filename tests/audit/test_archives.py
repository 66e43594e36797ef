import gzip
import io
import json
import tarfile
import zipfile

import pytest

from holdsup import HoldsupError, audit_package
from holdsup.cli import main

FILES = {
    "paper.md": b"# Results\n\nThe forest reaches an accuracy of 0.912.\n",
    "résultats/forest.json": b'{"accuracy": 0.9123}',
}


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def tarred(path, files, links=()):
    with tarfile.open(path, "w:gz") as archive:
        for name, target, kind in links:
            link = tarfile.TarInfo(name)
            link.type, link.linkname = kind, str(target)
            archive.addfile(link)
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return path


@pytest.mark.parametrize("wrapper", ["", "project/"])
@pytest.mark.parametrize(
    ("pack", "name"), [(zipped, "a.zip"), (tarred, "a.tar.gz"), (tarred, "2401.01234v2")]
)
def test_an_archive_gives_the_report_of_its_folder(package, tmp_path, pack, name, wrapper):
    archive = pack(tmp_path / name, {wrapper + file: content for file, content in FILES.items()})
    report = audit_package(archive)
    assert report == audit_package(package(FILES))
    assert [claim.verdict for claim in report.claims] == ["supported"]


def test_a_source_of_one_file_comes_without_tar(tmp_path):
    source = tmp_path / "2401.01234"
    source.write_bytes(gzip.compress(rb"\begin{document}Our accuracy is 0.912.\end{document}"))
    assert audit_package(source).papers == ("paper.tex",)


@pytest.mark.parametrize("pack", [zipped, tarred])
@pytest.mark.parametrize("name", ["../escaped.md", "{outside}/escaped.md", "a\\..\\..\\escaped.md"])
def test_a_member_that_leads_out_is_refused(tmp_path, pack, name):
    archive = pack(tmp_path / "archive", {**FILES, name.format(outside=tmp_path): b"x"})
    with pytest.raises(HoldsupError, match="leads out of the package"):
        audit_package(archive)
    assert not (tmp_path / "escaped.md").exists()


@pytest.mark.parametrize("kind", [tarfile.SYMTYPE, tarfile.LNKTYPE])
def test_a_link_is_neither_read_nor_written_through(tmp_path, kind):
    (outside := tmp_path / "outside").mkdir()
    (outside / "secret.json").write_text('{"accuracy": 0.5}')
    links = [("out", outside, kind), ("secret.json", outside / "secret.json", kind)]
    report = audit_package(tarred(tmp_path / "a.tgz", {**FILES, "out/new.txt": b"x"}, links))
    assert report.result_files == ("résultats/forest.json",)
    assert {"out", "secret.json"} <= {item.subject for item in report.not_checked}
    assert not (outside / "new.txt").exists()


@pytest.mark.parametrize(("pack", "name"), [(zipped, "a.zip"), (tarred, "a.tgz")])
def test_a_download_cut_short_is_named(tmp_path, pack, name):
    archive = pack(tmp_path / name, FILES)
    archive.write_bytes(archive.read_bytes()[:100])
    with pytest.raises(HoldsupError, match=f"cannot unpack .*{name}"):
        audit_package(archive)


def test_an_error_names_the_archive_and_not_its_copy(tmp_path):
    with pytest.raises(HoldsupError, match=r"no paper .* in .*a\.zip;"):
        audit_package(zipped(tmp_path / "a.zip", {"a.json": b"{}"}))


def test_report_takes_an_archive_and_fix_refuses_it(tmp_path, capsys):
    archive = str(zipped(tmp_path / "a.zip", FILES))
    assert main(["report", archive, "--offline", "--format", "json"]) == 0
    assert not json.loads(capsys.readouterr().out)["packages"][0].get("failure")
    assert main(["fix", archive, "--offline", "--apply"]) == 2
    assert "unpack it first" in capsys.readouterr().err
