"""`scored`: a metric, recomputed from the predictions and labels that a run saved."""

from collections.abc import Iterator

from holdsup.audit.folder import Folder
from holdsup.audit.provenance.predictions import Scored, read_predictions
from holdsup.audit.sources.language import spelt_call
from holdsup.audit.sources.values import Value


def scores_in(folder: Folder, file: str, metric: str, names: dict[str, object]) -> Iterator[Value]:
    """Filters pick the `run`, where a file holds several, and the `average`, such as "macro"."""
    for scored in (each for each in folder.parsed(read_predictions).scored if each.file == file):
        for average, score in _by_average(scored, metric).items():
            yield Value(score, names, ({"run": _run(scored), "average": average},), file, f"/*/{metric}")


def source_of_score(scored: Scored, metric: str, near: float) -> str:
    """With the average that comes nearest to a value."""
    scores = _by_average(scored, metric)
    average = min(scores, key=lambda name: abs(scores[name] - near))
    filters = (("run", _run(scored)), ("average", average))
    return spelt_call("scored", scored.file, metric, options=tuple(pair for pair in filters if pair[1]))


def _run(scored: Scored) -> str:
    return " ".join(sorted(scored.words))


def _by_average(scored: Scored, metric: str) -> dict[str, float]:
    scores = scored.scores.get(metric, ())
    names = (
        ("last class", "first class", "macro", "weighted", "micro")[-len(scores) :] if scores[1:] else ("",)
    )
    return dict(zip(names, scores, strict=False))
