"""A whole run: split, explore, merge, open the seal, report.

A resumed run with the builtin proposer goes through the same steps again, which are deterministic. One with
a model goes on from its last iteration. A replay tests the hypotheses of an earlier run, and asks no one.
"""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from itertools import compress
from pathlib import Path

from holdsup.core.errors import HoldsupError
from holdsup.core.model import BudgetError, Model, ModelError
from holdsup.core.sandbox import NoSandboxError, Sandbox, find_sandbox
from holdsup.core.storage import exclusively
from holdsup.core.stored import rebuild
from holdsup.core.study.confounds import name_confounders
from holdsup.core.study.hypothesis import Status, Trial
from holdsup.core.study.journal import Journal
from holdsup.core.study.judging import Judge
from holdsup.core.study.ledger import note_opening
from holdsup.core.study.links import Link, confirm, links_in
from holdsup.core.study.loading import Data, Loaded, load_table, name_of
from holdsup.core.study.merging import merge
from holdsup.core.study.prepared import PreparedStore
from holdsup.core.study.recorded import recorded_structure
from holdsup.core.study.settings import Settings
from holdsup.core.study.splits import split
from holdsup.core.study.storage import digest_of
from holdsup.core.study.structure.describing import describe, unusable
from holdsup.core.study.structure.finding import find_structure
from holdsup.core.study.themes import themes_of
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
from holdsup.discovery.tables.loop import explore
from holdsup.discovery.tables.model.access import Access
from holdsup.discovery.tables.model.blinding import BlindScientist, Renaming
from holdsup.discovery.tables.model.scientist import ModelScientist, UselessRepliesError
from holdsup.discovery.tables.outcome import Exploration
from holdsup.discovery.tables.preparing import Preparer
from holdsup.discovery.tables.reporting import write_reports
from holdsup.discovery.tables.roles import Guidance, Proposer, Reflector
from holdsup.discovery.tables.sections import Section
from holdsup.discovery.tables.sources import write_sources


@dataclass(frozen=True, slots=True)
class Conduct:
    """How to carry a run out. Unlike its settings, this may change when it is resumed."""

    progress: Callable[[str], None]
    resume: bool
    replay: Path | None
    access: Access
    allow_unconfined: bool

    def sandbox(self) -> Sandbox:
        try:
            return find_sandbox(allow_unconfined=self.allow_unconfined)
        except NoSandboxError as error:
            raise NoSandboxError(f"{error}; --allow-unconfined runs generated code without one") from error


def run_discovery(data: Data, folder: Path, settings: Settings, conduct: Conduct) -> Exploration:
    resumed = Journal.read(folder) if conduct.resume and Journal.has_begun(folder) else None
    replayed = folders.journal_to_replay(conduct.replay) if conduct.replay else None
    if earlier := resumed or replayed:
        settings = folders.settings_of(earlier, settings)
    if not resumed:
        folders.check_free(folder)
    conduct = replace(conduct, access=replace(conduct.access, model=settings.model))
    if settings.proposer != "builtin":
        if not (replayed or (resumed and resumed.of("finished"))):
            _check_access(settings, conduct.access, folder, is_resumed=bool(resumed))
        conduct.sandbox()
    loaded = load_table(data, settings.dates)
    pictures: Sequence[Picture | None] = ()
    if settings.images:
        viewing = view(data, loaded.table, settings, folder, earlier, conduct.access, conduct.progress)
        loaded, pictures = Loaded(viewing.table, (*loaded.warnings, *viewing.warnings)), viewing.pictures
    table = folders.as_the_run_read_it(earlier, loaded.table) if earlier else loaded.table
    structure = recorded_structure(earlier, table) if earlier else find_structure(table, settings.declared)
    splits = split(table, structure, rule=settings.rule, seed=settings.seed)
    if settings.outcome is not None and table[settings.outcome].name not in splits.train.table:
        raise HoldsupError(
            f"the outcome {settings.outcome!r} is no variable: it is constant, text or a label of rows"
        )
    with exclusively(folder):
        if resumed:
            journal = folders.take_up(Journal.read(folder), table)
        else:
            journal = folders.begin(folder, table, name_of(data), settings, structure, replayed)
        with closing(Preparer(PreparedStore(journal), conduct.sandbox)) as preparer:
            judge = Judge(splits, settings.rule, preparer, is_version_1=journal.version == 1)
            treatment = tuple(describe(splits.structure, settings.declared))
            run = _Run(
                journal, judge, settings, conduct, list(compress(pictures, splits.is_training)), treatment
            )
            for warning in (*loaded.warnings, *unusable(table, structure)):
                run.warn(warning)
            if not (journal.of("opened") or journal.of("finished")):
                run.repeat(replayed) if replayed else run.search()
            preparer.close()
            return run.conclude()


def _check_access(settings: Settings, access: Access, folder: Path, *, is_resumed: bool) -> None:
    if settings.proposer == "agent" and not access.agent:
        raise HoldsupError("the proposer is an agent; give its command with --agent")
    if not is_resumed and not access.open(folder / folders.MODEL_JOURNAL, 0).is_live:
        raise HoldsupError("the model needs the network; offline, it can only --replay a run")


