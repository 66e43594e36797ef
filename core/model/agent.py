"""A coding agent that the caller names by a shell command. It gets its task on standard input."""

import base64
import json
import os
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from fnmatch import fnmatch
from pathlib import Path, PurePath
from threading import Event

from holdsup.core.errors import HoldsupError
from holdsup.core.model.content import Json, text_of
from holdsup.core.model.errors import ModelError

LONGEST_SECONDS = 2 * 3600
#: Hooks, settings, MCP entries and instructions, which an agent obeys or runs without being asked to.
_STEERING = (
    *(".git", ".github", ".husky", ".envrc", ".vscode", ".idea", ".mcp.json", "mcp.json", ".rules"),
    *(".agent*", ".aider*", ".amazonq", ".claude*", ".cline*", ".codex", ".continue", ".crush*", ".cursor*"),
    *(".gemini", ".goose*", ".junie", ".kiro", ".opencode", ".openhands", ".qwen", ".roo*", ".windsurf*"),
    *("agent.md", "agents.md", "agents.*.md", "claude.md", "claude.*.md", "gemini.md", "qwen.md", "skill.md"),
    *("crush.md", "crush.json", "warp.md", "opencode.json*", "copilot-instructions.md"),
)


def steers_agents(relative: PurePath) -> bool:
    return any(fnmatch(part.lower(), pattern) for part in relative.parts for pattern in _STEERING)


@contextmanager
def working_copy(root: Path, files: Iterable[Path]) -> Iterator[Path]:
    """A temporary folder with those of the `files` under `root` that steer no agent. It holds no links."""
    with tempfile.TemporaryDirectory(prefix="holdsup-", ignore_cleanup_errors=True) as scratch:
        copy = Path(scratch, "package")
        copy.mkdir()
        for file in files:
            if file.is_relative_to(root) and not steers_agents(name := file.relative_to(root)):
                try:
                    (copy / name).parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(file, copy / name)
                except OSError as error:
                    raise HoldsupError(f"cannot copy {file} for the agent: {error.strerror}") from error
        yield copy


def run_agent(
    command: str, task: str, folder: Path, *, seconds: float = LONGEST_SECONDS, cancelled: Event | None = None
) -> str:
    """What the agent printed. It is not confined, and has the caller's environment."""
    # Files, not pipes, which a helper that the agent left running would hold open.
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        given.write(task.encode("utf-8", "replace"))
        given.seek(0)
        agent = subprocess.Popen(
            command, shell=True, cwd=folder, stdin=given, stdout=out, stderr=err, start_new_session=True
        )
        deadline, cancelled = time.monotonic() + seconds, cancelled or Event()
        try:
            while (status := agent.poll()) is None:
                if cancelled.wait(0.05):
                    raise ModelError("the agent was stopped")
                if time.monotonic() > deadline:
                    raise ModelError(f"the agent did not finish within {seconds:g} seconds")
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(agent.pid, signal.SIGKILL) if os.name == "posix" else agent.kill()
            agent.wait()
        out.seek(0)
        err.seek(0)
        printed, complaint = (file.read().decode("utf-8", "replace") for file in (out, err))
    if status:
        last_words = " ".join((complaint.strip() or printed).split())[-300:]
        raise ModelError(f"the agent exited with {status}: {last_words}")
    return printed


class AgentService:
    """Puts one question to the agent, in a folder that holds only the question's images."""

    is_local = True

    def __init__(self, command: str) -> None:
        self._command = command

    def send(self, request: Json) -> Json:
        if "tools" in request:
            raise ModelError("an agent brings its own tools, and cannot be lent holdsup's")
        with working_copy(Path(), ()) as folder:
            parts = [text_of(request["system"])]
            for number, block in enumerate(request["messages"][0]["content"], 1):
                if source := block.get("source"):
                    name = f"image-{number}.{source['media_type'].removeprefix('image/')}"
                    (folder / name).write_bytes(base64.b64decode(source["data"]))
                parts.append(f"(Look at the file {name}.)" if source else block["text"])
            schema = json.dumps(request["output_config"]["format"]["schema"])
            parts.append(
                f"Print your answer as JSON alone, or write it to answer.json. Its schema:\n{schema}"
            )
            text = run_agent(self._command, "\n\n".join(parts), folder)
            if (answer := folder / "answer.json").is_file():
                text = answer.read_text("utf-8-sig", "replace")
        content = [{"type": "text", "text": text}]
        return {"model": "agent", "content": content, "stop_reason": "end_turn", "usage": {}}
