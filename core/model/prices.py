"""What a request costs, and the ceiling on a run's spending."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from holdsup.core.model.errors import BudgetError

DEFAULT_MODEL = "claude-opus-5-5"

# List prices in US dollars for a million tokens read and written.
_PRICES = {
    "claude-opus-5-5": (4.0, 20.0),
    "claude-opus-5": (5.0, 25.0),
    "claude-sonnet-5-5": (2.0, 10.0),
    "claude-sonnet-5": (2.0, 10.0),
    "claude-haiku-4-5": (1.0, 5.0),
}
# Any other model is counted at the price of the dearest current one, so that the ceiling errs low.
_DEAREST = (10.0, 50.0)
_INPUT_WEIGHTS = {"input_tokens": 1.0, "cache_creation_input_tokens": 1.25, "cache_read_input_tokens": 0.1}


def dollars(model: str, usage: Mapping[str, Any]) -> float:
    read, written = _PRICES.get(model, _DEAREST)
    tokens = sum(weight * (usage.get(name) or 0) for name, weight in _INPUT_WEIGHTS.items())
    return float(tokens * read + (usage.get("output_tokens") or 0) * written) / 1e6


class Budget:
    """Holds back the most that each request in flight could cost, so threads cannot overspend together."""

    def __init__(self, ceiling: float, spent: float) -> None:
        self.ceiling = ceiling
        self.spent = spent
        self._held: list[float] = []
        self._settled = threading.Condition()

    @contextmanager
    def holding(self, most: float) -> Iterator[None]:
        with self._settled:
            while self.spent + sum(self._held) + most > self.ceiling:
                if not self._held:
                    raise BudgetError(
                        f"the cost ceiling of ${self.ceiling:.2f} is reached: ${self.spent:.2f} is spent, "
                        f"and the next request could cost ${most:.2f}"
                    )
                self._settled.wait()
            self._held.append(most)
        try:
            yield
        finally:
            with self._settled:
                self._held.remove(most)
                self._settled.notify_all()

    def pay(self, amount: float) -> None:
        with self._settled:
            self.spent += amount
