"""Strategies for every kind of file that holdsup parses, and what must hold whatever the file is."""

import gzip
import io
import json
import tarfile
import zipfile
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis import strategies as st

from holdsup import HoldsupError, audit_package
from holdsup.audit.report import RESULT_KINDS
from holdsup.core.files import read_text
from holdsup.reports import json_format

HERE = Path(__file__).parent
TRACKED = HERE.parent / "audit" / "results" / "tracked"
PAPER = (
    "The forest has an accuracy of 0.912 [@a].\n\n| Model | Accuracy |\n|-|-|"
    "\n| Forest | 0.912 |\n| Linear | 0.85 |"
)
SOUND = {"paper.md": PAPER, "results.json": '{"forest": {"accuracy": 0.9123}, "linear": {"accuracy": 0.85}}'}

_NUMBERS = (
    "0.912¦91.2%¦−3.5¦1,234.5¦0,85¦1e308¦1e-400¦0¦0.0¦42¦.5¦NaN¦±¦ ± 0.02¦×10^-3¦99999999999999999999999¦²¦٣"
)
_WORDS = (
    "forest¦linear¦accuracy¦ of ¦ improves by ¦ from ¦ to ¦ vs ¦seed¦epoch¦std¦p < ¦t(9) = ¦é¦İ¦🎉¦\u200b¦\0"
)
_SPACES = " ¦ ¦\n¦\n\n¦\r\n¦\r¦\t¦\u00a0¦\x0c¦\u2028¦. ¦, ¦(¦)"
_LATEX = (
    r"{¦}¦$¦%¦\%¦&¦\\¦\¦[¦]¦#1¦~¦\begin{tabular}{lc}¦\end{tabular}¦\begin{table}"
    r"¦\end{table}¦\caption{¦\midrule"
    r"¦\multicolumn{2}{c}{¦\multirow{-2}{*}{¦\textbf{¦\section{¦\item¦\begin{itemize}"
    r"¦\newcommand{\a}[1]{¦\a¦\def\b{\b}"
    r"¦\b¦\input{main}¦\cite{a}¦\ref{¦\verb|¦\url{¦\begin{document}¦\end{document}"
    r"¦\frac¦\footnote{¦\iffalse¦\["
    r"¦\begin{thebibliography}{9}\bibitem{a}¦\newblock¦\includegraphics{../"
)
_MARKDOWN = (
    "|¦ | ¦\n|-|-|\n¦**¦*¦_¦`¦```\n¦# ¦- ¦> ¦$¦\\¦<!--¦-->¦<table><tr><td colspan=2>"
    "¦</td><td>¦</td></tr>¦![a](¦[@a]"
    "¦---\n¦abstract: ¦bibliography: ¦Table 1: ¦&#0;¦`r x`¦:::¦{#a}¦\n# References\n¦[1] ¦    "
)
_REFERENCE = (
    'A. Writer¦ and ¦ et al.¦(2020)¦2020¦"A title of a work"¦In Proc.¦doi:10.1/x¦arXiv:2001.00001¦{¦}¦\\'
)
_BIBTEX = "@article{a,¦@string{¦title=¦author=¦year=¦doi=¦crossref={a}¦\"¦#¦,¦},¦\\'¦others¦" + _REFERENCE
_TABLE = ',¦,¦;¦\t¦|¦"¦\n¦\n¦model,accuracy\n¦Total¦NA¦true¦#¦sep=;¦01/02/2024'
_LOG = (
    ": ¦=¦{¦}¦'¦ | ¦---¦Epoch 3/9¦Training ¦Traceback (most recent call last):"
    "¦50%|#| 1/2 [00:01<00:01, 1it/s]¦\x1b[0m"
)
_YAML = (
    ": ¦- ¦  ¦&a ¦*a¦<<: ¦!!python/tuple ¦!!binary ¦!!int ¦!!timestamp ¦!!bool ¦? ¦["
    '¦]¦{¦}¦---\n¦2024-13-45¦"¦//'
)
_TOML = (
    "paper = ¦results = ¦min_checked = ¦[names]\n¦[severity]\n¦[[waivers]]\n¦rule = "
    '¦ = ¦"paper.md"¦"../"¦""¦"\\u0000"¦[¦]¦\n'
)


