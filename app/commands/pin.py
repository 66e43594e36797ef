"""`holdsup pin`."""

import argparse
from collections.abc import Iterator
from typing import TYPE_CHECKING

from holdsup.commands.audit import add_sources_flag
from holdsup.commands.output import PASSED, Commands
from holdsup.commands.results import add_source_flags, show_as

if TYPE_CHECKING:
    from holdsup.sourcing import Pinned

LONGEST_REMARK = 300


def register(commands: Commands) -> None:
    pin = commands.add_parser(
        "pin",
        description="Add the sources that holdsup is sure of to PATH/holdsup.sources.toml, and list the "
        "entries that are left to fill in. What the file already says is kept.",
    )
    pin.set_defaults(run=_run)
    add_source_flags(pin)
    pin.add_argument("--paper", metavar="FILE", action="append", default=[], help="(default: found in PATH)")
    add_sources_flag(pin)


def _run(options: argparse.Namespace) -> int:
    from holdsup.sourcing import pin_sources

    pinned = pin_sources(options.path, papers=options.paper, results=options.results, sources=options.sources)
    show_as(options, pinned, "\n".join(_lines(pinned)))
    return PASSED


def _lines(pinned: "Pinned") -> Iterator[str]:
    """All of it is TOML, ready to paste."""
    from holdsup.reports.wording import count, place

    for left in pinned.left:
        for number in left.numbers:
            reason = " ".join(number.reason.split())[:LONGEST_REMARK]
            yield f"# {number.text} ({place(number.location)}) {reason}"
            short = (each for each in number.candidates if len(each.source) < LONGEST_REMARK)
            yield from (f"#   candidate: {each.source} = {each.value:.6g}" for each in short)
        yield left.entry
    remaining = sum(len(left.numbers) for left in pinned.left)
    advice = ' Paste each entry above into it, with a source or skip = "reason".' * bool(remaining)
    yield f"# Pinned {count(pinned.count, 'number')} in {pinned.file}; {remaining} left.{advice}"
