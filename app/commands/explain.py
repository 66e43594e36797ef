"""`holdsup explain`."""

import argparse

from holdsup.commands.output import PASSED, Commands, show
from holdsup.core.errors import HoldsupError


def register(commands: Commands) -> None:
    explain = commands.add_parser("explain")
    explain.set_defaults(run=_run)
    explain.add_argument("rule", metavar="RULE", nargs="?")


def _run(options: argparse.Namespace) -> int:
    from difflib import get_close_matches

    from holdsup.audit.retired import RETIRED
    from holdsup.checks import MANUAL

    pages = {name: (rule.__doc__ or "").strip() for name, rule in MANUAL.items()}
    if options.rule is None:
        width = max(map(len, pages)) + 2
        show("".join(f"{name:{width}}{page.splitlines()[0]}\n" for name, page in pages.items()))
    elif options.rule in pages:
        show(f"{options.rule}: {pages[options.rule]}\n")
    elif options.rule in RETIRED:
        show(f"{options.rule}: this is no longer a rule, so a setting or waiver for it does nothing.\n")
    else:
        close = get_close_matches(options.rule, pages, 1)
        advice = f"did you mean {close[0]}?" if close else "`holdsup explain` lists them"
        raise HoldsupError(f"no rule is named {options.rule}; {advice}")
    return PASSED
