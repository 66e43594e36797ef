"""Held-out validation for anyone's scientist."""

import copy
import hashlib
import json
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from holdsup.audit.discoveries.engine import Retest, report_retest
from holdsup.audit.discoveries.listing import Listing
from holdsup.audit.folder import Folder, Source
from holdsup.audit.report import Report
from holdsup.checks import RETEST_RULES
from holdsup.core.errors import HoldsupError
from holdsup.core.study.dates import DateOrder
from holdsup.core.study.hypothesis import UntestableError
from holdsup.core.study.ledger import note_opening
from holdsup.core.study.loading import Data, Loaded, as_frame, load_table, name_of
from holdsup.core.study.splits import fingerprint_of, split, whole_sample
from holdsup.core.study.structure import Structure
from holdsup.core.study.structure.describing import describe, unusable
from holdsup.core.study.structure.finding import Declared, find_structure
from holdsup.core.study.structure.missing import find_codes, without_codes
from holdsup.core.study.table import Sample
from holdsup.discovery.tables.foreign import check_schema, hypothesis_of, retest

if TYPE_CHECKING:
    import pandas as pd


def validate_claims(
    claims: str | PathLike[str],
    data: Data,
    *,
    train: "Data | None" = None,
    group: str | None = None,
    time: str | None = None,
    place: Sequence[str] = (),
    independent: bool = False,
    keep_codes: bool = False,
    dates: DateOrder | None = None,
) -> Report:
    """Test the claims in a JSON file on held-out rows, given as a DataFrame or a file.

    `train` is the data that the claims came from. Tests that fit a peak, a turning point or a model do so
    there, or else on half of the held-out rows. Raises `HoldsupError` when a file cannot be read.
    """
    path = Path(claims)
    if not path.is_file():
        raise HoldsupError(f"no such file: {path}")
    folder = Folder(path.parent)
    listing = Listing(folder.read(path))
    check_schema(listing.document, path.name)
    loaded = load_table(data, dates)
    structure, warnings = _structure(loaded, Declared(group, time, place, independent, keep_codes))
    training = None
    if train is not None:
        table = load_table(train, dates).table
        is_alike = set(loaded.table.names) <= set(table.names)
        table = table if keep_codes else without_codes(table, find_codes(table))
        training = whole_sample(table, structure) if is_alike else Sample(table)
    about = name_of(data), fingerprint_of(loaded.table), warnings
    return _retest(folder, listing, whole_sample(loaded.table, structure), training, *about)


class Holdout:
    """A sealed part of a table, for use inside your own loop.

    Explore `exploration`, `register` each claim, and `open` the seal once. The sealed rows are those that
    `holdsup discover` would seal. They are in this process's memory, so run untrusted code elsewhere.
    """

    def __init__(
        self,
        data: Data,
        *,
        group: str | None = None,
        time: str | None = None,
        place: Sequence[str] = (),
        independent: bool = False,
        keep_codes: bool = False,
        dates: DateOrder | None = None,
    ) -> None:
        loaded = load_table(data, dates)
        structure, warnings = _structure(loaded, Declared(group, time, place, independent, keep_codes))
        self._splits = split(loaded.table, structure)
        self._name = name_of(data)
        self._claims: list[dict[str, Any]] = []
        self._is_open = False
        frame = (
            as_frame(without_codes(loaded.table, structure.missing_codes))
            if isinstance(data, str | PathLike)
            else data
        )
        self.exploration: pd.DataFrame = frame.loc[~self._splits.is_sealed].copy()
        #: What was left out, how the rows depend on one another, and what was done about it.
        self.warnings = warnings

    def register(self, claim: Mapping[str, Any] | None = None, /, **fields: Any) -> None:
        """Add a claim, with the fields of the schema for claims. A malformed one is refused at once."""
        self._refuse_if_open()
        stated = copy.deepcopy({**(claim or {}), **fields})
        check_schema({"claims": [stated]}, "the claim")
        try:
            hypothesis_of(stated, self._splits.exploration.table)
        except UntestableError as error:
            raise HoldsupError(f"the claim cannot be tested: {error}") from error
        self._claims.append(stated)

    def open(self) -> Report:
        """Test the registered claims on the sealed rows. The report lists them in the order registered."""
        self._refuse_if_open()
        listing = Listing(
            Source("registered claims", json.dumps({"claims": self._claims}, indent=1, default=str))
        )
        splits = self._splits
        about = self._name, splits.fingerprint, self.warnings
        self._is_open = bool(self._claims)
        return _retest(Folder(Path()), listing, splits.sealed, splits.exploration, *about)

    def _refuse_if_open(self) -> None:
        if self._is_open:
            raise HoldsupError("the seal has been opened; further claims need new data")


def _structure(loaded: Loaded, declared: Declared) -> tuple[Structure, tuple[str, ...]]:
    structure = find_structure(loaded.table, declared)
    return structure, (*loaded.warnings, *unusable(loaded.table, structure), *describe(structure, declared))


def _retest(
    folder: Folder,
    listing: Listing,
    held_out: Sample,
    training: Sample | None,
    data_name: str,
    fingerprint: str,
    warnings: tuple[str, ...],
) -> Report:
    listed = enumerate(listing.document["claims"])
    claims = {n: claim for n, claim in listed if claim.get("status", "supported") == "supported"}
    if not claims:
        raise HoldsupError(f"there is no claim to test in {listing.source.name}")
    asked = hashlib.sha256(json.dumps(list(claims.values()), sort_keys=True).encode()).hexdigest()
    opening = note_opening(fingerprint, f"validation {asked[:16]}")
    places = (listing.place("claims", n, "statement") for n in claims)
    trials = tuple(zip(retest(claims, held_out, training), places, strict=True))
    return report_retest(
        folder, Retest(listing.source.name, data_name, trials, opening, warnings), RETEST_RULES
    )
