"""How often `holdsup improve` claims a gain when its ideas only change the random stream.

Each run has new labels. A guess is right with a chance that its stream draws once, as an initialisation
would, so a lucky stream is lucky on both splits. Of the ideas, two take another stream and one pins its seed.
"""

import argparse
import json
import os
import random
import sys
import tempfile
from collections import Counter
from pathlib import Path

from holdsup import improve_baseline

MOST_FALSE_GAINS = 0.05
MODEL = """import json, random
def guesses(seed, split):
    stream = random.Random(STREAM)
    skill = stream.gauss(0.7, 0.03)
    return [x if stream.random() < skill else 1 - x for x in json.load(open(f"data/{split}.json"))]
"""
SCORE = "sum(a == b for a, b in zip(predictions, labels)) / len(labels)"
FILES = {
    "baseline.py": "from model import guesses\ndef predict(seed, split, _): return guesses(seed, split)\n",
    "evaluate.py": "import json\ndef evaluate(predictions, seed, split):\n"
    f"    labels = json.load(open(f'hidden/{{split}}.json'))\n    return {{'accuracy': {SCORE}}}\n",
    "train.py": "import json, sys\nfrom model import guesses\npredictions = guesses(*sys.argv[1:])\n"
    f"labels = json.load(open(f'hidden/{{sys.argv[2]}}.json'))\nprint('accuracy:', {SCORE})\n",
}
PROTOCOLS = {
    "predict and evaluate": None,
    "command with a split": "python train.py {seed} {split}",
    "command with fresh seeds": "python train.py {seed} validation",
}


class DecidedError(Exception):
    """Nothing beat the baseline, and the paper would only say so."""


def result_of(number: int, command: str | None, seeds: int, folder: Path) -> str:
    draw = random.Random(f"{number} {command}")
    streams = [f"f'{draw.random()} {{seed}}'" for _ in range(3)] + [str(draw.random())]
    files = {f"project/{name}": text for name, text in FILES.items()}
    files["project/model.py"] = MODEL.replace("STREAM", streams[0])
    for split in ("validation", "test"):
        inputs = [draw.randrange(2) for _ in range(150)]
        files[f"project/data/{split}.json"] = json.dumps(inputs)
        files[f"project/hidden/{split}.json"] = json.dumps([x ^ (draw.random() < 0.2) for x in inputs])
    lines = MODEL.splitlines()
    for name, stream in zip("abc", streams[1:], strict=True):
        old, new = (lines[2].replace("STREAM", each) for each in (streams[0], stream))
        hunk = f"@@ -2,3 +2,3 @@\n {lines[1]}\n-{old}\n+{new}\n {lines[3]}\n"
        files[f"ideas/{name}.patch"] = f"--- a/model.py\n+++ b/model.py\n{hunk}"
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    said = []

    def progress(message: str) -> None:
        said.append(message)
        if message.endswith(("'failed'", "'rejected'")):
            sys.exit(f"an idea was not measured: {message}")
        if message.startswith("Writing") and not any(line.endswith("'gain'") for line in said):
            raise DecidedError

    options = {"run": command, "metric": "accuracy", "higher_is_better": True, "seeds": seeds, "nodes": 1}
    try:
        ideas, out = folder / "ideas", folder / "out"
        return improve_baseline(
            folder / "project", out, ideas=ideas, online=False, progress=progress, **options
        ).result
    except DecidedError:
        return "no gain"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=100, help="in each protocol")
    parser.add_argument("--seeds", type=int, default=3)
    options, worst = parser.parse_args(), 0
    for name, command in PROTOCOLS.items():
        results: Counter[str] = Counter()
        for number in range(options.runs):
            with tempfile.TemporaryDirectory() as folder:
                os.environ["XDG_STATE_HOME"] = folder  # Keeps the user's ledger of test sets clean.
                results[result_of(number, command, options.seeds, Path(folder))] += 1
        counts = ", ".join(f"{results[each]} {each}" for each in ("improved", "not confirmed", "no gain"))
        print(f"{name}: {counts}", flush=True)
        worst = max(worst, results["improved"])
    if worst > MOST_FALSE_GAINS * options.runs:
        sys.exit(f"more than {MOST_FALSE_GAINS:.0%} of the runs claimed a gain")


if __name__ == "__main__":
    main()