@dataclass(frozen=True, eq=False)
class _Run:
    journal: Journal
    judge: Judge
    settings: Settings
    conduct: Conduct
    #: Those of the training rows.
    pictures: Sequence[Picture | None]
    treatment: tuple[str, ...]

    def warn(self, text: str) -> None:
        self.conduct.progress(f"Warning. {text}")
        if text not in self.journal.warnings:
            self.journal.add("warning", text=text)

    def search(self) -> None:
        proposer, reflector = self._roles()
        kept = _steps(self.journal)
        starts_over = self.settings.proposer == "builtin" and not self.judge.is_version_1
        earlier = [] if starts_over else list(kept.values())
        statuses = [step.status for step in earlier if isinstance(step, Trial)]
        tried, accepted = len(statuses), statuses.count(Status.ACCEPTED)
        try:
            for step in explore(
                self.judge, proposer, reflector if self.settings.reflect else None, self.settings, earlier
            ):
                self._keep(step, kept)
                if isinstance(step, Trial):
                    tried, accepted = tried + 1, accepted + (step.status is Status.ACCEPTED)
                    done = f"iteration {step.iteration} of {self.settings.iterations}"
                    self.conduct.progress(f"Exploring: {done}, {tried} tried, {accepted} accepted")
        except (BudgetError, UselessRepliesError) as error:
            if not tried:
                raise
            self.journal.add("stopped")
            self.warn(f"The search ended early, as {error}.")

    def repeat(self, replayed: Journal) -> None:
        kept = _steps(self.journal)
        for step in _steps(replayed).values():
            self._keep(
                self.judge.evaluate(step.id, step.iteration, step.hypothesis)
                if isinstance(step, Trial)
                else step,
                kept,
            )
        for event in replayed.of("graph") if not self.journal.of("graph") else ():
            self.journal.add("graph", links=event["links"])

    def _keep(self, step: Trial | Guidance, kept: dict[str, Trial | Guidance]) -> None:
        if (recorded := kept.get(step.id)) is None:
            self.journal.add("trial" if isinstance(step, Trial) else "guidance", **asdict(step))
        elif (
            isinstance(step, Trial) and isinstance(recorded, Trial) and recorded.hypothesis != step.hypothesis
        ):
            raise HoldsupError(f"cannot resume: {step.id} is not the hypothesis that the journal has")

    def conclude(self) -> Exploration:
        trials = self.journal.trials()
        self.conduct.progress("Merging restatements, and looking for confounders")
        trials = name_confounders(merge(trials, self.judge), self.judge)
        if self.settings.graph and not self.journal.of("graph"):
            self.journal.add("graph", links=list(map(asdict, self._links(trials))))
        if self.settings.rule == "sealed":
            self._open([trial for trial in trials if trial.status is Status.ACCEPTED])
        settled = tuple(self.judge.open_seal(trials))
        guidance = tuple(rebuild(Guidance, event) for event in self.journal.of("guidance"))
        themes = tuple(themes_of(settled, self.judge.splits.exploration, self.settings.outcome))
        journal = self.journal
        run = Exploration(
            journal.path.parent, settled, guidance, journal.warnings, journal.opening, themes, self.treatment
        )
        if not self.journal.of("finished"):
            files = write_reports(run, self.journal, self.judge, self.settings, list(self._sections(run)))
            write_sources(run.folder, self.settings.rule)  # It has no digest, as `pin` may extend it.
            self.journal.add("finished", files={file: digest_of(run.folder / file) for file in files})
        return run

    def _links(self, trials: Sequence[Trial]) -> list[Link]:
        self.conduct.progress("Looking for the direct links")
        links = list(
            with_prior(learn_links(self.judge, trials, self.settings.seed, self.warn), self.settings.prior)
        )
        # Without names, a model has nothing to go by.
        if self.settings.proposer != "builtin" and not self.settings.blind and not self.journal.of("stopped"):
            try:
                return with_model(links, self._model())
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

    def _roles(self) -> tuple[Proposer, Reflector]:
        training, settings = self.judge.splits.train, self.settings
        if settings.proposer == "builtin":
            return BuiltinProposer(training, settings), BuiltinReflector(training.table.names)
        model, samples = self._model(), sample_images(self.pictures, settings)
        if model.is_live:
            rows = (
                f"{settings.sample_rows} sample rows (--sample-rows 0 sends none)"
                if settings.sample_rows
                else "no rows"
            )
            names = "" if settings.blind else "column names, "
            sent = f"{names}category labels, summary statistics and {rows}"
            self.conduct.progress(f"Sending to {self.conduct.access.name} the {sent}.")
        if not settings.blind:
            scientist = ModelScientist(model, training, settings, self.treatment, self.warn, samples)
            return scientist, scientist
        hide = Renaming.hiding((*training.table.names, *training.structure.left_out), settings.seed)
        outcome = settings.outcome and hide.name(settings.outcome)
        told = replace(
            settings, prior=hide.text(settings.prior), focus=hide.text(settings.focus), outcome=outcome
        )
        treatment = list(map(hide.text, self.treatment))
        blind = BlindScientist(
            ModelScientist(model, hide.sample(training), told, treatment, self.warn, samples), hide
        )
        return blind, blind

    def _model(self) -> Model:
        folder, access = self.journal.path.parent, self.conduct.access
        return access.open(folder / folders.MODEL_JOURNAL, access.max_cost - spent_on_grading(folder))


def _steps(journal: Journal) -> dict[str, Trial | Guidance]:
    return {
        event["id"]: rebuild(Trial, event) if event["event"] == "trial" else rebuild(Guidance, event)
        for event in journal.events
        if event["event"] in ("trial", "guidance")
    }
