"""A cited work does not seem to bear on its sentence.

Example: "[3] studied pruning", where [3] is titled "A method for stochastic optimisation".

The sentence is compared with the work's title, and with its abstract where a lookup or the bibliography
gives one. With --relevance-model a small local model compares their meaning. About one sound citation in
forty is reported too, mostly for a tool or data set that its title does not name. Those outnumber the true
faults, so the finding is a note.

Remedy: cite the work that says it.
"""

from collections.abc import Iterator

from holdsup.audit.case import Case
from holdsup.audit.relevance.citing_sentences import find_uses
from holdsup.audit.relevance.comparison import Relevance
from holdsup.audit.relevance.embedding import load_embedder
from holdsup.audit.report import Finding, Related, Severity
from holdsup.checks.citations.findings import one_finding, review_of

NAME = "irrelevant-citation"
MODE = "irrelevant citations"


def check(case: Case) -> Iterator[Finding]:
    model = case.options.relevance_model
    embed = load_embedder(model, may_download=case.options.lookup.online) if model else None
    if uses := list(find_uses(case.folder, case.sentences, review_of(case))):
        relevance = Relevance(case.sentences, embed)
        doubts = [(doubt, use) for use in uses if (doubt := relevance.doubt(use))]
        places = [
            Related(use.location, f'{use.key} is "{use.work.title}": {doubt.reason}')
            for doubt, use in sorted(doubts, key=lambda pair: not pair[0].is_firm)
        ]
        yield from one_finding(NAME, Severity.NOTE, places)
