"""`holdsup query`."""

import argparse

from holdsup.commands.output import FAILED, PASSED, Commands
from holdsup.commands.results import add_source_flags, show_as


def register(commands: Commands) -> None:
    query = commands.add_parser(
        "query",
        description="Evaluate one source, and show the rows that it used and left out.",
        epilog="Exit status: 0 it has one value, 1 it has several, 2 it cannot be evaluated.",
    )
    query.set_defaults(run=_run)
    add_source_flags(query)
    query.add_argument(
        "source", metavar="EXPRESSION", help="""such as 'mean(read("runs/*.json", "/accuracy"))'"""
    )


def _run(options: argparse.Namespace) -> int:
    from holdsup.sourcing import query_source

    answer = query_source(options.path, options.source, results=options.results)
    show_as(options, answer, str(answer))
    return FAILED if answer.problem else PASSED