def soup(own, most=40):
    """Text made of a format's own marks, in any order, among numbers and words."""
    pieces = (st.sampled_from(kind.split("¦")) for kind in (own, own, _NUMBERS, _WORDS, _SPACES))
    return st.lists(st.one_of(*pieces), max_size=most).map("".join)


def within(sound, own):
    """A sound text with some of that put into it."""
    return st.builds(lambda at, text: sound[:at] + text + sound[at:], st.integers(0, len(sound)), soup(own))


@st.composite
def damaged(draw, make):
    """A sound file with a few bytes changed, and perhaps cut short."""
    data = bytearray(make())
    for _ in range(draw(st.integers(0, 6))):
        data[draw(st.integers(0, len(data) - 1))] = draw(st.integers(0, 255))
    return bytes(data[: draw(st.none() | st.integers(0, len(data)))])


def _written(write):
    write(file := io.BytesIO())
    return file.getvalue()


def _zipped(files):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(zipfile.ZipInfo(name), text)
    return file.getvalue()


def _tarred():
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w") as archive:
        member = tarfile.TarInfo("paper.md")
        member.size = len(PAPER)
        archive.addfile(member, io.BytesIO(PAPER.encode()))
    return file.getvalue()[:1024]


@cache
def _table_as(kind):
    import numpy as np
    import pandas as pd

    frame = pd.DataFrame({"model": ["forest", "linear"], "accuracy": [0.9123, 0.85]})
    writers = {"parquet": frame.to_parquet, "xlsx": frame.to_excel}
    writers |= {"npy": lambda f: np.save(f, [0.9, 0.8]), "npz": lambda f: np.savez(f, accuracy=[0.9, 0.8])}
    return _written(writers[kind])


def _tracked(pattern):
    return damaged(lambda: min(TRACKED.rglob(pattern), key=lambda path: path.stat().st_size).read_bytes())


def _notebook(prose, printed, stray):
    code = {"cell_type": "code", "source": "x", "execution_count": 1, "outputs": [{"text": printed}, stray]}
    cells = [
        {**code, "execution_count": 2},
        code,
        {"cell_type": "markdown", "source": prose.splitlines(True)},
    ]
    return json.dumps({"cells": cells}, indent=1)


def _word(parts):
    """Each part is the properties of a cell and a run's text."""
    cells = "".join(f"<tc><tcPr>{own}</tcPr><p><r><t>{text}</t></r></p></tc>" for own, text in parts)
    return _zipped({"word/document.xml": f"<document>{cells}<tbl>{f'<tr>{cells}</tr>' * 2}</tbl></document>"})


def _pdf(items):
    """Texts and rules anywhere on a page. PDFium rebuilds the table of objects that is left out."""
    drawn = "".join(
        f"BT /F {size} Tf {x} {y} Td ({text}) Tj ET\n" if text else f"50 {y - 3} m {x + 200} {y - 3} l S\n"
        for x, y, size, text in items
    )
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    return (
        "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj"
        "\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        f"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Resources{font}>>endobj\n"
        f"4 0 obj<</Length {len(drawn)}>>stream\n{drawn}endstream endobj\ntrailer<</Root 1 0 R>>"
    ).encode()


_keys = st.sampled_from(
    [*_WORDS.split("¦"), "", "mean", "step", "config", "status", "log_history", "data", "ename"]
)
_data = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | soup("a", 3),
    lambda inner: st.lists(inner, max_size=5) | st.dictionaries(_keys, inner, max_size=4),
    max_leaves=20,
)
_drawn = st.tuples(
    st.sampled_from([60, 70, 130, 200, 700]),
    st.sampled_from(range(600, 700, 6)),
    st.sampled_from([10, 10, 10, 7, 14, 0]),
    st.sampled_from(
        ["", "", "0.912", "0.85", "Forest", "Table 1: a", "accuracy of", "1 Results", "bro-", "1. a", "[1]"]
    ),
)
_cell = st.sampled_from(
    ["", "<vMerge/>", '<gridSpan val="2"/>', '<gridSpan val="-1"/>', '<gridSpan val="x"/>']
)
_TEX = r"\begin{document}The forest has 0.912.\begin{tabular}{lc}Model&Accuracy\\Forest&0.912\end{tabular}"

