"""The whole run, stage by stage."""

import shutil
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from holdsup.core.errors import HoldsupError
from holdsup.core.model import DEFAULT_MODEL, Claude
from holdsup.discovery.improve.attempts import Examiner, Status
from holdsup.discovery.improve.baseline import HIDDEN, PREPARE, Baseline, read_baseline
from holdsup.discovery.improve.bench import Bench
from holdsup.discovery.improve.bibliography import Bibliography, locked_bibliography
from holdsup.discovery.improve.claude_driver import ClaudeDriver
from holdsup.discovery.improve.driver import Driver
from holdsup.discovery.improve.ideas import chosen, with_novelty
from holdsup.discovery.improve.lab import Lab
from holdsup.discovery.improve.manuscript import Press
from holdsup.discovery.improve.notebook import Notebook, digest, open_notebook
from holdsup.discovery.improve.outcome import Drafted, Outcome, Tried
from holdsup.discovery.improve.risks import GUARDS, Risk
from holdsup.discovery.improve.search import Search
from holdsup.discovery.improve.settings import Gate, Settings
from holdsup.discovery.improve.study import SEAL, Study
from holdsup.discovery.improve.user_driver import UserDriver, read_candidates
from holdsup.discovery.improve.writing import Editor

JOURNAL = "model.jsonl"


def improve(folder: Path, out: Path, settings: Settings, gate: Gate) -> Outcome:
    baseline = read_baseline(folder, [out, *filter(None, [settings.ideas])])
    candidates = read_candidates(settings.ideas, baseline) if settings.ideas else None
    with open_notebook(out) as notebook:
        _keep_to_one_baseline(notebook, baseline, settings)
        secrets = [baseline.folder / HIDDEN, baseline.folder / PREPARE, out]
        bytecode = notebook.folder / "bytecode"
        bench = Bench(settings.machine, baseline.folder, settings.nodes, secrets, bytecode)
        lab = Lab(baseline, bench, notebook, settings.seeds)
        gate.progress("Running the baseline")
        examiner = Examiner(lab, gate)
        bibliography = locked_bibliography(baseline, gate, notebook)
        driver: Driver = (
            UserDriver(candidates, baseline, bibliography)
            if candidates
            else ClaudeDriver(
                _claude(notebook, settings, gate), baseline, bibliography, bench.stop_if_cancelled
            )
        )
        outcome = _research(lab, examiner, bibliography, driver, out, settings, gate)
        if outcome.summary or not notebook.has(SEAL):  # A second look at the ideas keeps a finished report.
            outcome.save(out)
        shutil.rmtree(bytecode, ignore_errors=True)
        return outcome


def _research(
    lab: Lab,
    examiner: Examiner,
    bibliography: Bibliography,
    driver: Driver,
    out: Path,
    settings: Settings,
    gate: Gate,
) -> Outcome:
    gate.progress("Gathering ideas")
    limitations, ideas = driver.propose()
    ideas = with_novelty(ideas, settings, lab.notebook)
    outcome = Outcome(driver.name, lab.bench.sandbox.mechanism, driver.cost, limitations, ideas)
    if settings.only_ideas:
        return outcome

    search = Search(lab, examiner, driver, settings, gate.progress)
    best = search.run(chosen(ideas, settings))

    study = Study(lab, best, settings.nodes)
    if best and best.status is Status.GAIN:
        gate.progress(f"Ablating {best.name}")
        study.ablate()
        gate.progress("Scoring the test set")
        study.score_test_set()

    press = Press(lab, bibliography)
    editor = Editor(study, lab.baseline, press, driver, gate)
    editor.run(settings.revisions)
    gate.progress("Auditing the paper")
    draft, audit = editor.publish(out)

    return replace(
        outcome,
        cost=driver.cost,
        attempts=[Tried.of(attempt, lab.baseline.metric) for attempt in search.attempts],
        chosen_attempt=best.name if best else None,
        chosen_draft=draft,
        drafts=[
            Drafted(each.name, bool(each.objections), each.review.score, tuple(each.review.comments))
            for each in editor.submissions
        ],
        risks=list(_risks(search, editor, gate)),
        notes=[*_notes(search, bibliography), *press.notes],
        summary=study.summary,
        audit=audit,
    )


def _keep_to_one_baseline(notebook: Notebook, baseline: Baseline, settings: Settings) -> None:
    """Until the test set is scored, a changed baseline only means that its runs are made again."""
    now = digest(baseline.code, baseline.prepare, baseline.metric, baseline.higher_is_better, settings.seeds)
    if notebook.once("baseline", lambda: now) == now:
        return
    if notebook.has(SEAL):
        raise HoldsupError("the baseline or the seeds have changed since this run scored the test set")
    shutil.rmtree(notebook.folder / "steps")
    notebook.once("baseline", lambda: now)


def _claude(notebook: Notebook, settings: Settings, gate: Gate) -> Claude:
    journal = notebook.folder / JOURNAL
    if settings.online:
        gate.progress("The paper, the code, its output and its scores will be sent to Claude")
    elif not journal.exists():
        raise HoldsupError(
            "offline, Claude can only be replayed from an earlier run; give your own --ideas DIR"
        )
    model = settings.model or DEFAULT_MODEL
    return Claude(journal, max_cost=settings.max_cost, model=model, replay=not settings.online)


def _risks(search: Search, editor: Editor, gate: Gate) -> Iterator[Risk]:
    stopped = [
        *sorted(search.refused.items(), key=lambda item: item[0]),
        *((attempt.name, attempt.objections) for attempt in search.attempts),
        *((submission.name, submission.objections) for submission in editor.submissions),
        ("the review", editor.refused),
    ]
    for where, objections in stopped:
        for each in dict.fromkeys(objections):
            yield Risk(GUARDS.get(each.rule) or gate.mode_of(each.rule), each.rule, where, each.message)


def _notes(search: Search, bibliography: Bibliography) -> Iterator[str]:
    if search.cut_short:
        yield f"The search ended early: {search.cut_short}."
    if bibliography.unverified:
        yield f"Not verified, and so not to be cited: {', '.join(bibliography.unverified)}."
