"""`holdsup query`."""

import argparse

from holdsup.commands.output import FAILED, PASSED, Commands
from holdsup.commands.results import add_source_flags, show_as


def register(commands: Commands) -> None:
    from holdsup.audit.sources.functions import described

    listed = "".join(f"\n  {name:<17}{words.format(*'ABCDEF')}" for name, words in described().items())
    query = commands.add_parser(
        "query",
        description="Evaluate one source, and show the rows that it used and left out.",
        epilog=f"functions:{listed}\n\nExit status: 0 it has one value, 1 it has several, 2 it fails.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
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
