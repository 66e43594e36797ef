import pytest

from holdsup.audit.folder import Folder
from holdsup.audit.paper.search import read_paper


class Read:
    """A paper, with its parts as plain values."""

    def __init__(self, paper):
        self.paper = paper
        self.prose = [str(passage.text) for passage in paper.passages]
        self.grids = [[[str(c.text) for c in row.cells] for row in table.rows] for table in paper.tables]
        self.damage = [(item.location.line, item.location.column, item.message) for item in paper.damage]
        self.dangling = [ref.label for ref in paper.references if ref.label not in (paper.labels or ())]

    def place(self, words):
        """The file, line, column and end column at which these words first stand."""
        cells = [cell.text for table in self.paper.tables for row in table.rows for cell in row.cells]
        text = next(t for t in (*(p.text for p in self.paper.passages), *cells) if words in t.string)
        start = text.string.index(words)
        found = text.cut(start, start + len(words)).location
        return found.file, found.line, found.column, found.end_column


@pytest.fixture
def read(package):
    """Read the first of the given files as a paper."""

    def read_first(files):
        root = package(files)
        return Read(read_paper(Folder(root), root / next(iter(files))))

    return read_first
