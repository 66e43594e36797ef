"""Everything that the rules get to see about one paper."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from holdsup.audit.binding.catalogue import Catalogue
from holdsup.audit.binding.comparisons import Contest, bind_comparisons
from holdsup.audit.binding.internal import InternalBinder
from holdsup.audit.binding.lexicon import Lexicon
from holdsup.audit.binding.outcome import Binding, BoundTable, Outcome
from holdsup.audit.binding.prose import ProseBinder, with_restatements
from holdsup.audit.binding.shown import Shown, aliases_from_prose, aliases_from_tables, merged
from holdsup.audit.binding.tables import bind_table, with_repeated_faults
from holdsup.audit.claims.comparisons import Comparison
from holdsup.audit.claims.grid import read_grid
from holdsup.audit.claims.mentions import Mention, Role, find_mentions
from holdsup.audit.claims.sentences import Sentence, split_sentences
from holdsup.audit.paper.document import Paper
from holdsup.audit.results.collection import Results
from holdsup.audit.vocabulary import METRICS
from holdsup.audit.words import meaning_of


@dataclass(frozen=True, eq=False)
class Case:
    paper: Paper
    results: Results
    lexicon: Lexicon
    sentences: tuple[Sentence, ...]
    tables: tuple[BoundTable, ...]
    prose: tuple[Binding, ...]

    @property
    def catalogue(self) -> Catalogue:
        return self.lexicon.catalogue

    @cached_property
    def bindings(self) -> tuple[Binding, ...]:
        cells = (binding for table in self.tables for binding in (*table.values.values(), *table.spreads))
        return (*cells, *self.prose)

    @cached_property
    def comparisons(self) -> dict[Comparison, list[Contest]]:
        return bind_comparisons(self.sentences, self.tables, self.paper.title)

    def says(self, pattern: str) -> bool:
        """Whether any sentence of the paper matches, in any case. Rules ask before calling a thing undisclosed."""
        return any(re.search(pattern, sentence.text.string, re.IGNORECASE) for sentence in self.sentences)


def build_case(paper: Paper, results: Results, catalogue: Catalogue) -> Case:
    sentences = split_sentences(paper)
    aliases = merged(results.aliases, aliases_from_prose(sentences, catalogue))
    lexicon = Lexicon(catalogue, aliases)
    # In a repository of reports, each one's folder and name say which results are its own.
    surroundings = str(PurePosixPath(paper.file).with_suffix(""))
    tables = tuple(
        with_repeated_faults([bind_table(read_grid(table), lexicon, surroundings) for table in paper.tables])
    )
    lexicon = Lexicon(catalogue, merged(aliases, aliases_from_tables(tables)))
    prose = tuple(_bind_prose(sentences, tables, lexicon, paper.title))
    return Case(paper, results, lexicon, tuple(sentences), tables, prose)


def _bind_prose(
    sentences: list[Sentence], tables: tuple[BoundTable, ...], lexicon: Lexicon, title: str
) -> Iterator[Binding]:
    binder, internal = ProseBinder(lexicon, Shown(tables, lexicon.catalogue, title)), InternalBinder(tables)
    bound: dict[Mention, Binding] = {}
    for mentions in filter(None, map(find_mentions, sentences)):
        bound |= internal.revise(binder.bind(mentions))
    for mention, binding in with_restatements(bound).items():
        if binding.outcome is not Outcome.UNKNOWN or _is_a_claim(mention):
            yield binding
            yield from binder.spreads(binding)


def _is_a_claim(mention: Mention) -> bool:
    """Whether a number that could not be bound is worth listing as unchecked."""
    number, sentence = mention.number, mention.sentence
    if not mention.is_own_result or number.is_attribute:
        return False
    if mention.role is not Role.LEVEL or (number.digits > 2 and number.is_decimal):
        return True
    nearby = sentence.text.string[max(0, number.start - 30) : number.stop + 30]
    return bool((number.is_decimal or number.unit) and meaning_of(nearby) & METRICS)
