"""Everything that was measured for the paper. The writer, the tables and `plot.py` know nothing else."""

import json
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any

from holdsup.discovery.improve.experiments.paired import Interval
from holdsup.discovery.improve.ideas.method import Method, Parameters

VERSION = 1


class Result(StrEnum):
    IMPROVED = "improved"
    #: A gain where the method was chosen, and none on the test set or the fresh seeds.
    NOT_CONFIRMED = "not confirmed"
    NO_GAIN = "no gain"


@dataclass(frozen=True, slots=True, eq=False)
class Experiment:
    #: Its folder under `results/SPLIT/`.
    name: str
    label: str
    split: str
    #: How it differs from the proposed method. Empty for that, and for the baseline.
    change: Parameters
    #: A value for each seed.
    metrics: Mapping[str, Sequence[float]]


@dataclass(frozen=True, slots=True, eq=False)
class OtherAttempt:
    name: str
    title: str
    status: str
    #: Those that rejected it.
    rules: Sequence[str]
    #: Only a sound attempt's results are published.
    experiment: Experiment | None


@dataclass(frozen=True, slots=True, eq=False)
class Protections:
    """What stood between the ideas and a false result."""

    #: None where predictions were scored apart, against hidden labels.
    command: str | None = None
    holds_out: bool = True
    #: Whether the intervals cover the sampling of examples, as well as the seeds.
    covers_examples: bool = False
    sandbox: str = ""
    #: The user's globs, and the files in which statements that find the metric were protected.
    files: Sequence[str] = ()
    scoring_in: Sequence[str] = ()
    #: Files with test rows that the baseline read while methods were being chosen.
    exposed: Sequence[str] = ()
    #: The command gives the test score in every run, though only one run's is read.
    shows_test: bool = False
    #: An earlier run scored the test set for another method.
    is_reused: bool = False
    is_reviewed: bool = False
    #: The model or agent that had the ideas, if the user did not.
    author: str = ""


@dataclass(frozen=True, slots=True, eq=False)
class Summary:
    result: Result
    metric: str
    higher_is_better: bool
    seeds: int
    #: None if no attempt was sound.
    method: Method | None
    parameters: Parameters
    experiments: Sequence[Experiment]
    #: Proposed less baseline, by split.
    differences: Mapping[str, Interval]
    #: Experiments that were wanted, and failed or could not be run.
    not_run: Sequence[str]
    other_attempts: Sequence[OtherAttempt] = ()
    protections: Protections = Protections()

    @property
    def ablations(self) -> list[Experiment]:
        return [experiment for experiment in self.experiments if experiment.change]

    @property
    def better_ablations(self) -> list[Experiment]:
        """Those whose mean is better than the proposed method's, which is the second experiment."""
        sign = 1 if self.higher_is_better else -1

        def worth(experiment: Experiment) -> float:
            return sign * statistics.fmean(experiment.metrics[self.metric])

        return [each for each in self.ablations if worth(each) > worth(self.experiments[1])]

    def to_json(self) -> dict[str, Any]:
        from jsonschema import validate

        differences = {split: interval._asdict() for split, interval in self.differences.items()}
        text = json.dumps({"schema_version": VERSION, **asdict(self), "differences": differences})
        data: dict[str, Any] = json.loads(text)
        validate(data, json.loads(Path(__file__).with_name("summary.schema.json").read_text("utf-8")))
        return data
