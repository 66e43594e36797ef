"""What the commands that give a report share: their flags, their output and their exit status."""

import argparse
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    from holdsup.audit.report import Report

PASSED, FAILED, COULD_NOT_RUN, INTERRUPTED = 0, 1, 2, 130
EXIT_STATUSES = "Exit status: 0 passed, 1 the gate failed, 2 could not run."

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


def add_report_flags(command: argparse.ArgumentParser) -> None:
    command.add_argument("--format", choices=("text", "json"), default="text", help="(default: text)")
    command.add_argument(
        "--output", metavar="FILE", type=Path, help="write the report here, not to standard output"
    )
    command.add_argument(
        "--fail-on",
        choices=("error", "warning", "never"),
        default="error",
        help="the severity that fails the gate (default: error)",
    )
    command.add_argument("--claims", action="store_true", help="in text, list every claim with its verdict")


def deliver(report: "Report", options: argparse.Namespace) -> int:
    """Write the report as the flags ask, and return the exit status."""
    from holdsup.core.files import write_text
    from holdsup.reports import json_format, text_format

    if options.format == "json":
        rendered = json_format.render(report)
    else:
        colour = not options.output and sys.stdout.isatty() and not os.environ.get("NO_COLOR")
        rendered = text_format.render(report, colour=colour, every_claim=options.claims)
    if options.output:
        write_text(options.output, rendered)
    else:
        show(rendered)
    return PASSED if report.passes(options.fail_on) else FAILED


def show(text: str) -> None:
    try:
        sys.stdout.write(text)
        sys.stdout.flush()
    except BrokenPipeError:  # The reader, such as `head`, has all that it wants.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
