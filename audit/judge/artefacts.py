"""What the model may read of a package, and the tools that it reads with."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path

from holdsup.audit.folder import Folder, Source
from holdsup.audit.paper.instructions import find_instructions
from holdsup.core.errors import DamagedFileError
from holdsup.core.model import Image, Tool, ToolError

MOST_LINES, MOST_CHARACTERS, MOST_LISTED = 400, 30_000, 300
LARGEST_IMAGE = 3 * 2**20
IMAGES = {".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".gif": "image/gif"}
_TEXTS = frozenset(
    [
        ".tex",
        ".md",
        ".bib",
        ".py",
        ".ipynb",
        ".r",
        ".sh",
        ".json",
        ".jsonl",
        ".csv",
        ".tsv",
        ".yaml",
        ".yml",
        ".toml",
        ".log",
        ".out",
        ".txt",
    ]
)
_SECRET_FILE = re.compile(
    r"secret|credential|passw|(?<![a-z])(?:tokens?|keys?|env|auth)(?![a-z])|api_?key|kaggle"
)
_SECRET = re.compile(
    r"\b(?:sk-|hf_|gh[pousr]_|xox[bap]-|AKIA|AIza)[\w-]{16,}|-----BEGIN [A-Z ]*PRIVATE KEY.*"
    r"""|(?i:key|token|secret|password)["']?\s*[:=]\s*["']?(?=[\w/+-]*[A-Za-z])[\w/+-]{12,}|://[^\s/:]+:[^\s/@]+@"""
)


class Artefacts:
    """Only files of known kinds can be reached, and only by the names in this list."""

    def __init__(self, folder: Folder, named: tuple[str, ...]) -> None:
        self._folder, self._named = folder, named

    @cached_property
    def files(self) -> dict[str, Path]:
        folder = self._folder
        paths = {folder.name_of(path): path for path in folder.files} | {
            n: folder.root / n for n in self._named
        }
        return {
            name: path
            for name, path in paths.items()
            if (path.suffix.lower() in _TEXTS | IMAGES.keys() or name in self._named)
            and not _SECRET_FILE.search(f"{name} {path.resolve().name}".lower())
            and not path.resolve().name.startswith(".")
        }

    def source(self, name: str) -> Source:
        if name not in self.files:
            raise ToolError(f"{name} is not among the package's files; list_files shows them")
        try:
            return self._folder.read(self.files[name])
        except DamagedFileError as error:
            raise ToolError(f"{name} cannot be read: {error}") from error

    @property
    def tools(self) -> list[Tool]:
        def schema(*required: str, **optional: str) -> dict[str, object]:
            kinds = dict.fromkeys(required, "string") | optional
            return {
                "type": "object",
                "properties": {k: {"type": v} for k, v in kinds.items()},
                "required": required,
            }

        return [
            Tool(
                "list_files",
                "The files whose paths start with `folder`.",
                schema(folder="string"),
                self._list,
            ),
            Tool(
                "read_file",
                "Numbered lines of a text file.",
                schema("path", first_line="integer"),
                self._read,
            ),
            Tool("search", "The lines that hold this text, in any case.", schema("text"), self._search),
            Tool("view_figure", "An image of the package.", schema("path"), self._view),
        ]

    def _list(self, folder: str = "") -> str:
        names = sorted(name for name in self.files if name.startswith(folder.removeprefix(".").lstrip("/")))
        return "\n".join(names[:MOST_LISTED]) + f"\n({len(names) - MOST_LISTED} more)" * (
            len(names) > MOST_LISTED
        )

    def _read(self, path: str, first_line: int = 1) -> str:
        start = max(0, int(first_line) - 1)
        lines = (f"{number}\t{line}" for number, line in islice(self._lines(path), start, start + MOST_LINES))
        return "\n".join(lines)[:MOST_CHARACTERS]

    def _search(self, text: str) -> str:
        def hits(name: str) -> Iterator[str]:
            try:
                for number, line in (
                    self._lines(name) if text.lower() in self.source(name).text.lower() else ()
                ):
                    if (at := line.lower().find(text.lower())) >= 0:
                        yield f"{name}:{number}\t{line[max(0, at - 100) : at + 200]}"
            except ToolError:
                return

        texts = (name for name, path in sorted(self.files.items()) if path.suffix.lower() not in IMAGES)
        return "\n".join(islice((hit for name in texts for hit in islice(hits(name), 10)), 60))

    def _view(self, path: str) -> list[Image]:
        file = self.files.get(path)
        if not file or file.suffix.lower() not in IMAGES or file.stat().st_size > LARGEST_IMAGE:
            raise ToolError(
                f"{path} is not a PNG, JPEG or GIF of the package under {LARGEST_IMAGE >> 20} MiB"
            )
        return [Image(file.read_bytes(), IMAGES[file.suffix.lower()])]

    def _lines(self, name: str) -> Iterator[tuple[int, str]]:
        """Without secrets, and without the lines that address a reviewer."""
        source = self.source(name)
        places = [source.locate(start, end) for start, end, _ in find_instructions(source)]
        withheld = {line for place in places for line in range(place.line, place.end_line + 1)}
        is_in_key = False
        for number, line in enumerate(source.text.split("\n"), 1):
            is_in_key = (is_in_key or "PRIVATE KEY-----" in line) and "-----END" not in line
            yield number, "[withheld]" if number in withheld or is_in_key else without_secrets(line)


def without_secrets(text: str) -> str:
    return _SECRET.sub("[withheld]", text)
