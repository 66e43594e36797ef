"""What the commands that look references up share: their flags, and their line of progress."""

import argparse
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

SECONDS_BETWEEN_LOGGED_LINES = 5


class _Offline(argparse.Action):
    """Asking for it is more than not asking for --online: it also keeps a model from being called."""

    def __call__(
        self, parser: argparse.ArgumentParser, namespace: argparse.Namespace, *_: object, **__: object
    ) -> None:
        namespace.online, namespace.offline = False, True


def add_lookup_flags(command: argparse.ArgumentParser, *, online: bool) -> None:
    network = command.add_mutually_exclusive_group()
    network.add_argument(
        "--online",
        action="store_const",
        const=True,
        help="look references up in the online services" + " (the default)" * online,
    )
    network.add_argument(
        "--offline",
        action=_Offline,
        nargs=0,
        help="open no socket" + " (the default)" * (not online),
    )
    command.set_defaults(online=online, offline=False)
    command.add_argument(
        "--index",
        metavar="RECORDS",
        type=Path,
        help="look references up in a local index, or in records (.jsonl, .bib, .xml) indexed on first use",
    )
    command.add_argument("--ignore-lock", action="store_true", help="do not believe any holdsup.lock")


@contextmanager
def progress_on_stderr() -> Iterator[Callable[[str], None]]:
    """A terminal gets one line that changes. A log gets a line for each stage, and few within one."""
    from holdsup.reports.wording import printable

    is_terminal = sys.stderr.isatty()
    last_stage, last_time = "", 0.0

    def show(message: str) -> None:
        nonlocal last_stage, last_time
        stage, now = message.partition(":")[0], time.monotonic()
        if is_terminal and ":" in message:
            print(f"\r\x1b[K{printable(message)}", end="", file=sys.stderr, flush=True)
        elif stage != last_stage or now - last_time > SECONDS_BETWEEN_LOGGED_LINES:
            print("\r\x1b[K" * is_terminal + printable(message), file=sys.stderr, flush=True)
            last_time = now
        last_stage = stage

    try:
        yield show
    finally:
        if is_terminal and last_stage:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