#: The contents of each file to try, by its name.
FILES = {
    "main.tex": within(_TEX, _LATEX),
    "paper.md": within(PAPER, _MARKDOWN),
    "paper.qmd": within(PAPER, _MARKDOWN),
    "numbers.md": soup(_NUMBERS).map("The forest has an accuracy of {}".format),
    "printed.md": soup(_REFERENCE).map("See [1].\n\n# References\n\n[1] {}".format),
    "paper.ipynb": st.builds(_notebook, within(PAPER, _MARKDOWN), soup(_LOG), _data),
    "paper.docx": st.lists(st.tuples(_cell, soup("*¦|¦#¦&lt;!--¦`", 8)), max_size=4).map(_word),
    "paper.pdf": st.lists(_drawn, min_size=5, max_size=50).map(_pdf),
    "references.bib": within("@article{a, title={A work}, author={A. Writer}, year=2020}", _BIBTEX),
    "holdsup.toml": soup(_TOML, 8),
    "results.csv": within("model,accuracy\nforest,0.9123\nlinear,0.85\n", _TABLE),
    "results.json": _data.map(json.dumps) | within(SOUND["results.json"], _YAML),
    "results.jsonl": st.lists(_data.map(json.dumps), max_size=6).map("\n".join),
    "results.yaml": within("forest:\n  accuracy: 0.9123\n", _YAML),
    "train.log": soup(_LOG),
    "trainer_state.json": st.lists(_data, max_size=6).map(lambda rows: json.dumps({"log_history": rows})),
    f"mlruns/1/{'a' * 32}/metrics/accuracy": soup("1700000000 0.9 1\n"),
    "mlflow.db": _tracked("mlflow.db"),
    "events.out.tfevents.1": _tracked("events.*"),
    "run.eval": _tracked("*.eval"),
    "run.table.json": _tracked("*.table.json"),
    "results.csv.gz": damaged(lambda: gzip.compress(b"model,accuracy\nforest,0.9123\n", mtime=0)),
    "run.wandb": _tracked("*.wandb"),
    **{f"results.{kind}": damaged(lambda k=kind: _table_as(k)) for kind in ("parquet", "xlsx", "npy", "npz")},
    "package.zip": damaged(lambda: _zipped(SOUND)),
    "package.tar": damaged(_tarred),
}
_PAPERS = (".tex", ".md", ".qmd", ".ipynb", ".docx", ".pdf", ".zip", ".tar")


def holds(name, content):
    """The audit ends in a report whose locations point at their text, or in an error of one line."""
    with TemporaryDirectory() as scratch:
        root = Path(scratch)
        for file, data in (SOUND | {name: content}).items():
            (root / file).parent.mkdir(parents=True, exist_ok=True)
            (root / file).write_bytes(data if isinstance(data, bytes) else data.encode())
        try:
            report = audit_package(root / name if name.endswith(_PAPERS) else root, with_text=True)
        except HoldsupError as error:
            assert name.endswith((*_PAPERS, ".toml")), "one file of results must not stop the audit"
            assert "\n" not in str(error)
            return
        assert json_format.parse(json_format.render(report)).findings == report.findings
        for place in (place for finding in report.findings for place in finding.places):
            assert (1, 1) <= (place.line, place.column) <= (place.end_line, place.end_column)
        if not name.endswith((".docx", ".pdf", ".zip", ".tar")):
            for claim in report.claims:
                _points_at_its_text(claim, read_text(root / claim.location.file).split("\n"))


def _points_at_its_text(claim, lines):
    place = claim.location
    assert place.end_line <= len(lines) and place.end_column <= len(lines[place.end_line - 1]) + 2
    written = place.text_in(lines[place.line - 1])
    # A macro, an entity or an escape stands for digits that are not spelt there.
    if claim.kind in RESULT_KINDS and place.line == place.end_line and not {"\\", "&"} & set(written):
        spelt = iter(written)
        assert all(digit in spelt for digit in claim.text if digit.isdigit()), (claim, written)
