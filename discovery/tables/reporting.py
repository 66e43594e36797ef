"""Write claims.json, and the report as Markdown and as one HTML file."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from holdsup.core.files import write_text
from holdsup.core.study import printing
from holdsup.core.study.claims import claims_document
from holdsup.core.study.headlines import is_directed
from holdsup.core.study.hypothesis import Status, Trial
from holdsup.core.study.journal import CLAIMS, REPORTS, Journal
from holdsup.core.study.judging import Judge
from holdsup.core.study.methods import effect_of
from holdsup.core.study.settings import Settings
from holdsup.core.study.structure.describing import dealing, listed
from holdsup.core.study.themes import Theme
from holdsup.discovery.tables.outcome import Exploration
from holdsup.discovery.tables.plots import Plot, plot_of
from holdsup.discovery.tables.sections import Section
from holdsup.discovery.tables.templating import render

#: The themes on the first screen, and those that get a plot.
FIRST, IN_FULL = 10, 25
MOST_SET_ASIDE = 8
_FIGURES = ("Effect", "95% interval", "p", "Adjusted p", "n")
_PLOT_NOTE = (
    "These are associations, not causes. Plots show the training rows in bands: "
    "a dot is a median or a share, and a bar spans the middle half."
)
_Table = tuple[str, tuple[str, ...], list[tuple[object, ...]]]


@dataclass(frozen=True, slots=True)
class _Entry:
    id: str
    headline: str
    notes: str
    figures: list[tuple[str, ...]]
    plot: Plot
    others: list[tuple[str, ...]]


def write_reports(
    run: Exploration, journal: Journal, judge: Judge, settings: Settings, sections: Sequence[Section]
) -> list[str]:
    """Returns the names of the files written."""
    entries = [_entry(theme, run, judge) for theme in run.themes[:IN_FULL]]
    values = {
        "name": journal.events[0]["data"]["name"],
        "summary": list(_summary(run, settings)),
        "first": [_row(theme.lead) for theme in run.themes[:FIRST]],
        "method": [*run.treatment, *_method(run, judge, settings)],
        "set_aside": _set_aside(run),
        "warnings": run.warnings,
        "plot_note": _PLOT_NOTE,
        "themes": entries,
        "rest": [_row(trial) for theme in run.themes[IN_FULL:] for trial in (theme.lead, *theme.others)],
        "claim_heads": ("Id", "Finding", *_FIGURES),
        "part_heads": ("Rows", *_FIGURES),
        "sections": sections,
        "tables": [_rejected(run), _trail(run), _mix(run)],
    }
    document = claims_document(run.trials, run.themes, judge, journal)
    texts = {CLAIMS: json.dumps(document, indent=1, allow_nan=False) + "\n"}
    texts |= {report: render(report, **values) for report in REPORTS}
    texts |= {f"plots/{entry.id}.svg": render("plot.svg", plot=entry.plot) for entry in entries}
    for section in sections:
        texts |= {drawing.file: drawing.svg for drawing in section.drawings} | dict(section.files)
    for file, text in texts.items():
        write_text(run.folder / file, text)
    return list(texts)


def finding(trial: Trial) -> str:
    """The claim on one line, with what explains it away."""
    doubt = f" (explained by {_confounders(trial)})" if trial.confounded_by else ""
    if trial.headline and not is_directed(trial.headline):  # Such as the name of a law.
        return f"{trial.headline.rstrip('.')}: {trial.statement}{doubt}"
    return (trial.headline or trial.statement) + doubt


def _entry(theme: Theme, run: Exploration, judge: Judge) -> _Entry:
    lead, h = theme.lead, theme.lead.hypothesis
    figures = [(part, *cells) for part, cells in printing.figures_by_part(lead).items()]
    plot, notes = plot_of(h, judge.rows(h, "train")), " ".join(_notes(lead, run))
    return _Entry(
        lead.id, lead.headline or lead.statement, notes, figures, plot, list(map(_row, theme.others))
    )


def _row(trial: Trial) -> tuple[str, ...]:
    return trial.id, finding(trial), *list(printing.figures_by_part(trial).values())[-1]


def _confounders(trial: Trial) -> str:
    names = trial.confounded_by
    return f"{listed(names)} together" if trial.is_confounded_jointly else listed(names, "or")


def _summary(run: Exploration, settings: Settings) -> Iterator[str]:
    yield printing.tally(run.trials, settings.proposer) + (
        f" about {settings.outcome}." if settings.outcome else "."
    )
    if run.themes:
        part = "sealed" if settings.rule == "sealed" else "validation"
        yield f"They are gathered into themes. These lead, with their figures on the {part} rows."


def _set_aside(run: Exploration) -> list[str]:
    reasons = Counter(trial.reason for trial in run.trials if trial.status is Status.TRIVIAL)
    return [f"{reason}." for reason, _ in reasons.most_common(MOST_SET_ASIDE)]


def _method(run: Exploration, judge: Judge, settings: Settings) -> Iterator[str]:
    splits, sizes = judge.splits, printing.sizes(judge.splits)
    if settings.rule == "paper":
        yield f"The rows: {sizes}. The published rule was used, and the sealed rows were not opened."
        yield "That rule makes no correction and takes rows to be independent, so some may be chance."
        return
    yield f"The rows were split {dealing(splits.structure)}: {sizes}."
    if splits.validation is None:
        yield "The table is too small for a validation part."
    times = "once" if run.openings == 1 else f"{run.openings} times"
    yield f"The seal on this data has been opened {times}."
    yield "Sealed p-values are adjusted for a false discovery rate of 5%."
    yield f"{printing.sensitivity(splits)}. In a subset, or in dependent rows, it must be larger still."


def _notes(trial: Trial, run: Exploration) -> Iterator[str]:
    h = trial.hypothesis
    if trial.headline:
        yield f"Tested as: {trial.statement}."
    if trial.confounded_by:
        yield f"Explained by {_confounders(trial)}: held fixed, the link fades or turns round."
    yield f"Test: {h.test}. Effect: {effect_of(h)}."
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
