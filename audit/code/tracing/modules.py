"""Python files and notebooks as syntax trees, with the place in the saved file of each node."""

import ast
import json
import re
import sys
import warnings
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from holdsup.audit.code.vocabulary import OTHER_LANGUAGES
from holdsup.audit.folder import Folder, Source
from holdsup.audit.report import Location, NotChecked
from holdsup.core.errors import DamagedFileError

LONGEST_PROGRAM = 2**20
MOST_CODE = 8 * 2**20
_VERSION = f"{sys.version_info.major}.{sys.version_info.minor}"
_MAGIC = re.compile(r"^(\s*)(?:[%!][A-Za-z.%/]|\w+ *= *[%!]).*")
_SOURCE_KEY = re.compile(r'"source"\s*:')

Node = ast.stmt | ast.expr


@dataclass(frozen=True, eq=False)
class Module:
    source: Source
    text: str
    tree: ast.Module
    #: For a notebook, where each line of code stands in the saved file.
    saved_lines: tuple[tuple[int, int], ...] = ()

    @property
    def name(self) -> str:
        return self.source.name

    @cached_property
    def lines(self) -> list[str]:
        return re.split(r"\r\n?|\n", self.text)

    def quote(self, node: Node) -> str:
        """The node's first line."""
        end = node.end_col_offset if node.end_lineno == node.lineno else None
        return self.lines[node.lineno - 1].encode()[node.col_offset : end].decode(errors="ignore").rstrip()

    def locate(self, node: Node) -> Location:
        if self.saved_lines:
            return self.source.locate(*self.saved_lines[node.lineno - 1])
        # The parser counts bytes, and a report counts characters.
        column = len(self.lines[node.lineno - 1].encode()[: node.col_offset].decode(errors="ignore")) + 1
        return Location(self.name, node.lineno, column, node.lineno, column + len(self.quote(node)))


def read_modules(folder: Folder) -> tuple[list[Module], list[NotChecked]]:
    modules, skipped = [], []
    unread: dict[str, list[Path]] = defaultdict(list)
    size = 0
    # Where there is too much code, the deepest folders go unread: they mostly hold copies of libraries.
    for path in sorted(folder.files, key=lambda path: len(path.parts)):
        if language := OTHER_LANGUAGES.get(path.suffix.lower()):
            unread[f"it is in {language}, and only Python is read"].append(path)
        elif path.suffix.lower() in (".py", ".ipynb") and size > MOST_CODE:
            unread[f"only the first {MOST_CODE >> 20} MiB of a package's code are read"].append(path)
        elif path.suffix.lower() in (".py", ".ipynb"):
            try:
                modules.append(_read_module(folder.read(path), path.suffix.lower()))
                size += len(modules[-1].text)
            except SyntaxError as error:
                skipped.append(
                    NotChecked(folder.name_of(path), f"it does not parse as Python {_VERSION}: {error.msg}")
                )
            except (RecursionError, MemoryError):
                skipped.append(NotChecked(folder.name_of(path), "it is nested too deeply to parse"))
            except (DamagedFileError, OSError, ValueError) as error:
                skipped.append(NotChecked(folder.name_of(path), f"its code could not be read: {error}"))
    for reason, (first, *others) in unread.items():
        more = f" (the same goes for {len(others)} more)" if others else ""
        skipped.append(NotChecked(folder.name_of(first), reason + more))
    return modules, skipped


def _read_module(source: Source, suffix: str) -> Module:
    text, saved = (source.text, ()) if suffix == ".py" else _notebook_code(source.text)
    if len(text) > LONGEST_PROGRAM:
        raise DamagedFileError(f"it holds more than {LONGEST_PROGRAM >> 20} MiB of code")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return Module(source, text, ast.parse(text.removeprefix("\ufeff")), saved)


def _notebook_code(saved: str) -> tuple[str, tuple[tuple[int, int], ...]]:
    """The code cells in order, with shell and magic lines made harmless."""
    lines, spans, position = [], [], 0
    for kind, code in _cells(saved):
        key = _SOURCE_KEY.search(saved, position)
        position = key.end() if key else position
        if kind != "code" or re.match(r"\s*%%(?!time|capture)", code):
            continue
        for line in re.split(r"\r\n?|\n", code):
            start, end = _find_line(saved, line, position)
            lines.append(_MAGIC.sub(r"\1pass", line))
            spans.append((start, max(end, start + 1)))
            position = end
    return "\n".join(lines), tuple(spans)


def _find_line(saved: str, line: str, position: int) -> tuple[int, int]:
    for spelling in (json.dumps(line, ensure_ascii=escaped)[1:-1] for escaped in (False, True)):
        if (start := saved.find(spelling, position, position + len(spelling) + 200)) >= 0:
            return start, start + len(spelling)
    return position, position


def _cells(saved: str) -> list[tuple[str, str]]:
    notebook = json.loads(saved)
    try:
        language = notebook.get("metadata", {}).get("kernelspec", {}).get("language", "python").lower()
        cells = [(cell["cell_type"], "".join(cell.get("source", ""))) for cell in notebook["cells"]]
    except (AttributeError, KeyError, TypeError):
        raise DamagedFileError("it is not laid out as a notebook") from None
    if not language.startswith("python"):
        raise DamagedFileError(f"it is a notebook in {language[:20]}; only Python is read")
    return cells
