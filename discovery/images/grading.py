"""A model names what differs between groups of training pictures, and then grades every picture on it.

The grader is sent pictures and the attributes' definitions. It never sees a row, a file name or a hypothesis.
"""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from importlib.resources import files
from itertools import islice
from typing import Any

import numpy as np

from holdsup.core.model import BudgetError, Image, Model, ReplyError
from holdsup.core.study.settings import Settings
from holdsup.core.study.table import Array, Column, Kind, Table
from holdsup.discovery.images.gallery import Picture
from holdsup.discovery.images.vectors import vectors_of
from holdsup.discovery.tables.templating import render

#: Far within the service's limits, and about 200 tokens a picture.
SIDE = 384
BATCH, SAMPLES = 12, 4
IN_A_GROUP, MOST_COMPARISONS, MOST_ATTRIBUTES = 5, 6, 8
TOP_GRADE = 10
#: After this many useless replies in a row, asking again only costs money.
MOST_FAILURES = 4


@dataclass(frozen=True, slots=True)
class Attribute:
    name: str
    aspect: str
    lowest: str
    highest: str


def as_image(picture: Picture) -> Image:
    return Image(picture.jpeg(SIDE), "image/jpeg")


def sample_images(training: Sequence[Picture | None], settings: Settings) -> list[Image]:
    """What the proposer is shown."""
    drawn = (training[row] for row in np.random.default_rng(settings.seed).permutation(len(training)))
    return list(map(as_image, islice(filter(None, drawn), min(SAMPLES, settings.sample_rows))))


class Grader:
    def __init__(self, model: Model, warn: Callable[[str], None]) -> None:
        self._model, self._warn = model, warn
        self._failures = 0
        self._has_stopped = False

    def name_attributes(self, training: Table, pictures: Sequence[Picture | None]) -> list[Attribute]:
        """The groups go unnamed, so that no definition can carry a hypothesis to the grader."""
        rows = np.array([n for n, picture in enumerate(pictures) if picture], int)
        rows = np.random.default_rng(0).permutation(rows)
        columns = [column.take(rows) for column in training if not column.origin]
        groups = [pair for column in columns for pair in _ends(column)][:MOST_COMPARISONS]
        prompt: list[str | Image] = []
        for number, pair in enumerate(groups or [np.array_split(np.arange(len(rows)), 2)], 1):
            for letter, group in zip("AB", pair, strict=True):
                shown = (pictures[row] for row in rows[group[:IN_A_GROUP]])
                prompt += [f"Comparison {number}, group {letter}:", *(as_image(p) for p in shown if p)]
        answer = self._ask(render("compare.txt", count=MOST_ATTRIBUTES), prompt, "attributes")
        named = (Attribute(**{**each, "name": " ".join(each["name"].split())[:60]}) for each in answer)
        return list({each.name: each for each in named if each.name}.values())[:MOST_ATTRIBUTES]

    def grade(
        self, attributes: list[Attribute], pictures: Sequence[Picture | None], progress: Callable[[str], None]
    ) -> Array:
        system = render("grade.txt", attributes=list(map(asdict, attributes)), top=TOP_GRADE)

        def compute(batch: Sequence[Picture]) -> list[Array | None]:
            if self._has_stopped:
                return [None] * len(batch)
            prompt = [part for n, p in enumerate(batch, 1) for part in (f"Picture {n}:", as_image(p))]
            said = {each["picture"]: each["grades"] for each in self._ask(system, prompt, "pictures")}
            return [_grades(said.get(n, ()), len(attributes)) for n in range(1, len(batch) + 1)]

        recipe = f"grades {self._model.model} {SIDE} {system}"
        return vectors_of(
            pictures, compute, recipe=recipe, width=len(attributes), batch=BATCH, progress=progress
        )

    def _ask(self, system: str, prompt: Sequence[str | Image], wanted: str) -> list[dict[str, Any]]:
        schema = json.loads(files(__package__).joinpath(f"{wanted}.json").read_text("utf-8"))
        try:
            answer = self._model.ask(system, prompt, schema, max_tokens=4000)
        except BudgetError as error:
            self._has_stopped = True
            self._warn(f"Grading ended early, as for its share of the money {error}.")
        except ReplyError as error:
            self._failures += 1
            self._has_stopped = self._failures >= MOST_FAILURES
            self._warn(f"A reply about pictures was of no use: {error}.")
        else:
            self._failures = 0
            return list(answer[wanted])
        return []


def _ends(column: Column) -> Iterator[Sequence[Array]]:
    """The rows at the two ends of a number, or in the two commonest levels."""
    if column.kind is Kind.CATEGORY:
        if len(levels := list(column.counts())) >= 2:
            yield [np.flatnonzero(column.has(level)) for level in levels[:2]]
    elif len(order := np.argsort(column.values, kind="stable")[: column.present.sum()]) >= 2 * IN_A_GROUP:
        yield order, order[::-1]


def _grades(said: Sequence[float], count: int) -> Array | None:
    is_whole = len(said) == count and all(0 <= grade <= TOP_GRADE for grade in said)
    return np.array(said, np.float32) if is_whole else None
