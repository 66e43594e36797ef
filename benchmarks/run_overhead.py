"""Time numeric programs with and without `holdsup run`, as whole processes in a git repository."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

WORKLOADS = {
    "matrix products": """
import numpy as np
def step(weights, inputs):
    return np.tanh(inputs @ weights)
random = np.random.default_rng(0)
weights, inputs = random.normal(size=(2, 600, 600))
for _ in range(500):
    inputs = step(weights, inputs)
""",
    "small-batch descent": """
import numpy as np
def predict(weights, batch):
    return 1 / (1 + np.exp(-batch @ weights))
def gradient(weights, batch, labels):
    return batch.T @ (predict(weights, batch) - labels) / len(labels)
random = np.random.default_rng(0)
batch, labels, weights = random.normal(size=(32, 20)), random.integers(0, 2, 32), np.zeros(20)
for _ in range(500_000):
    weights -= 0.01 * gradient(weights, batch, labels)
""",
    "plain Python calls": """
def slope(x):
    return x - x * x * x
def advance(x):
    return x + 1e-3 * slope(x)
def integrate(x):
    for _ in range(30_000_000):
        x = advance(x)
integrate(0.1)
""",
    "nothing": "",
}


def timed(command: list[str], folder: str) -> tuple[float, float]:
    """Seconds by the clock, and of processor time, which other work on the machine disturbs less."""
    # Bytecode is cached, as it is for an installed copy.
    environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1", "PYTHONDONTWRITEBYTECODE": ""}
    start, before = time.perf_counter(), os.times()
    subprocess.run(command, cwd=folder, check=True, env=environment)
    clock, after = time.perf_counter() - start, os.times()
    return clock, after.children_user + after.children_system - before.children_user - before.children_system


def compare(program: str, python: str, rounds: int) -> list[str]:
    plain = [python, "work.py"]
    recording = [sys.executable, "-m", "holdsup", "run", "--"]
    author = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@localhost"]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "work.py").write_text(program)
        for step in (["init", "-q"], ["add", "."], [*author, "commit", "-qm", "Add the workload"]):
            subprocess.run(["git", *step], cwd=folder, check=True)
        timed([*recording, python, "-c", "import numpy"], folder)
        pairs = [(timed(plain, folder), timed([*recording, *plain], folder)) for _ in range(rounds)]
    cells = [f"{median(alone[0] for alone, _ in pairs):.2f} s"]
    for kind in (0, 1):
        times = [(alone[kind], recorded[kind]) for alone, recorded in pairs]
        if program:
            cells.append(f"{median(recorded / alone for alone, recorded in times) - 1:+.1%}")
        else:
            cells.append(f"{median(recorded - alone for alone, recorded in times):+.2f} s")
    return cells


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--python", default=sys.executable, help="an interpreter that has numpy")
    options = parser.parse_args()
    print("| workload | alone | recorded, by the clock | recorded, processor time |\n|---|---|---|---|")
    for name, program in WORKLOADS.items():
        print(f"| {name} | {' | '.join(compare(program, options.python, options.rounds))} |", flush=True)


if __name__ == "__main__":
    main()
