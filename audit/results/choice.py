"""Which reader each file of a package gets, and which files are passed over unopened."""

import re
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from holdsup.audit.folder import LARGEST_FILE
from holdsup.audit.report import NotChecked
from holdsup.audit.results.formats import Format, format_of
from holdsup.audit.results.formats.arrays import PICKLED
from holdsup.audit.results.formats.trackers.wandb import RUN_FOLDER
from holdsup.core.files import unpacked_size

#: A file in a folder of data is still read up to this size, since some keep their results there.
LARGEST_AMONG_DATA = 2**20
_DATA_FOLDER = re.compile(r"(?:^|/)(?:(?:raw_)?data|datasets?|corpus|corpora)/", re.IGNORECASE)
_RESULTS = re.compile(r"result|metric|score|summary|output|(?<![a-z])(?:logs?|runs?)(?![a-z])", re.IGNORECASE)
_OF_A_MODEL = re.compile(
    r"(?:tokenizer(?:_config)?|vocab|added_tokens|special_tokens_map|.+\.(?:safetensors|bin)\.index)\.json"
    r"|(?:.*[_.-])?(?:checkpoint|ckpt|weights|embeddings?)(?:[_.-]?\d+)?\.(?:np[yz]|pkl|pickle|h5)"
)
_MLFLOW_RUN = re.compile(r"(?:^|/)\d+/[0-9a-f]{32}/")
_MLFLOW_RESULTS = ("meta.yaml", "metrics/", "artifacts/")
_WANDB_RUN = re.compile(f"(?:^|/){RUN_FOLDER}")
_WANDB_OWN = re.compile(r"wandb-metadata\.json|debug[\w-]*\.log|conda-environment\.yaml|wandb-events\.jsonl")
_LOG_NAMES = re.compile(r"log|out|result|metric|score|eval|train|test|bench|stat|summary|run", re.IGNORECASE)
_NOT_LOGS = re.compile(
    r"note|readme|requirements|licen[cs]e|review|prompt|idea|plan|vocab|merges", re.IGNORECASE
)
_TRAINER_STATE = re.compile(r"(.*?)(?:checkpoint-(\d{1,12})/)?trainer_state\.json")
_PACKED = (".gz", ".bz2", ".xz", ".zst", ".zip")
_UNREAD = dict.fromkeys((".pkl", ".pickle", ".joblib"), PICKLED) | dict.fromkeys(
    (".xls", ".ods", ".h5", ".hdf5", ".feather", ".mat", ".rds"), "files of this format are not read"
)


def choose_readers(paths: Mapping[str, Path]) -> tuple[dict[str, Format], list[NotChecked]]:
    readers, skipped, data = {}, [], []
    repeated = _repeated_elsewhere(paths)
    for name, path in paths.items():
        if name in repeated or _OF_A_MODEL.fullmatch(path.name.lower()) or path.name.startswith("~$"):
            continue
        if reason := _UNREAD.get(path.suffix.lower()):
            skipped.append(NotChecked(name, reason))
        elif reader := _reader(name, path):
            size = unpacked_size(path, LARGEST_FILE) if reader.cost else 0
            if size > LARGEST_AMONG_DATA and _is_among_data(name):
                data.append(name)
            elif size > LARGEST_FILE:
                skipped.append(NotChecked(name, f"it is larger than {LARGEST_FILE >> 20} MiB"))
            else:
                readers[name] = reader
        elif path.suffix.lower() in _PACKED and _reader(name, path.with_suffix("")):
            skipped.append(NotChecked(name, "of packed files, only text packed with gzip is read"))
    if data:
        others = f", like {len(data) - 1} more" * (len(data) > 1)
        reason = f"it is taken for a data set{others}; results belong in a folder of another name"
        skipped.append(NotChecked(data[0], reason, is_remark=True))
    return readers, skipped


def _is_among_data(name: str) -> bool:
    """What lies outside the package was named by the user as results."""
    return bool(_DATA_FOLDER.search(name)) and not name.startswith("../") and not _RESULTS.search(name)


def is_bookkeeping(name: str) -> bool:
    """A tracker's record of itself."""
    return "wandb" in name and bool(_WANDB_OWN.fullmatch(name.rpartition("/")[2]))


def _reader(name: str, path: Path) -> Format | None:
    spelt = path.absolute().as_posix()
    if (run := _MLFLOW_RUN.search(spelt)) and not spelt.startswith(_MLFLOW_RESULTS, run.end()):
        return None
    is_words = ".txt" in path.name.lower() and (_NOT_LOGS.search(path.name) or not _LOG_NAMES.search(name))
    return None if is_words or is_bookkeeping(name) else format_of(spelt)


def _repeated_elsewhere(paths: Mapping[str, Path]) -> set[str]:
    """Files whose values another file holds too, which would pass for further runs."""
    repeated, states = set(), dict[str, list[tuple[float, str]]]()
    for name in paths:
        if state := _TRAINER_STATE.fullmatch(name):
            states.setdefault(state[1], []).append((float(state[2] or "inf"), name))
        elif name.endswith(".wandb") and _WANDB_RUN.search(name):
            files = PurePosixPath(name).parent / "files"
            repeated |= {
                str(files / own) for own in ("wandb-summary.json", "wandb-history.jsonl", "config.yaml")
            }
        elif name.endswith("/meta.yaml") and (run := _MLFLOW_RUN.search(name)):
            # The experiment's own file holds only its name, which its runs read.
            repeated.add(f"{name[: run.end() - 33]}meta.yaml")
    return repeated | {name for saved in states.values() for _, name in sorted(saved)[:-1]}
