import pytest

from holdsup import HoldsupError

TABLE = """### Scores by method

| Method | Score | Cost |
|---|---|---|
| Ours | 91.1 ± 2.4 | 0.389 |
| Rival | 85.3 ± 1.2 | 0.447 |
"""
ENTRY = """[[table]]
file = "paper.md"
at = "Scores by method"
cell = "{} ± {}"
source = ['mean(read("runs/*.json", "/$m", model="$x"))', 'sd(read("runs/*.json", "/$m", model="$x"))']
rows = { Ours = { x = "brisk" }, Rival = { x = "baseline" } }
columns = { Score = { m = "accuracy" }, Cost = { m = "loss" } }
"""


def declared(audited):
    return {c.text: c.verdict for c in audited.report.claims if c.basis == "declared"}


def broken(audited):
    [finding] = audited.findings("broken-source")
    assert finding.severity == "error"
    return audited.report.source_of(finding.location), finding.message


def test_a_claim_has_its_source_its_basis_and_a_reading(audit, files, claim):
    audited = audit(
        files("Brisk reaches 91.1% accuracy.", claim("Brisk reaches {}% accuracy", "mean($brisk)"))
    )
    found = audited.claim("91.1")
    assert (found.verdict, found.basis, audited.alarms) == ("supported", "declared", [])
    assert found.source == 'mean(read("runs/*.json", "/accuracy", model="brisk"))'
    assert found.reading == "the mean of /accuracy in runs/*.json where model is brisk"


def test_an_entry_outlives_moved_lines_markup_and_other_numbers(audit, files, claim):
    text = "A new paragraph.\n\nAfter 40 epochs,\n**Brisk** reaches 91.5% accuracy."
    audited = audit(files(text, claim("after 20 epochs Brisk reaches {}", "mean($brisk)")))
    assert declared(audited) == {"91.5": "contradicted"}
    assert audited.alarms == [("number-mismatch", "error")]


def test_numbers_tell_like_sentences_apart_and_nth_tells_equal_ones(audit, files, claim):
    text = "Variant 1 scores 0.911. Variant 2 scores 0.853. It loses 0.389. It loses 0.447."
    loss = 'mean(read("runs/{}_*.json", "/loss"))'
    entries = claim("Variant 2 scores {}", "mean($base)") + claim("Variant 1 scores {}", "mean($brisk)")
    entries += claim("loses {}", loss.format("brisk"))
    entries += claim("loses {}", loss.format("baseline"), more="nth = 2")
    assert list(declared(audit(files(text, entries))).values()) == ["supported"] * 4


@pytest.mark.parametrize(
    "at", [r"\method~\cite{brisk} reaches $\mathbf{{}} \pm {}$\% accuracy", "Brisk reaches {} ± {}% accuracy"]
)
def test_words_may_be_copied_from_latex_or_from_the_page(audit, files, claim, at):
    text = r"""\documentclass{article}\newcommand{\method}{Brisk}\begin{document}\section{Results}
    So \method~\cite{brisk} reaches $\mathbf{91.1} \pm 2.4$\% accuracy in our runs.\end{document}"""
    entry = claim(at, ["mean($brisk)", "sd($brisk)"], file="paper.tex")
    assert declared(audit(files(text, entry, paper="paper.tex"))) == {"91.1": "supported", "2.4": "supported"}


def test_one_entry_covers_a_table(audit, files):
    audited = audit(files(TABLE, ENTRY))
    assert (list(declared(audited).values()), audited.alarms) == (["supported"] * 6, [])


def test_a_row_a_column_or_a_cell_may_have_its_own_source_or_skip(audit, files):
    entry = ENTRY.replace(" } }\ncolumns", ' }, Human = { skip = "quoted" } }\ncolumns')
    entry = entry.replace(
        'Cost = { m = "loss" }', """Cost = { source = 'mean(read("runs/$x*", "/loss"))' }"""
    )
    entry += """cells = { Rival = { Score = ['mean($base)', 'psd($base)'] } }\n"""
    audited = audit(files(TABLE.replace("± 1.2", "± 1.0") + "| Human | 97.3 | 0.100 |\n", entry))
    assert list(declared(audited).values()) == ["supported"] * 6 + ["unchecked"] * 2
    assert audited.claim("1.0").source.startswith("psd(")


def test_rows_of_one_name_are_told_apart_by_their_place(audit, files):
    entry = ENTRY.replace("Ours =", '"Ours #1" =').replace("Rival =", '"Ours #2" =')
    assert list(declared(audit(files(TABLE.replace("Rival", "Ours"), entry))).values()) == ["supported"] * 6


@pytest.mark.parametrize(
    ("old", "new", "line", "advice"),
    [
        ("Scores by method", "Scores per method", "at", '"Scores by method'),
        ("Rival =", "Rivals =", "rows", 'no row "Rivals"; the nearest: "Rival"'),
        ('"baseline"', '"basline"', "source", "the nearest: baseline"),
        ('"loss"', '"los"', "source", "the nearest: /loss"),
        ("runs/", "run/", "source", "the nearest: runs/"),
        ("$x", "$y", "source", "$y is not defined"),
        ("paper.md", "papers.md", "file", 'the nearest: "paper.md"'),
        ("cell =", "cel =", "[[table]]", 'unknown key "cel"; the nearest: "cell"'),
        ("{} ± {}", "{}", "source", "`cell` has 1 {}, and `source` has 2"),
    ],
)
def test_a_broken_entry_is_an_error_at_its_line(audit, files, old, new, line, advice):
    written, message = broken(audit(files(TABLE, ENTRY.replace(old, new))))
    assert written.startswith(line)
    assert advice in message


