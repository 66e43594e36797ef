"""What images and graphs add to a run's report."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Drawing:
    title: str
    file: str
    #: Made by a template that escapes the user's text.
    svg: str


@dataclass(frozen=True, slots=True)
class Section:
    title: str
    paragraphs: tuple[str, ...]
    drawings: tuple[Drawing, ...] = ()
    heads: tuple[str, ...] = ()
    rows: tuple[tuple[str, ...], ...] = ()
    #: Further files of the run, each a name and its text.
    files: tuple[tuple[str, str], ...] = ()
