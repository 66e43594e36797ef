"""The risk report for people."""

import os
from collections import Counter
from importlib.metadata import version
from pathlib import Path

from holdsup.reports import wording
from holdsup.reports.markup import markdown_text, templates
from holdsup.reports.risk.tally import Standing, Survey, examples_of, modes_of, standing

EVIDENCE = {
    "results": "result files behind at least half of its numbers",
    "code": "Python code",
    "citations": "a bibliography that could be read",
    "references": "references that were looked up",
    "history": "run records or git history",
    "review": "a complete review of its method and conclusions",
}
STANDINGS = {
    Standing.ERROR: "shown",
    Standing.WARNING: "only suspected",
    Standing.CLEAN: "none found",
    Standing.NOT_CHECKED: "not checked",
}
CAUTION = (
    "A fault is shown where the audit gave an error, and suspected where it gave only a warning. "
    "Shares count shown faults among all the papers, with 95% Wilson intervals. "
    "The checks are automatic: they miss faults and raise false alarms, so the true share may be higher or "
    "lower. Papers that hand in less evidence show fewer faults. Read a paper's evidence before naming it."
)


def render_html(survey: Survey) -> str:
    return templates().get_template("risk.html").render(_context(survey))


def render_markdown(survey: Survey) -> str:
    def escaped(value: object) -> str:
        return markdown_text(str(value))

    environment = templates().overlay(autoescape=False, finalize=escaped, keep_trailing_newline=True)
    return environment.get_template("risk.md").render(_context(survey))


def _context(survey: Survey) -> dict[str, object]:
    shared = _shared_folder([paper.path for paper in survey.papers])
    return {
        "survey": survey,
        "groups": survey.group_names,
        "failed": [paper for paper in survey.papers if paper.failure],
        "evidence": EVIDENCE,
        "standings": STANDINGS,
        "Standing": Standing,
        "caution": CAUTION,
        "version": version("holdsup"),
        "numbers": {paper.path: number for number, paper in enumerate(survey.papers, 1)},
        "points": Counter(survey.scored_faults),
        "correlation": survey.correlation,
        "standing": standing,
        "modes_of": modes_of,
        "examples_of": examples_of,
        "short": lambda path: path.removeprefix(f"{shared}/") if shared else path,
        "wording": wording,
    }


def _shared_folder(paths: list[str]) -> str:
    try:
        return os.path.commonpath([Path(path).parent for path in paths])
    except ValueError:  # Some are absolute and some are not.
        return ""
