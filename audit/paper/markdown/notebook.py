"""Read the Markdown cells of a Jupyter notebook as a paper."""

from dataclasses import dataclass, replace
from pathlib import Path

from holdsup.audit.folder import Folder, Source
from holdsup.audit.notebooks import read_cells
from holdsup.audit.paper.document import Paper
from holdsup.audit.paper.markdown.reader import read_markdown_text
from holdsup.audit.report import Location


@dataclass(frozen=True, eq=False, kw_only=True)
class _Prose(Source):
    """The cells' text, whose places are given in the notebook as it is saved."""

    saved: Source
    spans: tuple[tuple[int, int], ...]

    def locate(self, start: int, end: int) -> Location:
        last = len(self.spans) - 1
        return self.saved.locate(
            self.spans[min(start, last)][0], self.spans[min(max(start, end - 1), last)][1]
        )


def notebook_prose(folder: Folder, path: Path) -> Source:
    saved = folder.read(path)
    characters, spans = ["\n"], [(0, 1)]
    for cell in read_cells(saved.text):
        if cell.kind == "markdown":
            for string in cell.source:
                for character, span in zip(string, string.spans(saved.text), strict=False):
                    if character != "\r":
                        characters.append(character)
                        spans.append(span)
            characters += "\n\n"
            spans += [spans[-1]] * 2
    return _Prose(saved.name, "".join(characters), saved=saved, spans=tuple(spans))


def read_notebook(folder: Folder, path: Path) -> Paper:
    # Code cells draw tables and figures, so "Figure 2" may well be there without a caption to show it.
    return replace(read_markdown_text(folder, notebook_prose(folder, path)), labels=None)
