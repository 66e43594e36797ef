import pytest


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        (r"$91.2 \pm 0.3$\,\%", "91.2 ± 0.3\u2009%"),
        (r"1{,}024 runs, 3--5 each", "1,024 runs, 3–5 each"),
        (r"\(2.5\times\) faster", "2.5× faster"),
        (r"\SI{12}{\milli\second} and \num{1e-3}", "12 ms and 1e-3"),
        (r"\textcolor{red}{\emph{0.5}} \citep[p.~2]{a, b}", "0.5 [citation]"),
        ("kept % 0.99 is not\nand kept", "kept and kept"),
        (r"a \iffalse 0.99 \fi b \verb|0.98%| c", "a b c"),
        (r"a \itemsep0pt \parskip=-0.5em plus 1fil b \widowpenalty10000 c", "a b c"),
        (r"a \vskip 0.1in \tabcolsep=0.2\linewidth b", "a b"),
        (r"see \S5.3 and \P2", "see §5.3 and ¶2"),
        (r"see \url{x.org/a%20b} for 0.5", "see for 0.5"),
        (r"so \begin{equation} y = 0.99 x \end{equation} holds", "so holds"),
    ],
)
def test_text_is_read_as_it_prints(read, source, shown):
    result = read({"paper.tex": source})
    assert (result.prose, result.damage) == ([shown], [])


def test_inputs_are_followed_and_keep_their_own_positions(read):
    result = read(
        {
            "tex/main.tex": "\\begin{document}\n\\input{parts/one} then 0.75.\n\\end{document}\n0.99",
            "tex/parts/one.tex": "% note\nCafé scores 0.91\n\\input{parts/two.tex}",
            "tex/parts/two.tex": "and 0.82",
        }
    )
    assert result.prose == ["Café scores 0.91 and 0.82 then 0.75."]
    assert result.place("0.91") == ("tex/parts/one.tex", 2, 13, 17)
    assert result.place("0.82") == ("tex/parts/two.tex", 1, 5, 9)
    assert result.place("0.75") == ("tex/main.tex", 2, 24, 28)


def test_a_macro_is_placed_at_its_use_and_an_argument_where_it_stands(read):
    source = r"""
        \newcommand{\best}{93.1}
        \newcommand{\score}[2][points]{#2 #1}
        \def\pair#1#2{$#1 \pm #2$}
        We get \best{}, \score{4.5} and \pair{7.1}{0.2}.
    """
    result = read({"paper.tex": source})
    assert result.prose == ["We get 93.1, 4.5 points and 7.1 ± 0.2."]
    assert result.place("93.1") == ("paper.tex", 4, 8, 13)
    assert result.place("4.5") == ("paper.tex", 4, 24, 27)
    assert result.place("0.2") == ("paper.tex", 4, 44, 47)


@pytest.mark.parametrize(
    "abstract", [r"\begin{abstract}We get 0.91.\end{abstract}", r"\abstract       {We get 0.91.}"]
)
def test_an_abstract_before_the_document_is_read(read, abstract):
    source = (
        f"\\documentclass{{x}}\\setup{{0.5}}\n{abstract}\n"
        f"\\more{{2}}\\begin{{document}}Body.\\end{{document}}"
    )
    result = read({"paper.tex": source})
    assert result.prose == ["We get 0.91.", "Body."]
    assert result.paper.passages[0].headings == ("Abstract",)
    assert result.place("0.91") == ("paper.tex", 2, abstract.index("0.91") + 1, abstract.index("0.91") + 5)


def test_a_table_keeps_its_spans_rules_bold_and_caption(read):
    source = r"""
        \begin{table}
        \resizebox{\linewidth}{!}{\begin{tabular}{llcc}
        \toprule
        & & \multicolumn{2}{c}{Error} \\ \cmidrule(lr){3-4}
        Task & Method & Dev & \makecell{Held\\out} \\ \midrule
        \multirow{2}{*}{Tides} & Ridge & 0.31 & 0.35 \\[2pt]
        % & Old & 0.99 & 0.99 \\
        & R\&D & \textbf{0.21} & $\mathbf{0.25}$ \\
        \end{tabular}}
        \caption{Errors.}\label{tab:errors}
        \end{table}
    """
    result = read({"paper.tex": source})
    (table,) = result.paper.tables
    assert result.grids[0] == [
        ["", "", "Error"],
        ["Task", "Method", "Dev", "Held out"],
        ["Tides", "Ridge", "0.31", "0.35"],
        ["", "R&D", "0.21", "0.25"],
    ]
    assert (table.name, str(table.caption), table.labels) == ("Table 1", "Errors.", ("tab:errors",))
    assert (table.rows[0].cells[2].columns, table.rows[2].cells[0].rows) == (2, 2)
    assert [row.ruled_above for row in table.rows] == [True, False, True, False]
    assert [bool(cell.bold) for cell in table.rows[3].cells] == [False, False, True, True]
    assert result.place("0.21") == ("paper.tex", 8, 18, 22)


