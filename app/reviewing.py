"""Open a package for review, and have it reviewed."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from holdsup.audit.case import Case
from holdsup.audit.engine import run_audit
from holdsup.audit.folder import Folder
from holdsup.audit.gate.config import load_config
from holdsup.audit.options import Judge, Options
from holdsup.audit.report import NotChecked
from holdsup.audit.review.reading import read_paper
from holdsup.audit.review.record import load_review, save_review
from holdsup.audit.review.tools import Desk
from holdsup.checks import MANUAL, RULES
from holdsup.core.model import Model, ModelError
from holdsup.core.storage import cache_folder


@dataclass
class _Cases:
    """A rule that judges nothing, and keeps what the rules saw of each paper."""

    NAME: str = "review"
    seen: dict[str, Case] = field(default_factory=dict)

    def check(self, case: Case) -> tuple[()]:
        # A package is also audited without its hints and sources, but those are what a review confirms.
        first = self.seen.setdefault(case.paper.file, case)
        if case.declared and not first.declared:
            self.seen[case.paper.file] = case
        return ()


def open_desks(package: Path, options: Options, file: Path) -> list[Desk]:
    """One for each paper, all writing to the review `file`."""
    cases = _Cases()
    report = run_audit(package, [*RULES, cases], replace(options, review=None, rerun=None, since=None))
    return [Desk(case, report, file) for case in cases.seen.values()]


def current_desk(package: Path, options: Options, config: Path | None, file: Path) -> Callable[[], Desk]:
    """For tools that outlive an edit: the package is audited again whenever one of its files has changed."""
    root, kept = package.parent if package.is_file() else package, dict[object, Desk]()

    def desk() -> Desk:
        files = [*Folder(root, papers=[root / paper for paper in options.papers]).files]
        state = tuple((path, path.stat().st_mtime_ns) for path in files if path.resolve() != file.resolve())
        if state not in kept:
            desks = open_desks(package, replace(options, config=load_config(root, config, MANUAL)), file)
            kept.clear()
            kept[state] = next(
                (each for each in desks if each.open_tasks() or each.standing.in_state("awaiting")), desks[0]
            )
        kept[state].refresh()
        return kept[state]

    return desk


@contextmanager
def reviewed(package: Path, options: Options, judge: Judge) -> Iterator[tuple[Path, list[NotChecked]]]:
    """The file of the judge's review, and why it stopped early if it did."""
    with TemporaryDirectory() as scratch:
        file = judge.out or Path(scratch, "review.json")
        if options.review and not file.exists():
            save_review(load_review(options.review), file)
        yield file, list(dict.fromkeys(_review_into(file, package, options, judge)))


def _review_into(file: Path, package: Path, options: Options, judge: Judge) -> Iterator[NotChecked]:
    desks, progress = open_desks(package, options, file), options.lookup.progress
    journal = judge.journal or _default_journal(desks, file)
    model = judge.model
    if not isinstance(model, Model):
        model = Model(
            journal,
            max_cost=judge.max_cost,
            model=model,
            agent=judge.agent,
            effort=judge.effort,
            offline=judge.offline,
            replay=judge.replay,
        )
    for desk in desks:
        count, left = len(desk.standing.files.paths), desk.left()
        if model.agent:
            progress(f"the agent gets a copy of {count} files of the package, secrets aside")
        elif model.is_live:
            progress(
                f"sending the paper to {model.model}, with whichever of the package's {count} result, code "
                f"and image files it asks for, secrets aside; at most ${judge.max_cost:g}, "
                f"journalled in {journal}"
            )
        stops = read_paper(desk, model, progress)
        if stops and isinstance(stops[0], ModelError) and model.is_live and desk.left() == left:
            raise stops[0]
        yield from (NotChecked("the review", f"it stopped early: {stop}") for stop in stops)


def _default_journal(desks: list[Desk], file: Path) -> Path:
    """One for each state of the package and the review, since the cost ceiling counts all that it holds."""
    digest = sha256(file.read_bytes() if file.exists() else b"")
    for name, path in desks[0].standing.files.paths.items():
        with path.open("rb") as opened:
            digest.update(ascii((name, path.stat().st_size)).encode() + opened.read(2**20))
    return cache_folder() / "review" / f"{digest.hexdigest()[:24]}.jsonl"
