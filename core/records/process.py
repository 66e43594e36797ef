"""Run a command so that neither it nor its caller notices the process in between."""

import os
import signal
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from holdsup.core.errors import HoldsupError

_PASSED_ON = ("SIGINT", "SIGQUIT", "SIGTERM", "SIGHUP", "SIGUSR1", "SIGUSR2")
_TYPED = ("SIGINT", "SIGQUIT")


class Relay:
    """Passes signals on to the command. After its end they are dropped, so its record gets written."""

    def __init__(self) -> None:
        self._child: subprocess.Popen[bytes] | None = None
        self._early: list[int] = []

    def run(self, command: Sequence[str], environment: Mapping[str, str]) -> int:
        try:
            self._child = subprocess.Popen(command, env=environment, close_fds=False)
        except OSError as error:
            raise HoldsupError(f"cannot run {command[0]}: {error.strerror}") from error
        for number in self._early:
            self._child.send_signal(number)
        return self._child.wait()

    def pass_on(self, number: int, _: object) -> None:
        if not self._child:
            self._early.append(number)
        elif not (signal.Signals(number).name in _TYPED and _shares_the_keyboard()):
            self._child.send_signal(number)


@contextmanager
def relaying() -> Iterator[Relay]:
    relay = Relay()
    numbers = [getattr(signal, name) for name in _PASSED_ON if hasattr(signal, name)]
    # A signal that the caller ignores, as nohup does, must stay ignored for the command.
    earlier = {n: signal.signal(n, relay.pass_on) for n in numbers if signal.getsignal(n) != signal.SIG_IGN}
    try:
        yield relay
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)


def end_like(status: int) -> int:
    """Die of the signal that the command died of, or return its exit status."""
    if status >= 0:
        return status
    import resource

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # The command's own core dump is the one to keep.
    if -status != signal.SIGKILL:
        signal.signal(-status, signal.SIG_DFL)
    signal.raise_signal(-status)
    return 128 - status


def _shares_the_keyboard() -> bool:
    """A terminal sends Ctrl-C to the command itself, and a second one would cut its clean-up short."""
    if os.name != "posix":
        return True
    try:
        with open("/dev/tty", "rb", buffering=0) as terminal:  # noqa: PTH123
            return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    except OSError:
        return False
