import json
import tomllib

import pytest

from holdsup import HoldsupError, audit_package, pin_sources
from holdsup.cli import main

PAPER = """Brisk reaches 91.1 ± 2.4% accuracy, and Baseline reaches 85.3%. Its robustness score is 0.738.

### Accuracy and loss

| Model | Accuracy | Loss |
|---|---|---|
| Brisk | 91.1 | 0.389 |
| Baseline | 85.3 | 0.447 |
"""


def test_what_was_supported_is_declared_and_the_rest_is_listed(package, files):
    root = package(files(PAPER))
    before = {claim.location: claim.verdict for claim in audit_package(root).claims}
    pinned = pin_sources(root)
    after = audit_package(root)
    assert {claim.location: claim.verdict for claim in after.claims} == before
    assert pinned.count == sum(claim.basis == "declared" for claim in after.claims) == 7
    assert [number.text for left in pinned.left for number in left.numbers] == ["0.738"]
    assert [finding.rule for finding in after.findings if finding.stops("warning")] == ["missing-source"]


def test_a_regular_table_becomes_one_formula(package, files):
    pin_sources(root := package(files(PAPER)))
    [table] = tomllib.loads((root / "holdsup.sources.toml").read_text())["table"]
    assert (list(table["rows"]), list(table["columns"])) == (["Brisk", "Baseline"], ["Accuracy", "Loss"])
    assert ("cells" in table, table["columns"]["Loss"]) == (False, {"field": "loss"})


def test_what_the_user_wrote_is_kept_to_the_byte_and_a_second_pin_adds_nothing(package, files, claim):
    given = files(PAPER, "# By hand.\n" + claim("Baseline reaches {}", "mean($base)", more="  # Why."))
    own = given["holdsup.sources.toml"].rstrip().replace("\n", "\r\n").encode("utf-8-sig")
    file = package(given | {"holdsup.sources.toml": own}) / "holdsup.sources.toml"
    assert pin_sources(file.parent).count == 6
    written = file.read_bytes()
    assert written.startswith(own)
    assert written.count(b"\n") == written.count(b"\r\n")
    assert (pin_sources(file.parent).count, file.read_bytes()) == (0, written)


def test_a_file_that_cannot_be_extended_is_left_alone(package, files):
    file = package(files(PAPER) | {"holdsup.sources.toml": "claim = []\n"}) / "holdsup.sources.toml"
    with pytest.raises(HoldsupError, match="not a valid file"):
        pin_sources(file.parent)
    assert file.read_text() == "claim = []\n"


def test_a_link_out_of_the_package_is_not_written_through(package, files, tmp_path):
    root = package(files(PAPER))
    (root / "holdsup.sources.toml").symlink_to(tmp_path / "elsewhere.toml")
    with pytest.raises(HoldsupError, match="link out of the package"):
        pin_sources(root)
    assert not (tmp_path / "elsewhere.toml").exists()


def test_what_is_listed_can_be_pasted(package, files, capsys):
    root = package(files(PAPER))
    assert main(["pin", str(root)]) == 0
    with (root / "holdsup.sources.toml").open("a") as file:
        file.write(capsys.readouterr().out.replace('source = ""', 'skip = "read off a plot"'))
    assert audit_package(root).passed


def test_results_and_query_on_the_command_line(package, files, capsys):
    root = str(package(files(PAPER, "")))
    assert main(["results", root, "loss"]) == 0
    listed = capsys.readouterr().out
    assert ("filter model = (baseline|brisk)" in listed, "/accuracy" in listed) == (True, False)
    assert main(["query", root, "mean($brisk)", "--format", "json"]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert (answer["value"], len(answer["evidence"])) == (pytest.approx(0.911), 3)
    assert {item["file"] for item in answer["left_out"]} == {f"runs/baseline_{n}.json" for n in range(3)}
    assert main(["query", root, 'mean(read("runs/*", "/accuracy"), by="model")']) == 1
    assert "model=brisk: 0.911" in capsys.readouterr().out
    assert main(["query", root, "91.1"]) == 2
