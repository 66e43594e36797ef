"""Write claims.json, and the report as Markdown and as one HTML file."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from holdsup.core.files import write_text
from holdsup.core.study.claims import claims_document
from holdsup.core.study.hypothesis import Status, Trial
from holdsup.core.study.journal import CLAIMS, Journal
from holdsup.core.study.judging import Judge
from holdsup.core.study.methods import METHODS
from holdsup.core.study.settings import Settings
from holdsup.discovery.tables.outcome import Exploration
from holdsup.discovery.tables.plots import Plot, plot_of
from holdsup.discovery.tables.sections import Section
from holdsup.discovery.tables.templating import render

REPORTS = ("report.md", "report.html")
_PLOT_NOTE = (
    "These are associations, not causes. Plots show the training rows in bands: "
    "a dot is a median or a share, and a bar spans the middle half."
)
_Table = tuple[str, tuple[str, ...], list[tuple[object, ...]]]


@dataclass(frozen=True, slots=True)
class _Entry:
    trial: Trial
    notes: str
    figures: list[tuple[str, ...]]
    plot: Plot


def write_reports(
    run: Exploration, journal: Journal, judge: Judge, settings: Settings, sections: Sequence[Section]
) -> list[str]:
    """Returns the names of the files written."""
    entries = [
        _Entry(
            t,
            " ".join(_notes(t, run)),
            list(_figures(t)),
            plot_of(t.hypothesis, judge.rows(t.hypothesis, "train")),
        )
        for t in run.discoveries
    ]
    values = {
        "name": journal.events[0]["data"]["name"],
        "summary": list(_summary(run, judge, settings)),
        "warnings": run.warnings,
        "plot_note": _PLOT_NOTE,
        "discoveries": entries,
        "sections": sections,
        "tables": [_rejected(run), _trail(run), _mix(run)],
    }
    document = claims_document(run.trials, judge, journal)
    texts = {CLAIMS: json.dumps(document, indent=1, allow_nan=False) + "\n"}
    texts |= {report: render(report, **values) for report in REPORTS}
    texts |= {f"plots/{entry.trial.id}.svg": render("plot.svg", plot=entry.plot) for entry in entries}
    for section in sections:
        texts |= {drawing.file: drawing.svg for drawing in section.drawings} | dict(section.files)
    for file, text in texts.items():
        write_text(run.folder / file, text)
    return list(texts)


def _summary(run: Exploration, judge: Judge, settings: Settings) -> Iterator[str]:
    splits = judge.splits
    held = len(run.discoveries)
    yield f"Of {len(run.trials)} hypotheses from the {settings.proposer} proposer, {held} held."
    parts = {"training": splits.train, "validation": splits.validation, "sealed": splits.sealed}
    sizes = ", ".join(f"{len(rows):,} {part}" for part, rows in parts.items() if rows)
    if settings.rule == "paper":
        yield f"The rows: {sizes}. The published rule was used, and the sealed rows were not opened."
        yield "That rule makes no correction and takes rows to be independent, so some may be chance."
        return
    yield f"The rows were split {splits.method}: {sizes}."
    if splits.validation is None:
        yield "The table is too small for a validation part."
    times = "once" if run.openings == 1 else f"{run.openings} times"
    yield f"The seal on this data has been opened {times}."
    yield "Sealed p-values are adjusted for a false discovery rate of 5%."
    least = max(splits.detectable, 0.2)
    yield f"A correlation under about {least:.2f} would often be missed."
    yield "In a subset, or in grouped rows, it must be larger still."


def _notes(trial: Trial, run: Exploration) -> Iterator[str]:
    h = trial.hypothesis
    if trial.confounded_by:
        yield f"Explained by {' or '.join(trial.confounded_by)}: held fixed, the link fades or turns round."
    yield f"Test: {h.test}. Effect: {METHODS[h.test].effect}."
    for term in (term for term in h.terms if term.sources):
        yield f"{term.column} was made from {', '.join(term.sources)}."
    if trial.visual:
        yield f"From the pictures: {', '.join(trial.visual)}."
    if h.code:
        yield "Generated code prepared the rows; claims.json has it."
    if h.guidance:
        yield f"It followed guidance {h.guidance}."
    if merged := [other.id for other in run.trials if other.merged_into == trial.id]:
        yield f"Restated by {', '.join(merged)}."


def _figures(trial: Trial) -> Iterator[tuple[str, ...]]:
    for part, f in (("Training", trial.train), ("Validation", trial.validation), ("Sealed", trial.sealed)):
        if f:
            adjusted = "" if f.adjusted_p is None else _p(f.adjusted_p)
            yield part, f"{f.effect:.2f}", f"{f.low:.2f} to {f.high:.2f}", _p(f.p), adjusted, f"{f.n:,}"


def _p(p: float) -> str:
    return f"{p:.2g}" if p >= 1e-99 else "under 1e-99"


def _rejected(run: Exploration) -> _Table:
    rows: list[tuple[object, ...]] = [
        (t.id, t.statement, t.status.value, t.reason) for t in run.trials if t.status is not Status.SUPPORTED
    ]
    return "Rejected or merged", ("Id", "Hypothesis", "Status", "Why"), rows


def _trail(run: Exploration) -> _Table:
    rows: list[tuple[object, ...]] = []
    for each in run.guidance:
        followers = ", ".join(f"{t.id} ({t.status})" for t in run.trials if t.hypothesis.guidance == each.id)
        rows.append((each.id, each.iteration, each.advice.kind, each.advice.text, followers))
    return "Guidance", ("Id", "After iteration", "Kind", "Advice", "Followed by"), rows


def _mix(run: Exploration) -> _Table:
    def kind(trial: Trial) -> str:
        return trial.hypothesis.test + " in a subset" * bool(trial.hypothesis.within)

    tried, held = Counter(map(kind, run.trials)), Counter(map(kind, run.discoveries))
    return (
        "Kinds of hypothesis",
        ("Kind", "Tried", "Supported"),
        [(k, n, held[k]) for k, n in tried.most_common()],
    )
