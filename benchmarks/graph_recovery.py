"""Edge F1 of `holdsup discover --graph`, beside causal-learn's PC and GES on the same tables.

The baselines get every row. They run at their defaults (Fisher's z at 0.05; BIC), or with chi-square and BDeu
where all columns are categories. On mixed tables they run both ways, the second on columns cut into thirds,
and each is credited with its better mean. For directed F1, an edge without a direction counts as both arrows.
"""

import argparse
import json
import os
import time
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from causallearn.search.ConstraintBased.PC import pc
from causallearn.search.ScoreBased.GES import ges
from graph_tables import asia, random_graph

from holdsup import discover


def holdsup_arrows(frame):
    with TemporaryDirectory() as folder:
        os.environ["XDG_STATE_HOME"] = folder
        run = discover(frame, Path(folder, "out"), graph=True, iterations=5, offline=True)
        edges = json.loads((run.folder / "graph.json").read_text())["edges"]
    return {(e["source"], e["target"]) for e in edges} | {
        (e["target"], e["source"]) for e in edges if not e["directed"]
    }


def arrows_of(graph, names):
    """causal-learn marks a tail with -1. An edge with two heads has no direction either."""
    ends = graph.graph
    return {(names[a], names[b]) for a, b in np.argwhere((ends == -1) | ((ends == 1) & (ends.T == 1)))}


def methods(frame):
    names, numbers = list(frame), list(frame.select_dtypes("number"))
    coded = frame.apply(lambda column: column if column.name in numbers else column.factorize(sort=True)[0])
    yield "holdsup", "", lambda: holdsup_arrows(frame)
    if numbers:
        values = coded.to_numpy(float)
        yield "PC", "Fisher's z", lambda: arrows_of(pc(values, show_progress=False).G, names)
        yield "GES", "BIC", lambda: arrows_of(ges(values)["G"], names)
    if len(numbers) < len(names):
        levels = coded.assign(**{name: pd.qcut(coded[name], 3, labels=False) for name in numbers}).to_numpy()
        yield "PC", "chi-square", lambda: arrows_of(pc(levels, 0.05, "chisq", show_progress=False).G, names)
        yield "GES", "BDeu", lambda: arrows_of(ges(levels, "local_score_BDeu")["G"], names)


def f1(found, true):
    return 2 * len(found & true) / (len(found) + len(true))


def compare(suite, tables, only):
    scores = defaultdict(list)
    for frame, true in tables:
        for method, setting, search in methods(frame):
            if method in only:
                start, found = time.process_time(), search()
                undirected = f1(set(map(frozenset, found)), set(map(frozenset, true)))
                scores[method, setting].append((undirected, f1(found, true), time.process_time() - start))
    for (method, setting), each in scores.items():
        undirected, directed, seconds = np.mean(each, axis=0)
        print(
            f"| {suite} | {method} {setting} | {undirected:.3f} | {directed:.3f} | {seconds:.1f} |",
            flush=True,
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sachs", metavar="FOLDER", type=Path, help="has sachs.csv and sachs_edges.csv")
    parser.add_argument("--seeds", type=int, nargs="+", default=range(100, 110))
    parser.add_argument("--only", nargs="+", default=("holdsup", "PC", "GES"))
    options = parser.parse_args()
    print("| Tables | Method | Undirected F1 | Directed F1 | Processor, s |\n|---|---|--:|--:|--:|")
    if options.sachs:
        true = set(pd.read_csv(options.sachs / "sachs_edges.csv").itertuples(index=False, name=None))
        compare("Sachs", [(pd.read_csv(options.sachs / "sachs.csv"), true)], options.only)
    compare("ASIA", (asia(seed, 5000) for seed in options.seeds), options.only)
    compare("Random", (random_graph(seed, 2000) for seed in options.seeds), options.only)


if __name__ == "__main__":
    main()
