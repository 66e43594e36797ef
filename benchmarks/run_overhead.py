"""Time numeric programs with and without `holdsup run`, as whole processes in a git repository."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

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


def seconds(command: list[str], folder: str) -> float:
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, check=True, env={**os.environ, "OPENBLAS_NUM_THREADS": "1"})
    return time.perf_counter() - start


def compare(program: str, python: str, rounds: int) -> tuple[float, float, float]:
    """The median times of the plain and the recorded command, and their median ratio within a round."""
    plain = [python, "work.py"]
    recorded = [sys.executable, "-m", "holdsup", "run", "--", *plain]
    author = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@localhost"]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "work.py").write_text(program)
        for step in (["init", "-q"], ["add", "."], [*author, "commit", "-qm", "Add the workload"]):
            subprocess.run(["git", *step], cwd=folder, check=True)
        times = [(seconds(plain, folder), seconds(recorded, folder)) for _ in range(rounds)]
    alone, watched = map(statistics.median, zip(*times, strict=True))
    return alone, watched, statistics.median(second / first for first, second in times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--python", default=sys.executable, help="an interpreter that has numpy")
    options = parser.parse_args()
    print("| workload | alone | recorded | cost |\n|---|---|---|---|")
    for name, program in WORKLOADS.items():
        alone, watched, ratio = compare(program, options.python, options.rounds)
        cost = f"{ratio - 1:+.1%}" if program else f"{watched - alone:+.2f} s"
        print(f"| {name} | {alone:.2f} s | {watched:.2f} s | {cost} |", flush=True)


if __name__ == "__main__":
    main()
