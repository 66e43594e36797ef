import pytest

from holdsup import HoldsupError

TITLE = "Detecting Irregularities in Tidal Ledgers with Sparse Probes"


def verdicts(report):
    return [(claim.text, claim.verdict) for claim in report.claims]


def test_citations_and_entries_across_files(cite, bibtex, ledgers):
    files = {
        "paper.tex": r"\citep[see][p.~2]{a, b}\input{more}\bibliography{x,y}" + "\n% \\cite{gone}",
        "more.tex": r"\citet{c}",
        "x.bib": bibtex("a") + bibtex("b") + bibtex("spare"),
        "y.bib": bibtex("c"),
    }
    report = cite(files, [ledgers])
    assert verdicts(report) == [("a", "supported"), ("b", "supported"), ("c", "supported")]
    assert not report.findings and "does not cite: spare" in report.not_checked[0].reason


@pytest.mark.parametrize(
    "text", [r"\autocites[1]{a}[2]{b}", r"\nocite{*}", r"\Textcite{a}\parencite*{b}\setcitestyle{round}"]
)
def test_biblatex_commands(cite, bibtex, text):
    report = cite({"paper.tex": r"\addbibresource{r.bib}" + text, "r.bib": bibtex("a") + bibtex("b")})
    assert [claim.text for claim in report.claims] == ["a", "b"] and not report.findings


def test_a_bibliography_in_filecontents(cite, bibtex, ledgers):
    embedded = f"\\begin{{filecontents}}{{r.bib}}\n{bibtex()}\\end{{filecontents}}\n"
    (claim,) = cite({"paper.tex": embedded + r"\cite{quill}\bibliography{r}"}, [ledgers]).claims
    assert (claim.verdict, claim.location.line, claim.location.column) == ("supported", 2, 16)


@pytest.mark.parametrize(("options", "read"), [("", "r.bib"), ("[overwrite]", "paper.tex")])
def test_filecontents_replaces_a_saved_file_only_where_latex_would(cite, bibtex, ledgers, options, read):
    embedded = f"\\begin{{filecontents}}{options}{{r.bib}}\n{bibtex()}\\end{{filecontents}}\n"
    files = {"paper.tex": embedded + r"\cite{quill}\bibliography{r}", "r.bib": bibtex()}
    assert [claim.location.file for claim in cite(files, [ledgers]).claims] == [read]


def test_macros_crossrefs_comments_and_fields_over_several_lines(cite, ledgers):
    text = """
        @string{tidal = "Tidal Ledgers"}
        % @article{old, title = {Commented Out}}
        @InProceedings{quill,
          TITLE = "Detecting Irregularities in " # tidal # { with Sparse Probes}, % checked
          author = {Ada Quill and
                    others},
          pages={
          7-9
          },
          crossref = {meeting}, note = {a}, note = {b}
        }
        @proceedings{meeting, title = {ICML}, year = 2021}
        """
    assert verdicts(cite({"r.bib": text}, [ledgers])) == [("quill", "supported"), ("meeting", "unchecked")]


@pytest.mark.parametrize(
    "damaged",
    [
        "@article{broken,\n title = {Unclosed,\n",
        "@article{broken,\n title = {No comma}\n year = {2020}}\n",
        "@article{broken,\n year = 2020\n title = {No comma}}\n",
        "@article broken,\n title = {No brace}}\n",
    ],
)
def test_a_damaged_entry_is_reported_and_spares_the_next(cite, bibtex, ledgers, damaged):
    report = cite({"r.bib": damaged + bibtex()}, [ledgers])
    assert [claim.verdict for claim in report.claims] == ["unchecked", "supported"]
    assert "broken" in report.findings[0].message and "could not be read" in report.findings[0].message


PRINTED = [
    f"Ada Quill, Jiří Drábek, and Mei-Lin van der Oost. {TITLE}. In *ICML*, pages 1999–2010, 2021.",
    f"Quill, A., Drábek, J., & van der Oost, M.-L. (2021). {TITLE}. *Proceedings of ICML*, 139, 7-9.",
    f'A. Quill, J. Drábek, and M. van der Oost, "{TITLE}," in Proc. ICML, 2021, pp. 7-9.',
    f"Quill A, Drabek J, van der Oost ML. {TITLE}. ICML. 2021;139:7-9.",
    f"Ada Quill et al. 2021. [{TITLE}](https://example.org/a). In ICML.",
    f"Quill, A., Drábek, J., van der Oost, M.: {TITLE}. In: ICML. pp. 7-9 (2021)",
    f"Quill, A., Drábek, J. & Oost, M. van der {TITLE}. ICML 139, 7-9 (2021).",
    f"Quill, A.; Drábek, J.; van der Oost, M. {TITLE}. In Proceedings of ICML; 2021; pp. 7-9.",
    f"A. Quill, J. Drábek, M. van der Oost, {TITLE}, in: ICML, 2021, pp. 7-9.",
    f"A. Quill, Jiří Drábek, and M. van der Oost. {TITLE}, 2021. URL https://example.org. Accessed 2026.",
    f"Ada Quill, J. Drábek, and M. van der Oost. {TITLE}. In ICML, 2021.",
    f"Quill, A., Drábek, J., & van der Oost, M., 2021. {TITLE}, ICML, 139, 7.",
    f"Quill et al. {TITLE}. arXiv:2011.01234, 2020.",
]


