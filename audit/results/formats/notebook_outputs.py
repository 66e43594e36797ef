"""What a notebook's cells printed, read as a log."""

import re
from collections.abc import Iterator

from holdsup.audit.folder import Source
from holdsup.audit.notebooks import NotebookCell, read_cells, strings_of
from holdsup.audit.results.documents import Document
from holdsup.audit.results.formats import TextFormat
from holdsup.audit.results.log_sections import TRACEBACK
from holdsup.audit.results.logs import read_log

_BARE_NUMBER = re.compile(r"(?:np\.\w+\(|tensor\()?(-?\d+(?:\.\d+)?(?:e[+-]?\d+)?)\)?")


@TextFormat(r"\.ipynb", may_be_prose=True)
def read_notebook_outputs(text: str, into: Document) -> None:
    saved = Source(into.file, text)
    lines: list[str] = []
    for cell in read_cells(text):
        for start, printed in _printed(cell):
            # Each line keeps its number in the saved file, so that evidence points at it.
            lines += [""] * (saved.locate(start, start).line - 1 - len(lines))
            lines += printed.removesuffix("\n").replace("\r", " ").split("\n")
        lines.append("")
    read_log("\n".join(lines), into)


def _printed(cell: NotebookCell) -> Iterator[tuple[int, str]]:
    strings = list(cell.printed())
    for string in strings:
        bare = string is strings[-1] and _BARE_NUMBER.fullmatch(string.strip())
        yield string.start, f"{_last_expression(cell)}: {bare[1]}" if bare else string
    for output in cell.outputs:
        for name in strings_of(output.get("ename")):
            if name != "KeyboardInterrupt":
                yield name.start, f"{TRACEBACK}\n{name}: {output.get('evalue', '')}"


def _last_expression(cell: NotebookCell) -> str:
    """A number that is shown without a name goes by the words of the code that gave it."""
    last_line = "".join(cell.source).strip().rpartition("\n")[2].partition("#")[0]
    words = [word for word in re.findall(r"[^\W\d]\w*", last_line) if word not in ("print", "round", "float")]
    return " ".join(words)[:60]
