"""`setting` and `calls`: how a source reaches the code of a package, which is traced and never run."""

from collections.abc import Iterator, Sequence

from holdsup.audit.code.questions.settings import calls_of, read_settings
from holdsup.audit.code.reading import read_code
from holdsup.audit.folder import Folder
from holdsup.audit.sources.language import SourceError
from holdsup.audit.sources.values import Value

PROGRAMS = (".py", ".ipynb", ".sh", ".sbatch", ".slurm")


def settings_in(folder: Folder, file: str, name: str, names: dict[str, object]) -> Iterator[Value]:
    """Filters tell settings of one name apart by `function`, `line` and `column`."""
    for each in folder.parsed(read_settings).get(file, ()):
        if each.name == name:
            place = {"function": each.function, "line": each.location.line, "column": each.location.column}
            yield Value(each.value, names, (place,), file, f"/{each.location.line}/{name}")


def no_such_setting(folder: Folder, file: str, name: str) -> str:
    known = sorted({each.name for each in folder.parsed(read_settings).get(file, ())})
    return f'the code that runs in {file} passes on no number named "{name}"' + (
        f"; it has {', '.join(known[:30])}" * bool(known)
    )


def is_called(folder: Folder, files: Sequence[str], name: str) -> Value:
    """A test: whether code that can run in these files calls the function or class."""
    code = folder.parsed(read_code)
    if not {module.name for module in code.modules}.intersection(files):
        raise SourceError(f"{files[0]} is no Python that could be read")
    places = sorted(place for place in calls_of(code, name) if place.file in files)
    sites = tuple(Value(1.0, file=place.file, pointer=f"/{place.line}/{name}") for place in places)
    return Value(float(bool(sites)), parts=sites)
