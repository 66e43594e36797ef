"""A stated setting is not the one that the reported run used.

Example: "a learning rate of 0.01", where the table reports the run "wide", whose config.yaml has 0.03.

Settings are read from result and configuration files, from literals and option defaults in Python, and from
flags in shell scripts. A default that every caller overrides does not outweigh them. Those in a reported
run's own folder, or in a script named after it, come first. Any setting can be confirmed. Only learning
rates, batch sizes, epochs, weight decay, dropout, momentum and the weights of loss terms are contradicted.
The finding is a warning, since a value may have been passed on a command line that the package does not
keep.

Remedy: state the value that was used, or keep the run's configuration beside its results.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from holdsup.audit.case import Case
from holdsup.audit.checked import CheckedTable
from holdsup.audit.claims.grid import Entry
from holdsup.audit.claims.mentions import Role
from holdsup.audit.code.questions.names import is_measure
from holdsup.audit.report import Claim, Finding, Related, Severity, Verdict
from holdsup.audit.settings.concepts import FIRM, concept_of
from holdsup.audit.settings.reported import RunSettings, run_settings
from holdsup.audit.settings.sources import Setting, Standing, flags_in_notes, read_scripts
from holdsup.audit.settings.statements import Statement, in_listing, in_sentence
from holdsup.audit.words import meaning_of

NAME = "setting-mismatch"
MODE = "method differs from code"
MOST_SHOWN = 4
#: In "Epochs: 20", the label has the setting's value.
_ENDS_IN_ITS_VALUE = re.compile(r": [\d.]+$")


def check(case: Case) -> Iterator[Claim | Finding]:
    settings = run_settings(case.tables, case.results.values, case.folder.parsed(read_scripts))
    wrong: dict[float, list[tuple[Claim, list[Setting]]]] = defaultdict(list)
    open_statements = []
    for statement, may_be_refuted in _statements(case, settings):
        own = _rivals(statement, settings.own) if may_be_refuted else []
        rivals = own or (_rivals(statement, settings.others) if may_be_refuted else [])
        if source := _confirmation(statement, settings, own, bool(rivals)):
            yield _claim(
                statement,
                Verdict.SUPPORTED,
                f"{source} sets {source.name} to {source.value:g}",
                [source],
            )
        elif rivals and not _may_have_been_passed(case, statement, rivals):
            wrong[statement.number.value].append((_contradiction(statement, rivals, settings), rivals))
        else:
            open_statements.append(statement)
    for statement in open_statements:  # "λ = 0.05" in one place, and "the loss has weight 0.05" in another.
        if (
            (known := wrong.get(statement.number.value))
            and statement.number.is_decimal
            and len(statement.name) == 1
        ):
            known.append((_contradiction(statement, known[0][1], settings), known[0][1]))
    for (first, rivals), *others in wrong.values():
        yield from (first, *(claim for claim, _ in others))
        places = [Related(claim.location, claim.reason) for claim, _ in others]
        places += [
            Related(s.location, f"{s.name} is {s.value:g}") for s in rivals[:MOST_SHOWN] if not s.pointer
        ]
        yield Finding(NAME, Severity.WARNING, first.reason, first.location, tuple(places), first.evidence)


def _statements(case: Case, settings: RunSettings) -> Iterator[tuple[Statement, bool]]:
    """The numbers that the results did not settle, and whether each is of a run with known settings."""
    if not settings.own and not settings.others:
        return
    settled = {b.number.location for b in case.numbers if b.is_wrong or (b.agrees and b.kind != "setting")}
    # That the code sets five seeds does not answer a finding that only one was run.
    settled |= {place for place, claim in case.claims.items() if claim.verdict is Verdict.CONTRADICTED}
    has_unknown_runs = settings.own and not settings.is_complete
    for mention in case.mentions:
        number, sentence = mention.number, mention.sentence
        if mention.role is not Role.CHANGE and not number.bound and number.location not in settled:
            is_exact = not (number.is_approximate or number.unit or number.is_attribute)
            is_of_the_unknown = has_unknown_runs and "baseline" in meaning_of(sentence.text.string)
            yield in_sentence(mention), mention.is_own_result and is_exact and not is_of_the_unknown
    # Printed code may be an example of use, so only a reported run's own settings can refute it.
    yield from ((s, bool(settings.own)) for listing in case.paper.listings for s in in_listing(listing))
    for table in case.tables:
        for entry in table.values:
            if entry.number.location not in settled:
                name = entry.column.name if concept_of(entry.column.name) else " ".join(entry.row.labels[-1:])
                if concept_of(name) or entry.is_setting:
                    yield Statement(entry.number, name, meaning_of(name)), _sets(table, entry)


def _sets(table: CheckedTable, entry: Entry) -> bool:
    """A lone column of values. In one headed "AUROC", the row "Dropout" is a method."""
    is_a_level = _ENDS_IN_ITS_VALUE.search(entry.row.name)
    return len(table.grid.columns) == 1 and not is_measure(entry.column.name) and not is_a_level


def _may_have_been_passed(case: Case, statement: Statement, rivals: Sequence[Setting]) -> bool:
    """Whether a command that the package quotes gives the stated value, and no run logged another."""
    return not any(rival.pointer for rival in rivals) and any(
        statement.has_the_value_of(flag) and concept_of(flag.name) == statement.concept
        for flag in case.folder.parsed(flags_in_notes)
    )


def _confirmation(
    statement: Statement, settings: RunSettings, rivals: list[Setting], is_disputed: bool
) -> Setting | None:
    """Where the reported runs set it themselves, another run's value does not confirm it.

    A run's script shows all its settings. Its logs show only some, and so speak only for the same name.
    """
    names = {rival.name for rival in rivals}
    others = (
        ()
        if any(not rival.pointer for rival in rivals)
        else (s for s in settings.others if s.name not in names)
    )
    alike = (s for s in (*settings.own, *others) if statement.has_the_value_of(s) and statement.could_be(s))
    return next((s for s in alike if not (is_disputed and s.standing is Standing.OVERRIDDEN)), None)


def _rivals(statement: Statement, settings: Sequence[Setting]) -> list[Setting]:
    """The settings that are certainly of the thing stated."""
    if not statement.is_declared:
        return []
    settings = [setting for setting in settings if setting.standing is Standing.NAMED]
    if statement.concept in FIRM:
        alike = [s for s in settings if concept_of(s.name) == statement.concept and s.value]
        return alike if any(map(statement.is_certainly, alike)) else []
    weights = (
        setting
        for setting in settings
        if setting.name.endswith(" weight") and len(meaning_of(setting.name)) > 2
    )
    return [
        s
        for s in weights
        if meaning_of(s.name) <= statement.nearby and "weight" in meaning_of(statement.name)
    ]


def _contradiction(statement: Statement, rivals: list[Setting], settings: RunSettings) -> Claim:
    distinct = list({setting.value: setting for setting in reversed(rivals)}.values())
    nearest = sorted(distinct, key=lambda setting: abs(setting.value - statement.number.value))[:MOST_SHOWN]
    found = ", ".join(f"{setting.value:g} ({setting.place})" for setting in nearest)
    whose = "the reported runs set" if rivals[0] in settings.own else "the package sets only"
    reason = (
        f"the text gives {statement.number.value:g} for {statement.concept or rivals[0].name}; "
        f"{whose} {found}"
    )
    stale = (s for s in settings.others if s.name == nearest[0].name and statement.has_the_value_of(s))
    if other := next(stale, None):
        why = "is not reported" if other.standing is Standing.NAMED else "every caller overrides"
        reason += f"; {other.value:g} is in {other.place}, which {why}"
    return _claim(statement, Verdict.CONTRADICTED, reason, nearest)


def _claim(statement: Statement, verdict: Verdict, reason: str, settings: Sequence[Setting]) -> Claim:
    number = statement.number
    return Claim(
        "setting", number.text.string, number.location, verdict, reason, tuple(s.evidence for s in settings)
    )
