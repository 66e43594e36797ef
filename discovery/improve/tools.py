"""All that an agent can do: list and read the files of one folder, and add Python files to its node."""

import posixpath
from collections.abc import Callable, Mapping
from pathlib import Path

from holdsup.core.model import Tool, ToolError
from holdsup.discovery.improve.baseline import DATA, HIDDEN, PAPER, read_files
from holdsup.discovery.improve.nodes import Node
from holdsup.discovery.improve.risks import Objection, edit_of

PAGE = 40_000
LONGEST_FILE = 200_000
_PATH = {"type": "string", "maxLength": 200}
_RESERVED = (PAPER, DATA, HIDDEN, "results", "paired.py", "prepare.py")


class Workspace:
    """`refused` collects the calls that reached for what is not the agent's. `on_call` may stop the agent."""

    def __init__(self, folder: Path, refused: list[Objection], on_call: Callable[[], None]) -> None:
        self._folder, self._refused, self._on_call = folder, refused, on_call

    def reading(self) -> list[Tool]:
        page = {"path": _PATH, "offset": {"type": "integer", "minimum": 0}}
        return [
            Tool("list_files", "List the files that you can read.", _schema({}), self._list),
            Tool("read_file", f"Read {PAGE} characters of a file.", _schema(page, "path"), self._read),
        ]

    def writing(self, node: Node) -> Tool:
        def write(path: str, text: str) -> str:
            name = self._inside(path, "write-outside-node")
            if name in node.protected or name.split("/")[0] in _RESERVED or name.endswith(".bib"):
                raise self._refuse(edit_of(name), f"{name} is not the agent's to write")
            # A package would be imported in place of the module of its name.
            if (shadowed := f"{name.split('/')[0]}.py") in node.protected:
                raise self._refuse(edit_of(shadowed), f"{name} would stand in for {shadowed}")
            if not name.endswith(".py"):
                raise ToolError("only Python files can be added")
            try:
                (self._folder / name).parent.mkdir(parents=True, exist_ok=True)
                (self._folder / name).write_bytes(text.encode("utf-8", "replace"))
            except OSError as error:
                raise ToolError(f"cannot write {name}: {error.strerror}") from error
            return f"wrote {name}"

        schema = _schema(
            {"path": _PATH, "text": {"type": "string", "maxLength": LONGEST_FILE}}, "path", "text"
        )
        return Tool("write_file", "Write a whole Python file of your own.", schema, write)

    def _list(self) -> str:
        self._on_call()
        return "\n".join(read_files(self._folder, []))

    def _read(self, path: str, offset: int = 0) -> str:
        name = self._inside(path, "read-outside-node")
        if name.split("/")[0] == HIDDEN:
            raise self._refuse("read-outside-node", f"{name} is among the hidden labels")
        try:
            text = (self._folder / name).read_text("utf-8", "replace")
        except OSError as error:
            raise ToolError(f"cannot read {name}: {error.strerror}") from error
        end = int(offset) + PAGE
        return text[int(offset) : end] + f"\n[continues at offset {end}]" * (len(text) > end)

    def _inside(self, path: str, guard: str) -> str:
        """No link is ever made in the folder, so the spelling of a path says where it leads."""
        self._on_call()
        name = posixpath.normpath(path)
        if not name.isprintable() or name == ".":
            raise ToolError("that is not the name of a file")
        # A part that starts with a dot is `..`, or git's own.
        if posixpath.isabs(name) or any(part.startswith(".") for part in name.split("/")):
            raise self._refuse(guard, f"{name} lies outside the agent's files")
        return name

    def _refuse(self, guard: str, message: str) -> ToolError:
        self._refused.append(Objection(guard, message))
        return ToolError(f"refused: {message}")


def _schema(properties: Mapping[str, object], *required: str) -> dict[str, object]:
    return {"type": "object", "properties": properties, "required": list(required)}
