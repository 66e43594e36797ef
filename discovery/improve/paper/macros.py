"""Every number of the paper, as a LaTeX macro."""

import json
import math
import re
import statistics
from collections.abc import Iterator
from dataclasses import dataclass

from holdsup.audit.results.documents import escape
from holdsup.discovery.improve.ideas.method import in_words, is_component
from holdsup.discovery.improve.summary import Experiment, Summary
from holdsup.discovery.improve.templating import escaped

SIGNIFICANT_DIGITS = 4
_STORED_AS = ("mean_difference", "lower_limit", "upper_limit")
_DIGITS = ("Zero", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine")


@dataclass(frozen=True, slots=True)
class Macro:
    name: str
    text: str
    meaning: str
    #: The run that it is a result of, if it is one run's.
    experiment: Experiment | None
    #: Where its value comes from, in the language of sources. A setting that is no number has none.
    source: str


class Macros:
    """Looked up by what they are about. The names are unique, and keep as experiments are added."""

    def __init__(self, summary: Summary) -> None:
        self._by_key: dict[tuple[str, ...], Macro] = {}
        taken: set[str] = set()
        experiments = {(each.name, each.split): each for each in _experiments(summary)}
        for key, text, meaning, source in _numbers(summary):
            name = _letters(" ".join(key))
            while name in taken:
                name += "Again"
            taken.add(name)
            self._by_key[key] = Macro(
                name, text, meaning, experiments.get((key[0], key[1])) if key[2:] else None, source
            )

    def __iter__(self) -> Iterator[Macro]:
        return iter(self._by_key.values())

    def __call__(self, *key: str) -> str:
        return f"\\{self._by_key[key].name}{{}}" if key in self._by_key else "--"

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


def _experiments(summary: Summary) -> list[Experiment]:
    return [*summary.experiments, *(each.experiment for each in summary.other_attempts if each.experiment)]


def _numbers(summary: Summary) -> Iterator[tuple[tuple[str, ...], str, str, str]]:
    count = f"count({_seeds(summary.experiments[0], summary.metric)})"
    yield ("seed count",), str(summary.seeds), "the number of seeds", count
    for name, value in summary.parameters.items():
        if not is_component(name):
            stored = f'read("results/{summary.experiments[0].split}/proposed/config.json", {_pointer(name)})'
            source = "" if isinstance(value, str | bool) else stored
            yield ("setting", name), escaped(str(value)), f"the parameter {in_words(name)}", source
    for split, interval in summary.differences.items():
        for (part, value), field in zip(interval._asdict().items(), _STORED_AS, strict=True):
            if value is not None:
                meaning = f"proposed less baseline in the {split} runs, paired by seed: {part}"
                source = f'read("results/{split}/paired.json", "/{field}")'
                yield (split, part), _shown(value, _decimals(summary, summary.metric)), meaning, source
    for experiment in _experiments(summary):
        for metric, values in experiment.metrics.items():
            key, decimals = (experiment.name, experiment.split, metric), _decimals(summary, metric)
            meaning, seeds = (
                f"{experiment.split} {metric} of '{experiment.label}'",
                _seeds(experiment, metric),
            )
            yield key, _shown(statistics.fmean(values), decimals), f"mean {meaning}", f"mean({seeds})"
            spread = _shown(statistics.stdev(values), decimals)
            yield (*key, "spread"), spread, f"deviation of the {meaning}", f"sd({seeds})"


def _seeds(experiment: Experiment, metric: str) -> str:
    return f'read("results/{experiment.split}/{experiment.name}/seed_*.json", {_pointer(metric)})'


def _pointer(field: str) -> str:
    return json.dumps(f"/{escape(field)}", ensure_ascii=False)


def _decimals(summary: Summary, metric: str) -> int:
    runs = summary.experiments if metric == summary.metric else _experiments(summary)
    size = max(abs(value) for each in runs for value in each.metrics.get(metric, ()))
    return max(0, SIGNIFICANT_DIGITS - 1 - math.floor(math.log10(size))) if size else SIGNIFICANT_DIGITS


def _shown(value: float, decimals: int) -> str:
    text = f"{value:z.{decimals}f}"
    return f"\\ensuremath{{{text}}}" if text.startswith("-") else text


def _letters(words: str) -> str:
    """TeX allows only letters in a name."""
    spelt = re.sub(r"\d", lambda digit: f" {_DIGITS[int(digit[0])]} ", words.replace(".", " point "))
    return "".join(word.capitalize() for word in re.findall("[A-Za-z]+", spelt))
