"""The risk report for people."""

import os
from collections import Counter
from pathlib import Path

from holdsup.reports import wording
from holdsup.reports.markup import markdown_text, templates
from holdsup.reports.risk.tally import Standing, Survey, modes_found

EVIDENCE = {
    "results": "result files behind at least half of its numbers",
    "code": "Python code",
    "citations": "a bibliography that could be read",
    "references": "references that were looked up",
    "history": "run records or git history",
}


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
        "standings": list(Standing),
        "points": Counter(survey.scored_faults),
        "correlation": survey.correlation,
        "modes_found": modes_found,
        "short": lambda path: path.removeprefix(f"{shared}/") if shared else path,
        "wording": wording,
    }


def _shared_folder(paths: list[str]) -> str:
    try:
        return os.path.commonpath([Path(path).parent for path in paths])
    except ValueError:  # Some are absolute and some are not.
        return ""
