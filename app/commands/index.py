"""`holdsup index`."""

import argparse
from pathlib import Path

from holdsup.commands.lookup import progress_on_stderr
from holdsup.commands.output import PASSED, Commands, show


def register(commands: Commands) -> None:
    index = commands.add_parser("index")
    build = index.add_subparsers(title="commands", metavar="COMMAND", required=True).add_parser(
        "build",
        help="index publication records",
        description="Index publication records, for --index. NAME.coverage.csv beside a file of records "
        "lists the venues and years that it holds whole, as lines of venue,year.",
    )
    build.set_defaults(run=_run)
    build.add_argument(
        "records",
        metavar="RECORDS",
        nargs="+",
        type=Path,
        help=".jsonl, .bib or DBLP's .xml, plain or gzipped",
    )
    build.add_argument(
        "--output", metavar="FILE", type=Path, default=Path("index.sqlite"), help="(default: index.sqlite)"
    )


def _run(options: argparse.Namespace) -> int:
    from holdsup.audit.references.index.store import build_index

    with progress_on_stderr() as progress:
        count = build_index(options.records, options.output, progress)
    show(f"indexed {count:,} record{'s' * (count > 1)}; use them with --index {options.output}\n")
    return PASSED
