"""The risk report for programs and spreadsheets."""

import csv
import io
import json
from dataclasses import asdict

from holdsup.reports.markup import spreadsheet_text
from holdsup.reports.risk.modes import MODES, Mode
from holdsup.reports.risk.summary import Summary
from holdsup.reports.risk.tally import Share, Survey, Tally, standing

SCHEMA_VERSION = 2
Json = dict[str, object]


def render_json(survey: Survey) -> str:
    correlation = survey.correlation
    document = {
        "schema_version": SCHEMA_VERSION,
        **_any_fault(survey.tally(None)),
        "groups": {name: _any_fault(survey.tally(None, name)) for name in survey.group_names},
        "score_correlation": asdict(correlation) if correlation else None,
        "modes": [_mode(survey, mode) for mode in survey.modes],
        "packages": [
            {
                **_package(survey, paper),
                "examined": paper.examined,
                "modes": {mode.name: standing(paper, mode) for mode in MODES},
                "findings": [asdict(example) for example in paper.examples],
            }
            for paper in survey.papers
        ],
    }
    return json.dumps(document, indent=1, allow_nan=False) + "\n"


def render_csv(survey: Survey) -> str:
    rows = [
        {**_package(survey, paper), **{mode.name: standing(paper, mode) for mode in MODES}}
        for paper in survey.papers
    ]
    sheet = io.StringIO()
    writer = csv.writer(sheet, lineterminator="\n")
    writer.writerow(rows[0])
    for row in rows:
        writer.writerow(spreadsheet_text(cell) if isinstance(cell, str) else cell for cell in row.values())
    return sheet.getvalue()


def _package(survey: Survey, paper: Summary) -> Json:
    """A package that could not be audited has no counts, rather than counts of zero."""
    counts = {name: getattr(paper, name) for name in ("errors", "warnings", "waived", "claims", "unchecked")}
    return {
        "path": paper.path,
        "group": survey.groups.get(paper.path),
        "score": survey.scores.get(paper.path),
        "failure": paper.failure or None,
        **(dict.fromkeys(counts) if paper.failure else counts),
    }


def _mode(survey: Survey, mode: Mode) -> Json:
    return {
        "name": mode.name,
        "meaning": mode.meaning,
        "mitigation": mode.mitigation,
        "rules": sorted(mode.rules),
        "needs": sorted(mode.needs),
        **_tally(survey.tally(mode)),
        "groups": {name: _tally(survey.tally(mode, name)) for name in survey.group_names},
        "mean_score": dict(zip(("shown", "clean"), survey.mean_scores(mode), strict=True)),
        "examples": [{"path": paper.path, **asdict(example)} for paper, example in survey.worst(mode)],
    }


def _any_fault(tally: Tally) -> Json:
    return {"shown_wrong": _share(tally.shown), "papers": _papers(tally)}


def _tally(tally: Tally) -> Json:
    return {"shown": _share(tally.shown), "papers": _papers(tally)}


def _papers(tally: Tally) -> Json:
    return {kind.replace(" ", "_"): count for kind, count in tally.standings.items()}


def _share(share: Share) -> Json:
    known = {"share": share.value, "interval": share.interval}
    return {"count": share.count, "total": share.total, **(known if share.total else dict.fromkeys(known))}
