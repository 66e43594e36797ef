"""The command line."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from typing import Any, NoReturn

from holdsup.commands import audit, cite, discover, explain, fix, improve, index, init, report, run, validate
from holdsup.commands.output import COULD_NOT_RUN, INTERRUPTED
from holdsup.core.errors import HoldsupError, wants_traceback

COMMANDS = (
    audit,
    init,
    fix,
    report,
    cite,
    index,
    run,
    discover,
    validate,
    improve,
    explain,
)


class _Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        # A script that abbreviates a flag would break when a later release adds a similar one.
        super().__init__(allow_abbrev=False, **settings)

    def error(self, message: str) -> NoReturn:
        raise HoldsupError(f"{message} (see {self.prog} --help)")


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        options = _parser().parse_args(arguments)
        if not getattr(options, "keeps_environment", False):
            # Nothing here multiplies matrices, and starting numpy's threads costs more than a small audit.
            os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        status: int = options.run(options)
    except HoldsupError as error:
        return _could_not_run(str(error))
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception as error:
        # Python's own exit status for a crash is 1, which a CI job would read as a failed gate.
        if wants_traceback():
            raise
        return _could_not_run(f"internal error: {error!r} (set HOLDSUP_TRACEBACK=1 to see where)")
    return status


def _could_not_run(cause: str) -> int:
    from holdsup.reports.wording import printable

    print(f"holdsup: {printable(cause)}", file=sys.stderr)
    return COULD_NOT_RUN


def _parser() -> argparse.ArgumentParser:
    parser: argparse.ArgumentParser = _Parser(
        prog="holdsup", description="Check the claims of a paper against what was really run."
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for command in COMMANDS:
        command.register(commands)
    return parser


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> NoReturn:
        from importlib.metadata import version

        print(f"holdsup {version('holdsup')}")
        parser.exit()
