"""Read holdsup.toml, or [tool.holdsup] in pyproject.toml."""

import glob
import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from difflib import get_close_matches
from importlib.resources import files
from pathlib import Path
from typing import Any

from holdsup.audit.folder import Folder, Source
from holdsup.audit.options import Config, Exemption
from holdsup.audit.report import Severity, Waiver
from holdsup.audit.retired import RETIRED
from holdsup.core.errors import DamagedFileError, HoldsupError
from holdsup.core.files import read_text, without_fence

FILE_NAME = "holdsup.toml"
_WAIVER_HEADING = re.compile(r"^[ \t]*\[\[[\w. ]*waivers[ \t]*\]\]", re.MULTILINE)


def load_config(root: Path, imposed: Path | None, rules: Collection[str]) -> Config:
    """The file that the user gave; without one, the package's own, if it has one."""
    for path in (
        [imposed] if imposed else filter(Folder(root).has_file, (root / FILE_NAME, root / "pyproject.toml"))
    ):
        name = path.as_posix() if imposed else path.name
        try:
            source = Source(name, without_fence(read_text(path)))
        except DamagedFileError as error:
            raise HoldsupError(f"cannot read {name}: {error}") from error
        is_shared = path.name == "pyproject.toml"
        if imposed or not is_shared or "tool.holdsup" in source.text:
            settings = _parse(source, is_shared)
            _validate(settings, name, rules)
            return _config(settings, source, root, is_imposed=bool(imposed))
    return Config()


def _parse(source: Source, is_shared: bool) -> dict[str, Any]:
    import tomllib

    try:
        document = tomllib.loads(source.text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        advice = "; write paths with /" * bool(re.search(r"Unescaped|hex value", str(error)))
        advice += "; it holds a no-break space, which is no space to TOML" * ("\u00a0" in source.text)
        raise HoldsupError(f"{source.name} is not valid TOML: {error}{advice}") from error
    tools = document.get("tool")
    if isinstance(tools, dict) and "holdsup" in tools:
        document = tools["holdsup"]
    elif is_shared:
        document = {}
    return document


def _validate(settings: Mapping[str, Any], name: str, rules: Collection[str]) -> None:
    if settings == {}:  # Nothing to check is not worth importing the validator for.
        return
    from jsonschema import Draft202012Validator

    schema = json.loads(files(__package__).joinpath("config.schema.json").read_text(encoding="utf-8"))
    errors = Draft202012Validator(schema).iter_errors(settings)
    # A misspelt key also leaves a required one missing, and is the more useful of the two to hear of.
    for error in sorted(errors, key=lambda error: error.validator != "additionalProperties")[:1]:
        where = ".".join(map(str, error.absolute_path))
        if error.validator == "additionalProperties":
            known = error.schema["properties"]
            key = next(key for key in error.instance if key not in known)
            raise HoldsupError(
                f'{name}: unknown key "{key}"{f" in {where}" * bool(where)}; {_advice(key, known)}'
            )
        problem = "it needs words" if error.validator == "pattern" else error.message
        raise HoldsupError(f"{name}: {where or 'the settings'}: {problem}")
    for rule in (*settings.get("severity", ()), *(waiver["rule"] for waiver in settings.get("waivers", ()))):
        if rule not in rules and rule not in RETIRED:
            raise HoldsupError(f'{name}: no rule is named "{rule}"; {_advice(rule, rules)}')


def _advice(word: str, known: Iterable[str]) -> str:
    known = list(known)
    if close := get_close_matches(word.lower(), known, 1):
        return f'did you mean "{close[0]}"?'
    return f"the choices are {', '.join(known)}" if len(known) < 12 else "`holdsup explain` lists them"


def _config(settings: Mapping[str, Any], source: Source, root: Path, *, is_imposed: bool) -> Config:
    papers, results = (_paths(settings.get(key, ())) for key in ("paper", "results"))
    for path in () if is_imposed else (*papers, *results):
        if not Folder(root).holds(root / path):
            raise HoldsupError(
                f"{source.name} names {path}, outside the package; only --paper, --results or --config may"
            )
    return Config(
        file=source.name,
        is_imposed=is_imposed,
        papers=tuple(Path(glob.escape(str(root.absolute()))) / path for path in papers),
        results=tuple(root.absolute() / path for path in results),
        names=settings.get("names", {}),
        directions={
            name: 1 if way == "higher" else -1 for name, way in settings.get("directions", {}).items()
        },
        severities={
            rule: None if level == "off" else Severity(level)
            for rule, level in settings.get("severity", {}).items()
        },
        min_checked=settings.get("min_checked", 0),
        exemptions=tuple(_exemptions(settings.get("waivers", ()), source)),
    )


def _paths(given: str | Iterable[str]) -> list[Path]:
    """A file that was written on Windows means the same everywhere."""
    paths = [given] if isinstance(given, str) else given
    return [Path(path.replace("\0", "").replace("\\", "/")) for path in paths]


def _exemptions(waivers: Iterable[Mapping[str, str]], source: Source) -> Iterator[Exemption]:
    headings = (match.span() for match in _WAIVER_HEADING.finditer(source.text))
    for stated in waivers:
        waiver = Waiver(stated["rule"], stated["reason"], source.locate(*next(headings, (0, 1))))
        texts = (stated["text"],) if stated.get("text") else ()
        yield Exemption(waiver, stated.get("file", ""), (), texts, stated.get("fingerprint", ""))
