"""What the commands that give a report share: their flags, their output and their exit status."""

import argparse
import os
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, TextIO, TypeAlias

from holdsup.commands.overwriting import refuse_overwriting
from holdsup.core.errors import HoldsupError
from holdsup.core.paths import relative

if TYPE_CHECKING:
    from holdsup.audit.report import Report

PASSED, FAILED = 0, 1
EXIT_STATUSES = "Exit status: 0 passed, 1 the gate failed, 2 could not run."
FORMATS = ("text", "json", "sarif", "junit", "github", "markdown", "html")

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


def add_report_flags(command: argparse.ArgumentParser) -> None:
    command.add_argument("--format", choices=FORMATS, default="text", help="(default: text)")
    add_output_flags(command, FORMATS)
    command.add_argument(
        "--fail-on",
        choices=("error", "warning", "never"),
        default="error",
        help="the severity that fails the gate (default: error)",
    )
    command.add_argument("--claims", action="store_true", help="in text, list every claim with its verdict")


def add_output_flags(command: argparse.ArgumentParser, formats: Sequence[str]) -> None:
    def further(given: str) -> tuple[str, Path]:
        name, _, file = given.partition("=")
        if name not in formats or not file:
            raise argparse.ArgumentTypeError(f"{given} is not FORMAT=FILE, with one of {', '.join(formats)}")
        return name, Path(file)

    command.add_argument("--output", metavar="FILE", type=Path, help="write here, not to standard output")
    command.add_argument(
        "--also",
        metavar="FORMAT=FILE",
        type=further,
        action="append",
        default=[],
        help="write another format too; repeats",
    )


def destinations(options: argparse.Namespace) -> list[tuple[str, Path | None]]:
    return [*options.also, (options.format, options.output)]


def write_each(options: argparse.Namespace, render: Callable[[str, Path | None], str]) -> None:
    from holdsup.core.files import write_text

    for name, file in destinations(options):
        if file:
            write_text(file, render(name, file))
        else:
            show(render(name, None))


def deliver(report: "Report", options: argparse.Namespace, root: Path = Path()) -> int:
    """Write the report on the package in `root` as the flags ask, and return the exit status."""
    from holdsup.checks import MANUAL
    from holdsup.reports.view import View

    pages = {name: (rule.__doc__ or "").strip() for name, rule in MANUAL.items()}
    folder = Path(relative(root.parent if root.is_file() else root))
    read = {*report.papers, *report.result_files, *(claim.location.file for claim in report.claims)}
    refuse_overwriting(options, (folder / name for name in read))  # A glob or a configuration may lead afar.

    def render(name: str, file: Path | None) -> str:
        colour = not file and sys.stdout.isatty() and not os.environ.get("NO_COLOR")
        view = View(options.fail_on, folder, pages, colour, options.claims)
        rendered: str = import_module(f"holdsup.reports.{name}_format").render(report, view)
        return rendered

    write_each(options, render)
    return PASSED if report.passes(options.fail_on) else FAILED


def show(text: str) -> None:
    try:
        sys.stdout.write(text)
        sys.stdout.flush()
    except OSError as error:
        abandon(sys.stdout)
        if not isinstance(error, BrokenPipeError):  # The reader, such as `head`, has all that it wants.
            raise HoldsupError(f"cannot write to standard output: {error.strerror}") from error


def abandon(stream: TextIO) -> None:
    """Python would otherwise try the failed write again on its way out, and change the exit status."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
