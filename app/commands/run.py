"""`holdsup run`."""

import argparse
import sys
from pathlib import Path

from holdsup.commands.output import Commands
from holdsup.core.errors import HoldsupError


def register(commands: Commands) -> None:
    run = commands.add_parser(
        "run",
        usage="%(prog)s [--root DIR] [--env NAME] -- COMMAND ...",
        description="Run a command unchanged, and keep a record of it in .holdsup/runs for later audits.",
        epilog="Exit status: the command's own, or 2 if it could not be started.",
    )
    run.set_defaults(run=_run, keeps_environment=True)
    run.add_argument(
        "--root",
        metavar="DIR",
        type=Path,
        help="the package's folder (default: the nearest one with records, or the current one)",
    )
    run.add_argument(
        "--env", metavar="NAME", action="append", default=[], help="record this variable too; repeats"
    )
    run.add_argument("--offline", action="store_true", help="accepted; recording opens no socket anyway")
    run.add_argument("command", metavar="COMMAND", nargs=argparse.REMAINDER, help="what to run")


def _run(options: argparse.Namespace) -> int:
    from holdsup.core.records.process import end_like, relaying
    from holdsup.core.records.record import save_run
    from holdsup.core.records.recorder import record_run, recording_root

    command = options.command[1:] if options.command[:1] == ["--"] else options.command
    if not command:
        raise HoldsupError("name a command, as in: holdsup run -- python train.py")
    root = recording_root(options.root)
    with relaying() as relay:
        try:
            run = record_run(command, root, options.env, relay)
        except OSError as error:
            raise HoldsupError(f"cannot record the run in a temporary folder: {error.strerror}") from error
        try:
            save_run(run, root)
        except HoldsupError as error:  # The experiment's own status matters more to its caller.
            print(f"holdsup: the run was not recorded: {error}", file=sys.stderr)
    return end_like(run.status)