def test_an_unescaped_percent_sign_is_reported_with_what_it_hides(read):
    result = read({"paper.tex": "It falls by 12% on 0.5 of runs\nand stays."})
    (swallowed,) = result.paper.swallowed
    assert (swallowed.location.column, swallowed.message) == (15, "on 0.5 of runs")
    assert result.prose == ["It falls by 12% and stays."]


@pytest.mark.parametrize(
    ("typo", "column", "message"),
    [
        (r"A \textbf{bold start.", 10, "{ is never closed"),
        ("A stray} brace.", 8, "} closes nothing"),
        ("It costs $5 to run it, so $x$ is low.", 10, "$ is never closed"),
        (r"\begin{itemize} \item One.", 1, r"\begin{itemize} is never closed"),
        (r"\def\loop{\loop}A \loop.", 19, "this macro expands without end"),
        (r"A \input{absent}.", 3, '"absent" was not read: there is no such file in the package'),
        (r"A \input{paper}.", 3, '"paper" was not read: it inputs itself'),
    ],
)
def test_a_typo_is_reported_at_its_place_and_the_rest_is_read(read, typo, column, message):
    result = read({"paper.tex": f"{typo}\n\nLater we get 0.91."})
    assert result.damage == [(1, column, message)]
    assert result.place("0.91") == ("paper.tex", 3, 14, 18)


def test_very_deep_nesting_is_damage_and_no_crash(read):
    result = read({"paper.tex": "{" * 600 + "0.91" + "}" * 600})
    assert result.prose == ["0.91"]
    assert "nest more than" in result.damage[0][2]


@pytest.mark.parametrize("name", ["../outside", "link", "{folder}/outside"])
def test_an_input_cannot_leave_the_package(read, package, tmp_path, name):
    (tmp_path / "outside.tex").write_text("private")
    (package({"other.txt": ""}) / "link.tex").symlink_to(tmp_path / "outside.tex")
    result = read({"paper.tex": f"Public. \\input{{{name.format(folder=tmp_path)}}}"})
    assert result.prose == ["Public."]
    assert "no such file in the package" in result.damage[0][2]


def test_inputs_that_cannot_be_followed_but_may_be_sound_are_listed_as_not_checked(read):
    result = read({"paper.tex": r"\input{glyphtounicode}\begin{document}\input{\parts/one}\end{document}"})
    assert result.damage == []
    assert [item.subject for item in result.paper.not_checked] == ["glyphtounicode", r"\input{\parts/one}"]


def test_labels_in_equations_count(read):
    source = r"\begin{equation}\label{eq:a}\end{equation} See \eqref{eq:a} and \cref{eq:a, fig:b}."
    assert read({"paper.tex": source}).dangling == ["fig:b"]


def test_a_figure_of_the_same_name_anywhere_in_the_package_counts(read):
    source = r"\includegraphics[width=3cm]{figures/loss_curve} \includegraphics{figures/absent.png}"
    figures = read({"tex/paper.tex": source, "runs/1/loss_curve.png": b""}).paper.figures
    assert [figure.exists for figure in figures] == [True, False]


def test_inputs_are_looked_for_on_the_declared_path(read):
    preamble = "\\makeatletter\\def\\input@path{{../shared/}{./}}\\makeatother\n"
    paper = preamble + "\\begin{document}\n\\input{parts/one}\n\\end{document}"
    result = read({"venue/main.tex": paper, "shared/parts/one.tex": "It scores 0.91."})
    assert (result.prose, result.damage) == (["It scores 0.91."], [])
