"""`holdsup audit`."""

import argparse
from pathlib import Path

from holdsup.commands.lookup import add_lookup_flags, progress_on_stderr
from holdsup.commands.output import EXIT_STATUSES, Commands, add_report_flags, deliver


def register(commands: Commands) -> None:
    audit = commands.add_parser(
        "audit",
        help="check a paper against its logged results",
        description="Check a paper against its logged results.",
        epilog=EXIT_STATUSES,
    )
    audit.set_defaults(run=_run)
    audit.add_argument("path", metavar="PATH", type=Path, help="the folder with the paper and its results")
    audit.add_argument(
        "--paper",
        metavar="FILE",
        action="append",
        default=[],
        help="a paper, or a glob of papers; repeats (default: found in PATH)",
    )
    audit.add_argument(
        "--results",
        metavar="DIR",
        action="append",
        default=[],
        help="more results, kept outside PATH; repeats",
    )
    add_report_flags(audit)
    add_lookup_flags(audit, online=False)


def _run(options: argparse.Namespace) -> int:
    from holdsup.api import audit_package

    with progress_on_stderr() as progress:
        report = audit_package(
            options.path,
            papers=options.paper,
            results=options.results,
            online=options.online,
            index=options.index,
            ignore_lock=options.ignore_lock,
            progress=progress,
        )
    return deliver(report, options)
