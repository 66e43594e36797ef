"""The links that survive conditioning on the exploration rows. Nothing here reads a sealed row."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from holdsup.core.study.hypothesis import Status, Trial
from holdsup.core.study.judging import Judge
from holdsup.core.study.links import Link
from holdsup.core.study.views import in_natural_view
from holdsup.discovery.graphs.directions import compelled
from holdsup.discovery.graphs.pruning import surviving
from holdsup.discovery.graphs.scoring import Scorer
from holdsup.discovery.graphs.search import best_parents

MOST_NODES, MOST_ROWS = 30, 6000


def learn_links(judge: Judge, trials: Sequence[Trial], seed: int, warn: Callable[[str], None]) -> list[Link]:
    accepted = [trial for trial in trials if trial.status in (Status.ACCEPTED, Status.MERGED)]
    names = list(_nodes(judge, accepted, warn))
    sample = in_natural_view(judge.splits.exploration)
    sample = sample.take(np.sort(np.random.default_rng(seed).permutation(len(sample))[:MOST_ROWS]))
    scorer = Scorer(sample.table.select(names))
    parents = surviving(best_parents(scorer, seed), scorer)
    arrows, links = compelled(parents, scorer), []
    for child, each in enumerate(parents):
        for parent in sorted(each):
            ends = names[parent], names[child]
            given = tuple(names[other] for other in sorted(each - {parent}))
            claims = tuple(trial.id for trial in accepted if ends_of(trial) == set(ends))
            links.append(Link(*ends, given, "data" if (parent, child) in arrows else None, claims))
    return [link for link in links if not judge.trivia.relation(link.source, link.target)]


def ends_of(trial: Trial) -> set[str]:
    return {name for term in (*trial.hypothesis.x, trial.hypothesis.y) for name in term.inputs}


def _nodes(judge: Judge, accepted: Sequence[Trial], warn: Callable[[str], None]) -> Iterator[str]:
    """Those in most claims first. A copy would explain its original fully, and so hide all its links."""
    claimed = Counter(name for trial in accepted for name in ends_of(trial))
    names, kept = judge.splits.exploration.table.names, list[str]()
    for name in sorted(names, key=lambda name: -claimed[name]):
        if len(kept) == MOST_NODES:
            warn(f"The graph has only the {MOST_NODES} columns that are in most claims.")
            break
        if not any(judge.trivia.are_copies(name, other) for other in kept):
            kept.append(name)
    return (name for name in names if name in kept)
