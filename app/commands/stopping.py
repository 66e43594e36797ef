"""Agents and sandboxed jobs have process groups of their own, so a signal to holdsup misses them."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn


def _exit(number: int, _: object) -> NoReturn:
    raise SystemExit(128 + number)


@contextmanager
def unwinding_when_stopped() -> Iterator[None]:
    """SIGTERM and SIGHUP run the clean-up that Ctrl-C does, unless they are ignored, as under nohup."""
    names = ("SIGTERM", "SIGHUP") if threading.current_thread() is threading.main_thread() else ()
    numbers = [n for n in signal.Signals if n.name in names and signal.getsignal(n) == signal.SIG_DFL]
    for number in numbers:
        signal.signal(number, _exit)
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)
