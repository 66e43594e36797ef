import pytest

from holdsup import audit_package
from holdsup.cli import main

BIB = """@article{lee, author={Ann Lee and Bo Chen and Cy Diaz},
  title={Gated mixing}, journal={Annals}, year=2020}
@article{kim, author={Kim, Jo and Park, Su}, title={Plain mixing}, journal={Letters}, year=2019}"""


@pytest.fixture
def read(package):
    def lines(files):
        blocks = audit_package(package({**files, "refs.bib": BIB}), with_text=True).blocks
        return ["".join(piece.text for piece in block.pieces) for block in blocks]

    return lines


def latex(body, preamble=""):
    start, end = r"\begin{document}", r"\bibliography{refs}\end{document}"
    return {"paper.tex": "\n".join([r"\documentclass{article}", preamble, start, body, end])}


def test_citations_name_their_works_and_the_references_are_listed(read):
    body = r"As \citet{lee} say \citep[p.~3]{lee, kim}, \gated{} helps \cite{lost}."
    lines = read(latex(body, r"\newcommand{\gated}{gating~\cite{kim}}"))
    assert lines[1:] == [
        "As Lee et al. (2020) say (Lee et al., 2020; Kim and Park, 2019), "
        "gating (Kim and Park, 2019) helps (lost).",
        "References",
        "Jo Kim, Su Park (2019) Plain mixing. Letters.",
        "Ann Lee, Bo Chen, Cy Diaz (2020) Gated mixing. Annals.",
    ]


def test_the_page_of_cite_lists_works_and_not_keys(package, capsys):
    main(["cite", str(package({"refs.bib": BIB}) / "refs.bib"), "--offline", "--format", "html"])
    assert "Jo Kim, Su Park (2019)</a> Plain mixing. Letters." in capsys.readouterr().out


def test_cross_references_are_numbered_as_latex_does(read):
    body = r"""\section{Start} See Section~\ref{sec:deep}, \cref{fig:b,fig:all}, \eqref{eq:last},
Lemma~\ref{lem}, \autoref{app}, item \ref{item:one} and \ref{lost}.
\section*{Aside} Words. \section{Method} \subsection{Deep}\label{sec:deep} More.
\begin{align} a \nonumber \\ \begin{cases} b \\ c \end{cases} \\ d \label{eq:last} \end{align}
\begin{theorem} True. \end{theorem} \begin{lemma}\label{lem} Also. \end{lemma}
\begin{enumerate} \item\label{item:one} One. \end{enumerate}
\begin{figure} \begin{subfigure}{1cm}\caption{Left}\end{subfigure}
\begin{subfigure}{1cm}\caption{Right}\label{fig:b}\end{subfigure} \caption{Both}\label{fig:all} \end{figure}
\appendix \section{Proof of Lemma~\ref{lem}}\label{app} Done."""
    lines = read(latex(body, r"\newtheorem{theorem}{Theorem}[section]\newtheorem{lemma}[theorem]{Lemma}"))
    assert lines[2] == "See Section 2.1, Figure 1b, Figure 1, (2), Lemma 2.2, Appendix A, item “one” and ??."
    assert {"1 Start", "Aside", "2.1 Deep", "Figure 1: Both", "A Proof of Lemma 2.2"} <= set(lines)


def test_markdown_citations_stay_as_written_and_pandocs_are_filled_in(read):
    text = "# A study\n\nGating helps [3], as known (Roe, 2001) and shown [see @lee, p. 2; @kim].\n"
    assert read({"paper.md": text})[1] == (
        "Gating helps [3], as known (Roe, 2001) and shown [see Lee et al., 2020, p. 2; Kim and Park, 2019]."
    )


def test_a_heading_keeps_what_looks_like_a_citation(read):
    text = "# A study (March 2024)\n\n## After Roe [3]\n\nGating helps.\n"
    assert read({"paper.md": text})[:2] == ["A study (March 2024)", "After Roe [3]"]


def test_quarto_cross_references(read):
    text = "# A study\n\nSee @fig-b in @sec-m.\n\n## Method {#sec-m}\n\n"
    text += "![A](a.png){#fig-a}\n\n![B](b.png){#fig-b}\n"
    assert read({"paper.qmd": text})[1] == "See Figure 2 in “Method”."
