"""`holdsup validate`."""

import argparse
from pathlib import Path

from holdsup.commands.discover import add_table_flags
from holdsup.commands.output import EXIT_STATUSES, Commands, add_report_flags, deliver


def register(commands: Commands) -> None:
    command = commands.add_parser(
        "validate",
        description="Retest claims on held-out rows, with the tests and correction of `holdsup discover`.",
        epilog=EXIT_STATUSES,
    )
    command.set_defaults(run=_run)
    add = command.add_argument
    example = '{"claims": [{"x": "rain", "y": "yield", "sign": 1}]}'
    add("file", metavar="CLAIMS", type=Path, help=f"a JSON file such as {example}")
    add("--data", metavar="HELD_OUT", type=Path, required=True, help="rows that the claims' maker never saw")
    add("--train", metavar="DATA", type=Path, help="fit peaks and models here (default: on half of HELD_OUT)")
    add_table_flags(command)
    add("--offline", action="store_true", help="open no socket (it never does)")
    add_report_flags(command)


def _run(options: argparse.Namespace) -> int:
    from holdsup.validating import validate_claims

    report = validate_claims(
        options.file,
        options.data,
        train=options.train,
        group=options.group,
        time=options.time,
        place=options.place or (),
        independent=options.independent,
        keep_codes=options.keep_codes,
        dates=options.dates,
    )
    return deliver(report, options, options.file)
