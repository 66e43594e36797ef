"""Read the result files of a package as documents. A large one is read again only if a source needs it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from holdsup.audit.folder import LARGEST_FILE, Folder
from holdsup.audit.own_output import is_own_output
from holdsup.audit.results.documents import Document, Row, Run
from holdsup.audit.results.formats import FileFormat, Format
from holdsup.audit.results.formats.trackers.wandb import RUN_FOLDER, WANDB_FOLDERS
from holdsup.audit.results.logs import TRANSCRIPT, is_conversation
from holdsup.audit.vocabulary import CONFIGURATIONS
from holdsup.audit.words import meaning_of
from holdsup.core.errors import DamagedFileError, UnreadFileError
from holdsup.core.files import is_packed, read_text, unpacked_size, without_fence

#: In bytes of their files. Parsed, they take about ten times as much.
MOST_KEPT = 24 * 2**20
_LFS_MARK, _LFS_POINTER = "version https://git-lfs", "it is a Git LFS pointer; run `git lfs pull`"


@dataclass(eq=False)
class Store:
    folder: Folder
    paths: Mapping[str, Path]
    readers: Mapping[str, Format]
    #: Why a file could not be read, or not to its end.
    problems: dict[str, DamagedFileError | UnreadFileError] = field(default_factory=dict)
    _kept: dict[str, tuple[Document, int]] = field(default_factory=dict)
    _size: int = 0
    _configurations: dict[PurePosixPath, list[str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name in self.readers:
            path = PurePosixPath(name)
            if (
                (words := meaning_of(path.stem))
                and words <= CONFIGURATIONS | {"run", "train"}
                and words & CONFIGURATIONS
            ):
                home = path.parent.parent if path.parent.name == ".hydra" else path.parent
                self._configurations.setdefault(home, []).append(name)

    def size(self, name: str) -> int:
        return unpacked_size(self.paths[name], LARGEST_FILE)

    def document(self, name: str) -> Document:
        """What could be read of the file. The rest is in `problems`."""
        if name in self._kept:
            return self._kept[name][0]
        document = Document(name)
        try:
            self._read(document)
        except (DamagedFileError, UnreadFileError) as error:
            self.problems[name] = error.with_traceback(None)
        self._keep(document)
        own = self._configurations.get(PurePosixPath(name).parent, [])
        for run in document.runs:
            if name not in own:
                run.settings = {
                    k: v for other in own for k, v in self._settings(other).items()
                } | run.settings
            if "wandb" in name and not run.tracker_folders and re.search(f"{RUN_FOLDER}files/", name):
                run.tracker_folders, run.names = (
                    WANDB_FOLDERS,
                    (name.split("/")[-3], PurePosixPath(name).stem),
                )
        return document

    def _keep(self, document: Document) -> None:
        size = self.size(document.file)
        while self._kept and self._size + size > MOST_KEPT:
            self._size -= self._kept.pop(next(reversed(self._kept)))[1]
        self._kept[document.file] = document, size
        self._size += size

    def _settings(self, name: str) -> Row:
        """Weights & Biases keeps each setting under `value`."""
        data = next((run.data for run in self.document(name).runs), None)
        items = data.items() if type(data) is dict else ()
        return {
            str(key): value.get("value", value) if isinstance(value, dict) else value for key, value in items
        }

    def _read(self, into: Document) -> None:
        path, reader = self.paths[into.file], self.readers[into.file]
        if isinstance(reader, FileFormat):
            self._open(path, reader, into)
            return
        text = self.text(into.file)
        if text.strip() in ("", "{}", "[]"):
            if not meaning_of(path.name) & {"error", "stderr"}:  # An empty error log is good news.
                into.runs.append(Run(None, failure="its result file is empty"))
        elif not is_own_output(text):
            reader.read(text, into)

    def text(self, name: str) -> str:
        path, size = self.paths[name], self.size(name)
        if size > LARGEST_FILE:
            raise UnreadFileError(f"it is larger than {LARGEST_FILE >> 20} MiB")
        # The folder keeps what it reads, for quotations. Large and packed files are never quoted.
        is_quoted = size < 2**18 and not is_packed(path)
        text = self.folder.read(path).text if is_quoted else read_text(path, unpack=True)
        if text.startswith(_LFS_MARK):
            raise UnreadFileError(_LFS_POINTER)
        if is_conversation(text):
            raise UnreadFileError(TRANSCRIPT, is_remark=True)
        return without_fence(text) if "```" in text[:200] else text

    def _open(self, path: Path, opener: FileFormat, into: Document) -> None:
        try:
            with path.open("rb") as file:
                if file.read(len(_LFS_MARK)) == _LFS_MARK.encode():
                    raise UnreadFileError(_LFS_POINTER)
            opener.read(self.folder, path, into)
        except OSError as error:
            raise DamagedFileError(f"it cannot be opened ({error.strerror})") from error
