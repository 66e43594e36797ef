"""The first process of a job. It limits itself, and then becomes the command.

It runs as a script, because the code between fork and exec of a threaded program cannot do this safely.
"""

import contextlib
import errno
import json
import os
import resource
import signal
import socket
import sys
from pathlib import Path

#: Earlier versions of Landlock let a process truncate any file.
OLDEST_LANDLOCK = 3
#: The version from which Landlock itself guards named Unix sockets.
GUARDS_UNIX_SOCKETS = 9
DEVICES = ("/dev/null", "/dev/zero", "/dev/random", "/dev/urandom")
#: Libraries look up their own process and its limits here. A rule for /proc/self would not reach the job's
#: children, and Landlock itself keeps the environment, memory and files of outside processes closed.
SELF_KNOWLEDGE = ("/proc", "/sys/fs/cgroup")
SHARED_MEMORY = "/dev/shm"
COULD_NOT_START = 127


def limit(memory: int) -> None:
    limits = {resource.RLIMIT_FSIZE: memory, resource.RLIMIT_CORE: 0}
    # The data limit, unlike the address space limit, spares libraries that reserve more than they use.
    # macOS refuses one that is below what the process has mapped, so there the parent watches instead.
    if sys.platform == "linux":
        limits[resource.RLIMIT_DATA] = memory
    for kind, wanted in limits.items():
        ceiling = resource.getrlimit(kind)[1]
        allowed = wanted if ceiling == resource.RLIM_INFINITY else min(wanted, ceiling)
        resource.setrlimit(kind, (allowed, allowed))


def lock_in(readable: list[str], writable: list[str], devices: list[str], shares_memory: bool) -> None:
    import pyseccomp
    from landlockpy import AccessFS, Ruleset, Scope

    read = AccessFS.EXECUTE | AccessFS.READ_FILE
    with Ruleset(scoped=Scope.ABSTRACT_UNIX_SOCKET | Scope.SIGNAL) as rules:
        version = rules.abi_version
        if version < OLDEST_LANDLOCK:
            raise OSError(f"this kernel's Landlock is version {version}; {OLDEST_LANDLOCK} is needed")
        for path in map(Path, (*readable, *SELF_KNOWLEDGE)):
            if path.exists():
                rules.allow_path(path, read | AccessFS.READ_DIR if path.is_dir() else read)
        for device in DEVICES:
            rules.allow_path(device, AccessFS.READ_FILE | AccessFS.WRITE_FILE | AccessFS.TRUNCATE)
        for device in devices:
            rules.allow_path(
                device, rules.handled_fs & (AccessFS.READ_FILE | AccessFS.WRITE_FILE | AccessFS.IOCTL_DEV)
            )
        for folder in writable:
            rules.allow_path(folder, rules.handled_fs & ~(AccessFS.MAKE_CHAR | AccessFS.MAKE_BLOCK))
        if shares_memory and Path(SHARED_MEMORY).is_dir():  # Its names cannot be listed.
            changing = AccessFS.WRITE_FILE | AccessFS.TRUNCATE | AccessFS.MAKE_REG | AccessFS.REMOVE_FILE
            rules.allow_path(SHARED_MEMORY, AccessFS.READ_FILE | changing)
        rules.restrict()
    _drop_capabilities()
    # Landlock knows only some protocols. A process that left its group would outlive the time limit.
    calls, refuse = pyseccomp.SyscallFilter(pyseccomp.ALLOW), pyseccomp.ERRNO(errno.EPERM)
    spared = [pyseccomp.Arg(0, pyseccomp.NE, socket.AF_UNIX)] if version >= GUARDS_UNIX_SOCKETS else []
    calls.add_rule(refuse, "socket", *spared)
    for name in ("io_uring_setup", "setsid", "setpgid", "keyctl"):
        calls.add_rule(refuse, name)
    calls.load()


def _drop_capabilities() -> None:
    """Under root, these would allow much that Landlock does not look at."""
    import ctypes

    version_3_for_this_process = (ctypes.c_uint32 * 2)(0x20080522, 0)
    if ctypes.CDLL(None, use_errno=True).capset(version_3_for_this_process, (ctypes.c_uint32 * 6)()):
        raise OSError(ctypes.get_errno(), "cannot drop capabilities")


def launch(orders: str, command: list[str]) -> None:
    told = json.loads(orders)
    if "writable" in told:
        lock_in(told["readable"], told["writable"], told["devices"], told["shares_memory"])
    limit(told["memory"])
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execvpe(command[0], command, told["environment"])


if __name__ == "__main__":
    try:
        launch(sys.argv[1], sys.argv[2:])
    except Exception as error:
        with contextlib.suppress(OSError):
            print(f"cannot start {sys.argv[2]}: {error}", file=sys.stderr)
        sys.exit(COULD_NOT_START)
