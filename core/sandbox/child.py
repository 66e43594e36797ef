"""A process in a sandbox, from its start to the end of everything that it started."""

import contextlib
import os
import select
import signal
import subprocess
import sys
import threading
import time
from dataclasses import dataclass
from typing import IO

from holdsup.core.errors import HoldsupError
from holdsup.core.sandbox.job import Job

KEPT_OUTPUT = 2**20
LONGEST_LINE = 256 * 2**20
_CHUNK = 2**16
_WATCH_SECONDS = 0.2


class ChildError(HoldsupError):
    """A long-lived child ended, ran out of time or sent too much. It has been stopped."""


@dataclass(frozen=True, slots=True)
class Finished:
    #: As a shell gives it: 128 + N after signal N.
    status: int
    #: The last mebibyte of standard output, and of standard error.
    output: str
    errors: str
    timed_out: bool
    #: Known only where the memory is watched. Under a limit, it is the program that reports it.
    out_of_memory: bool = False

    @property
    def succeeded(self) -> bool:
        return self.status == 0 and not self.timed_out

    @property
    def failure(self) -> str:
        """Why it did not succeed, in a line."""
        if self.timed_out:
            return "it ran out of time"
        if self.out_of_memory:
            return "it ran out of memory"
        last_words = self.errors.strip().rpartition("\n")[2].strip()[:200]
        return f"it exited with status {self.status}" + (f" ({last_words})" if last_words else "")


class Child:
    """A running job. `send` and `receive` exchange lines over its standard input and output."""

    def __init__(self, process: "subprocess.Popen[bytes]", errors: IO[bytes], job: Job) -> None:
        self._process, self._errors = process, errors
        self._unread = bytearray()
        self._timed_out = self._out_of_memory = False
        self._stopping, self._stopped = threading.Lock(), threading.Event()
        threading.Thread(target=self._watch, args=(job,), daemon=True).start()

    def send(self, line: bytes) -> None:
        """Write a line, which must hold no line feed. Only the job's time limit bounds the wait."""
        assert self._process.stdin
        rest = memoryview(line + b"\n")
        try:
            while rest:
                rest = rest[os.write(self._process.stdin.fileno(), rest) :]
        except BrokenPipeError:
            raise self._ended() from None

    def receive(self, seconds: float) -> bytes:
        """The next line, without its line feed."""
        assert self._process.stdout
        pipe, deadline, searched = self._process.stdout.fileno(), time.monotonic() + seconds, 0
        while (end := self._unread.find(b"\n", searched)) < 0:
            searched = len(self._unread)
            if searched > LONGEST_LINE:
                self.stop()
                raise ChildError(f"the sandboxed process sent a line of over {LONGEST_LINE >> 20} MiB")
            if not select.select([pipe], [], [], max(0, deadline - time.monotonic()))[0]:
                self._time_out()
                raise self._ended()
            if not (chunk := os.read(pipe, _CHUNK)):
                raise self._ended()
            self._unread += chunk
        line = bytes(self._unread[:end])
        del self._unread[: end + 1]
        return line

    def wait(self, output: IO[bytes] | None = None) -> Finished:
        """Wait for the end, which the job's time limit bounds."""
        status = self._process.wait()
        self.stop()
        return Finished(
            status if status >= 0 else 128 - status,
            _tail(output) if output else "",
            _tail(self._errors),
            self._timed_out,
            self._out_of_memory,
        )

    def stop(self) -> None:
        """End it and all that it started."""
        with self._stopping:
            if not self._stopped.is_set():  # Later, the group's number may belong to another.
                with contextlib.suppress(ProcessLookupError, PermissionError):
                    os.killpg(self._process.pid, signal.SIGKILL)
            self._stopped.set()

    def _watch(self, job: Job) -> None:
        deadline = time.monotonic() + job.seconds
        while not self._stopped.wait(min(_WATCH_SECONDS, job.seconds)):
            if time.monotonic() >= deadline:
                self._time_out()
            elif job.cancelled and job.cancelled.is_set():
                self.stop()
            elif sys.platform != "linux" and _largest_process(self._process.pid) > job.memory:
                self._out_of_memory = True
                self.stop()

    def _time_out(self) -> None:
        self._timed_out = True
        self.stop()

    def _ended(self) -> ChildError:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(1)  # Its pipes close a moment before its status is known.
        self.stop()
        return ChildError(f"the sandboxed process stopped: {self.wait().failure}")


def _largest_process(group: int) -> int:
    """The most bytes that any process of the group holds in memory."""
    listed = subprocess.run(["/bin/ps", "-A", "-o", "pgid=", "-o", "rss="], capture_output=True, check=False)
    rows = (line.split() for line in listed.stdout.splitlines())
    return 1024 * max((int(row[1]) for row in rows if int(row[0]) == group), default=0)


def _tail(file: IO[bytes]) -> str:
    start = max(0, os.fstat(file.fileno()).st_size - KEPT_OUTPUT)
    return os.pread(file.fileno(), KEPT_OUTPUT, start).decode("utf-8", "replace")
