"""`holdsup report`."""

import argparse
import os
import sys
from pathlib import Path

from holdsup.commands.lookup import add_lookup_flags, progress_on_stderr
from holdsup.commands.output import PASSED, Commands, add_output_flags, write_each
from holdsup.commands.overwriting import refuse_overwriting
from holdsup.core.errors import HoldsupError

FORMATS = ("html", "markdown", "json", "csv")
_BY_ENDING = {".html": "html", ".htm": "html", ".json": "json", ".csv": "csv"}


def register(commands: Commands) -> None:
    report = commands.add_parser(
        "report",
        description="Audit many packages, or read their saved reports, and report how they fail. What a "
        "package says about its own audit is ignored. An interrupted batch resumes when it is run again.",
    )
    report.set_defaults(run=_run)
    add = report.add_argument
    add("paths", metavar="PATH", nargs="+", help="a package, or a report saved as JSON")
    add("--format", choices=FORMATS, help="(default: by the ending of --output, or else markdown)")
    add_output_flags(report, FORMATS)
    add(
        "--by",
        metavar="GROUP",
        help="compare groups: `folder`, a folder level from 1, or a column of --metadata",
    )
    add(
        "--metadata", metavar="CSV", type=Path, help="a table with a row for each package, named under `path`"
    )
    add("--scores", metavar="COLUMN", help="the column of --metadata that holds reviewers' scores")
    add("--reviews", metavar="DIR", type=Path, help="a folder with the review NAME.json of each package NAME")
    add("--config", metavar="FILE", type=Path, help="a configuration for every audit")
    add_lookup_flags(report, online=False)
    add("--jobs", metavar="N", type=int, help="audits at once (default: one for each core)")
    add("--timeout", metavar="SECONDS", type=float, default=300, help="for each package (default: 300)")
    add("--scheduler", metavar="ADDRESS", help="run on this Dask cluster, whose workers see the same files")


def _run(options: argparse.Namespace) -> int:
    from holdsup.core.batch import cores
    from holdsup.reports.risk.data_formats import render_csv, render_json
    from holdsup.reports.risk.page_formats import render_html, render_markdown
    from holdsup.reports.risk.tally import Survey
    from holdsup.reports.wording import printable
    from holdsup.survey import Batch, Job, reviews_in

    if options.timeout <= 0 or (options.jobs is not None and options.jobs < 1):
        raise HoldsupError("--jobs and --timeout must be positive")
    paths = list(dict.fromkeys(options.paths))
    if not any(Path(path).exists() for path in paths):
        raise HoldsupError(f"no such folder: {paths[0]}")
    groups, scores = _metadata(options, paths)
    flags, settings = _audit_flags(options)
    reviews = reviews_in(options.reviews, paths) if options.reviews else {}
    refuse_overwriting(options, reviews.values())
    jobs = [Job(path, Path(path).absolute(), flags, options.timeout, reviews.get(path)) for path in paths]
    batch = Batch(jobs, settings)
    with progress_on_stderr() as progress:
        survey = Survey(batch.run(options.jobs or cores(), options.scheduler, progress), groups, scores)
    for paper in survey.papers:
        if paper.failure:
            print(printable(f"not audited: {paper.path}: {paper.failure}"), file=sys.stderr)
    options.format = options.format or _BY_ENDING.get(Path(options.output or "").suffix.lower(), "markdown")
    renderers = dict(zip(FORMATS, (render_html, render_markdown, render_json, render_csv), strict=True))
    write_each(options, lambda name, _: renderers[name](survey))
    batch.forget()
    return PASSED


def _audit_flags(options: argparse.Namespace) -> tuple[tuple[str, ...], object]:
    """The flags for each audit, and the settings behind them. Bad ones are refused here, once."""
    from holdsup.audit.gate.config import load_config
    from holdsup.checks import MANUAL

    config = options.config or Path(os.devnull)
    if options.index and not options.index.is_file():
        raise HoldsupError(f"no such index: {options.index}")
    flags = ["--online" if options.online else "--offline", f"--config={config.absolute()}"]
    flags += [f"--index={options.index.absolute()}"] if options.index else []
    return tuple(flags), load_config(Path(), config, MANUAL)


def _metadata(options: argparse.Namespace, paths: list[str]) -> tuple[dict[str, str], dict[str, float]]:
    from holdsup.reports.risk.metadata import Metadata, groups_by_folder

    by = options.by or ""
    is_by_folder = by == "folder" or (by.isdecimal() and int(by) > 0)
    groups = groups_by_folder(paths, None if by == "folder" else int(by)) if is_by_folder else {}
    if not options.metadata:
        if options.scores or (by and not is_by_folder):
            raise HoldsupError(
                f'"{options.scores or by}" would be a column of --metadata, which is not given'
            )
        return groups, {}
    table = Metadata(options.metadata, paths)
    return table.groups(by, paths) if by and not is_by_folder else groups, (
        table.scores(options.scores) if options.scores else {}
    )
