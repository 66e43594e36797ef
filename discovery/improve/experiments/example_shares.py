"""How much each group of examples adds to the difference between two methods, by the user's own evaluator.

    python example_shares.py METRIC SPLIT GROUPS SEED...

The evaluator is a closed box, so examples cannot be drawn again. Instead one group at a time gets the other
method's predictions. For a mean over examples, the change is exactly that group's part of the difference.
This file stands alone, because it runs in the evaluator's sandbox under the user's interpreter.
"""

from __future__ import annotations

import importlib
import json
import math
import random
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

#: A container with fewer items than this, all of them longer, holds several outputs and not the examples.
FEWEST_EXAMPLES = 8
#: After this long no further seed is taken up. With fewer seeds the interval is wider.
SECONDS = 20


def keys_of(value: Any) -> list[Any]:
    return (
        list(value) if isinstance(value, dict) else list(range(len(value))) if isinstance(value, list) else []
    )


def wraps_outputs(value: Any) -> bool:
    sizes = [len(keys_of(value[key])) for key in keys_of(value)]
    return 0 < len(sizes) < min(FEWEST_EXAMPLES, max(sizes, default=0))


def count_of(value: Any) -> int:
    return (
        max(count_of(value[key]) for key in keys_of(value)) if wraps_outputs(value) else len(keys_of(value))
    )


def rebuilt(value: Any, item: Callable[[int, Any], Any]) -> Any:
    items = {key: item(place, key) for place, key in enumerate(keys_of(value))}
    return items if isinstance(value, dict) else list(items.values()) if isinstance(value, list) else value


def mixed(ours: Any, theirs: Any, group: set[int]) -> Any:
    if wraps_outputs(ours):
        return rebuilt(ours, lambda _, key: mixed(ours[key], theirs[key], group))
    return rebuilt(ours, lambda place, key: theirs[key] if place in group else ours[key])


def numbers(value: Any) -> Iterator[float]:
    if isinstance(value, float):
        yield value
    for key in keys_of(value):
        yield from numbers(value[key])


def on_the_scale_of(ours: Any, theirs: Any) -> Any:
    """Their scores in their own order, with our values."""
    scale = dict(zip(sorted(numbers(theirs)), sorted(numbers(ours))))  # noqa: B905

    def moved(value: Any) -> Any:
        return (
            scale.get(value, value)
            if isinstance(value, float)
            else rebuilt(value, lambda _, k: moved(value[k]))
        )

    return moved(theirs)


def shares(ours: Any, theirs: Any, score: Callable[[Any], float], most_groups: int) -> list[float]:
    whole, rescaled = score(ours), on_the_scale_of(ours, theirs)
    # Scores on two scales cannot be mixed. If the metric only ranks them, one scale does for both.
    if rescaled != theirs and math.isclose(score(rescaled), score(theirs), rel_tol=1e-3):
        theirs = rescaled
    order = random.Random(0).sample(range(count_of(ours)), count_of(ours))
    groups = [set(order[start::most_groups]) for start in range(min(most_groups, len(order)))]
    parts = [whole - score(mixed(ours, theirs, group)) for group in groups]
    return [part - sum(parts) * len(groups[n]) / len(order) for n, part in enumerate(parts)]


def main(metric: str, split: str, most_groups: str, *seeds: str) -> None:
    sys.path[0] = str(Path.cwd())
    evaluate, start, by_seed = importlib.import_module("evaluate").evaluate, time.monotonic(), []
    for seed in map(int, seeds):

        def score(predictions: Any, seed: int = seed) -> float:
            return float(evaluate(json.loads(json.dumps(predictions)), seed, split)[metric])

        ours, theirs = (json.loads(Path(f"../{n}/seed_{seed}.json").read_text()) for n in ("ours", "theirs"))
        by_seed.append(shares(ours, theirs, score, int(most_groups)))
        if time.monotonic() - start > SECONDS:
            break
    means = [sum(group) / len(group) for group in zip(*by_seed)]  # noqa: B905
    Path("../shares").mkdir()
    Path("../shares/shares.json").write_text(json.dumps(means, allow_nan=False))


if __name__ == "__main__":
    main(*sys.argv[1:])
