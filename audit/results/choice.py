"""Which reader each file of a package gets, and which files are passed over unopened."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path, PurePosixPath

from holdsup.audit.folder import LARGEST_FILE, Folder
from holdsup.audit.report import NotChecked
from holdsup.audit.results.documents import Document
from holdsup.audit.results.formats import PICKLED, Reader, reader_for

#: A file in a folder of data is still read up to this size, since some keep their results there.
LARGEST_AMONG_DATA = 2**20
_DATA_FOLDER = re.compile(r"(?:^|/)(?:(?:raw_)?data|datasets?|corpus|corpora)/", re.IGNORECASE)
_RESULTS = re.compile(r"result|metric|score|summary|output|(?<![a-z])(?:logs?|runs?)(?![a-z])", re.IGNORECASE)
_OF_A_MODEL = re.compile(
    r"(?:tokenizer(?:_config)?|vocab|added_tokens|special_tokens_map|.+\.(?:safetensors|bin)\.index)\.json"
    r"|(?:.*[_.-])?(?:checkpoint|ckpt|weights|embeddings?)(?:[_.-]?\d+)?\.(?:np[yz]|pkl|pickle|h5)"
)
_MLFLOW_RUN = re.compile(r"(?:^|/)\d+/[0-9a-f]{32}/")
_WANDB_RUN = re.compile(r"(?:^|/)(?:offline-)?run-\d{8}_\d{6}-\w+/")
_WANDB_OWN = re.compile(r"wandb-metadata\.json|debug[\w-]*\.log|conda-environment\.yaml|wandb-events\.jsonl")
_TRAINER_STATE = re.compile(r"(.*?)(?:checkpoint-(\d{1,12})/)?trainer_state\.json")
_UNREAD = dict.fromkeys((".pkl", ".pickle", ".joblib"), PICKLED) | dict.fromkeys(
    (".xls", ".ods", ".h5", ".hdf5", ".feather", ".mat", ".rds"), "files of this format are not read"
)


@dataclass(frozen=True, slots=True)
class Opener:
    """A reader that opens the file itself, as it is not text or needs the files around it."""

    #: It is imported when a file needs it, which in most packages is never.
    module: str
    function: str

    def read(self, folder: Folder, path: Path, into: Document) -> None:
        getattr(import_module(f"{__package__}.{self.module}"), self.function)(folder, path, into)


_OPENERS = {
    **dict.fromkeys((".npy", ".npz"), Opener("arrays", "read_arrays")),
    **dict.fromkeys((".parquet", ".pq"), Opener("sheets", "read_parquet")),
    **dict.fromkeys((".xlsx", ".xlsm"), Opener("sheets", "read_workbook")),
    **dict.fromkeys((".db", ".sqlite", ".sqlite3"), Opener("trackers.mlflow", "read_database")),
    ".wandb": Opener("trackers.wandb", "read_wandb"),
}


def choose_readers(paths: Mapping[str, Path]) -> tuple[dict[str, Reader | Opener], list[NotChecked]]:
    readers, skipped, data = {}, [], []
    repeated = _repeated_elsewhere(paths)
    for name, path in paths.items():
        if name in repeated or _OF_A_MODEL.fullmatch(path.name.lower()) or path.name.startswith("~$"):
            continue
        if reason := _UNREAD.get(path.suffix.lower()):
            skipped.append(NotChecked(name, reason))
        elif reader := _reader(name, path):
            size = path.stat().st_size
            if size > LARGEST_AMONG_DATA and _is_among_data(name):
                data.append(name)
            elif size > LARGEST_FILE:
                skipped.append(NotChecked(name, f"it is larger than {LARGEST_FILE >> 20} MiB"))
            else:
                readers[name] = reader
    if data:
        others = f", like {len(data) - 1} more" * (len(data) > 1)
        reason = f"it is taken for a data set{others}; results belong in a folder of another name"
        skipped.append(NotChecked(data[0], reason, is_remark=True))
    return readers, skipped


def _is_among_data(name: str) -> bool:
    """What lies outside the package was named by the user as results."""
    return bool(_DATA_FOLDER.search(name)) and not name.startswith("../") and not _RESULTS.search(name)


def _reader(name: str, path: Path) -> Reader | Opener | None:
    if run := _MLFLOW_RUN.search(path.as_posix()):
        inside = path.as_posix()[run.end() :]
        if inside == "meta.yaml" or inside.startswith("metrics/"):
            return Opener("trackers.mlflow", "read_run_file")
        if not inside.startswith("artifacts/"):
            return None
    if _WANDB_OWN.fullmatch(path.name) and "wandb" in name:
        return None
    if ".tfevents." in path.name:
        return Opener("trackers.tensorboard", "read_events")
    if path.name == "trainer_state.json":
        from holdsup.audit.results.trackers.trainer import read_trainer_state

        return read_trainer_state
    return _OPENERS.get(path.suffix.lower()) or reader_for(name)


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
