"""What to run in a sandbox, and what it may see."""

import os
import sys
import threading
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

#: Programs and libraries. The rest of /etc stays out, since it holds the machine's own secrets.
SYSTEM = (
    *("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64"),
    *("/etc/alternatives", "/etc/ld.so.cache", "/etc/fonts", "/sys/devices/system/cpu"),
    # Under Landlock a library can see that these exist, and then fails on opening them.
    *("/etc/mime.types", "/etc/localtime", "/etc/os-release", "/etc/ssl/certs", "/etc/ssl/openssl.cnf"),
)
MOST_LINKS = 16


@dataclass(frozen=True, slots=True)
class Job:
    command: tuple[str, ...]
    #: The folder that it may change, besides a temporary one that is thrown away.
    folder: Path
    #: Files and folders that it may read, besides the system's programs and `python`.
    readable: tuple[Path, ...] = ()
    #: Added to a minimal environment. Nothing is inherited.
    environment: Mapping[str, str] = field(default_factory=dict)
    #: By the clock, for the whole job.
    seconds: float = 600
    #: Bytes of data for each process, and for each file that it writes.
    memory: int = 4 * 2**30
    #: The interpreter that it may use, with its packages. Its folder comes first on the PATH.
    python: Path = Path(sys.executable)
    #: Where it starts, relative to `folder`.
    start_in: str = "."
    #: Further folders that it may change.
    writable: tuple[Path, ...] = ()
    #: Devices that it may use, such as a GPU's.
    devices: tuple[Path, ...] = ()
    #: For pools of workers. bubblewrap always gives a job its own /dev/shm; Landlock must lend the machine's.
    shares_memory: bool = False
    #: Once this is set, from any thread, the job is ended.
    cancelled: threading.Event | None = None

    @property
    def visible(self) -> list[Path]:
        """Everything that it may read but not change, outer folders first."""
        named = (*map(Path, SYSTEM), *python_folders(self.python), *self.readable)
        return sorted({Path(os.path.normpath(path.absolute())) for path in named if path.exists()})

    def variables(self, scratch: Path) -> dict[str, str]:
        return {
            "PATH": f"{self.python.parent}:/usr/local/bin:/usr/bin:/bin",
            "HOME": str(scratch),
            "TMPDIR": str(scratch),
            "USER": "holdsup",  # There is no /etc/passwd to look a name up in.
            "LANG": "C.UTF-8",
            **self.environment,
        }


def python_folders(python: Path) -> list[Path]:
    """The virtual environment and the installation behind an interpreter. Empty if it is not one.

    Only folders laid out as Python lays them out count, so a link cannot open up some other folder.
    """
    prefixes = [link.parent.parent for link in _links(python.absolute())]
    for prefix in list(prefixes):
        prefixes += _homes(prefix / "pyvenv.cfg")
    found = [
        prefix
        for prefix in prefixes
        if prefix.name and ((prefix / "pyvenv.cfg").is_file() or any(prefix.glob("lib*/p*y*3*/os.py")))
    ]
    return list(dict.fromkeys((*found, *(prefix.resolve() for prefix in found))))


def _links(path: Path) -> Iterator[Path]:
    for _ in range(MOST_LINKS):
        yield path
        if not path.is_symlink():
            return
        path = Path(os.path.normpath(path.parent / path.readlink()))


def _homes(configuration: Path) -> list[Path]:
    """A virtual environment that copied its interpreter names the original here."""
    lines = configuration.read_text("utf-8", "replace").splitlines() if configuration.is_file() else []
    settings = (line.partition("=") for line in lines)
    return [Path(value.strip()).parent for key, _, value in settings if key.strip() == "home"]
