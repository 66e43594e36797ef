"""The whole run, stage by stage."""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from holdsup.audit.report import Report
from holdsup.core.errors import HoldsupError
from holdsup.core.model import Model
from holdsup.core.sandbox import Mechanism
from holdsup.discovery.improve.experiments.lab import Lab
from holdsup.discovery.improve.experiments.runner import Runner
from holdsup.discovery.improve.ideas.model_driver import ModelDriver, briefing
from holdsup.discovery.improve.ideas.novelty import chosen, with_novelty
from holdsup.discovery.improve.ideas.repository import Repository, open_repository
from holdsup.discovery.improve.ideas.user_driver import Candidate, UserDriver, read_candidates
from holdsup.discovery.improve.outcome import Drafted, Outcome, Tried, finished_by_version_1
from holdsup.discovery.improve.paper.authors import ModelAuthor, TemplateAuthor
from holdsup.discovery.improve.paper.bibliography import locked_bibliography
from holdsup.discovery.improve.paper.draft import Draft
from holdsup.discovery.improve.paper.editor import Editor, Submission
from holdsup.discovery.improve.paper.manuscript import Manuscript
from holdsup.discovery.improve.paper.typesetting import TypesettingError, typeset
from holdsup.discovery.improve.project.reading import HIDDEN, PAPER, PREPARE, Project, read_project
from holdsup.discovery.improve.publishing import ASIDE, publish
from holdsup.discovery.improve.risks import GUARDS, Objection, Risk
from holdsup.discovery.improve.selection.attempt import Attempt, Status
from holdsup.discovery.improve.selection.examiner import Examiner
from holdsup.discovery.improve.selection.search import Search
from holdsup.discovery.improve.selection.study import DATA_STEP, SEAL, Study
from holdsup.discovery.improve.settings import Gate, Settings
from holdsup.discovery.improve.steps import Steps, digest, open_steps

JOURNAL = "model.jsonl"


def improve(folder: Path, out: Path, settings: Settings, gate: Gate) -> Outcome:
    project = read_project(folder, out, settings)
    candidates = read_candidates(settings.ideas) if settings.ideas else {}
    with open_steps(out) as steps:
        if earlier := finished_by_version_1(out, [*candidates, *settings.choose]):
            return replace(earlier, audit=gate.audit(out))
        _keep_to_one_baseline(steps, project, settings)
        secrets = [out, *(project.folder / name for name in (HIDDEN, PREPARE) if not project.command)]
        runner = Runner(settings.machine, project, settings.nodes, secrets, steps.folder)
        uses_workers = any(b"num_workers" in content for content in project.code.values())
        if uses_workers and runner.sandbox.mechanism is Mechanism.LANDLOCK:
            gate.progress("If a DataLoader hangs, as it can under an older Landlock, install bubblewrap")
        with open_repository(steps.folder / "repository", project) as repository:
            gate.progress("Running the baseline")
            lab = Lab(project, runner, steps, settings)
            _keep_to_the_same_data(lab)
            outcome = _research(lab, repository, candidates, out, settings, gate)
        if outcome.summary or not steps.has(SEAL):  # A second look at the ideas keeps a finished report.
            outcome.save(out)
        if runner.bytecode:
            shutil.rmtree(runner.bytecode, ignore_errors=True)
        return outcome


