"""`holdsup results`, and what it shares with `query` and `pin`."""

import argparse
import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from holdsup.commands.output import PASSED, Commands, show


def register(commands: Commands) -> None:
    results = commands.add_parser(
        "results", description='List the files, fields and filters that a source can read. "(a|b)" is a or b.'
    )
    results.set_defaults(run=_run)
    add_source_flags(results)
    results.add_argument("words", metavar="WORDS", nargs="*", help="only what has all these in its names")


def add_source_flags(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("path", metavar="PATH", type=Path, help="the package's folder")
    add("--results", metavar="DIR", action="append", default=[], help="more results, outside PATH; repeats")
    add("--format", choices=("text", "json"), default="text", help="(default: text)")
    add("--offline", action="store_true", help="changes nothing: no socket is ever opened")


def show_as(options: argparse.Namespace, data: Any, text: str) -> None:
    from holdsup.reports.wording import printable

    if options.format == "json":
        show(json.dumps({"schema_version": 1, **asdict(data)}, indent=1) + "\n")
    else:
        show("".join(f"{printable(line)}\n" for line in text.split("\n")))


def _run(options: argparse.Namespace) -> int:
    from holdsup.sourcing import list_results

    listing = list_results(options.path, options.words, results=options.results)
    show_as(options, listing, str(listing))
    return PASSED
