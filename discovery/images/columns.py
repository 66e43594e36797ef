"""Add to a table what its pictures show."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import compress

import numpy as np

from holdsup.core.errors import HoldsupError
from holdsup.core.model import Model
from holdsup.core.study.pictures import ANY_ASPECT, SCENE
from holdsup.core.study.splits import Splits
from holdsup.core.study.table import Array, Column, Kind, Origin, Table
from holdsup.discovery.images import duplicates, measures
from holdsup.discovery.images.embedding import Embedder
from holdsup.discovery.images.gallery import Picture, UnreadableError
from holdsup.discovery.images.grading import Grader
from holdsup.discovery.images.probes import learnt_features
from holdsup.discovery.images.vectors import vectors_of


@dataclass(eq=False)
class Viewing:
    """Each step adds columns to `table`, and says in `warnings` what it could not do."""

    table: Table
    source: str
    pictures: Sequence[Picture | None]
    progress: Callable[[str], None]
    warnings: list[str] = field(default_factory=list)

    def measure(self) -> None:
        count = len(measures.MEASURES)
        vectors = vectors_of(
            self.pictures,
            lambda batch: list(map(_measured, batch)),
            recipe=f"measures {measures.VERSION}",
            width=count + duplicates.SKETCH_WIDTH,
            batch=250,
            progress=lambda done: self.progress(f"Measuring pictures: {done}"),
        )
        self._drop_unread(~np.isnan(vectors[:, -1]))
        scenes = duplicates.scenes_of(self.pictures, vectors[:, count:])
        self._add(SCENE, SCENE, scenes)
        if repeats := len(scenes) - len(np.unique(scenes)):
            self.warnings.append(
                f"Pictures that repeat another, or nearly: {repeats}. "
                "Their rows count as one, and stay on one side of the split."
            )
        for (name, aspect), values in zip(measures.MEASURES.items(), vectors.T, strict=False):
            self._add(name, aspect, values)

    def embed(self, embedder: Embedder, splits: Splits) -> None:
        embeddings = vectors_of(
            self.pictures,
            embedder,
            recipe=embedder.recipe,
            width=embedder.width,
            batch=16,
            progress=lambda done: self.progress(f"Embedding pictures: {done}"),
        )
        for name, values in learnt_features(embeddings, splits.train, splits.is_training).items():
            self._add(name, ANY_ASPECT, values)

    def grade(self, model: Model, splits: Splits) -> None:
        grader = Grader(model, self.warnings.append)
        training = list(compress(self.pictures, splits.is_training))
        if not (attributes := grader.name_attributes(splits.train.table, training)):
            return
        grades = grader.grade(attributes, self.pictures, lambda done: self.progress(f"Grading: {done}"))
        if left := sum(map(bool, compress(self.pictures, np.isnan(grades[:, 0])))):
            self.warnings.append(f"Pictures that the model did not grade: {left}.")
        for attribute, values in zip(attributes, grades.T, strict=True):
            aspect = attribute.name if attribute.aspect == "content" else attribute.aspect
            self._add(f"graded {attribute.name}", aspect, values)

    def _drop_unread(self, is_read: Array) -> None:
        names = self.table[self.source].texts()
        if not is_read.any():
            raise HoldsupError(
                f"no image in the column {self.source!r} can be read, such as {max(names)[:80]!r}; "
                "a relative path starts at the table's folder"
            )
        is_found = np.array([picture is not None for picture in self.pictures])
        for fault, rows in (("missing", ~is_found), ("damaged or of an unknown format", is_found & ~is_read)):
            if rows.any():
                example = next((f", such as {name[:80]!r}" for name in compress(names, rows) if name), "")
                self.warnings.append(
                    f"Images that are {fault}: {rows.sum()}{example}. Their rows keep their other columns."
                )
        self.pictures = [p if read else None for p, read in zip(self.pictures, is_read, strict=True)]

    def _add(self, feature: str, aspect: str, values: Array) -> None:
        name = f"{feature} in {self.source}"
        while name in self.table:
            name += " (measured)"
        column = Column(name, Kind.NUMBER, values.astype(float).round(5), origin=Origin(self.source, aspect))
        self.table = Table((*self.table, column))


def _measured(picture: Picture) -> Array | None:
    try:
        image = picture.pixels(measures.SIDE)
    except UnreadableError:
        return None
    return np.concatenate((measures.measure(image), duplicates.sketch(image)))
