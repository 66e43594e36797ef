"""What the papers say, as far as choosing among very many runs needs it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from holdsup.audit.claims.grid import Line
from holdsup.audit.claims.grid_reading import read_grid
from holdsup.audit.claims.numbers import Number, find_numbers
from holdsup.audit.paper.document import Paper
from holdsup.audit.results.sieve import Wanted
from holdsup.audit.words import tokens_of


def wanted_by(papers: Sequence[Paper], declared: Iterable[str]) -> Wanted:
    """`declared` are the runs that the user has named."""
    lines: dict[Line, list[Number]] = defaultdict(list)
    texts, prose = list(declared), []
    for paper in papers:
        texts += (paper.file, *(passage.text.string for passage in paper.passages))
        prose += [find_numbers(passage.text) for passage in paper.passages]
        for table in paper.tables:
            texts += (cell.text.string for row in table.rows for cell in row.cells)
            for entry in read_grid(table).entries:
                lines[entry.row].append(entry.number)
                lines[entry.column].append(entry.number)
    tabled = [[number.range for number in line if number.digits > 1] for line in lines.values()]
    # A paragraph's lone number would be found in some run, whether or not it is true.
    telling = ([number.range for number in numbers if number.digits > 2] for numbers in prose)
    words = frozenset(token for text in texts for token in tokens_of(text))
    return Wanted([*tabled, *(line for line in telling if len(line) > 1)], words)
