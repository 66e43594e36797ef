"""A whole run: split, explore, merge, open the seal, report.

A resumed run goes through the same steps again. They are deterministic, and whatever is not (the model's
replies, what generated code made) is taken from the folder, so it ends as it would have.
"""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from itertools import compress
from pathlib import Path

from holdsup.core.errors import HoldsupError
from holdsup.core.model import DEFAULT_MODEL, BudgetError, Claude, ModelError
from holdsup.core.sandbox import NoSandboxError, Sandbox, find_sandbox
from holdsup.core.study.confounds import name_confounders
from holdsup.core.study.hypothesis import Hypothesis, Status, Trial
from holdsup.core.study.journal import JOURNAL, Event, Journal
from holdsup.core.study.judging import Judge
from holdsup.core.study.ledger import note_opening
from holdsup.core.study.links import Link, confirm, links_in
from holdsup.core.study.loading import Data, Loaded, load_table, name_of
from holdsup.core.study.merging import merge
from holdsup.core.study.prepared import PreparedStore
from holdsup.core.study.settings import Settings
from holdsup.core.study.splits import split
from holdsup.core.study.storage import digest_of
from holdsup.discovery.graphs.describing import graph_section
from holdsup.discovery.graphs.directions import with_model, with_prior
from holdsup.discovery.graphs.learning import learn_links
from holdsup.discovery.images.gallery import Picture
from holdsup.discovery.images.grading import sample_images
from holdsup.discovery.images.thumbnails import pictures_section
from holdsup.discovery.images.viewing import spent_on_grading, view
from holdsup.discovery.tables import folder as folders
from holdsup.discovery.tables.builtin.proposer import BuiltinProposer
from holdsup.discovery.tables.builtin.reflector import BuiltinReflector
from holdsup.discovery.tables.claude.blinding import BlindScientist, Renaming
from holdsup.discovery.tables.claude.scientist import ClaudeScientist, UselessRepliesError
from holdsup.discovery.tables.loop import explore
from holdsup.discovery.tables.outcome import Exploration
from holdsup.discovery.tables.preparing import Preparer
from holdsup.discovery.tables.reporting import write_reports
from holdsup.discovery.tables.roles import Advice, Guidance, Proposer, Reflector
from holdsup.discovery.tables.sections import Section


@dataclass(frozen=True, slots=True)
class Conduct:
    """How to carry a run out. Unlike its settings, this may change when it is resumed."""

    progress: Callable[[str], None]
    resume: bool
    replay: Path | None
    offline: bool
    max_cost: float
    allow_unconfined: bool

    @property
    def is_replay(self) -> bool:
        return self.offline or self.replay is not None

    def sandbox(self) -> Sandbox:
        try:
            return find_sandbox(allow_unconfined=self.allow_unconfined)
        except NoSandboxError as error:
            raise NoSandboxError(f"{error}; --allow-unconfined runs generated code without one") from error


def run_discovery(data: Data, folder: Path, settings: Settings, conduct: Conduct) -> Exploration:
    resumed = Journal.read(folder) if conduct.resume and (folder / JOURNAL).is_file() else None
    replayed = folders.earlier_journal(conduct.replay) if conduct.replay else None
    if earlier := resumed or replayed:
        settings = folders.settings_of(earlier, settings)
    if settings.proposer == "claude":
        if conduct.offline and not earlier:
            raise HoldsupError("the claude proposer needs the network; offline, it can only --replay a run")
        conduct.sandbox()
    loaded = load_table(data, settings.dates)
    pictures: Sequence[Picture | None] = ()
    if settings.images:
        if not resumed:
            folders.check_free(folder)
        viewing = view(
            data,
            loaded.table,
            settings,
            folder=folder,
            earlier=earlier,
            offline=conduct.offline,
            max_cost=conduct.max_cost,
            progress=conduct.progress,
        )
        loaded, pictures = Loaded(viewing.table, (*loaded.warnings, *viewing.warnings)), viewing.pictures
    if earlier:
        folders.check_same_data(earlier, loaded.table)
    splits = split(
        loaded.table, group=settings.group, time=settings.time, rule=settings.rule, seed=settings.seed
    )
    with folders.exclusively(folder):
        if resumed:
            journal = folders.take_up(Journal.read(folder), loaded.table)
        else:
            journal = folders.begin(folder, loaded.table, name_of(data), settings, replayed)
        with closing(Preparer(PreparedStore(journal), conduct.sandbox)) as preparer:
            run = _Run(
                journal,
                Judge(splits, settings.rule, preparer),
                settings,
                conduct,
                list(compress(pictures, splits.is_training)),
            )
            for warning in (*loaded.warnings, *splits.warnings):
                run.warn(warning)
            if not journal.of("opened"):
                run.search(was_cut_short=bool(replayed and replayed.of("stopped")))
            preparer.close()
            return run.conclude()


