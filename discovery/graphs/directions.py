"""Which of the best graph's arrows the data insists on, and which the user or the model supplies."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import permutations

from holdsup.core.model import Model
from holdsup.core.study.links import Link
from holdsup.discovery.graphs.scoring import Parents, Scorer
from holdsup.discovery.tables.templating import render

Arrow = tuple[int, int]
#: The log-likelihood that turning an arrow round must cost: this much, and this much for each row.
LEAST_LOSS, LEAST_LOSS_A_ROW = 10, 0.005
_FORWARD = r"->|→|(?:causes?|drives?|affects?|influences?|determines?|raises?|lowers?|leads? to|comes before)"
_BACKWARD = r"<-|←|(?:is|are) (?:caused|driven|affected|influenced|determined) by|depends? on|comes after"
_DOUBT = re.compile(r"\b(not|never|no|whether|if)\b|n't|\?", re.IGNORECASE)
_CHOICES = {
    "type": "object",
    "properties": {"causes": {"type": "array", "items": {"type": "string", "enum": ["a", "b", "unknown"]}}},
    "required": ["causes"],
    "additionalProperties": False,
}


def compelled(parents: Sequence[Parents], scorer: Scorer) -> set[Arrow]:
    """Colliders, arrows that fit clearly worse the other way, and what follows from these by Meek's rules."""
    arrows = {(parent, child) for child, each in enumerate(parents) for parent in each}

    def are_apart(a: int, b: int) -> bool:
        return a != b and (a, b) not in arrows and (b, a) not in arrows

    def follows(a: int, b: int) -> bool:
        continues = any((c, a) in known and are_apart(c, b) for c in parents[a])
        return continues or any((a, c) in known and (c, b) in known for c in parents[b])

    least = max(LEAST_LOSS, LEAST_LOSS_A_ROW * scorer.rows)
    known = {(a, b) for a, b in arrows if any(are_apart(a, other) for other in parents[b])}
    known |= {(a, b) for a, b in arrows - known if _loss_when_turned(a, b, parents, scorer) > least}
    while more := {arrow for arrow in arrows - known if follows(*arrow)}:
        known |= more
    return known


def _loss_when_turned(a: int, b: int, parents: Sequence[Parents], scorer: Scorer) -> float:
    """Both ends are given the same other parents, so that only the shape of the link can tell."""
    if a in scorer.codes and b in scorer.codes:
        return 0
    others = (parents[a] | parents[b]) - {a}

    def gain(cause: int, effect: int, by: Scorer) -> float:
        return by.fine_score(effect, others | {cause}) - by.fine_score(effect, others)

    # A measure on a bent scale would otherwise pass for the cause of whatever it goes with.
    return gain(a, b, scorer) - max(gain(b, a, scorer), gain(b, a, scorer.on_normal_scores))


def with_prior(links: Sequence[Link], prior: str) -> Iterator[Link]:
    """What the user knows overrules the data. It gives a direction, never a link."""
    facts = [fact for fact in re.split(r"[\n;]|\.\s", prior) if not _DOUBT.search(fact)]
    for link in links:
        said = [a for a, b in permutations((link.source, link.target)) if _is_stated(a, b, facts)]
        yield _pointing(link, said[0], "prior") if len(said) == 1 else link


def with_model(links: Sequence[Link], model: Model) -> list[Link]:
    """The model is asked about the links that have no direction yet."""
    if not (undecided := [link for link in links if not link.direction_from]):
        return list(links)
    pairs = [{"a": link.source, "b": link.target} for link in undecided]
    said = model.ask(render("directions.txt"), render("pairs.txt", pairs=pairs), _CHOICES)["causes"]
    causes = dict(zip(undecided, said, strict=True)) if len(said) == len(undecided) else {}
    return [
        link if end == "unknown" else _pointing(link, link.source if end == "a" else link.target, "model")
        for link, end in ((link, causes.get(link, "unknown")) for link in links)
    ]


def _is_stated(cause: str, effect: str, facts: list[str]) -> bool:
    a, b = (r"[\s_]+".join(map(re.escape, re.split(r"[\s_]+", name))) for name in (cause, effect))
    either = rf"(?<!\w)(?:{a}\s*(?:{_FORWARD})\s*(?:the )?{b}|{b}\s*(?:{_BACKWARD})\s*(?:the )?{a})(?!\w)"
    return any(re.search(either, fact, re.IGNORECASE) for fact in facts)


def _pointing(link: Link, cause: str, origin: str) -> Link:
    effect = link.target if cause == link.source else link.source
    return replace(link, source=cause, target=effect, direction_from=origin)
