from holdsup import Evidence, Finding, Location, NotChecked, Related, Report, Severity, SourceLine
from holdsup.reports.text_format import render
from holdsup.reports.view import View


def report_on(line, span, message="it is wrong", related=()):
    column = line.index(span) + 1
    finding = Finding(
        "number-mismatch",
        Severity.ERROR,
        message,
        Location("paper.md", 7, column, 7, column + len(span)),
        related,
        (Evidence("run.json", "/accuracy", 0.874),),
    )
    skipped = (NotChecked("model.pkl", "files of this format are not read"),)
    return Report(("paper.md",), ("run.json",), (), (finding,), skipped, (SourceLine("paper.md", 7, line),))


def test_a_finding_shows_the_line_the_span_and_the_logged_value():
    assert render(report_on("Accuracy is 0.912.", "0.912")).splitlines() == [
        "error[number-mismatch]: it is wrong",
        " --> paper.md:7:13",
        "  |",
        "7 | Accuracy is 0.912.",
        "  |             ^^^^^",
        "  = logged: 0.874 in run.json at /accuracy",
        "",
        "not checked: model.pkl: files of this format are not read",
        "paper.md against 1 result file",
        "Faults shown. The gate failed.",
        "0 claims: 0 supported, 0 contradicted, 0 unsupported, 0 unchecked",
        "1 error, 0 warnings, 0 notes",
        "For what a rule means: holdsup explain number-mismatch",
    ]


def test_a_long_line_is_cut_around_the_span():
    excerpt, marks = render(report_on("word " * 90 + "0.912" + " word" * 90, "0.912")).splitlines()[3:5]
    assert excerpt.startswith("7 | …") and excerpt.endswith("…")
    assert marks.index("^") == excerpt.index("0.912")


def test_wide_characters_take_two_columns():
    assert "  |      ^^^^^\n" in render(report_on("精度 0.912", "0.912"))


def test_audited_text_cannot_drive_the_terminal():
    shown = render(report_on("\x1b[2J 0.912 \u202e", "0.912", message="\x1b[32mpassed\nall well"))
    assert "\x1b" not in shown and "\u202e" not in shown and "\nall well" not in shown


def test_colour_is_used_when_asked_for():
    assert render(report_on("0.912", "0.912"), View(colour=True)).startswith("\x1b[1;31merror")


def test_a_long_list_of_places_is_counted():
    places = tuple(Related(Location("paper.md", n, 1, n, 2), "here too") for n in range(1, 9))
    shown = render(report_on("0.912", "0.912", related=places))
    assert shown.count("here too") == 5
    assert "and 3 more places" in shown