@dataclass(frozen=True, eq=False)
class _Run:
    journal: Journal
    judge: Judge
    settings: Settings
    conduct: Conduct
    #: Those of the training rows.
    pictures: Sequence[Picture | None]

    def warn(self, text: str) -> None:
        self.conduct.progress(f"Warning. {text}")
        if text not in self.journal.warnings:
            self.journal.add("warning", text=text)

    def search(self, *, was_cut_short: bool) -> None:
        proposer, reflector = self._roles(was_cut_short)
        kept = {event["id"]: event for event in self.journal.events if "id" in event}
        tried = accepted = 0
        try:
            for step in explore(
                self.judge, proposer, reflector if self.settings.reflect else None, self.settings
            ):
                if step.id not in kept:
                    self.journal.add("trial" if isinstance(step, Trial) else "guidance", **asdict(step))
                elif (
                    isinstance(step, Trial)
                    and Hypothesis.from_json(kept[step.id]["hypothesis"]) != step.hypothesis
                ):
                    raise HoldsupError(f"cannot resume: {step.id} is not the hypothesis that the journal has")
                if isinstance(step, Trial):
                    tried, accepted = tried + 1, accepted + (step.status is Status.ACCEPTED)
                    done = f"iteration {step.iteration} of {self.settings.iterations}"
                    self.conduct.progress(f"Exploring: {done}, {tried} tried, {accepted} accepted")
        except (BudgetError, UselessRepliesError) as error:
            if not tried:
                raise
            self.journal.add("stopped")
            self.warn(f"The search ended early, as {error}.")

    def conclude(self) -> Exploration:
        trials = self.journal.trials()
        self.conduct.progress("Merging restatements, and looking for confounders")
        trials = name_confounders(merge(trials, self.judge), self.judge)
        if self.settings.graph and not self.journal.of("graph"):
            self.journal.add("graph", links=list(map(asdict, self._links(trials))))
        if self.settings.rule == "sealed":
            self._open([trial for trial in trials if trial.status is Status.ACCEPTED])
        settled = tuple(self.judge.open_seal(trials))
        guidance = tuple(map(_guidance, self.journal.of("guidance")))
        run = Exploration(
            self.journal.path.parent, settled, guidance, self.journal.warnings, self.journal.opening
        )
        if not self.journal.of("finished"):
            files = write_reports(run, self.journal, self.judge, self.settings, list(self._sections(run)))
            self.journal.add("finished", files={file: digest_of(run.folder / file) for file in files})
        return run

    def _links(self, trials: Sequence[Trial]) -> list[Link]:
        self.conduct.progress("Looking for the direct links")
        links = list(
            with_prior(learn_links(self.judge, trials, self.settings.seed, self.warn), self.settings.prior)
        )
        # Without names, a model has nothing to go by.
        if self.settings.proposer == "claude" and not self.settings.blind and not self.journal.of("stopped"):
            try:
                return with_model(links, self._claude(was_cut_short=False))
            except ModelError as error:
                self.warn(f"The model gave no directions, as {error}.")
        return links

    def _sections(self, run: Exploration) -> Iterator[Section]:
        if self.settings.graph:
            yield graph_section(confirm(links_in(self.journal), self.judge.splits), run.discoveries)
        if self.pictures:
            used = (name for trial in run.discoveries for name in trial.visual)
            yield pictures_section(self.judge.splits.train.table, self.pictures, used)

    def _open(self, frozen: list[Trial]) -> None:
        """The claims are on record before a sealed row is read, and a resumed run does not count again."""
        if not self.journal.of("opened"):
            claims = hashlib.sha256(ascii([(t.hypothesis, t.direction) for t in frozen]).encode()).hexdigest()
            opening = note_opening(
                self.judge.splits.fingerprint, f"{self.journal.events[0]['run']} {claims[:16]}"
            )
            self.journal.add("opened", claims=[trial.id for trial in frozen], opening=opening)
        if (opening := self.journal.opening) > 1:
            self.warn(
                f"This is opening {opening} of the seal on this data. If earlier results shaped this run, "
                "or the best run is the one reported, its error rate is higher than stated."
            )

    def _roles(self, was_cut_short: bool) -> tuple[Proposer, Reflector]:
        training, settings, conduct = self.judge.splits.train.table, self.settings, self.conduct
        if settings.proposer == "builtin":
            return BuiltinProposer(training, settings), BuiltinReflector(training.names)
        if not conduct.is_replay:
            rows = (
                f"{settings.sample_rows} sample rows (--sample-rows 0 sends none)"
                if settings.sample_rows
                else "no rows"
            )
            names = "" if settings.blind else "column names, "
            conduct.progress(f"Sending to Claude the {names}category labels, summary statistics and {rows}.")
        claude, samples = self._claude(was_cut_short), sample_images(self.pictures, settings)
        if not settings.blind:
            scientist = ClaudeScientist(claude, training, settings, self.warn, samples)
            return scientist, scientist
        hide = Renaming.hiding(training, settings.seed)
        told = replace(settings, prior=hide.text(settings.prior), focus=hide.text(settings.focus))
        blind = BlindScientist(ClaudeScientist(claude, hide.table(training), told, self.warn, samples), hide)
        return blind, blind

    def _claude(self, was_cut_short: bool) -> Claude:
        is_replay, folder = self.conduct.is_replay, self.journal.path.parent
        left = self.conduct.max_cost - spent_on_grading(folder)
        # A replay spends nothing. Its ceiling only has to end the search where the original's ended.
        ceiling = left if not is_replay else 0 if was_cut_short else float("inf")
        model = self.settings.model or DEFAULT_MODEL
        return Claude(folder / folders.MODEL_JOURNAL, max_cost=ceiling, model=model, replay=is_replay)


def _guidance(saved: Event) -> Guidance:
    said = saved["advice"]
    advice = Advice(said["kind"], said["text"], tuple(said["columns"]), tuple(said["trials"]))
    return Guidance(saved["id"], saved["iteration"], advice)
