"""Run one function over many items, on this machine's cores or on a Dask cluster."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from itertools import islice
from typing import Any, TypeVar

from holdsup.core.errors import HoldsupError

Item = TypeVar("Item")
Result = TypeVar("Result")

CONNECTING_SECONDS = 10
#: How long a cluster may be without workers before the batch gives up.
IDLE_SECONDS = 60


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def on_this_machine(
    work: Callable[[Item], Result], items: Iterable[Item], workers: int
) -> Iterator[tuple[Item, Result]]:
    """In the order of finishing. `work` runs in a thread, so it should do its labour in a process."""
    waiting = iter(items)
    with ThreadPoolExecutor(workers) as pool:
        running = {pool.submit(work, item): item for item in islice(waiting, workers)}
        while running:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future.result()
                running |= {pool.submit(work, item): item for item in islice(waiting, 1)}


def on_cluster(
    work: Callable[[Item], Result], items: Iterable[Item], address: str, lost: Callable[[Item, str], Result]
) -> Iterator[tuple[Item, Result]]:
    """Dask retries an item whose worker dies. `lost` makes the result for one that it gives up on."""
    try:
        import distributed
    except ImportError as error:
        raise HoldsupError("--scheduler needs Dask: install holdsup with its extra, [cluster]") from error
    try:
        client = distributed.Client(address, timeout=CONNECTING_SECONDS)
    except (OSError, ValueError) as error:
        raise HoldsupError(f"cannot reach a Dask scheduler at {address}") from error
    waiting, running = iter(items), dict[Any, Item]()
    with client:
        while True:
            room = max(1, 2 * sum(client.nthreads().values()) - len(running))
            running |= {client.submit(work, item, pure=False): item for item in islice(waiting, room)}
            if not running:
                return
            for future in _finished(client, list(running)):
                item = running.pop(future)
                try:
                    result = future.result()
                except Exception as error:
                    result = lost(item, f"its worker failed ({type(error).__name__})")
                yield item, result


def _finished(client: Any, futures: list[Any]) -> set[Any]:
    import distributed

    while True:
        try:
            return set(distributed.wait(futures, IDLE_SECONDS, return_when="FIRST_COMPLETED").done)
        except TimeoutError:
            if client.status != "running" or not client.nthreads():
                raise HoldsupError("the cluster has no workers; run the command again to resume") from None
