"""Notes which functions a Python process enters. It runs inside that process, as `sitecustomize`.

The interpreter is the user's: it may lack holdsup and be as old as 3.6. So this file stands alone, imports
little, and never lets a failure of its own reach the program. It appends lines of tab-separated fields to
`events` in its own folder, and reads the recorded folder's path from `root` there.
"""

import atexit
import os
import sys
from types import CodeType, FrameType

_HERE = os.path.dirname(__file__)
_FREE_TOOL_IDS = (4, 3)
_OPENING = ("open", "os.listdir", "os.scandir")
_NOT_DATA = (_HERE, os.path.join(sys.prefix, "lib", ""), os.path.join(sys.base_prefix, "lib", ""))
_MOST_IN_A_FOLDER = 100
#: The start of an object holds its reference count and type.
_OBJECT_HEAD = 2 * (sys.maxsize.bit_length() + 1) // 8


def note(*fields: object) -> None:
    """Opened each time, since the program may close or reuse any descriptor."""
    try:
        with open(os.path.join(_HERE, "events"), "ab", buffering=0) as events:
            events.write(("\t".join(map(str, fields)) + "\n").encode("utf-8", "surrogateescape"))
    except (OSError, UnicodeError):
        pass


class Witness:
    def __init__(self, root: str) -> None:
        self.root = os.path.join(root, "")
        self.paths: dict[str, str] = {}

    def path_of(self, code: CodeType) -> str:
        """Its file within the recorded folder, or nothing."""
        name = code.co_filename
        if name not in self.paths:
            try:
                real = os.path.realpath(name)
            except (OSError, ValueError):
                real = ""
            is_own = real.startswith(self.root) and "site-packages" not in real and name[:1] != "<"
            self.paths[name] = real[len(self.root) :] if is_own else ""
        return self.paths[name]

    def entered(self, code: CodeType) -> None:
        if self.path_of(code):
            note("entered", self.path_of(code), code.co_name, code.co_firstlineno)

    def monitor(self) -> bool:
        """From 3.12 the interpreter reports each function once, and then runs it at full speed."""
        monitoring = getattr(sys, "monitoring", None)
        free = [tool for tool in _FREE_TOOL_IDS if monitoring and monitoring.get_tool(tool) is None]
        if not monitoring or not free:
            return False

        def on_start(code: CodeType, _: int) -> object:
            self.entered(code)
            return monitoring.DISABLE

        monitoring.use_tool_id(free[0], "holdsup")
        monitoring.register_callback(free[0], monitoring.events.PY_START, on_start)
        monitoring.set_events(free[0], monitoring.events.PY_START)
        return True

    def count(self) -> bool:
        """Before 3.12 any trace function slows every instruction. But CPython counts a function's first calls
        in its code object, so it is enough to read those counters at the start and at the end."""
        if sys.implementation.name != "cpython" or not (3, 8) <= sys.version_info[:2] <= (3, 11):
            return False
        import ctypes

        def header(code: CodeType) -> bytes:
            return ctypes.string_at(id(code), CodeType.__basicsize__)

        def probe() -> None:
            pass

        # The counters' place is found by trial, so nothing here assumes a layout.
        before, _, after = header(probe.__code__), probe(), header(probe.__code__)  # type: ignore[func-returns-value]
        places = [place for place in range(_OBJECT_HEAD, len(before)) if before[place] != after[place]]
        if not places:
            return False
        loaded: dict[int, tuple[CodeType, bytes]] = {}
        process = os.getpid()

        def keep(code: CodeType) -> None:
            loaded.setdefault(id(code), (code, header(code)))
            for constant in code.co_consts:
                if isinstance(constant, CodeType):
                    keep(constant)

        def on_event(event: str, arguments: "tuple[object, ...]") -> None:
            if event == "exec" or event == "function.__new__":
                code = arguments[0]
                if isinstance(code, CodeType) and self.path_of(code):
                    # Only now: a helper that runs none of the folder's code may outlive the program.
                    if not loaded and os.getpid() == process:
                        note("owed")
                    keep(code)

        def report() -> None:
            for code, first in list(loaded.values()):
                last = header(code)
                if any(first[place] != last[place] for place in places):
                    self.entered(code)
            if loaded and os.getpid() == process:
                note("settled")

        sys.addaudithook(on_event)
        atexit.register(report)
        if hasattr(os, "register_at_fork"):  # A forked worker is often killed, and would never report.
            os.register_at_fork(after_in_child=self.trace)
        return True

    def trace(self) -> None:
        """The slow way, which notes each function at once."""
        import threading

        seen: dict[int, CodeType] = {}  # Holding the code keeps its id from being reused.

        def on_call(frame: FrameType, *_: object) -> None:
            code = frame.f_code
            if id(code) not in seen:
                seen[id(code)] = code
                self.entered(code)

        def check_still_tracing() -> None:
            if sys.gettrace() is not on_call:
                note("owed")
            sys.settrace(None)

        atexit.register(check_still_tracing)
        threading.settrace(on_call)
        sys.settrace(on_call)


def note_packages() -> None:
    for name, module in list(sys.modules.items()):
        names = getattr(module, "__dict__", {}) if "." not in name else {}
        if isinstance(names.get("__version__"), str) and "-packages" in str(names.get("__file__")):
            note("package", name, names["__version__"])


def note_opens() -> None:
    """Attempts count too. Of a folder of many files, such as images, a few stand for all."""
    seen: dict[str, set[str]] = {}

    def on_event(event: str, arguments: "tuple[object, ...]") -> None:
        if event in _OPENING and isinstance(arguments[0], (str, bytes, os.PathLike)):
            try:
                path = os.path.abspath(os.fsdecode(arguments[0]))
            except (OSError, ValueError, TypeError):
                return
            if not (path.startswith(_NOT_DATA) or path.endswith((".py", ".pyc")) or "__pycache__" in path):
                beside = seen.setdefault(os.path.dirname(path), set())
                if path not in beside and len(beside) < _MOST_IN_A_FOLDER:
                    beside.add(path)
                    note("opened", path)

    sys.addaudithook(on_event)


def watch() -> None:
    with open(os.path.join(_HERE, "root"), "rb") as root:
        witness = Witness(os.fsdecode(root.read()))
    note("python", sys.version.split()[0])
    atexit.register(note_packages)
    if os.path.exists(os.path.join(_HERE, "opens")) and hasattr(sys, "addaudithook"):
        note_opens()
    is_spawned_worker = "--multiprocessing-fork" in getattr(sys, "argv", ())
    if not witness.monitor() and (is_spawned_worker or not witness.count()):
        witness.trace()


def step_aside() -> None:
    """Leave the import path as it would have been, and run the `sitecustomize` that this one hides."""
    sys.path[:] = [entry for entry in sys.path if entry != _HERE]
    this = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError as error:
        if error.name != __name__:
            raise
    finally:
        sys.modules.setdefault(__name__, this)


if __name__ == "sitecustomize":
    try:
        watch()
    except Exception:
        note("owed")
    step_aside()
