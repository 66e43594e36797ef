"""All that a model can do to the code: list, read, write and edit its files. They are held in memory."""

import posixpath
from collections.abc import Callable, Mapping

from holdsup.core.model import Tool, ToolError
from holdsup.discovery.improve.project.files import Files, as_text
from holdsup.discovery.improve.project.protection import Protection
from holdsup.discovery.improve.project.reading import HIDDEN
from holdsup.discovery.improve.risks import Objection

PAGE = 40_000
_PATH = {"type": "string", "maxLength": 200}
_TEXT = {"type": "string", "maxLength": 200_000}


class Workspace:
    """`on_call` may stop the model."""

    def __init__(self, files: Files, protection: Protection, on_call: Callable[[], None]) -> None:
        self.files, self._protection, self._on_call = dict(files), protection, on_call
        #: The calls that reached for what is not the model's.
        self.refused: list[Objection] = []

    @property
    def tools(self) -> list[Tool]:
        page = _schema({"path": _PATH, "offset": {"type": "integer", "minimum": 0}}, "path")
        whole = _schema({"path": _PATH, "text": _TEXT}, "path", "text")
        edit = _schema({"path": _PATH, "old": _TEXT, "new": _TEXT}, "path", "old", "new")
        return [
            Tool("list_files", "List the files that you can read.", _schema({}), self._list),
            Tool("read_file", f"Read {PAGE} characters of a file.", page, self._read),
            Tool("write_file", "Write a whole file.", whole, self._write),
            Tool("edit_file", "Replace a text that stands once in a file.", edit, self._edit),
        ]

    def _list(self) -> str:
        self._on_call()
        return "\n".join(self.files)

    def _read(self, path: str, offset: int = 0) -> str:
        text, end = self._text(self._inside(path, "read-outside-node")), int(offset) + PAGE
        return text[int(offset) : end] + f"\n[continues at offset {end}]" * (len(text) > end)

    def _write(self, path: str, text: str) -> str:
        name = self._inside(path, "write-outside-node")
        if objection := self._protection.objection_to_file(name):
            raise self._refuse(objection)
        if any(name.startswith(f"{other}/") or other.startswith(f"{name}/") for other in self.files):
            raise ToolError("a file and a folder cannot share a name")
        self.files[name] = text.encode("utf-8", "replace")
        return f"wrote {name}"

    def _edit(self, path: str, old: str, new: str) -> str:
        text = self._text(self._inside(path, "write-outside-node"))
        if "\r\n" in text and "\r" not in old:
            old, new = old.replace("\n", "\r\n"), new.replace("\n", "\r\n")
        if (count := text.count(old)) != 1:
            raise ToolError(f"that text stands {count} times in the file")
        return self._write(path, text.replace(old, new))

    def _text(self, name: str) -> str:
        if name.split("/")[0] == HIDDEN and name not in self.files:
            raise self._refuse(Objection("read-hidden-labels", f"{name} is among the hidden labels"))
        if name not in self.files:
            raise ToolError(f"{name} is not among the files that you can read")
        return as_text(self.files[name])

    def _inside(self, path: str, guard: str) -> str:
        self._on_call()
        name = posixpath.normpath(path)
        if not name.isprintable() or name == ".":
            raise ToolError("that is not the name of a file")
        # A part that starts with a dot is `..`, or git's own.
        if posixpath.isabs(name) or any(part.startswith(".") for part in name.split("/")):
            raise self._refuse(Objection(guard, f"{name} lies outside the agent's files"))
        return name

    def _refuse(self, objection: Objection) -> ToolError:
        self.refused.append(objection)
        return ToolError(f"refused: {objection.message}")


def _schema(properties: Mapping[str, object], *required: str) -> dict[str, object]:
    return {"type": "object", "properties": properties, "required": list(required)}
