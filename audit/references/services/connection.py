"""Ask one service: from the cache if possible, paced, with few retries, and never once it is down."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Generic, TypeVar

from holdsup.audit.references.model import Work
from holdsup.audit.references.services import cache
from holdsup.audit.references.services.service import Catalogue, RefusedError, Service, UnavailableError

T = TypeVar("T")
S = TypeVar("S", bound=Service, covariant=True)

ATTEMPTS = 3
LONGEST_WAIT = 10.0
#: Over a whole run, so that a service that fails every other request does not cost seconds for each.
MOST_RETRIES = 10
MOST_REFUSALS = 3


class Connection(Generic[S]):
    def __init__(self, service: S) -> None:
        self.service = service
        #: Why the service was given up, once it has been.
        self.outage = ""
        self._cache_name = f"{service.name} {service.address}"
        self._ready_at = 0.0
        self._retries = 0
        self._refusals_in_a_row = 0

    def by_identifiers(self, identifiers: Sequence[str]) -> dict[str, list[Work]]:
        """The answers. An identifier that got none is left out."""
        recalled = {identifier: cache.recall(self._cache_name, identifier) for identifier in identifiers}
        answers = {identifier: works for identifier, works in recalled.items() if works is not None}
        unasked = [identifier for identifier in recalled if identifier not in answers]
        for start in range(0, len(unasked), self.service.batch_size):
            batch = unasked[start : start + self.service.batch_size]
            for identifier, works in (self.ask(partial(self.service.by_identifiers, batch)) or {}).items():
                cache.remember(self._cache_name, identifier, works)
                answers[identifier] = works
        return answers

    def by_title(self: "Connection[Catalogue]", title: str) -> list[Work] | None:
        works = cache.recall(self._cache_name, f"title:{title}")
        if works is None and (works := self.ask(partial(self.service.by_title, title))) is not None:
            cache.remember(self._cache_name, f"title:{title}", works)
        return works

    def ask(self, request: Callable[[], T]) -> T | None:
        """The result of any request to the service, or None if it gave none."""
        attempt = 0
        while not self.outage:
            attempt += 1
            time.sleep(max(0.0, self._ready_at - time.monotonic()))
            wait = 0.0
            try:
                answer = request()
            except RefusedError as error:
                self._refusals_in_a_row += 1
                self.outage = str(error) if self._refusals_in_a_row >= MOST_REFUSALS else ""
                return None
            except UnavailableError as error:
                self._retries += 1
                wait = max(error.wait, float(attempt))
                if (
                    not error.may_pass
                    or attempt == ATTEMPTS
                    or wait > LONGEST_WAIT
                    or self._retries > MOST_RETRIES
                ):
                    self.outage = str(error)
            else:
                self._refusals_in_a_row = 0
                return answer
            finally:
                self._ready_at = time.monotonic() + max(wait, self.service.interval)
        return None
