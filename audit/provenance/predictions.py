"""Find saved predictions, pair them with their labels, and score them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from holdsup.audit.folder import LARGEST_FILE, Folder
from holdsup.audit.provenance.columns import SUFFIXES, Column, Sheet, read_sheets
from holdsup.audit.provenance.metrics import Scores, recompute
from holdsup.audit.report import NotChecked
from holdsup.audit.vocabulary import CONTAINERS, REPLICATES
from holdsup.audit.words import meaning_of
from holdsup.core.errors import DamagedFileError

FEWEST_EXAMPLES = 10
LONGEST_HEADER = 2000
_FILE = re.compile(r"pred(?:s|ict|[^a-z]|$)|label|target|truth|y_?(?:true|test|hat|score|prob)|logit", re.I)
_IN_TEXT = re.compile(r"pred(?:s|ict|[^a-z])|y_?(?:hat|score|prob)", re.IGNORECASE)
_PREDICTIONS_KEY = re.compile(rb'pred\w*"\s*:')
_PREDICTIONS = meaning_of("pred prediction predicted hat yhat prob proba probability logit")
_LABELS = meaning_of("label true truth target gold actual gt")
_SAYS_NOTHING = _PREDICTIONS | _LABELS | CONTAINERS | meaning_of("y class ground")
#: Columns that say which run a row belongs to.
_RUNS = REPLICATES | meaning_of("method model variant dataset task split condition run epoch step")
#: A few rows kept to look at do not give the metric of the whole set.
_EXCERPTS = meaning_of("sample example error mistake wrong misclassified failure head preview subset")


@dataclass(frozen=True, slots=True, eq=False)
class Scored:
    file: str
    #: The words and numbers that say which run it is.
    words: frozenset[str]
    count: int
    scores: Scores


@dataclass(frozen=True, slots=True, eq=False)
class Predictions:
    scored: tuple[Scored, ...]
    not_checked: tuple[NotChecked, ...]


def read_predictions(folder: Folder) -> Predictions:
    sheets, skipped = [], []
    for path in folder.files:
        is_named = bool(_FILE.search(path.stem) or _IN_TEXT.search(f"{path.parent.name}/"))
        if path.suffix.lower() not in SUFFIXES or meaning_of(path.stem) & _EXCERPTS:
            continue
        try:
            if is_named or _mentions_predictions(path):
                sheets += read_sheets(folder, path)
        except DamagedFileError as error:
            if _IN_TEXT.search(path.name):
                skipped.append(NotChecked(folder.name_of(path), f"no metric was recomputed: {error}"))
    whole = [sheet for sheet in sheets if "" not in sheet.columns]
    scored = [item for sheet in (*whole, *_side_by_side(sheets)) for item in _score(sheet)]
    accounted = {item.file for item in scored} | {item.subject for item in skipped}
    skipped += [
        NotChecked(file, "no labels were found that these predictions can be scored against")
        for file in dict.fromkeys(sheet.file for sheet in sheets)
        if file not in accounted and meaning_of(PurePosixPath(file).stem) & meaning_of("pred prediction")
    ]
    return Predictions(tuple(scored), tuple(skipped))


def run_words(*names: str) -> frozenset[str]:
    return frozenset(word for name in names for word in meaning_of(name)) - _SAYS_NOTHING


def without_suffix(file: str) -> str:
    return str(PurePosixPath(file).with_suffix(""))


def _mentions_predictions(path: Path) -> bool:
    """Cheaper than decoding and parsing every result file a second time."""
    if path.suffix.lower() in (".npy", ".npz", ".txt"):
        return False
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE if path.suffix == ".json" else LONGEST_HEADER).replace(b"\0", b"")
    except OSError:
        return False  # The reader of results says why.
    return bool(_IN_TEXT.search(data[:LONGEST_HEADER].decode("latin-1")) or _PREDICTIONS_KEY.search(data))


def _side_by_side(sheets: list[Sheet]) -> Iterator[Sheet]:
    """Files of one list each, such as y_true.npy and y_pred.npy, are the columns of their folder."""
    singles = {PurePosixPath(s.file): s.columns[""] for s in sheets if "" in s.columns and not s.keys}
    for path, column in singles.items():
        if meaning_of(path.stem) & _PREDICTIONS:
            labels = {p.stem: c for p, c in singles.items() if p.parent == path.parent and _is_label(p.stem)}
            yield Sheet(str(path), (), {**labels, path.stem: column})


def _is_label(name: str) -> bool:
    words = meaning_of(name)
    return not words & _PREDICTIONS and (bool(words & _LABELS) or words in ({"y"}, {"y", "test"}))


def _is_prediction(name: str) -> bool:
    return bool(meaning_of(name) & _PREDICTIONS) or meaning_of(name) == {"y", "score"}


def _score(sheet: Sheet) -> Iterator[Scored]:
    for name in filter(_is_prediction, sheet.columns):
        guesses, place = sheet.columns[name], run_words(without_suffix(sheet.file), *sheet.keys, name)
        fitting = [
            column
            for label, column in sheet.columns.items()
            if _is_label(label) and len(column) == len(guesses) and run_words(label) <= place | {"test"}
        ]
        if len(fitting) != 1:
            continue
        for words, rows in _runs(sheet, len(guesses)).items():
            scores = recompute(_pick(fitting[0], rows), _pick(guesses, rows))
            if scores and len(rows) >= FEWEST_EXAMPLES:
                yield Scored(sheet.file, (place | words) - {"score"}, len(rows), scores)


def _runs(sheet: Sheet, length: int) -> dict[frozenset[str], list[int]]:
    """The rows of each run in the sheet."""
    telling = {
        name: column
        for name, column in sheet.columns.items()
        if len(column) == length and meaning_of(name) and meaning_of(name) <= _RUNS and len(set(column)) > 1
    }
    rows = defaultdict(list)
    for row in range(length):
        cells = ((name, column[row]) for name, column in telling.items())
        rows[run_words(*(f"{n} {v:g}" if isinstance(v, float) else str(v) for n, v in cells))].append(row)
    return rows


def _pick(column: Column, rows: list[int]) -> Column:
    return tuple(column[row] for row in rows)