@pytest.mark.parametrize("marker", ["1. ", "1.\u00a0", "- ", "[{}] ", ""])
def test_markdown_reference_lists_in_common_styles(cite, ledgers, marker):
    listed = ("\n" if marker else "\n\n").join(marker.format(n) + item for n, item in enumerate(PRINTED))
    report = cite(
        {"paper.md": f"# Paper\n\n## 7. References\n\n{listed}\n\n## Appendix\n\n- In 2020"}, [ledgers]
    )
    assert [claim.verdict for claim in report.claims] == ["supported"] * len(PRINTED)


def test_a_guessed_reading_never_gives_an_error(cite, ledgers):
    text = f"# References\n1. Olu Brandt and Ines Farrow. {TITLE}. In ICML, 2021."
    assert [finding.severity for finding in cite({"paper.md": text}, [ledgers]).findings] == ["warning"]


def test_a_style_that_is_not_understood_is_unchecked(cite, ledgers):
    text = f"# References\n- {TITLE}. Ada Quill and others. ICML, 2021."
    assert verdicts(cite({"paper.md": text}, [ledgers], "ICML,2021")) == [("1", "unchecked")]


@pytest.mark.parametrize(
    "printed",
    [
        f"{TITLE}. In ICML, 2021. doi: 10.1145/12.34",
        f"Ada Quill et al. {TITLE}. In ICML, 2021. Reprinted in 2024.",
        "A. Quill, J. Drábek, and M. van der Oost, Proc. ICML 139, 345 (2021), doi: 10.1145/12.34",
    ],
    ids=["no authors", "two years", "no title"],
)
def test_our_own_misreading_accuses_no_one(cite, ledgers, printed):
    report = cite({"paper.md": f"# References\n1. {printed}"}, [ledgers | {"doi": "10.1145/12.34"}])
    assert verdicts(report) == [("1", "unchecked")] and not report.findings


def test_pandoc_citations(cite, bibtex):
    text = (
        "---\nbibliography: r.bib\n---\n@a says [see @b, p. 2; -@lost]. Ask me@example.org of @fig:one, `@c`."
    )
    report = cite({"paper.md": text, "r.bib": bibtex("a") + bibtex("b") + bibtex("c")})
    assert [claim.text for claim in report.claims] == ["a", "b"]
    assert [(f.message[:6], f.related) for f in report.findings] == [('"lost"', ())]


BBL = rf"""\begin{{thebibliography}}{{1}}
\bibitem[{{Quill et~al.}}(2021)]{{quill}}
Ada Quill, Ji{{\v{{r}}}}{{\'\i}} Dr{{\'a}}bek, and M.~van~der Oost.
\newblock {TITLE}.
\newblock In \emph{{International Conference on Machine Learning}}, pages 7--9. PMLR, 2021{{\natexlab{{a}}}}.
% \bibitem{{old}} Gone.
\end{{thebibliography}}"""
BIBER = rf"""\entry{{quill}}{{inproceedings}}{{}}
  \true{{moreauthor}}
  \name{{author}}{{1}}{{}}{{%
    {{{{hash=1}}{{family={{Quill}}, familyi={{Q\bibinitperiod}}, given={{Ada\bibnamedelima B.}}}}}}%
  }}
  \field{{booktitle}}{{ICML}} \field{{title}}{{{TITLE}}} \field{{year}}{{2021}}
\endentry"""


@pytest.mark.parametrize(
    "files",
    [
        {"paper.bbl": BBL},
        {"paper.bbl": BIBER},
        {"paper.tex": r"\cite{quill}" + BBL},
        {"paper.tex": r"\cite{quill}\input{paper.bbl}", "paper.bbl": BBL},
        {"paper.tex": r"\cite{quill}\bibliography{absent}", "paper.bbl": BBL},
    ],
    ids=["bibtex", "biber", "inline", "input", "in place of the .bib"],
)
def test_compiled_bibliographies(cite, ledgers, files):
    report = cite(files, [ledgers])
    assert verdicts(report) == [("quill", "supported")] and not report.not_checked


def test_a_bibliography_outside_the_package_is_not_read(cite, bibtex, tmp_path):
    (tmp_path / "private.bib").write_text(bibtex())
    with pytest.raises(HoldsupError, match="not in the package"):
        cite({"paper.tex": r"\cite{quill}\bibliography{../private}"})
