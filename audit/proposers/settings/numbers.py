"""Propose a source for each stated setting, from the configuration or the calls of the reported runs."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from holdsup.audit.claims.inventory import Inventory
from holdsup.audit.code.questions.names import is_quality
from holdsup.audit.code.questions.settings import Setting, quoted_flags, read_settings
from holdsup.audit.proposal import Proposal
from holdsup.audit.proposers.settings.concepts import concept_of
from holdsup.audit.proposers.settings.runs import Bearing, Runs, find_runs
from holdsup.audit.proposers.settings.statements import Statement, statement_of
from holdsup.audit.proposers.workspace import Workspace
from holdsup.audit.results.naming import is_configuration, names_a_setting
from holdsup.audit.results.tables import Result
from holdsup.audit.sources.language import SourceError, spelt_call
from holdsup.audit.verifier import Firmness
from holdsup.audit.vocabulary import STEPS
from holdsup.audit.words import meaning_of

LOG_START = 3000
#: With more values than this, a setting was swept, and the code need not spell out each.
MOST_VALUES = 5
_PLOTTING = meaning_of("plot figure fig viz visualize visualise visualization visualisation")
_ECHO = re.compile(r"\b([A-Za-z]\w{0,40})=\.?\d")


@dataclass(frozen=True, slots=True, eq=False)
class Known:
    """A setting that a run logged, or that its code passes on."""

    name: str
    value: float
    file: str
    bearing: Bearing
    #: What a log prints as `name=value` has its source here.
    origin: Result | Setting | str

    @property
    def is_logged(self) -> bool:
        return not isinstance(self.origin, Setting)

    @property
    def is_default(self) -> bool:
        return isinstance(self.origin, Setting) and self.origin.is_default


class SettingProposer:
    def __init__(self, work: Workspace) -> None:
        self._work, self._folder = work, work.results.store.folder
        self.runs: Runs = find_runs(work)

    def propose(self, inventory: Inventory) -> None:
        """For the numbers that no result explains."""
        proposals, symbols, refuted = self._work.proposals, [], dict[float, Proposal]()
        for claim in inventory.numbers if self._by_name else ():
            if claim.owner or proposals[claim].firmness or not (statement := statement_of(claim)):
                continue
            if proposal := self.proposal(statement):
                proposals[claim] = proposal
                refuted |= {claim.number.value: proposal} if proposal.aside else {}
            elif len(statement.name) == 1 and claim.number.is_decimal and statement.may_be_refuted:
                symbols.append(claim)
        # "λ = 0.05" in one place is "the loss has weight 0.05" in another.
        proposals |= {
            claim: refuted[claim.number.value] for claim in symbols if claim.number.value in refuted
        }

    def proposal(self, statement: Statement) -> Proposal | None:
        alike = [each for name, own in self._by_name.items() if statement.could_be(name) for each in own]
        named = self.runs.named_in(statement.sentence_words)
        alike = [replace(k, bearing=Bearing.OWN) if self.runs.owner(k.file) in named else k for k in alike]
        alike.sort(key=lambda k: (k.bearing, not k.is_logged, k.is_default, statement.unsaid(k.name)))
        equal = [each for each in alike if statement.has_the_value(each.value, each.name)]
        rivals = self._rivals(statement, alike)
        if support := next((each for each in equal if not _is_overruled(each, rivals)), None):
            # The run that the sentence names has another value, so it is no help that some other run agrees.
            of_named = [each for each in rivals if self.runs.owner(each.file) in named]
            is_anothers = of_named and not any(each in equal for each in of_named)
            is_doubtful = is_anothers or support.bearing is Bearing.UNREPORTED
            return self._propose(support, Firmness.WEAK if is_doubtful else Firmness.LIKELY)
        if not rivals or not self._may_refute(statement, rivals, equal):
            return None
        nearest = min(rivals, key=lambda each: abs(each.value - statement.number.value))
        aside = f"set in {equal[0].file}, which the reported runs do not follow" if equal else ""
        return self._propose(nearest, Firmness.LIKELY, aside)

    def _rivals(self, statement: Statement, alike: Sequence[Known]) -> list[Known]:
        """The settings that are certainly of the thing stated, from the files that bear on it most."""
        certain = [k for k in alike if k.bearing is not Bearing.UNREPORTED and statement.is_certainly(k.name)]
        return [each for each in certain if each.bearing is certain[0].bearing and each.value]

    def _may_refute(self, statement: Statement, rivals: Sequence[Known], equal: Sequence[Known]) -> bool:
        if not statement.may_be_refuted or (
            statement.is_in_a_listing and rivals[0].bearing is not Bearing.OWN
        ):
            return False  # Printed code may be an example of use.
        if "baseline" in statement.sentence_words and self._has_runs_without_settings:
            return False
        tabled = {k.value for k in rivals if isinstance(k.origin, Result) and not k.origin.is_configured}
        if len(tabled) > 1:
            return (
                False  # A column of a sweep, or of several models, need not have every value that was used.
            )
        if len({rival.value for rival in rivals}) > MOST_VALUES:
            return False
        is_a_template = all(k.is_logged and k.bearing is Bearing.SHARED for k in rivals)
        if is_a_template and sum(map(is_configuration, self._work.results.files)) > MOST_VALUES:
            return False  # Among so many configurations, nothing says that this one was used.
        is_logged = any(rival.is_logged for rival in rivals)
        if not statement.is_always_written:
            # Any count may be of something else, unless the same key holds it elsewhere in the package.
            is_of_the_run = rivals[0].bearing is Bearing.OWN and is_logged
            is_telling = statement.number.value > 10 or statement.concept in ("layers", "heads")
            return (
                is_of_the_run
                and is_telling
                and statement.concept != "seed"
                and len(rivals[0].name) > 2
                and any(each.name.lower() == rivals[0].name.lower() for each in equal)
            )
        return is_logged or not any(
            statement.has_the_value(flag.value, flag.name) and concept_of(flag.name) == statement.concept
            for flag in self._folder.parsed(quoted_flags)
        )

    def _propose(self, known: Known, firmness: Firmness, aside: str = "") -> Proposal | None:
        origin = known.origin
        if isinstance(origin, Setting):
            origin = self._address(origin)
        source = self._work.addresses.of(origin) if isinstance(origin, Result) else origin
        return Proposal(source, firmness, is_setting=True, aside=aside) if source else None

    def _address(self, setting: Setting) -> str:
        """The shortest, which outlives most edits of the file."""
        place = setting.location
        line = ("line", place.line)
        for filters in ((), (("function", setting.function),), (line,), (line, ("column", place.column))):
            source = spelt_call("setting", place.file, setting.name, options=filters)
            with suppress(SourceError):
                if self._work.evaluator.evaluate(source).single.number == setting.value:
                    return source
        return ""

    @cached_property
    def _has_runs_without_settings(self) -> bool:
        covered = {self.runs.owner(each.file) for own in self._by_name.values() for each in own}
        return bool(covered & self.runs.reported) and not covered >= self.runs.reported

    @cached_property
    def _by_name(self) -> dict[str, list[Known]]:
        # Rows of one file repeat their settings, and the first row speaks for all.
        distinct: dict[str, dict[tuple[str, float], Known]] = defaultdict(dict)
        for each in self._known():
            distinct[each.name].setdefault((each.file, each.value), each)
        return {name: list(own.values()) for name, own in distinct.items()}

    def _known(self) -> Iterator[Known]:
        for result in self._work.results.values:
            if not result.summary and not result.place.spread and _is_chosen(result):
                yield Known(result.measure, result.value, result.file, self.runs.bearing(result.file), result)
        for file in self._work.results.files:
            if file.endswith((".log", ".out")) and self.runs.bearing(file) is Bearing.OWN:
                yield from self._echoed(file)
        for file, settings in self._folder.parsed(read_settings).items():
            if meaning_of(file) & _PLOTTING or "/tests/" in f"/{file}":
                continue  # Its numbers were typed in for a figure or a unit test, and steered no run.
            yield from (
                Known(each.name, each.value, file, self.runs.bearing(file), each) for each in settings
            )

    def _echoed(self, file: str) -> Iterator[Known]:
        """The settings that a log starts with. One that changes on the way, such as `epoch=3`, is none."""
        for name in dict.fromkeys(_ECHO.findall(self._work.results.store.text(file), 0, LOG_START)):
            source = spelt_call("line", file, f"{name}={{}}")
            with suppress(SourceError):
                if names_a_setting(name) and name.lower() not in STEPS:
                    value = self._work.evaluator.evaluate(source).single.number
                    yield Known(name, value, file, Bearing.OWN, source)


def _is_chosen(result: Result) -> bool:
    """`accuracy/per_seed/17` is no seed."""
    return result.is_configured or (result.is_setting and not any(map(is_quality, result.names)))


def _is_overruled(known: Known, rivals: Sequence[Known]) -> bool:
    """A run's script shows all its settings. Its logs show only some, and so speak only for the same name."""
    if not rivals:
        return False
    speaking = [rival for rival in rivals if rival.name.lower() == known.name.lower()]
    if known.bearing > rivals[0].bearing:
        return bool(speaking) or known.bearing is Bearing.UNREPORTED or not all(r.is_logged for r in rivals)
    return known.is_default and any(rival.is_logged and rival.bearing is Bearing.OWN for rival in speaking)
