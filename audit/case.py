"""Everything that the rules get to see about one paper."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property

from holdsup.audit.checked import Checked, CheckedTable, as_claim
from holdsup.audit.checking import CheckedPaper, verified
from holdsup.audit.claims.comparisons import Comparison
from holdsup.audit.claims.inventory import NumberClaim
from holdsup.audit.claims.mentions import Mention
from holdsup.audit.claims.numbers import Number
from holdsup.audit.claims.sentences import Sentence
from holdsup.audit.declared.attachment import Attached
from holdsup.audit.folder import Folder
from holdsup.audit.options import Options
from holdsup.audit.paper.document import Paper
from holdsup.audit.paper.text import Text
from holdsup.audit.proposal import Proposal
from holdsup.audit.proposers.comparisons.contests import Contest, find_contests
from holdsup.audit.proposers.lookup.glossary import Glossary
from holdsup.audit.report import Claim, Location
from holdsup.audit.results.collection import Results
from holdsup.audit.results.index import ResultIndex
from holdsup.audit.sources.evaluation import Evaluator
from holdsup.audit.verifier import unsourced, verify_test


@dataclass(frozen=True, eq=False)
class Case:
    folder: Folder
    options: Options
    paper: Paper
    results: Results
    checked: CheckedPaper
    #: None where the package declares no sources.
    declared: Attached | None = None
    #: The claims as the rules before this one have left them. Only the engine writes here.
    claims: dict[Location, Claim] = field(default_factory=dict)

    @property
    def sentences(self) -> tuple[Sentence, ...]:
        return self.checked.inventory.sentences

    @property
    def numbers(self) -> tuple[Checked, ...]:
        """Every number that is a claim."""
        return self.checked.numbers

    @property
    def tables(self) -> tuple[CheckedTable, ...]:
        return self.checked.tables

    @cached_property
    def prose(self) -> tuple[Checked, ...]:
        return tuple(item for item in self.numbers if item.mention)

    @cached_property
    def mentions(self) -> tuple[Mention, ...]:
        """Every number in a sentence, claim or not."""
        return tuple(
            c.mention for own in self.checked.inventory.by_sentence.values() for c in own if c.mention
        )

    @property
    def glossary(self) -> Glossary:
        return self.checked.workspace.glossary

    @property
    def index(self) -> ResultIndex:
        return self.glossary.index

    @cached_property
    def comparisons(self) -> dict[Comparison, list[Contest]]:
        return find_contests(self.sentences, self.tables, self.paper.title)

    def tested(self, kind: str, text: Text, proposal: Proposal, summary: str = "") -> Claim:
        """The verifier's verdict on words that a test stands for. `summary` gives the deciding values."""
        if not proposal.source:
            verification = unsourced(proposal.reason, proposal.code, proposal.firmness)
        else:
            own = self.checked.workspace.evaluator  # Only it may set the paper against itself.
            evaluator = own if proposal.basis == "found" else Evaluator(own.selector)
            verification = verify_test(proposal.source, proposal.firmness, evaluator)
        reason = summary if summary and not verification.code else verification.reason
        return as_claim(kind, text.string, text.location, proposal, verification, reason)

    def verified(self, kind: str, number: Number, proposal: Proposal) -> Claim:
        """The verifier's verdict on a number for which a rule has a source of its own."""
        return replace(verified(NumberClaim(number), proposal, self.checked.workspace).claim, kind=kind)

    def says(self, pattern: str) -> bool:
        """Whether any sentence matches, in any case. Rules ask before calling a thing undisclosed."""
        return any(re.search(pattern, sentence.text.string, re.IGNORECASE) for sentence in self.sentences)
