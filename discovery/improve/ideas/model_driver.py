"""The driver in which a model, or the user's own coding agent, has the ideas and writes their code."""

import shutil
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from holdsup.audit.references.model import Work as Publication
from holdsup.core.model import Model, ModelError, ReplyError, run_agent
from holdsup.core.records.contents import content_of, is_source
from holdsup.discovery.improve.experiments.lab import Lab
from holdsup.discovery.improve.ideas.driver import Task
from holdsup.discovery.improve.ideas.novelty import Idea
from holdsup.discovery.improve.ideas.repository import Repository
from holdsup.discovery.improve.ideas.tools import Workspace
from holdsup.discovery.improve.project.files import Files, applied, as_text, difference, read_bytes, walk
from holdsup.discovery.improve.project.protection import Protection
from holdsup.discovery.improve.project.reading import LARGEST_CODE, MOST_COPIED_BYTES
from holdsup.discovery.improve.reply_schemas import TEXT, list_of, record
from holdsup.discovery.improve.risks import Objection
from holdsup.discovery.improve.selection.attempt import Work
from holdsup.discovery.improve.steps import digest
from holdsup.discovery.improve.templating import fill, one_line, slug

IDEAS, MOST_TURNS, LONGEST_REPLY = 10, 30, 16_000
#: Where the author of a change says what it does. It is no part of the change.
ACCOUNT = "IDEA.md"
_REFERENCE = record(title=TEXT, authors=list_of(TEXT), year={"type": "integer"}, venue=TEXT)
_IDEA = record(title=TEXT, description=TEXT, references=list_of(_REFERENCE))
_PROPOSAL = record(limitations=list_of(TEXT), ideas=list_of(_IDEA, minItems=1))


def briefing(lab: Lab, protection: Protection) -> str:
    """One system prompt for every role, so that the paper and the code are cached once."""
    code = lab.project.code
    ran = {name: as_text(code[name]) for name in protection.ran if b"\0" not in code[name]}
    return fill("system.md", project=lab.project, ran=ran)


