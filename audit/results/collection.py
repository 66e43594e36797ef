"""Read every result file of a package."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from holdsup.audit.folder import Damage, Folder
from holdsup.audit.report import Location, NotChecked
from holdsup.audit.results.aliases import Aliases, find_aliases
from holdsup.audit.results.facts import Fact, Failure
from holdsup.audit.results.flattening import Flattener
from holdsup.audit.results.formats import UNREAD, Reader, read_log, read_text_file, reader_for
from holdsup.audit.results.logs import is_transcript
from holdsup.audit.results.means import with_means
from holdsup.audit.results.naming import Naming, name_files
from holdsup.audit.vocabulary import CONFIGURATIONS
from holdsup.audit.words import meaning_of
from holdsup.core.errors import DamagedFileError

MOST_FACTS = 300_000
#: With more characters of prose than this for each number, a file is a plan, a review or a data set.
MOST_PROSE = 150


@dataclass(frozen=True, slots=True, eq=False)
class Results:
    files: tuple[str, ...]
    facts: tuple[Fact, ...]
    aliases: Aliases
    failures: tuple[Failure, ...]
    damage: tuple[Damage, ...]
    not_checked: tuple[NotChecked, ...]


def read_results(folder: Folder, elsewhere: Sequence[Path] = ()) -> Results:
    paths = {
        path.resolve(): path for path in (*folder.files, *(p for top in elsewhere for p in folder.walk(top)))
    }
    by_name = {folder.name_of(path): path for path in paths.values()}
    readers = {name: reader for name in by_name if (reader := reader_for(name))}
    namings = _without_shared_folders(name_files(readers))
    skipped = [
        NotChecked(name, "files of this format are not read")
        for name in by_name
        if Path(name).suffix in UNREAD
    ]
    read: dict[str, Flattener] = {}
    damage, count = [], 0
    for name in sorted(readers, key=lambda name: by_name[name].stat().st_size):
        if count > MOST_FACTS:
            skipped.append(NotChecked(name, f"smaller files already hold {MOST_FACTS:,} values"))
            continue
        read[name] = into = Flattener(name)
        try:
            if reason := _read(folder, by_name[name], readers[name], namings[name], into):
                skipped.append(NotChecked(name, reason))
        except DamagedFileError as error:
            damage.append(
                Damage(Location(name, error.line, error.column, error.line, error.column + 1), str(error))
            )
        count += len(into.facts)
    kept = [read[name] for name in sorted(read) if _holds_results(read[name])]
    facts = with_means(_with_configurations(kept))
    return Results(
        files=tuple(file.file for file in kept),
        facts=tuple(facts),
        aliases=find_aliases(folder, dict.fromkeys(name for fact in facts for name in fact.names[:-1])),
        failures=tuple(failure for name in sorted(read) for failure in read[name].failures),
        damage=tuple(sorted(damage, key=lambda item: item.location)),
        not_checked=tuple(skipped),
    )


def _read(folder: Folder, path: Path, reader: Reader, naming: Naming, into: Flattener) -> str | None:
    """Read the file, or say why it is not evidence."""
    text = folder.read(path).text
    if text.strip() in ("", "{}", "[]"):
        into.failures.append(Failure(naming.names, into.file, "its result file is empty"))
    elif text.startswith("version https://git-lfs"):
        return "it is a Git LFS pointer; run `git lfs pull`"
    elif reader in (read_log, read_text_file) and is_transcript(text):
        return None if "This is " in text[:200] else "it is an agent's transcript, which is not evidence"
    else:
        reader(text, naming, into)
    return None


def _holds_results(file: Flattener) -> bool:
    measured = sum(not fact.value.is_integer() and not fact.derivation for fact in file.facts)
    return bool(file.facts) and file.prose <= MOST_PROSE * (len(file.facts) / 10 + 10 * measured)


def _without_shared_folders(namings: dict[str, Naming]) -> dict[str, Naming]:
    """Folders above every file, such as the way to `--results`, tell no run from another."""
    paths = [naming.names for naming in namings.values()]
    shared = 0
    while paths and all(len(path) > shared + 1 and path[shared] == paths[0][shared] for path in paths):
        shared += 1
    return {file: replace(naming, names=naming.names[shared:]) for file, naming in namings.items()}


def _with_configurations(files: Iterable[Flattener]) -> list[Fact]:
    """A configuration file names the results in its folder."""
    files = list(files)
    hints: dict[PurePosixPath, tuple[str, ...]] = defaultdict(tuple)
    for file in files:
        path = PurePosixPath(file.file)
        if meaning_of(path.stem) & CONFIGURATIONS:
            hints[path.parent] += file.facts[0].hints
    facts = []
    for file in files:
        extra = hints.get(PurePosixPath(file.file).parent)
        facts += [replace(fact, hints=(*fact.hints, *extra)) for fact in file.facts] if extra else file.facts
    return facts
