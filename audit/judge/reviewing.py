"""Put a paper's open questions to the model, one task at a time."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from importlib.resources import files
from pathlib import Path, PurePosixPath
from string import Template

from holdsup.audit.binding.outcome import Binding
from holdsup.audit.case import Case
from holdsup.audit.folder import Source
from holdsup.audit.judge.artefacts import IMAGES, MOST_LISTED, Artefacts, without_secrets
from holdsup.audit.judge.verifying import (
    OPERATIONS,
    Concern,
    Recomputed,
    UnverifiedError,
    Verifier,
    context_of,
)
from holdsup.audit.options import Judge
from holdsup.audit.paper.instructions import find_instructions
from holdsup.audit.report import NotChecked, Verdict
from holdsup.core.errors import HoldsupError
from holdsup.core.model import DEFAULT_MODEL, BudgetError, Claude, ModelError, ReplyError
from holdsup.core.storage import cache_folder

CLAIMS_PER_TASK, MOST_TURNS = 40, 25
KEY_VARIABLE = "ANTHROPIC_API_KEY"
SUBJECT = "the model's review"


def _object(**properties: object) -> dict[str, object]:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


_TEXT, _NUMBER = {"type": "string"}, {"type": "number"}
_QUOTE = _object(file=_TEXT, quote=_TEXT)
_BINDING = _object(
    claim=_TEXT,
    values={"type": "array", "items": _object(file=_TEXT, quote=_TEXT, value=_NUMBER)},
    operation={"type": "string", "enum": list(OPERATIONS)},
    scale=_NUMBER,
    result=_NUMBER,
)
_CONCERN = _object(
    kind={"type": "string", "enum": ["method", "unrun", "interpretation", "figure"]},
    paper=_QUOTE,
    evidence={"type": "array", "items": _QUOTE},
    explanation=_TEXT,
)
_REPLY = _object(bindings={"type": "array", "items": _BINDING}, concerns={"type": "array", "items": _CONCERN})


@dataclass(frozen=True, slots=True)
class _Task:
    name: str
    prompt: str
    asked: Mapping[str, Binding] = field(default_factory=dict)


def review(case: Case, judge: Judge) -> Iterator[Recomputed | Concern | NotChecked]:
    artefacts = Artefacts(case.folder, (*(s.name for s in case.paper.sources), *case.results.files))
    model, journal = judge.model or DEFAULT_MODEL, judge.journal or _default_journal(artefacts)
    claude = Claude(journal, max_cost=judge.max_cost, model=model, replay=judge.replay)
    if not (judge.replay or journal.exists() or os.environ.get(KEY_VARIABLE)):
        raise HoldsupError(f"--judge claude needs a key in {KEY_VARIABLE}")
    if not judge.replay:
        case.options.lookup.progress(
            f"sending the paper to {model}, "
            f"with whichever of the package's {len(artefacts.files)} result, code "
            f"and image files it asks for, secrets aside; at most ${judge.max_cost:g}, "
            f"journalled in {journal}"
        )
    verifier, dropped = Verifier(case, artefacts), Counter[str]()
    for task in _tasks(case, artefacts):
        try:
            talk = claude.converse(
                _prompt("system"), task.prompt, artefacts.tools, max_turns=MOST_TURNS, schema=_REPLY
            )
        except (BudgetError, ModelError, ReplyError) as error:
            yield NotChecked(SUBJECT, f"{task.name} were not reviewed: {error}")
            continue
        if not talk.finished:
            yield NotChecked(SUBJECT, f"{task.name} were not reviewed within {MOST_TURNS} turns")
            continue
        for proposal in (*talk.data["bindings"], *talk.data["concerns"]):
            try:
                yield (
                    verifier.recomputed(proposal, task.asked)
                    if "claim" in proposal
                    else verifier.concern(proposal)
                )
            except UnverifiedError as error:
                dropped[str(error)] += 1
    if dropped:
        counts = ", ".join(f"{count} {why}" for why, count in dropped.items())
        yield NotChecked(SUBJECT, f"proposals that did not verify were dropped: {counts}", is_remark=True)


def _tasks(case: Case, artefacts: Artefacts) -> Iterator[_Task]:
    paper = ", ".join(source.name for source in case.paper.sources)
    results = [name for name in case.results.files if name in artefacts.files]
    unchecked = [
        binding
        for binding in case.bindings
        if binding.kind in ("number", "derived")
        and case.claims[binding.number.location].verdict is Verdict.UNCHECKED
        and not binding.number.bound
        and not any(find_instructions(Source("", context_of(binding))))
    ]
    for start in range(0, len(unchecked) if results else 0, CLAIMS_PER_TASK):
        asked = {f"n{n}": b for n, b in enumerate(unchecked[start : start + CLAIMS_PER_TASK], start + 1)}
        claims = (
            f"{key}: {b.number}, line {b.number.location.line}: {context_of(b)}" for key, b in asked.items()
        )
        prompt = _prompt("numbers", paper=paper, results=_listed(results), claims=_listed(list(claims)))
        yield _Task(f"{len(asked)} unchecked numbers", without_secrets(prompt), asked)
    yield _Task("the method and the conclusions", _prompt("method", paper=paper))
    included = {PurePosixPath(figure.path).stem.lower() for figure in case.paper.figures}
    images = (name for name, path in artefacts.files.items() if path.suffix.lower() in IMAGES)
    if figures := [name for name in images if PurePosixPath(name).stem.lower() in included]:
        yield _Task("the figures", _prompt("figures", paper=paper, figures=_listed(figures)))


def _listed(items: Sequence[str]) -> str:
    return "\n".join(items[:MOST_LISTED])


def _prompt(name: str, **values: str) -> str:
    return Template(files(__package__).joinpath(f"prompts/{name}.txt").read_text("utf-8")).substitute(values)


def _default_journal(artefacts: Artefacts) -> Path:
    """One for each state of the package, since the cost ceiling counts all that a journal holds."""
    digest = sha256()
    for name, path in sorted(artefacts.files.items()):
        with path.open("rb") as file:
            digest.update(ascii((name, path.stat().st_size)).encode() + file.read(2**20))
    return cache_folder() / "judge" / f"{digest.hexdigest()[:24]}.jsonl"
