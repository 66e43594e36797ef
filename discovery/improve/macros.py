"""Every number of the paper, as a LaTeX macro."""

import math
import re
import statistics
from collections.abc import Iterator
from dataclasses import dataclass

from holdsup.discovery.improve.method import in_words, is_component
from holdsup.discovery.improve.summary import Experiment, Summary
from holdsup.discovery.improve.wording import escaped

SIGNIFICANT_DIGITS = 4
_DIGITS = ("Zero", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine")


@dataclass(frozen=True, slots=True)
class Macro:
    name: str
    text: str
    meaning: str
    #: The run that it is a result of, if it is one run's.
    experiment: Experiment | None


class Macros:
    """Looked up by what they are about. The names are unique, and keep as experiments are added."""

    def __init__(self, summary: Summary) -> None:
        self._by_key: dict[tuple[str, ...], Macro] = {}
        taken: set[str] = set()
        experiments = {(each.name, each.split): each for each in summary.experiments}
        for key, text, meaning in _numbers(summary):
            name = _letters(" ".join(key))
            while name in taken:
                name += "Again"
            taken.add(name)
            self._by_key[key] = Macro(
                name, text, meaning, experiments.get((key[0], key[1])) if key[2:] else None
            )

    def __iter__(self) -> Iterator[Macro]:
        return iter(self._by_key.values())

    def __call__(self, *key: str) -> str:
        return f"\\{self._by_key[key].name}{{}}"

    def cell(self, experiment: Experiment, metric: str) -> str:
        if metric not in experiment.metrics:
            return "--"
        key = (experiment.name, experiment.split, metric)
        return f"{self(*key)} $\\pm$ {self(*key, 'spread')}"


def metric_name(metric: str) -> str:
    """Short names with few vowels are acronyms: auroc, f1, rmse."""
    words = metric.replace("_", " ").split()
    acronym = r"au[rp]?[a-z]?[a-z]?|[^aeiouy]+|r?m[sa]p?e|ece|map|iou|bleu"
    return " ".join(word.upper() if re.fullmatch(acronym, word) else word for word in words)


def _numbers(summary: Summary) -> Iterator[tuple[tuple[str, ...], str, str]]:
    yield ("seed count",), str(summary.seeds), "the number of seeds"
    for name, value in summary.parameters.items():
        if not is_component(name):
            yield ("setting", name), escaped(str(value)), f"the parameter {in_words(name)}"
    for split, interval in summary.differences.items():
        for part, value in interval._asdict().items():
            meaning = f"proposed less baseline on the {split} set, paired by seed: {part}"
            yield (split, part), _shown(value, _decimals(summary, summary.metric)), meaning
    for experiment in summary.experiments:
        for metric, values in experiment.metrics.items():
            key, decimals = (experiment.name, experiment.split, metric), _decimals(summary, metric)
            meaning = f"{experiment.split} {metric} of '{experiment.label}'"
            yield key, _shown(statistics.fmean(values), decimals), f"mean {meaning}"
            yield (*key, "spread"), _shown(statistics.stdev(values), decimals), f"deviation of the {meaning}"


def _decimals(summary: Summary, metric: str) -> int:
    size = max(abs(value) for each in summary.experiments for value in each.metrics.get(metric, ()))
    return max(0, SIGNIFICANT_DIGITS - 1 - math.floor(math.log10(size))) if size else SIGNIFICANT_DIGITS


def _shown(value: float, decimals: int) -> str:
    text = f"{value:z.{decimals}f}"
    return f"\\ensuremath{{{text}}}" if text.startswith("-") else text


def _letters(words: str) -> str:
    """TeX allows only letters in a name."""
    spelt = re.sub(r"\d", lambda digit: f" {_DIGITS[int(digit[0])]} ", words.replace(".", " point "))
    return "".join(word.capitalize() for word in re.findall("[A-Za-z]+", spelt))
