"""The command line."""

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Any, NoReturn

from holdsup.commands.overwriting import refuse_overwriting
from holdsup.core.errors import HoldsupError, wants_traceback

COULD_NOT_RUN, INTERRUPTED = 2, 130
#: Only the module of the command that is run is imported, which keeps start-up short.
COMMANDS = {
    "audit": "check a paper against its logged results",
    "pin": "write down the sources of a paper's numbers, and list those left to fill in",
    "results": "list what a source can read",
    "query": "evaluate one source",
    "review": "have a model or a coding agent read the paper against its code",
    "tool": "the reviewer's tools, for a coding agent",
    "mcp": "serve those tools over the Model Context Protocol",
    "hook": "hand the findings back to a coding agent that is about to stop",
    "init": "write a holdsup.toml to start from, and set up a coding agent",
    "fix": "show the corrections that are certain, as a diff",
    "report": "report the failure modes of many papers",
    "cite": "check that the cited works exist and are cited rightly",
    "index": "make a local index for checking references offline",
    "run": "run an experiment, and record what it executed and wrote",
    "discover": "find patterns in a table that survive a sealed holdout",
    "validate": "retest any system's claims about a table on held-out rows",
    "improve": "try to beat a baseline, and write an audited paper",
    "explain": "say what a rule means, or list the rules",
}


class _Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        # A script that abbreviates a flag would break when a later release adds a similar one.
        super().__init__(allow_abbrev=False, **settings)

    def error(self, message: str) -> NoReturn:
        raise HoldsupError(f"{message} (see {self.prog} --help)")


def main(arguments: Sequence[str] | None = None) -> int:
    atexit.register(gc.freeze)  # Searching everything for garbage on the way out takes a tenth of an audit.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        arguments = sys.argv[1:] if arguments is None else arguments
        options = _parser(arguments).parse_args(arguments)
        if not getattr(options, "keeps_environment", False):
            # Nothing here multiplies matrices, and starting numpy's threads costs more than a small audit.
            os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        refuse_overwriting(options)
        status: int = options.run(options)
    except HoldsupError as error:
        return _could_not_run(str(error))
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception as error:
        # Python's own exit status for a crash is 1, which a CI job would read as a failed gate.
        if wants_traceback():
            raise
        if isinstance(error, OSError) and error.strerror:  # Such as a full disk, which is no fault of ours.
            return _could_not_run(f"cannot use {error.filename or 'a file'}: {error.strerror}")
        return _could_not_run(f"internal error: {error!r} (set HOLDSUP_TRACEBACK=1 to see where)")
    return status


def _could_not_run(cause: str) -> int:
    from holdsup.commands.output import abandon
    from holdsup.reports.wording import printable

    try:
        print(f"holdsup: {printable(cause)}", file=sys.stderr)
    except OSError:
        abandon(sys.stderr)
    return COULD_NOT_RUN


def _parser(arguments: Sequence[str]) -> argparse.ArgumentParser:
    parser: argparse.ArgumentParser = _Parser(
        prog="holdsup", description="Check the claims of a paper against what was really run."
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        if name in arguments[:1]:
            import_module(f"holdsup.commands.{name}").register(commands)
        else:
            commands.add_parser(name, help=summary)
    return parser


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> NoReturn:
        from importlib.metadata import version

        from holdsup.commands.output import show

        show(f"holdsup {version('holdsup')}\n")
        parser.exit()
