"""Write the shortest source that gives a result."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from os.path import commonprefix

from holdsup.audit.results.tables import Over, Result
from holdsup.audit.sources import functions
from holdsup.audit.sources.evaluation import Evaluator
from holdsup.audit.sources.language import SourceError, spelt_call

#: The fields by which a line of a log can differ from another that has all of its own.
_FURTHER_LABELS = ("label", "seed", "section", "section2", "section3", "section4")


@dataclass(eq=False)
class Addresses:
    evaluator: Evaluator
    _known: dict[tuple[Result, str], str] = field(default_factory=dict)

    def of(self, result: Result, summary: str = "") -> str:
        """Its source, or that of another summary of its samples. Empty if no source gives exactly that."""
        if (result, summary) not in self._known:
            wanted = functions.SUMMARIES[summary](result.samples) if summary else result.value
            sources = self._spellings(result, summary)
            self._known[result, summary] = next((s for s in sources if self._gives(s, wanted, result)), "")
        return self._known[result, summary]

    def rows(self, result: Result) -> str:
        """The source of the samples that it sums up."""
        return self.of(result, "sum").removeprefix("sum(").removesuffix(")")

    def _gives(self, source: str, wanted: float, result: Result) -> bool:
        try:
            evaluation = self.evaluator.evaluate(source)
            is_whole = result.summary or len(evaluation.values) == 1
            return bool(is_whole) and math.isclose(
                evaluation.single.number, wanted, rel_tol=1e-9, abs_tol=1e-12
            )
        except SourceError:
            return False

    def _spellings(self, result: Result, summary: str) -> Iterator[str]:
        is_of_runs = result.over in (Over.REPEATS, Over.LEVELS) and any(part.summary for part in result.parts)
        if not is_of_runs:
            function = summary or result.summary
            yield from (
                f"{function}({rows})" if function else rows for rows in _reads(result.parts or (result,))
            )
            if result.summary == "last" and not summary:
                yield spelt_call("read", result.file, result.pointer)
            return
        function, inner = summary or "mean", {part.summary for part in result.parts}
        for rows in _reads(list(result.origins())) if len(inner) == 1 else ():
            if inner == {"mean"} and function == "mean":
                yield f"mean({rows})"
            for by in dict.fromkeys(("file", *(name for name, _ in result.parts[0].place.filters))):
                yield f'{function}({result.parts[0].summary}({rows}, by="{by}"))'
        if all(parts := [self.of(part) for part in result.parts[:200]]):
            yield f"{function}({', '.join(parts)})"


def _reads(results: Sequence[Result]) -> Iterator[str]:
    """From the most general spelling, which outlives new seeds and reordered rows, to the most exact."""
    places = [result.place for result in results]
    files, fields = (
        list(dict.fromkeys(names)) for names in zip(*((p.file, p.field) for p in places), strict=True)
    )
    levels = {
        name: list(dict.fromkeys(dict(p.filters).get(name) for p in places)) for name, _ in places[0].filters
    }
    shared = tuple((name, own[0]) for name, own in levels.items() if len(own) == 1)
    listed = tuple((name, own if len(own) > 1 else own[0]) for name, own in levels.items())
    absent = tuple((name, None) for name in _FURTHER_LABELS if name not in levels)
    settings = tuple(pair for pair in places[0].settings if all(pair in place.settings for place in places))
    for file in _generalised(files):
        for field_ in _generalised(fields):
            column = (
                field_[3:] if isinstance(field_, str) and re.fullmatch(r"/\*/[^/*~{]+", field_) else field_
            )
            is_a_table = (
                files[0].lower().endswith((".csv", ".tsv", ".jsonl", ".log", ".txt", ".out", ".parquet"))
            )
            for filters in _distinct(shared, (*shared, *settings), listed, (*listed, *absent)):
                yield spelt_call("read", file, column if is_a_table else field_, options=filters)
    pointers = list(dict.fromkeys(place.pointer for place in places))
    yield spelt_call("read", files if files[1:] else files[0], pointers if pointers[1:] else pointers[0])


def _distinct(*choices: tuple[tuple[str, object], ...]) -> list[tuple[tuple[str, object], ...]]:
    return [choice for n, choice in enumerate(choices) if choice not in choices[:n]]


def _generalised(paths: list[str]) -> Iterator[str | list[str]]:
    if len(paths) == 1:
        yield paths[0]
        return
    segments = [path.split("/") for path in paths]
    if len(set(map(len, segments))) == 1:
        yield "/".join(map(_wildcard, zip(*segments, strict=True)))
    yield paths


def _wildcard(spellings: tuple[str, ...]) -> str:
    """`seed_*.json` for `seed_10.json` and `seed_11.json`."""
    if len(set(spellings)) == 1:
        return spellings[0]
    start = re.sub(r"\d+$", "", commonprefix(spellings))  # noqa: RUF071
    backwards = [spelling[len(start) :][::-1] for spelling in spellings]
    end = re.sub(r"^\d+", "", commonprefix(backwards)[::-1])  # noqa: RUF071
    if not all(spelling[len(start) : len(spelling) - len(end)].isdecimal() for spelling in spellings):
        start, end = re.sub(r"[^\W_]+$", "", start), re.sub(r"^[^\W_]+", "", end)
    return f"{start}*{end}"
