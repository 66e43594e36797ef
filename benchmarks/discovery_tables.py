"""Tables whose truth is known, for the discovery benchmarks. Their runs get a ledger of their own."""

import os
import tempfile

import numpy as np
import pandas as pd

SCRATCH = tempfile.TemporaryDirectory(prefix="holdsup-benchmark-")
os.environ["XDG_STATE_HOME"] = SCRATCH.name
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def new_folder():
    return tempfile.mkdtemp(dir=SCRATCH.name)


def planted(seed, rows, columns):
    """A table, and the columns of each pattern: four pairs, and five compound patterns.

    Four of the compound ones show faintly in a pair. The fifth is an exclusive or, which shows in none.
    """
    rng = np.random.default_rng(seed)
    names = iter(f"c{n}" for n in rng.permutation(columns))
    table, patterns = {}, []

    def noise():
        return rng.normal(size=rows)

    def kinds(count):
        return np.array([*"abcdef"])[rng.integers(0, count, rows)]

    def plant(*values):
        made = {next(names): each for each in values}
        table.update(made)
        patterns.append(frozenset(made))

    plant(x := noise(), 0.5 * x + noise())
    plant(x := noise(), 0.6 * x**2 + noise())
    plant(kind := kinds(4), 0.8 * (kind == "a") + noise())
    plant(kind := kinds(3), noise() * (1 + (kind == "b")))
    for count in (3, 4):
        plant(kind := kinds(count), x := noise(), 0.8 * x * (kind == "a") + noise())
        plant(z := noise(), x := noise(), (0.6 / count + 0.4 * z) * x + noise())
    plant(first := kinds(2), second := kinds(2), (first == second) + noise())
    for n, name in enumerate(names):
        table[name] = kinds(2 + n % 5) if n % 4 == 0 else noise()
    return pd.DataFrame(table).sort_index(axis=1).round(4), patterns


def columns_of(claim):
    return frozenset((*claim["x"], *claim["y"], *claim["given"]))
