"""Copy labelled packages with many more logged values, to see whether wrong numbers then match by luck.

Each JSON result file gets copies under other runs' names, in which every fraction has moved by up to a fifth.
Give the new folder to the scorer as its corpus.
"""

import argparse
import json
import random
import shutil
from contextlib import suppress
from pathlib import Path


def moved(data: object, draw: random.Random) -> object:
    if isinstance(data, dict):
        return {key: moved(value, draw) for key, value in data.items()}
    if isinstance(data, list):
        return [moved(value, draw) for value in data]
    return data * draw.uniform(0.8, 1.2) if isinstance(data, float) and not data.is_integer() else data


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("into", type=Path)
    parser.add_argument("--times", type=int, default=100)
    options = parser.parse_args()
    shutil.copytree(options.corpus, options.into, copy_function=shutil.copyfile)
    draw = random.Random(0)
    for package in sorted(options.into.glob("*/package")):
        package.chmod(0o755)
        for file in sorted(package.rglob("*.json")):
            with suppress(ValueError):
                data = json.loads(file.read_text(encoding="utf-8"))
                for copy in range(options.times):
                    run = "sweep" + "".join("bcdfghjklm"[int(digit)] + "u" for digit in f"{copy:03}")
                    decoy = package / run / file.relative_to(package)
                    decoy.parent.mkdir(parents=True, exist_ok=True)
                    decoy.write_text(json.dumps(moved(data, draw)), encoding="utf-8")


if __name__ == "__main__":
    main()
