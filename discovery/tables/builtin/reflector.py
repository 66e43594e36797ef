"""Read the trials, and say where to look next. It sees figures, never rows."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, permutations

from holdsup.core.study.hypothesis import Status, Term, Trial
from holdsup.discovery.tables.roles import Advice, Guidance

#: A column is dead after this many rejections and no acceptance.
DEAD_AFTER = 6
#: A rejected pair with a p under this is real but weak, as a pattern diluted by other rows would be.
NEAR_MISS = 0.01
MOST_OF_A_KIND = 15
#: Models are slow to fit and seldom say more than their parts.
MOST_JOINT = 3
MOST_GAPS = 5
_PLAIN = ("spearman", "cliffs_delta", "enrichment")


@dataclass(frozen=True, slots=True)
class BuiltinReflector:
    columns: tuple[str, ...]

    def reflect(self, trials: Sequence[Trial], guidance: Sequence[Guidance]) -> Sequence[Advice]:
        earlier = [each.advice for each in guidance]
        said = {(advice.kind, advice.columns) for advice in earlier}

        def fresh(advices: Iterator[Advice]) -> Iterator[Advice]:
            for advice in advices:
                if (advice.kind, advice.columns) not in said:
                    said.add((advice.kind, advice.columns))
                    yield advice

        pairs = [
            trial for trial in trials if len(trial.hypothesis.columns) == len(trial.hypothesis.terms) == 2
        ]
        pairs = [trial for trial in pairs if _is_real(trial) and not trial.hypothesis.lag]
        pairs.sort(key=lambda trial: -trial.strength)
        joint = sum(advice.kind == "compound" and len(advice.trials) > 1 for advice in earlier)
        return [
            *self._gaps(trials, earlier),
            *islice(fresh(_confounds(pairs)), MOST_OF_A_KIND),
            *islice(fresh(_moderators(pairs)), 2 * MOST_OF_A_KIND),
            *islice(fresh(_joint(pairs)), min(1, MOST_JOINT - joint)),
        ]

    def _gaps(self, trials: Sequence[Trial], earlier: Sequence[Advice]) -> Iterator[Advice]:
        tried = Counter(name for trial in trials for name in trial.hypothesis.columns)
        alive = {
            name for trial in trials if trial.status is Status.ACCEPTED for name in trial.hypothesis.columns
        }
        named = {(advice.kind, name) for advice in earlier for name in advice.columns}
        untried = [name for name in self.columns if not tried[name] and ("gap", name) not in named][
            :MOST_GAPS
        ]
        dead = [
            n for n in self.columns if tried[n] >= DEAD_AFTER and n not in alive and ("drop", n) not in named
        ]
        if untried:
            yield Advice("gap", f"Nothing has been tried on {', '.join(untried)}.", tuple(untried))
        if dead:
            yield Advice(
                "drop", f"Every try on {', '.join(dead)} has failed: leave it for last.", tuple(dead)
            )


def _is_real(trial: Trial) -> bool:
    is_near_miss = trial.status is Status.REJECTED and trial.train is not None and trial.train.p < NEAR_MISS
    return trial.status is Status.ACCEPTED or is_near_miss


def _moderators(pairs: Sequence[Trial]) -> Iterator[Advice]:
    for trial in (trial for trial in pairs if trial.hypothesis.test != "richness"):
        x, y = sorted(trial.hypothesis.columns)
        state = "hold together" if trial.status is Status.ACCEPTED else "are linked, but too weakly overall"
        yield Advice(
            "compound", f"{x} and {y} {state}: look for where the link is stronger.", (x, y), (trial.id,)
        )


def _confounds(pairs: Sequence[Trial]) -> Iterator[Advice]:
    """A column that goes with both ends of a link, each about as strongly as they do with each other."""
    links: defaultdict[str, dict[str, Trial]] = defaultdict(dict)
    for trial in pairs:
        x, y = trial.hypothesis.columns
        links[y].setdefault(x, links[x].setdefault(y, trial))
    for trial in (trial for trial in pairs if trial.hypothesis.test in _PLAIN):
        x, y = trial.hypothesis.columns
        ties = {z: min(links[x][z].strength, links[y][z].strength) for z in links[x] if z in links[y]}
        if ties and ties[third := max(ties, key=ties.__getitem__)] >= 0.8 * trial.strength:
            text = f"{third} goes with both {x} and {y}: stratify by it."
            yield Advice("confound", text, (x, y, third), (trial.id, links[x][third].id, links[y][third].id))


def _joint(pairs: Sequence[Trial]) -> Iterator[Advice]:
    by_term: defaultdict[Term, dict[str, Trial]] = defaultdict(dict)
    for trial in pairs:
        if trial.status is Status.ACCEPTED and trial.hypothesis.test in _PLAIN:
            for term, other in permutations(trial.hypothesis.terms):
                by_term[term].setdefault(other.column, trial)
    for term, partners in by_term.items():
        best = dict(islice(partners.items(), 3))
        if len(best) > 1 and max(trial.strength for trial in best.values()) < 0.7:
            text = f"{' and '.join(best)} each go with '{term}': try them together."
            yield Advice("compound", text, (*best, term.column), tuple(trial.id for trial in best.values()))
