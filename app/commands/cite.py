"""`holdsup cite`."""

import argparse
from pathlib import Path

from holdsup.commands.lookup import add_lookup_flags, progress_on_stderr
from holdsup.commands.output import EXIT_STATUSES, Commands, add_report_flags, deliver, destinations


def register(commands: Commands) -> None:
    cite = commands.add_parser(
        "cite",
        description="Check that the cited works exist and are cited rightly. Unless --offline is given, "
        "their titles and identifiers are sent to Semantic Scholar, Crossref, OpenAlex, arXiv and doi.org.",
        epilog=EXIT_STATUSES,
    )
    cite.set_defaults(run=_run)
    cite.add_argument(
        "file", metavar="FILE", type=Path, help="a paper (LaTeX, Markdown, DOCX or PDF), or a .bib or .bbl"
    )
    add_lookup_flags(cite, online=True)
    cite.add_argument(
        "--lock",
        action="store_true",
        help="record the verified entries in holdsup.lock, beside the bibliography",
    )
    cite.add_argument("--trust-author", action="store_true", help="do not look up what holdsup.lock holds")
    add_report_flags(cite)


def _run(options: argparse.Namespace) -> int:
    from holdsup.api import check_citations

    with progress_on_stderr() as progress:
        report = check_citations(
            options.file,
            online=options.online,
            index=options.index,
            lock=options.lock,
            ignore_lock=options.ignore_lock,
            trust_author=options.trust_author,
            with_text=any(name == "html" for name, _ in destinations(options)),
            progress=progress,
        )
    return deliver(report, options, options.file)