def test_words_that_are_gone_get_the_nearest_that_are_there(audit, files, claim):
    audited = audit(
        files("Brisk attains 91.1% accuracy.", claim("Brisk reaches {}% accuracy", "mean($brisk)"))
    )
    assert 'the nearest: "Brisk attains 91.1% accuracy"' in broken(audited)[1]


def test_two_entries_for_one_number_are_an_error(audit, files, claim):
    entries = claim("reaches {}", "mean($base)") + claim("Brisk reaches {}", "mean($brisk)")
    assert "has no effect" in broken(audit(files("Brisk reaches 91.1% accuracy.", entries)))[1]


def test_a_name_cannot_be_defined_by_itself(audit, files, claim):
    entries = "loop = '$loop + $loop'\n" + claim("reaches {}", "$loop")
    assert "defined by itself" in broken(audit(files("Brisk reaches 91.1% accuracy.", entries)))[1]


def test_words_with_a_test_are_a_claim(audit, files, claim):
    entries = claim("wins on every seed", "all($brisk > $base)") + claim(
        "is steadier", "sd($brisk) < sd($base)"
    )
    audited = audit(files("It wins on every seed, and is steadier.", entries))
    assert declared(audited) == {"wins on every seed": "supported", "is steadier": "contradicted"}
    assert audited.alarms == [("false-statement", "error")]


@pytest.mark.parametrize(("limit", "verdict"), [("0.88", "supported"), ("0.885", "unchecked")])
def test_a_threshold_must_be_printed_in_the_paper(audit, files, claim, limit, verdict):
    entry = claim("meets the target", f"all($brisk > {limit})")
    audited = audit(files("The target is 88%. Brisk meets the target.", entry))
    assert declared(audited) == {"meets the target": verdict}
    assert bool(audited.findings("broken-source")) == (verdict == "unchecked")


@pytest.mark.parametrize("source", ['printed("paper.md", 5, 15)', 'printed("paper.md", 5, 15) > 0'])
def test_a_declared_source_cannot_read_the_papers_own_numbers(audit, files, claim, source):
    audited = audit(
        files("Brisk reaches 91.1% accuracy.", claim("reaches" if ">" in source else "{}", source))
    )
    assert "no evidence for itself" in broken(audited)[1]


@pytest.mark.parametrize("text", ["version = 2", "[[claim]", "claims = []", "claim = 3"])
def test_a_file_that_cannot_be_read_stops_the_audit(audit, files, text):
    with pytest.raises(HoldsupError, match=r"holdsup\.sources\.toml"):
        audit(files("Brisk reaches 91.1% accuracy.") | {"holdsup.sources.toml": text})


def test_a_file_saved_on_windows_reads_the_same(audit, files, claim):
    given = files("Brisk reaches 91.1% accuracy.", claim("reaches {}", "mean($brisk)", file=r".\paper.md"))
    given["holdsup.sources.toml"] = given["holdsup.sources.toml"].replace("\n", "\r\n").encode("utf-16")
    assert declared(audit(given)) == {"91.1": "supported"}


def test_a_skipped_table_keeps_the_sources_that_other_entries_give(audit, files):
    entries = (
        ENTRY.replace(', Cost = { m = "loss" }', "") + 'cells = { Rival = { Score = { skip = "old" } } }\n'
    )
    audited = audit(files(TABLE, entries + '[[table]]\nfile = "paper.md"\nat = "Scores"\nskip = "lost"\n'))
    assert audited.verdicts("91.1", "2.4", "85.3", "0.389") == ["supported"] * 2 + ["unchecked"] * 2
    assert audited.alarms == []


def test_accents_fit_however_they_are_encoded(audit, files, claim):
    audited = audit(files("The re\u0301sume\u0301 gives 91.1%.", claim("résumé gives {}", "mean($brisk)")))
    assert declared(audited) == {"91.1": "supported"}


def test_an_entry_makes_a_claim_of_what_looked_like_a_year(audit, files, claim):
    given = files(
        "The budget (2000 random draws) is small.", claim("{} random draws", 'read("n.json", "/draws")')
    )
    assert declared(audit(given | {"n.json": {"draws": 2048}})) == {"2000": "contradicted"}


@pytest.mark.parametrize(
    "text",
    [
        "It ran at 633 k TX/s.",
        "| Run | Rate (k TX/s) |\n|---|---|\n| ran at | 633 |",
        "Rates are in thousands.\n\n| Run | Rate |\n|---|---|\n| ran at | 633 |",
    ],
)
def test_a_multiple_is_taken_from_the_paper(audit, files, claim, text):
    given = files(text, claim("ran at {}", 'read("n.json", "/tx")')) | {"n.json": {"tx": 632_905}}
    assert declared(audit(given)) == {"633": "supported"}


def test_a_sign_lets_any_wording_give_a_size(audit, files, claim):
    entry = claim("a {}% regression", "change(mean($brisk), mean($base))", more="sign = '-'")
    assert declared(audit(files("We saw a 6.4% regression.", entry))) == {"6.4": "supported"}
