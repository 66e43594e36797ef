"""Signs that a source gives the printed value, and yet is not what the words lead a reader to expect."""

import re
from collections.abc import Iterator
from functools import cached_property

from holdsup.audit.checked import Checked
from holdsup.audit.claims.inventory import Inventory, NumberClaim
from holdsup.audit.paper.text import Text
from holdsup.audit.proposal import Proposal
from holdsup.audit.proposers.workspace import Workspace
from holdsup.audit.results.naming import name_key, names_a_repeat, names_a_setting
from holdsup.audit.results.tables import Over, Result
from holdsup.audit.sources.evaluation import Evaluation
from holdsup.audit.sources.selection import Selection
from holdsup.audit.sources.values import as_level
from holdsup.audit.verifier import Firmness
from holdsup.audit.vocabulary import DECORATION, METRICS, NUMBER_WORDS, REPLICATES, TOP
from holdsup.audit.words import meaning_of, tokens_of

MOST_NAMED = 5
_EXTREME = re.compile(
    rf"\b(?:{TOP}|max\w*|min(?:im\w+)?|peak\w*|top|most|least|optim(?:al|um)|rang\w+|between|span\w*|var(?:y|ies)\w*"
    r"|up to|as \w+ as|all|every|never|longest|shortest|greatest|weakest|extreme\w*)\b",
    re.IGNORECASE,
)
_IN_A_RANGE = re.compile(r"\d\s?%?(?:\s?[–—-]+\s?| to )[+−-]?\.?\d")
_CHECKPOINT = re.compile(r"\bbest[ -](?:\w+ )?(?:checkpoint|epoch|valid|val\b)|early[ -]stop", re.IGNORECASE)
_WARM_UP = re.compile(r"\b(?:warm|burn)[ -]?(?:up|in)\b", re.IGNORECASE)
_A_PART = re.compile(
    r"\b(?:exclud\w+|except\w*|omit\w+|remaining|converged|successful|(?:single|one|best|worst|first|representative)"
    rf"[ -](?:\w+ )?(?:run|{'|'.join(sorted(REPLICATES))}))",
    re.IGNORECASE,
)


