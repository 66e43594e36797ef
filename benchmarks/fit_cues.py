"""Fit the weights of `audit/proposers/lookup/cues.py` to the development packages, without their labels.

A number of three or more digits that equals a logged result is very likely of that result, or of one of its
equals. The weights are those under which the number's words and neighbours best predict that.

    python benchmarks/lay_out_labelled.py CLONES SETS && python benchmarks/fit_cues.py SETS/development
"""

import argparse
import json
import random
from multiprocessing import Pool
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from holdsup.audit.checking import gather_evidence, proposed
from holdsup.audit.folder import Folder
from holdsup.audit.options import Config
from holdsup.audit.paper.search import read_paper
from holdsup.audit.proposers.lookup import cues
from holdsup.audit.proposers.prose.values import ProseProposer
from holdsup.core.memory import collector_paused

NAMES = list(cues.WEIGHTS)
CLAIMS_A_PAPER, LEADING, DRAWN = 40, 150, 100
#: The share of such numbers that equal a result by luck.
LUCK = 0.1


@collector_paused()
def examples(home):
    """For some numbers of one paper: the cues of some results, what each stands for, and which are equal."""
    path = home / "package" / json.loads((home / "labels.json").read_text())["paper"]
    folder = Folder(home / "package", [path.parent], [path])
    paper = read_paper(folder, path)
    inventory, work, _ = proposed(paper, gather_evidence(folder, (), [paper], Config()))
    prose, scorer, draw = ProseProposer(inventory, work), work.scorer, np.random.default_rng(0)
    scorer.reported = {r.result for c, p in work.proposals.items() if c.grid for r in p.readings[:1]}
    scorer.report(())
    prose.propose()
    claims = [c for own in inventory.by_sentence.values() for c in own if c.kind == "number"]
    claims = [claim for claim in claims if claim.number.digits > 2 and not claim.why_no_result]
    picked = []
    for claim in random.Random(0).sample(claims, len(claims)):
        ranking = prose.rank(claim)
        equal = {work.index.position[r.result] for r in ranking.match(claim, 30).readings if not r.summary}
        if equal and len(picked) < CLAIMS_A_PAPER:
            kept = np.array(sorted(equal.union(np.argsort(-ranking.scores)[:LEADING].tolist())))
            rest = np.setdiff1d(np.arange(len(work.index)), kept)
            drawn = draw.choice(rest, min(DRAWN, len(rest)), replace=False)
            counts = np.r_[np.ones(len(kept)), np.full(len(drawn), len(rest) / max(1, len(drawn)))]
            picked.append((ranking.cues, np.r_[kept, drawn], counts, list(equal), []))
    for name in NAMES:  # A score is linear in the weights, so one weight at a time gives each cue's worth.
        scorer.weights = {other: float(other == name) for other in NAMES}
        scorer.report(())
        for seen, rows, _, _, columns in picked:
            columns.append(scorer.scores(seen)[rows])
    return [(np.array(columns).T, counts, np.isin(rows, equal)) for _, rows, counts, equal, columns in picked]


def fit(found):
    values, counts, is_equal = (np.concatenate(part) for part in zip(*found, strict=True))
    owner = np.repeat(np.arange(len(found)), [len(each[1]) for each in found])
    starts = np.flatnonzero(np.diff(owner, prepend=-1))
    by_luck = np.bincount(owner, is_equal) / np.bincount(owner, counts)

    def loss(weights):
        scores = values @ weights
        mass = counts * np.exp(scores - np.maximum.reduceat(scores, starts)[owner])
        shares = mass / np.bincount(owner, mass)[owner]
        hit = np.bincount(owner, shares * is_equal)
        likelihood = (1 - LUCK) * hit + LUCK * np.maximum(by_luck, 0.003)
        slope = (1 - LUCK) * shares * (is_equal - hit[owner]) / likelihood[owner]
        return weights @ weights / 2 - np.log(likelihood).sum(), weights - slope @ values

    return minimize(loss, np.zeros(len(NAMES)), jac=True, method="L-BFGS-B")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    homes = sorted(path.parent for path in parser.parse_args().corpus.glob("*/labels.json"))
    with Pool() as pool:
        found = [example for own in pool.map(examples, homes, 1) for example in own]
    weights = {name: round(float(weight), 2) for name, weight in zip(NAMES, fit(found).x, strict=True)}
    Path(cues.__file__).with_name("weights.json").write_text(json.dumps(weights, indent=2) + "\n")
    print(f"{len(found)} numbers of {len(homes)} papers", weights)


if __name__ == "__main__":
    main()