class ModelDriver:
    def __init__(
        self, model: Model, agent: str | None, lab: Lab, protection: Protection, repository: Repository
    ) -> None:
        self._model, self._agent, self._lab = model, agent, lab
        self._protection, self._repository = protection, repository
        self._system = briefing(lab, protection)
        self.name = "a coding agent" if agent else model.model
        #: Why the agent failed, for each time that it did.
        self.failures: list[str] = []

    def propose(self) -> tuple[list[str], list[Idea]]:
        reply = self._lab.steps.once(f"ideas-{digest(self._system, self.name)}", self._proposal)
        ideas = {
            name: Idea(
                name, one_line(each["title"]), one_line(each["description"]), references=_references(each)
            )
            for each in reply["ideas"][: 2 * IDEAS]
            if (name := slug(each["title"]))
        }
        return reply["limitations"], list(ideas.values())

    def can_do(self, task: Task) -> bool:
        """An agent that could not be run would fail again."""
        return not (task.earlier and task.earlier.work.failure)

    def work(self, task: Task) -> Work:
        project = self._lab.project
        start = applied(project.code, task.earlier.work.change if task.earlier else {})
        values = {"task": task, "project": project, "protection": self._protection, "account": ACCOUNT}
        prompt = fill(
            "implement.md",
            **values,
            turns=None if self._agent else MOST_TURNS,
            python=self._lab.runner.python,
        )

        def do() -> dict[str, Any]:
            files, refused = (
                self._by_agent(task, prompt, start) if self._agent else self._by_tools(prompt, start)
            )
            account = as_text(files.pop(ACCOUNT, None)) if ACCOUNT not in project.code else ""
            # Latin-1 holds any bytes.
            change = {
                n: c if c is None else c.decode("latin-1") for n, c in difference(project.code, files).items()
            }
            return {"change": change, "account": account, "refused": list(map(asdict, refused))}

        try:
            done = self._lab.steps.once(
                f"work-{task.name}-{digest(start, task.idea.description, self.name)}", do
            )
        except ModelError as error:
            self._lab.runner.stop_if_cancelled()
            if not self._agent:
                raise
            self.failures.append(str(error))
            return Work(failure=str(error))
        return Work(
            {name: text if text is None else text.encode("latin-1") for name, text in done["change"].items()},
            done["account"] or (task.earlier.work.account if task.earlier else ""),
            refused=[Objection(**each) for each in done["refused"]],
        )

    def _proposal(self) -> Any:
        try:
            prompt = fill("ideas.md", count=IDEAS, project=self._lab.project)
            return self._model.ask(self._system, prompt, _PROPOSAL, max_tokens=LONGEST_REPLY)
        except (ModelError, ReplyError):
            if not self._agent:
                raise
        # An agent that only edits files still has ideas: each of its nodes is left to choose one.
        letters = [chr(ord("A") + node) for node in range(min(26, self._lab.runner.nodes))]
        return {
            "limitations": [],
            "ideas": [{"title": f"Idea {each}", "description": ""} for each in letters],
        }

    def _by_tools(self, prompt: str, start: Files) -> tuple[dict[str, bytes], list[Objection]]:
        workspace = Workspace(start, self._protection, self._lab.runner.stop_if_cancelled)
        # However the conversation ends, what it has written is judged by running it.
        with suppress(ReplyError):
            self._model.converse(
                self._system, prompt, workspace.tools, max_turns=MOST_TURNS, max_tokens=LONGEST_REPLY
            )
        return workspace.files, workspace.refused

    def _by_agent(self, task: Task, prompt: str, start: Files) -> tuple[dict[str, bytes], list[Objection]]:
        assert self._agent
        lab = self._lab
        with self._repository.worktree(task.earlier.commit if task.earlier else None) as folder:
            data = self._copy_data(folder)
            run_agent(self._agent, f"{self._system}\n{prompt}", folder, cancelled=lab.runner.cancelled)
            found = {path.relative_to(folder).as_posix(): path for path in walk(folder)}
            # Trying its code out leaves results, logs and checkpoints behind.
            outputs = lab.baseline(lab.choosing).written
            files = {
                n: read_bytes(p)
                for n, p in found.items()
                if (n in start or n == ACCOUNT or is_source(n)) and n not in outputs
            }
            code = b"".join(content for name, content in files.items() if is_source(name))
            for name, path in found.items():
                is_named = path.name.encode() in code and path.stat().st_size <= LARGEST_CODE
                if is_named and path.suffix in (".json", ".txt") and name not in (*data, *outputs):
                    files[name] = read_bytes(path)
            files |= {name: start[name] for name in outputs if name in start}
            edited = [
                n
                for n, was in data.items()
                if n not in outputs and not (n in found and content_of(found[n]) == was)
            ]
        return files, [
            Objection("edited-data", f"{name} was changed in its copy, to no effect") for name in edited[:5]
        ]

    def _copy_data(self, folder: Path) -> dict[str, object]:
        """As much as fits. A link would let the agent, which is not confined, write to the user's own."""
        copied: dict[str, object] = {}
        room = MOST_COPIED_BYTES
        for name, place in self._lab.protocol.inputs.items():
            for path in walk(place) if place.is_dir() else filter(Path.is_file, [place]):
                if (room := room - max(path.stat().st_size, 2**16)) < 0:
                    return copied
                inner = Path(name, path.relative_to(place))
                (folder / inner).parent.mkdir(parents=True, exist_ok=True)
                copied[inner.as_posix()] = content_of(Path(shutil.copyfile(path, folder / inner)))
        return copied


def _references(idea: dict[str, Any]) -> tuple[Publication, ...]:
    return tuple(
        Publication(
            one_line(each["title"]),
            tuple(map(one_line, each["authors"])),
            year=each["year"],
            venue=one_line(each["venue"]),
        )
        for each in idea.get("references", ())[:3]
    )
