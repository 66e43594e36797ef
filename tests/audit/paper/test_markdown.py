import pytest

TABLE = "| Site | Rain |\n|---|--:|\n| North | **1.5** |\n"


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("**0.91** and *0.82* in `run_1`", "0.91 and 0.82 in run_1"),
        (r"$0.91 \pm 0.02$ or 3 &plusmn; 1", "0.91 ± 0.02 or 3 ± 1"),
        ("from $5 to $10", "from $5 to $10"),
        ("[the run](runs/0.5/log) <!-- 0.99 --> gave 0.9 [3]", "the run gave 0.9 [citation]"),
        ("> quoted\n> 0.9", "quoted 0.9"),
    ],
)
def test_text_is_read_as_it_shows(read, source, shown):
    assert read({"paper.md": source}).prose == [shown]


def test_positions_count_characters_in_the_file_as_saved(read):
    result = read({"paper.md": f"# Título\r\n\r\n- Größe: **0.91**\r\n\r\n{TABLE}".encode("utf-8-sig")})
    assert result.place("0.91") == ("paper.md", 3, 12, 16)
    assert result.place("1.5") == ("paper.md", 7, 13, 16)


@pytest.mark.parametrize("source", [f"**Table 2:** Rainfall.\n\n{TABLE}", f"{TABLE}\n*Table 2: Rainfall.*"])
def test_a_caption_may_stand_above_or_below(read, source):
    result = read({"paper.md": source})
    (table,) = result.paper.tables
    assert result.grids == [[["Site", "Rain"], ["North", "1.5"]]]
    assert table.name == "Table 2" and "Rainfall" in str(table.caption)
    assert table.rows[1].cells[1].bold


def test_outer_bars_are_optional_and_an_escaped_bar_is_text(read):
    assert read({"paper.md": "a \\| b | c\n--|--\nx | 1\n"}).grids == [[["a | b", "c"], ["x", "1"]]]


def test_an_html_table_keeps_its_spans(read):
    source = '<table>\n<tr><th colspan="2">Rain</th></tr>\n<tr><td>North</td><td>1.5</td></tr>\n</table>'
    result = read({"paper.md": source})
    assert result.grids == [[["Rain"], ["North", "1.5"]]]
    assert result.paper.tables[0].rows[0].cells[0].columns == 2


def test_an_extra_cell_is_damage(read):
    damage = read({"paper.md": TABLE + "| South | 2.5 | 9 |\n"}).damage
    assert damage == [(4, 16, "this row has more cells than the table's header")]


def test_the_abstract_in_front_matter_is_read(read):
    result = read({"paper.md": "---\nversion: 1.5\nabstract: |\n  We get 0.91.\nyear: 2020\n---\nBody.\n"})
    assert result.prose == ["We get 0.91.", "Body."]
    assert result.place("0.91") == ("paper.md", 4, 10, 14)


def test_a_paper_inside_one_fence_with_no_break_spaces_is_read(read):
    result = read({"paper.md": "```markdown\n#\u00a0Rain\n\nWe get 0.91.\n```\n"})
    assert (result.paper.title, result.place("0.91")) == ("Rain", ("paper.md", 4, 8, 12))


def test_numbers_in_a_code_block_are_listed_as_not_checked(read):
    result = read({"paper.md": "Output:\n\n```\n0.91 0.82 0.73\n```\n"})
    assert result.prose == ["Output:"]
    assert [item.subject for item in result.paper.not_checked] == ["paper.md:3"]


@pytest.mark.parametrize(
    ("source", "dangling"),
    [
        (f"Table 1: Rain.\n\n{TABLE}\nSee Table 1 and Table 2.", ["Table 2"]),
        (f"{TABLE}\nSee Table 1, and Table 4 of Quill.", []),
        ("Figure 7 shows the rain.\n\n![Rain](rain.png)", []),
        ("Figure 7 shows the rain.\n\n## Wind\n\n![Wind](wind.png)", ["Figure 7"]),
    ],
)
def test_references_to_tables_and_figures(read, source, dangling):
    assert read({"paper.md": source}).dangling == dangling


def test_a_figure_of_the_same_name_anywhere_in_the_package_counts(read):
    source = "![a](../old/rain%20map.png) ![b](wind.png) ![c](https://example.org/c.png)"
    figures = read({"paper.md": source, "plots/rain map.png": b""}).paper.figures
    assert [figure.exists for figure in figures] == [True, False]
