"""What a request costs, and the ceiling on a run's spending."""

import os
import re
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from holdsup.core.errors import HoldsupError
from holdsup.core.model.errors import BudgetError

DEFAULT_MODEL = "claude-opus-5-5"

PRICE_VARIABLE = "HOLDSUP_MODEL_PRICE"


@dataclass(frozen=True)
class Price:
    """US dollars for a million tokens."""

    read: float
    written: float
    #: The share of `read` that a token from the cache costs.
    cached: float = 0.1

    def of(self, usage: Mapping[str, Any]) -> float:
        weights = {
            "input_tokens": 1,
            "cache_creation_input_tokens": 1.25,
            "cache_read_input_tokens": self.cached,
        }
        tokens = sum(weight * (usage.get(name) or 0) for name, weight in weights.items())
        return float(tokens * self.read + (usage.get("output_tokens") or 0) * self.written) / 1e6


FREE = Price(0, 0)
# Anthropic's list prices. Where one rises with the prompt's length, this is the higher.
_PRICES = {
    "fable-5-2": Price(8, 40),
    **dict.fromkeys(("fable-5-1", "mythos-5-1"), Price(10, 50, 0.025)),
    **dict.fromkeys(("fable-5", "mythos-5"), Price(10, 50)),
    "opus-5-6": Price(4, 20),
    "opus-5-5": Price(4, 20, 0.05),
    **dict.fromkeys(("opus-5", "opus-4-8", "opus-4-7", "opus-4-6", "opus-4-5"), Price(5, 25)),
    **dict.fromkeys(("sonnet-5-6", "sonnet-5-5", "sonnet-5"), Price(2, 10)),
    **dict.fromkeys(("sonnet-4-6", "sonnet-4-5"), Price(3, 15)),
    "haiku-5-5": Price(0.5, 2.5),
    "haiku-4-5": Price(1, 5),
}
# Any other model is counted at the price of the dearest, Opus 4.1, so that the ceiling errs low.
_DEAREST = Price(15, 75)
_REGIONAL_PREMIUM = 1.1


def price_of(model: str, *, is_self_hosted: bool = False) -> Price:
    if given := os.environ.get(PRICE_VARIABLE):
        if not (pair := re.fullmatch(r"\s*(\d*\.?\d+)\s*,\s*(\d*\.?\d+)\s*", given)):
            raise HoldsupError(
                f"{PRICE_VARIABLE} is dollars for a million tokens read and written, as in 2,10"
            )
        return Price(float(pair[1]), float(pair[2]))
    # Clouds put a region before the name, and a date or a version after it.
    named = re.search(r"claude-([a-z]+(?:-\d{1,2}(?!\d))+)", model)
    if not named:
        return FREE if is_self_hosted else _DEAREST
    price = _PRICES.get(named[1], _DEAREST)
    premium = _REGIONAL_PREMIUM if model.startswith(("bedrock/", "vertex/")) else 1
    return Price(price.read * premium, price.written * premium, price.cached)


class Budget:
    """Holds back the most that each request in flight could cost, so threads cannot overspend together."""

    def __init__(self, ceiling: float, spent: float) -> None:
        self.ceiling = ceiling
        self.spent = spent
        self._held: list[float] = []
        self._settled = threading.Condition()

    @contextmanager
    def holding(self, least: float, most: float) -> Iterator[float]:
        """Hold `most`, or what is left under the ceiling if that is no less than `least`."""
        with self._settled:
            while self._held and self.spent + sum(self._held) + most > self.ceiling:
                self._settled.wait()
            if least and self.spent + least > self.ceiling:
                raise BudgetError(
                    f"the cost ceiling of ${self.ceiling:.2f} is reached: ${self.spent:.2f} is spent, "
                    f"and the next request could cost ${least:.2f}"
                )
            most = max(least, min(most, self.ceiling - self.spent))
            self._held.append(most)
        try:
            yield most
        finally:
            with self._settled:
                self._held.remove(most)
                self._settled.notify_all()

    def pay(self, amount: float) -> None:
        with self._settled:
            self.spent += amount