def _research(
    lab: Lab,
    repository: Repository,
    candidates: dict[str, Candidate],
    out: Path,
    settings: Settings,
    gate: Gate,
) -> Outcome:
    model = _model(lab.steps, settings, gate)
    examiner = Examiner(lab, repository, settings.protect, gate, model)
    driver = (
        ModelDriver(model, settings.agent, lab, examiner.protection, repository)
        if model and not candidates
        else UserDriver(candidates, lab.project, repository)
    )
    gate.progress("Gathering ideas")
    limitations, ideas = driver.propose()
    ideas = with_novelty(ideas, settings, lab.steps)
    outcome = Outcome(
        driver.name, lab.runner.sandbox.mechanism, model.cost if model else 0.0, limitations, ideas
    )
    if settings.only_ideas:
        return outcome

    search = Search(lab, examiner, driver, repository, gate.progress)
    best = search.run(tried := chosen(ideas, settings), settings.rounds)
    if isinstance(driver, ModelDriver) and len(driver.failures) == len(search.attempts) > 0:
        raise HoldsupError(driver.failures[0])

    study = Study(lab, examiner, best, search.attempts)
    if best and best.status is Status.GAIN:
        gate.progress(f"Ablating {best.name}")
        study.ablate()
        gate.progress("Scoring the test set" if lab.project.holds_out else "Running fresh seeds")
        study.confirm()

    bibliography = locked_bibliography(lab.project.documents, tried, gate, lab.steps)
    manuscript = Manuscript(study, tried, bibliography, repository, "" if candidates else driver.name)
    author = (
        ModelAuthor(manuscript, model, briefing(lab, examiner.protection))
        if model
        else TemplateAuthor(manuscript)
    )
    editor = Editor(manuscript, author, gate)
    editor.run(settings.revisions)
    gate.progress("Auditing the paper")
    final = editor.best()
    audit = _publish(manuscript, final.draft, out, gate)

    notes = [*examiner.notes, *manuscript.notes]
    notes += ["An earlier run scored this test set for another method."] * study.is_reused
    notes += [f"The search ended early: {search.cut_short}."] * bool(search.cut_short)
    notes += [f"Not verified, and so not cited: {', '.join(bibliography.unverified)}."] * bool(
        bibliography.unverified
    )
    return replace(
        outcome,
        cost=model.cost if model else 0.0,
        attempts=[Tried.of(attempt, lab.project.metric) for attempt in search.attempts],
        chosen_attempt=best.name if best else None,
        chosen_draft=final.name,
        drafts=[
            Drafted(each.name, bool(each.objections), each.review.score, tuple(each.review.comments))
            for each in editor.submissions
        ],
        risks=list(_risks(examiner.exposed, search.attempts, editor.submissions, gate)),
        notes=notes,
        summary=manuscript.summary,
        audit=audit,
    )


def _keep_to_one_baseline(steps: Steps, project: Project, settings: Settings) -> None:
    """Until a gain has been put to the test, a changed baseline only means that its runs are made again."""
    terms = (project.metric, project.higher_is_better, settings.seeds, *filter(None, [project.command]))
    now = digest(project.code, project.prepare, *terms)
    if steps.once("baseline", lambda: now) == now:
        return
    if steps.has(SEAL):
        raise HoldsupError("the baseline or the seeds have changed since this run put its method to the test")
    steps.forget("*")
    steps.once("baseline", lambda: now)


def _keep_to_the_same_data(lab: Lab) -> None:
    """Likewise, but the ideas and their code are kept."""
    steps, now = lab.steps, lab.data_digest()
    if steps.once(DATA_STEP, lambda: now) == now:
        return
    if steps.has(SEAL):
        raise HoldsupError("the data has changed since this run put its method to the test; name a new --out")
    steps.forget(f"{lab.choosing}-*", "shares-*", DATA_STEP)
    steps.once(DATA_STEP, lab.data_digest)


def _model(steps: Steps, settings: Settings, gate: Gate) -> Model | None:
    """With the user's own ideas, nothing is sent anywhere unless a model or an agent is named."""
    if settings.ideas and not (settings.model or settings.agent):
        return None
    journal = steps.folder / JOURNAL
    named = {"model": settings.model, "agent": settings.agent, "effort": settings.effort}
    model = Model(journal, max_cost=settings.max_cost, offline=not settings.online, replay=False, **named)
    if not model.is_live and not journal.exists():
        raise HoldsupError(
            "offline, a model can only be replayed from an earlier run; give --ideas or --agent"
        )
    if model.is_live and not settings.agent:
        gate.progress(f"The paper, the code, its output and its scores will be sent to {model.model}")
    return model


def _publish(manuscript: Manuscript, draft: Draft, out: Path, gate: Gate) -> Report:
    files = manuscript.package(draft)
    paper = {name.removeprefix(f"{PAPER}/"): files[name] for name in files if name.startswith(f"{PAPER}/")}
    try:
        files[f"{PAPER}/paper.pdf"] = typeset(paper, manuscript.study.lab.runner.sandbox)
    except TypesettingError as error:
        manuscript.notes[str(error)] = None
    if edited := publish(files, out, "paper"):
        out = out / ASIDE / "paper"
        kept = f"Your {', '.join(edited[:3])} stayed as it was. The new version is in {ASIDE}/paper."
        manuscript.notes[kept] = None
    return gate.audit(out)


def _risks(
    exposed: Sequence[str], attempts: Sequence[Attempt], submissions: Sequence[Submission], gate: Gate
) -> Iterator[Risk]:
    seen = [Objection("read-held-out-data", f"it reads {name}, which has the test rows") for name in exposed]
    stopped = [
        ("the baseline", seen),
        *((attempt.name, [*attempt.work.refused, *attempt.objections]) for attempt in attempts),
        *((submission.name, submission.objections) for submission in submissions),
    ]
    for where, objections in stopped:
        for each in dict.fromkeys(objections):
            yield Risk(
                each.mode or GUARDS.get(each.rule) or gate.mode_of(each.rule), each.rule, where, each.message
            )
