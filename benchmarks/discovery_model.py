"""A model or an agent as proposer, beside the builtin one with as many hypotheses, on the same sealed rows.

A table is a file, `planted` or `noise`. Their names mean nothing, so of these the proposer is sent 300 rows.
"""

import argparse
from pathlib import Path

import numpy as np
from discovery_tables import columns_of, new_folder, planted

from holdsup import discover


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table")
    parser.add_argument("--model")
    parser.add_argument("--agent")
    parser.add_argument("--iterations", type=int, default=10)
    parser.add_argument("--no-reflect", dest="reflect", action="store_false")
    parser.add_argument("--out", type=Path, help="keep the model's run here")
    options = parser.parse_args()
    data, patterns, rows = options.table, None, 10
    if data in ("planted", "noise"):
        (data, patterns), rows = planted(0, 2000, 30), 300
    if options.table == "noise":
        rng = np.random.default_rng(0)
        data, patterns = data.apply(lambda column: rng.permutation(column.to_numpy())), []
    search = {"iterations": options.iterations, "reflect": options.reflect}
    asked = {"model": options.model, "agent": options.agent, "sample_rows": rows}
    runs = {
        "model": discover(data, options.out or new_folder(), **search, **asked),
        "builtin": discover(data, new_folder(), **search),
    }
    for name, run in runs.items():
        said = f"{name}: {len(run.discoveries)} of {len(run.trials)} held, in {len(run.themes)} themes"
        if patterns is not None:
            held = [columns_of(claim) for claim in run.claims if claim["status"] == "supported"]
            false = sum(not any(columns <= pattern for pattern in patterns) for columns in held)
            said += (
                f"; {sum(pattern in held for pattern in patterns)} of {len(patterns)} patterns; {false} false"
            )
        print(said, *(theme.lead.headline or theme.lead.statement for theme in run.themes[:10]), sep="\n  ")


if __name__ == "__main__":
    main()
