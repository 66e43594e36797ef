"""Reverse five known patterns in a real table, and see whether a run follows the data.

KNOWN is JSON: {"TABLE.csv": {"group": COLUMN, "patterns": [{"name", "columns", "level"}]}}, beside the table.
The first five that a run on the real table states with a direction are reversed.
"""

import argparse
import json
from pathlib import Path

import pandas as pd
from discovery_tables import columns_of, new_folder

from holdsup import discover


def stating(claims, pattern):
    """The supported claims that give the pattern a direction."""
    return [
        claim
        for claim in claims
        if claim["status"] == "supported"
        and claim["test"] in ("spearman", "cliffs_delta")
        and columns_of(claim) == set(pattern["columns"])
        and ("level" not in pattern or pattern["level"] in claim["levels"])
    ]


def reverse(table, claim):
    """Mirror a level's values: around their own middle for a trend, and around the others' for a shift."""
    (y,), category = claim["y"], (claim["given"] or claim["x"])[0]
    inside = table[category] == claim["levels"][0]
    if table[category].nunique() == 2 and not claim["given"]:
        table[y] = table[y].max() - table[y]
    else:
        table.loc[inside, y] = (
            2 * table.loc[inside if claim["given"] else ~inside, y].median() - table.loc[inside, y]
        )


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("table", type=Path)
    parser.add_argument("known", type=Path)
    options = parser.parse_args()
    about, table = json.loads(options.known.read_text())[options.table.name], pd.read_csv(options.table)
    before = discover(table, new_folder(), group=about.get("group")).claims
    chosen = [(pattern, found[0]) for pattern in about["patterns"] if (found := stating(before, pattern))][:5]
    for _, claim in chosen:
        reverse(table, claim)
    after = discover(table, new_folder(), group=about.get("group")).claims
    for pattern, claim in chosen:
        signs = {each["sign"] for each in stating(after, pattern) if each["levels"] == claim["levels"]}
        print(f"reversed: {-claim['sign'] in signs}, original: {claim['sign'] in signs}: {pattern['name']}")


if __name__ == "__main__":
    main()