class Doubts:
    def __init__(self, inventory: Inventory, work: Workspace) -> None:
        self._inventory, self._work = inventory, work

    def on(self, item: Checked) -> str:
        """What is amiss with the source of a number that agrees with it; empty if nothing is."""
        evaluation = self._work.evaluator.evaluate(item.proposal.source)
        near, around = _words_near(item.stated)
        doubts = (
            self._chosen_rows(evaluation, f"{near} {around}"),
            self._best_for_mean(item, evaluation, f"{near} {around}" if item.entry else near),
            self._other_run(item, near, around),
            _second_hand(evaluation, near),
        )
        return next((doubt for each in doubts for doubt in each), "")

    def on_test(self, text: Text, source: str) -> str:
        sentences = (s.text.string for s in self._inventory.sentences if text.starts[0] in s.text.starts)
        return next(
            self._chosen_rows(self._work.evaluator.evaluate(source), next(sentences, text.string)), ""
        )

    def _chosen_rows(self, evaluation: Evaluation, words: str) -> Iterator[str]:
        said = {str(NUMBER_WORDS.get(token, token)) for token in tokens_of(words)}
        for taken, left in () if _A_PART.search(words) else self._repeats(evaluation):
            numbers = {number for name in taken for number in re.findall(r"\d+", name)}
            is_counted = any(f"{len(taken)} {unit}" in _counts(words) for unit in (*REPLICATES, "run"))
            if not (is_counted or (said & REPLICATES and numbers <= said)):
                yield f"takes {_listed(taken)} and leaves out {_listed(left)}, and the text does not say so"
        for selection in evaluation.selections if not _A_PART.search(words) else ():
            for name, levels in selection.filters:
                if isinstance(levels, tuple) and len(levels) > 1 and not names_a_repeat(name):
                    taken, left = self._levels(selection, name)
                    if (
                        left
                        and not self._is_a_warm_up(taken, left)
                        and not any(meaning_of(level) & said for level in taken)
                    ):
                        yield f"leaves out {name} {_listed(left)}, and the text does not say so"

    def _is_a_warm_up(self, taken: list[str], left: list[str]) -> bool:
        are_first = all(map(str.isdecimal, (*taken, *left))) and max(map(int, left)) < min(map(int, taken))
        return are_first and any(
            _WARM_UP.search(sentence.text.string) for sentence in self._inventory.sentences
        )

    def _repeats(self, evaluation: Evaluation) -> Iterator[tuple[list[str], list[str]]]:
        """The seeds that it takes of a run, and those that it leaves: by a filter, a file or a key."""
        for selection in evaluation.selections:
            for name in (
                name for name, level in selection.filters if names_a_repeat(name) and level is not None
            ):
                taken, left = self._levels(selection, name)
                if left and all(re.search(r"\d", level) for level in taken):
                    yield [f"{name} {level}" for level in taken], [f"{name} {level}" for level in left]
        read = {
            (value.file, value.pointer) for selection in evaluation.selections for value in selection.taken
        }
        for run in dict.fromkeys(self._runs[place] for place in sorted(read & self._runs.keys())):
            taken = [part.place.repeat for part in run.parts if (part.file, part.pointer) in read]
            if left := [part.place.repeat for part in run.parts if part.place.repeat not in taken]:
                yield list(dict.fromkeys(taken)), list(dict.fromkeys(left))

    @cached_property
    def _runs(self) -> dict[tuple[str, str], Result]:
        """For each seed's stored value, the mean over all the seeds of its run."""
        means = (result for result in self._work.results.values if result.over is Over.REPEATS)
        return {
            (part.file, part.pointer): mean
            for mean in means
            for part in mean.parts
            if part.place.repeat and part.place.repeat != mean.place.repeat and not part.summary
        }

    def _levels(self, selection: Selection, name: str) -> tuple[list[str], list[str]]:
        """Those that one filter takes, and the others among the rows that pass the remaining filters."""
        others = tuple(pair for pair in selection.filters if pair[0] != name)
        wider = self._work.evaluator.selector.select(
            selection.function, selection.files, selection.field, others
        )
        taken = dict.fromkeys(as_level(value.level(name)) for value in selection.taken)
        every = dict.fromkeys(as_level(value.level(name)) for value in wider.taken)
        return list(taken), [level for level in every if level and level not in taken]

    def _best_for_mean(self, item: Checked, evaluation: Evaluation, words: str) -> Iterator[str]:
        number = item.number
        home = item.entry.cell.text if item.entry else item.mention.sentence.text if item.mention else ""
        beside = str(getattr(home, "string", ""))[max(0, number.start - 12) : number.stop + 12]
        if (
            number.bound
            or item.stated.part in ("low", "high")
            or _EXTREME.search(words)
            or _IN_A_RANGE.search(beside)
        ):
            return
        for call in (call for call in evaluation.call.walk() if call.name in ("max", "min")):
            is_of_a_curve = dict(call.options).get("by") or any(r.over is Over.STEPS for r in item.results)
            if not (is_of_a_curve and self._keeps_the_best_checkpoint):
                extreme = "highest" if call.name == "max" else "lowest"
                yield f'takes the {extreme} of several values, and the text has no word such as "best"'

    @cached_property
    def _keeps_the_best_checkpoint(self) -> bool:
        return any(_CHECKPOINT.search(sentence.text.string) for sentence in self._inventory.sentences)

    def _other_run(self, item: Checked, near: str, around: str) -> Iterator[str]:
        work, glossary = self._work, self._work.glossary
        found = work.proposals.get(item.stated, Proposal())
        if found.readings == item.proposal.readings and found.firmness is Firmness.FIRM:
            return  # The words left holdsup no other reading.
        here, anywhere = glossary.senses_in(near), glossary.senses_in(f"{near} {around}")
        own = {name for result in item.results for part in (result, *result.origins()) for name in part.names}
        said = [
            name
            for name in sorted(glossary.names_with(here) - own)
            if glossary.share_said(name, here, 1) == 1 and any(map(_is_telling, meaning_of(name)))
        ]
        for result in item.results[:2]:
            for name in (
                name
                for name in result.names
                if name != result.measure and any(map(_is_telling, meaning_of(name)))
            ):
                for other in said:
                    # The words that tell the two apart decide, not those that they share.
                    apart = {token for s in glossary.spellings(name) for token in meaning_of(s)} - meaning_of(
                        other
                    )
                    is_a_sibling = work.index.with_key(result.key - name_key(name) + name_key(other))
                    if is_a_sibling and not (
                        apart & anywhere.keys() or meaning_of(other) <= meaning_of(name)
                    ):
                        yield f'reads "{name}", and the text names "{other}"'


def _second_hand(evaluation: Evaluation, words: str) -> Iterator[str]:
    for value in (each.taken[0] for each in evaluation.selections if each.function == "line"):
        if value.file.endswith(".json") and value.pointer.split("/")[-2] == "content":
            yield "reads output that is kept only in an agent's history"
    for name in (str(each.field) for each in evaluation.selections if each.function == "setting"):
        if meaning_of(name) & meaning_of(words) & METRICS and not names_a_setting(name):
            yield f"reads {name} as it is typed in the code, which is no measurement"


def _is_telling(token: str) -> bool:
    return len(token) > 1 and token not in DECORATION and not token[0].isdigit()


def _words_near(claim: NumberClaim) -> tuple[str, str]:
    """Its sentence or its labels, and what a reader has in mind on reaching them."""
    if claim.entry and claim.grid:
        return claim.entry.labels, f"{claim.grid.caption} {claim.grid.corner}"
    sentence = claim.mention.sentence if claim.mention else None
    return (sentence.text.string, " ".join(sentence.context)) if sentence else ("", "")


def _counts(words: str) -> str:
    """With "three random seeds" as "3 seed"."""
    tokens = (str(NUMBER_WORDS.get(token, token)) for token in tokens_of(words))
    return " ".join(token for token in tokens if token not in ("random", "independent", "different"))


def _listed(names: list[str]) -> str:
    return ", ".join(names[:MOST_NAMED]) + f" and {len(names) - MOST_NAMED} more" * (len(names) > MOST_NAMED)
