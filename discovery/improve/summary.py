"""Everything that was measured for the paper. The writer, the tables and `plot.py` know nothing else."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any

from holdsup.discovery.improve.method import Method, Parameters
from holdsup.discovery.improve.paired import Interval

VERSION = 1


class Result(StrEnum):
    IMPROVED = "improved"
    #: A gain on the validation set, and none on the test set.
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

    @property
    def ablations(self) -> list[Experiment]:
        return [experiment for experiment in self.experiments if experiment.change]

    def to_json(self) -> dict[str, Any]:
        from jsonschema import validate

        differences = {split: interval._asdict() for split, interval in self.differences.items()}
        text = json.dumps({"schema_version": VERSION, **asdict(self), "differences": differences})
        data: dict[str, Any] = json.loads(text)
        validate(data, json.loads(Path(__file__).with_name("summary.schema.json").read_text("utf-8")))
        return data
