"""Tables whose true graph is known. Each function returns a DataFrame and its arrows."""

import numpy as np
import pandas as pd
from scipy.special import softmax


def asia(seed, rows):
    """The chest clinic of Lauritzen and Spiegelhalter (1988), with its published probabilities."""
    rng = np.random.default_rng(seed)

    def happens(probability):
        return rng.random(rows) < probability

    visit, smoke = happens(0.01), happens(0.5)
    tub, lung = happens(np.where(visit, 0.05, 0.01)), happens(np.where(smoke, 0.1, 0.01))
    bronc, either = happens(np.where(smoke, 0.6, 0.3)), tub | lung
    xray = happens(np.where(either, 0.98, 0.05))
    dysp = happens(np.where(bronc, np.where(either, 0.9, 0.8), np.where(either, 0.7, 0.1)))
    names = ("asia", "smoke", "tub", "lung", "bronc", "either", "xray", "dysp")
    values = np.where(np.column_stack((visit, smoke, tub, lung, bronc, either, xray, dysp)), "yes", "no")
    arrows = "asia>tub smoke>lung smoke>bronc tub>either lung>either either>xray either>dysp bronc>dysp"
    return pd.DataFrame(values, columns=names), {tuple(arrow.split(">")) for arrow in arrows.split()}


CURVES = (lambda x: x, np.tanh, np.abs, np.square, lambda x: np.sin(2 * x), lambda x: np.maximum(x, 0))


def random_graph(seed, rows, nodes=10, links=13):
    """Three columns in ten are categories. Some parents interact, and some noise is skewed or uneven."""
    rng = np.random.default_rng(seed)
    pairs = [(a, b) for b in range(nodes) for a in range(b)]
    arrows = [pairs[n] for n in rng.permutation(len(pairs))[:links]]
    columns = []
    for node in range(nodes):
        parents = [columns[a] for a, b in arrows if b == node]
        if rng.random() < 0.3:
            shares = softmax([_signal(rng, parents, rows) for _ in range(rng.integers(2, 5))], axis=0)
            columns.append((shares.cumsum(axis=0) < rng.random(rows)).sum(axis=0))
        else:
            columns.append(_scaled(_signal(rng, parents, rows) + _noise(rng, parents, rows)))
    cells = {f"c{n}": np.array([*"abcde"])[c] if c.dtype.kind == "i" else c for n, c in enumerate(columns)}
    return pd.DataFrame(cells).iloc[:, rng.permutation(nodes)], {(f"c{a}", f"c{b}") for a, b in arrows}


def _signal(rng, parents, rows):
    terms = [
        _scaled(rng.normal(size=5)[p] if p.dtype.kind == "i" else CURVES[rng.integers(len(CURVES))](p))
        for p in parents
    ]
    if len(terms) > 1 and rng.random() < 0.3:
        terms.append(terms[0] * terms[1] / 2)
    return sum((rng.choice((-1, 1)) * rng.uniform(0.4, 1) * term for term in terms), np.zeros(rows))


def _noise(rng, parents, rows):
    noise = _scaled((rng.normal, rng.uniform, rng.gumbel)[rng.integers(3)](size=rows))
    return noise * (1 + 0.3 * np.tanh(_scaled(parents[0]))) if parents and rng.random() < 0.3 else noise


def _scaled(values):
    return (values - values.mean()) / (values.std() or 1)
