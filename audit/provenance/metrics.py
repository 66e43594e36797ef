"""The common metrics, recomputed. Where a name has several accepted definitions, every one is given."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from math import isfinite, sqrt
from statistics import fmean

from holdsup.audit.provenance.columns import Column, Item

Scores = dict[str, tuple[float, ...]]

REGRESSION = frozenset({"mse", "rmse", "mae"})
NAMES = REGRESSION | {"accuracy", "f1", "precision", "recall", "auc"}
#: With a smaller share of predictions among the labels, they are free text, or are spelt another way.
LEAST_KNOWN = 0.98


def recompute(labels: Column, predictions: Column) -> Scores:
    """Empty if the two lists do not say how they would be scored."""
    if len(labels) != len(predictions) or None in labels or None in predictions:
        return {}
    labels, predictions = tuple(map(_top_class, labels)), tuple(map(_top_class, predictions))
    classes, truths, guesses = set(labels), _numbers(labels), _numbers(predictions)
    are_classes = 1 < len(classes) <= len(labels) / 2 and all(value.is_integer() for value in truths)
    if are_classes and fmean(guess in classes for guess in predictions) >= LEAST_KNOWN:
        return _classification(labels, predictions)
    if not (truths and guesses):
        return {}
    if len(classes) == 2:  # Scores, whose threshold is unknown.
        return {"auc": (_auc([truth == max(truths) for truth in truths], guesses),)}
    errors = [abs(truth - guess) for truth, guess in zip(truths, guesses, strict=True)]
    squared = fmean(error * error for error in errors)
    return {"mse": (squared,), "rmse": (sqrt(squared),), "mae": (fmean(errors),)}


def _top_class(item: Item) -> Item:
    return float(item.index(max(item))) if isinstance(item, tuple) else item


def _numbers(column: Column) -> list[float]:
    numbers = [item for item in column if isinstance(item, float) and isfinite(item) and abs(item) < 1e100]
    return numbers if len(numbers) == len(column) else []


def _classification(labels: Column, predictions: Column) -> Scores:
    actual, guessed = Counter(labels), Counter(predictions)
    hits = Counter(label for label, guess in zip(labels, predictions, strict=True) if label == guess)
    accuracy, classes = hits.total() / len(labels), sorted({*actual, *guessed}, key=str, reverse=True)

    def averages(of_class: dict[Item, float]) -> Iterator[float]:
        yield from of_class.values() if len(classes) == 2 else ()  # Either class may be the positive one.
        yield fmean(of_class.values())
        yield sum(of_class[name] * count for name, count in actual.items()) / len(labels)
        yield accuracy  # The micro average.

    return {
        "accuracy": (accuracy,),
        "precision": tuple(averages({c: hits[c] / (guessed[c] or 1) for c in classes})),
        "recall": tuple(averages({c: hits[c] / (actual[c] or 1) for c in classes})),
        "f1": tuple(averages({c: 2 * hits[c] / (actual[c] + guessed[c]) for c in classes})),
    }


def _auc(is_positive: list[bool], scores: list[float]) -> float:
    """The chance that a positive outscores a negative, a tie counting half."""
    wins, negatives_below = 0.0, 0
    for _, tied in groupby(sorted(zip(scores, is_positive, strict=True)), key=lambda pair: pair[0]):
        counts = Counter(positive for _, positive in tied)
        wins += counts[True] * (negatives_below + counts[False] / 2)
        negatives_below += counts[False]
    return wins / (sum(is_positive) * negatives_below)
