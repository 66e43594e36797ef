"""A stated setting is not the one that the reported run used.

Example: "a learning rate of 0.01", where the table reports the run "wide", whose config.yaml has 0.03.

A setting is a number that a run logged, that running code passes on, or that a shell script gives as a flag.
Those in a reported run's own folder, or in a script named after it, come first, and an unreported run's
support nothing. Learning rates, batch sizes, epochs, weight decay, dropout, momentum, the weights of loss
terms and a configuration's switches can be refuted. Another setting is refuted only where the run logged it,
and the same key has the stated value elsewhere. The finding is a warning, since a value may have been passed
on a command line that the package does not keep.

Remedy: state the value that was used, or keep the run's configuration beside its results.
"""

from collections.abc import Iterator

from holdsup.audit.case import Case
from holdsup.audit.proposers.settings.statements import in_listing
from holdsup.audit.proposers.settings.words import propose_switches
from holdsup.audit.report import Claim, Finding
from holdsup.checks.settings.findings import with_findings, worded_claims

NAME = "setting-mismatch"
MODE = "method differs from code"


def check(case: Case) -> Iterator[Claim | Finding]:
    proposer = case.checked.settings
    stated = (item.claim for item in case.numbers if item.proposal.is_setting and item.is_wrong)
    printed = (
        case.verified("setting", statement.number, proposal)
        for listing in case.paper.listings
        for statement in in_listing(listing)
        if (proposal := proposer.proposal(statement))
    )
    switches = worded_claims(case, propose_switches(case.sentences, proposer.runs, case.results))
    return with_findings(NAME, (*stated, *printed, *switches))
