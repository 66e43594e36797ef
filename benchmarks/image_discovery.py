"""How many planted patterns `holdsup discover --images` finds with no key, and how often it invents one."""

import argparse
import os
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from image_scenes import draw_values, render_all

from holdsup import discover

#: A measured variable stands for a true attribute when their ranks agree this well.
FAITHFUL = 0.5


def run(table, names, folder, out):
    table.assign(photo=names).to_csv(folder / "table.csv", index=False)
    return discover(folder / "table.csv", folder / out, images="photo", offline=True)


def recovers(trial, pattern, agreement):
    """A supported claim about just the pattern's two variables, in its direction."""

    def bearing(term, name):
        if term.column in agreement.index and name in agreement.columns:
            rho = agreement.loc[term.column, name]
            return np.sign(rho) * (abs(rho) >= FAITHFUL)
        if term.column != name:
            return 0
        return 1 if term.level in (None, pattern.level) else -1

    h = trial.hypothesis
    if h.given or h.test not in ("spearman", "cliffs_delta"):
        return False
    return any(
        bearing(a, pattern.first) * bearing(b, pattern.second) * trial.direction == pattern.sign
        for a, b in (h.terms, h.terms[::-1])
    )


def planted_run(seed, rows, folder):
    rng = np.random.default_rng(seed)
    table, attributes, patterns = draw_values(rng, rows, planted=True)
    names = render_all(rng, attributes, folder)
    clock, processor = time.perf_counter(), time.process_time()
    found = run(table, names, folder, "out").discoveries
    clock, processor = time.perf_counter() - clock, time.process_time() - processor
    measured = pd.read_csv(folder / "out/data.csv").filter(like=" in photo")
    agreement = measured.join(attributes).rank().corr().loc[measured.columns, attributes.columns]
    hits = [p for p in patterns if any(recovers(trial, p, agreement) for trial in found)]
    others = [trial for trial in found if not any(recovers(trial, p, agreement) for p in patterns)]
    kinds = Counter(pattern.where for pattern in hits)
    print(
        f"seed {seed}: {len(hits)} of 8 {dict(kinds)}, "
        f"{len(found)} claims, {len(others)} of no pattern; {clock:.0f} s, processor {processor:.0f} s"
    )
    for pattern in (pattern for pattern in patterns if pattern not in hits):
        print(f"  missed: {pattern}")
    for trial in others:
        print(f"  other: {trial.statement} ({trial.sealed.effect:.2f})")


def null_runs(seed, rows, tables, folder):
    """One set of pictures serves many tables, each of which also deals the rows anew."""
    rng = np.random.default_rng((seed, 1))
    names = render_all(rng, draw_values(rng, rows, planted=False)[1], folder)
    false = 0
    for n in range(tables):
        found = run(draw_values(rng, rows, planted=False)[0], names, folder, f"out{n}").discoveries
        false += bool(found)
        for trial in found:
            print(f"  false: {trial.statement} ({trial.sealed.effect:.2f})")
    print(f"seed {seed}: a false discovery in {false} of {tables} runs")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument("--rows", type=int, default=5000)
    parser.add_argument(
        "--null", metavar="TABLES", type=int, help="plant nothing, in this many tables a seed"
    )
    options = parser.parse_args()
    for seed in options.seeds:
        with TemporaryDirectory() as folder:
            os.environ.update(XDG_CACHE_HOME=folder, XDG_STATE_HOME=folder)
            if options.null:
                null_runs(seed, options.rows, options.null, Path(folder))
            else:
                planted_run(seed, options.rows, Path(folder))


if __name__ == "__main__":
    main()
