"""Other names for runs, from notes and plotting scripts. They help to find a source, and are no evidence."""

import re
from collections import defaultdict
from collections.abc import Iterable

from holdsup.audit.folder import Folder
from holdsup.audit.words import tokens_of
from holdsup.core.errors import DamagedFileError

LARGEST_NOTES = 300_000
_HEADING = re.compile(r"^[#*\s-]*`?([\w .-]{2,40}?)`?\**\s*(?::|—|–| - )\**\s*([^\n{}]{2,90})$", re.MULTILINE)
_LABEL = re.compile(r"""["']([\w.-]{2,40})["']\s*:\s*r?["']([^"'\n#]{2,60})["']""")

Aliases = dict[str, list[str]]


def find_aliases(folder: Folder, run_names: Iterable[str]) -> Aliases:
    """Lines such as `## Run 2: Wider layers` in notes, and `"run_2": "Wider"` in scripts."""
    spelt: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for name in run_names:
        spelt[tokens_of(name)].append(name)
    aliases: Aliases = defaultdict(list)
    for path in folder.files:
        is_notes = path.suffix in (".txt", ".md") and re.search("note|readme", path.stem, re.IGNORECASE)
        is_plotting = path.suffix == ".py" and re.search("plot|fig|vis|table", path.stem)
        if not (is_notes or is_plotting) or path.stat().st_size > LARGEST_NOTES:
            continue
        try:
            text = folder.read(path).text
        except DamagedFileError:
            continue  # Only hints are lost, and no claim is judged by a hint alone.
        for match in (_HEADING if is_notes else _LABEL).finditer(text):
            if is_plotting or match[0].lstrip().startswith("#") or "`" in match[0]:
                for name in spelt.get(tokens_of(match[1]), ()):
                    aliases[name].append(match[2].strip())
    return dict(aliases)
