"""Plant the witness for a command's Python processes, and read what it saw."""

import os
import shutil
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from holdsup.core.records.contents import sha256
from holdsup.core.records.functions import executed_essence, functions_at, parse_python
from holdsup.core.records.record import Content, Execution


def plant_witness(post: Path, root: Path, environment: Mapping[str, str]) -> dict[str, str]:
    """The environment under which every Python process reports to the folder `post`."""
    shutil.copyfile(Path(__file__).with_name("witness.py"), post / "sitecustomize.py")
    (post / "root").write_bytes(os.fsencode(root))
    search_path = filter(None, (str(post), environment.get("PYTHONPATH")))
    return {**environment, "PYTHONPATH": os.pathsep.join(search_path)}


def read_witness(
    post: Path, root: Path, sources: Mapping[str, Content]
) -> tuple[Execution | None, dict[str, Content]]:
    """What executed, and the sources with the essence of each loaded file narrowed to its executed part."""
    events = _events(post)
    if not (versions := [event[1] for event in events if event[0] == "python"]):
        return None, dict(sources)
    counts = Counter(event[0] for event in events)
    is_complete = counts["owed"] == counts["settled"]
    functions, narrowed = {}, dict(sources)
    for name, first_lines in _entered(events).items():
        if name not in sources:
            continue
        source = (root / name).read_bytes() if (root / name).is_file() else b""
        # Lines cannot be turned into names if the file changed during the run.
        tree = parse_python(source) if sha256(source) == sources[name].sha256 else None
        functions[name] = functions_at(tree, first_lines) if tree else ()
        narrowed[name] = replace(
            sources[name], essence=executed_essence(source, functions[name]) if tree else ""
        )
        is_complete = is_complete and tree is not None
    packages = {event[1]: event[2] for event in events if event[0] == "package" and len(event) == 3}
    return Execution(versions[-1], dict(sorted(packages.items())), functions, is_complete), narrowed


def opened_paths(post: Path) -> list[str]:
    """The witness notes these only if `post` has a file named `opens`."""
    return sorted({event[1] for event in _events(post) if event[0] == "opened" and len(event) == 2})


def _events(post: Path) -> list[list[str]]:
    log = post / "events"
    lines = log.read_text("utf-8", "surrogateescape").split("\n") if log.exists() else []
    return [line.split("\t") for line in lines]


def _entered(events: list[list[str]]) -> dict[str, set[tuple[str, int]]]:
    entered = defaultdict(set)
    for event in events:
        if event[0] == "entered" and len(event) == 4 and event[3].isdecimal():
            entered[Path(event[1]).as_posix()].add((event[2], int(event[3])))
    return dict(sorted(entered.items()))
