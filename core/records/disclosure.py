"""What a record may say of a command and its environment. Records get published, so secrets stay out."""

import re
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from holdsup.core.errors import HoldsupError
from holdsup.core.records.record import REDACTED, ROOT

#: Variables are recorded by name, not filtered by name: a secret can be called anything.
_AFFECTS_RESULTS = re.compile(
    r"PYTHON(?:HASHSEED|PATH|OPTIMIZE)|(?:RANDOM_|PL_GLOBAL_)?SEED|\w+_NUM_THREADS|CUDA_VISIBLE_DEVICES"
    r"|CUBLAS_WORKSPACE_CONFIG|TF_DETERMINISTIC_OPS|XLA_FLAGS|JAX_(?:PLATFORMS|ENABLE_X64)|MPLBACKEND"
    r"|SLURM_ARRAY_TASK_ID|LANG|LC_ALL|TZ"
)
_SECRET = (
    r"(?:(?:api|access|secret|private|wandb|openai|anthropic)[-_]?key(?:[-_]id)?|(?<![a-z])(?:token|auth)"
    r"|secret|passw(?:or)?d|passphrase|credentials?)"
)
_SECRET_VARIABLE = re.compile(rf"{_SECRET}|_key$|_pass$|_pat$", re.IGNORECASE)
_SECRET_FLAG = re.compile(rf"--?[\w.-]*{_SECRET}", re.IGNORECASE)
_SECRET_IN_TEXT = re.compile(
    rf"""(?P<lead>{_SECRET}["']?\s?[=:]\s?["']?|--[\w.-]*{_SECRET} +["']?|bearer )[^\s"'&]+"""
    r"|(?P<scheme>://)[^/\s@]+(?=@)|\b(?:sk-|hf_|gh[pousr]_|github_pat_|xox.-)[\w-]{20,}",
    re.IGNORECASE,
)
_SEED = re.compile(r"(?:^|[\s.+])-{0,2}(?:random[-_])?seeds?[= ](\d+(?:[, ]\d+)*)(?!\S)", re.IGNORECASE)
#: A shorter value, such as "1" or "true", would be found in arguments by chance.
SHORTEST_SECRET = 8


def public_command(command: Sequence[str], environment: Mapping[str, str], root: Path) -> tuple[str, ...]:
    return tuple(
        REDACTED if _SECRET_FLAG.fullmatch(before) and word[:1] != "-" else _public(word, environment, root)
        for before, word in zip(("", *command), command, strict=False)
    )


def public_environment(environment: Mapping[str, str], asked: Collection[str], root: Path) -> dict[str, str]:
    for name in asked:
        if _SECRET_VARIABLE.search(name):
            raise HoldsupError(f"{name} is named like a secret, so it is not recorded")
    return {
        name: _public(value, environment, root)
        for name, value in sorted(environment.items())
        if name in asked or _AFFECTS_RESULTS.fullmatch(name)
    }


def seed_of(command: Sequence[str], environment: Mapping[str, str]) -> str | None:
    """A seed set inside the code is covered by the code's hash instead."""
    stated = _SEED.search(" ".join(command))
    return stated[1] if stated else environment.get("SEED") or environment.get("RANDOM_SEED")


def _public(text: str, environment: Mapping[str, str], root: Path) -> str:
    if root.name:
        text = re.sub(rf"(?<![\w./-]){re.escape(str(root))}(?![\w.-])", ROOT, text)
    for name, value in environment.items():
        if len(value) >= SHORTEST_SECRET and _SECRET_VARIABLE.search(name):
            text = text.replace(value, REDACTED)
    return _SECRET_IN_TEXT.sub(lambda match: (match["lead"] or match["scheme"] or "") + REDACTED, text)
