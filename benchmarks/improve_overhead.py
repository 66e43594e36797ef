"""What `holdsup improve` adds to the time of its experiments, when each run takes 30 seconds.

The runs wait instead of computing, and are made one at a time, so the rest of the clock is holdsup's own.
"""

import argparse
import contextlib
import ctypes
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

LIMIT = 0.10
PR_SET_CHILD_SUBREAPER = 36
TRAIN = """import random, sys, time
from model import bias, gain
time.sleep(float(sys.argv[3]))
noise = random.Random(sys.argv[1] + sys.argv[2])
for epoch in range(100):
    print(f"epoch {epoch} train loss: {1 / (epoch + 1):.4f}")
print("accuracy:", bias + gain + noise.gauss(0, 0.002 * (1 + gain)))
"""
IDEA = "--- a/model.py\n+++ b/model.py\n@@ -1,2 +1,2 @@\n-bias = 0.5\n-gain = 0.1\n+bias = 0.6\n+gain = 0.2\n"


def processor_seconds() -> float:
    """Of all descendants. bubblewrap leaves its inner process an orphan, so those are collected first."""
    with contextlib.suppress(ChildProcessError):
        while True:
            os.wait()
    times = os.times()
    return times.children_user + times.children_system


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=30, help="of each run")
    seconds = parser.parse_args().seconds
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_STATE_HOME"] = folder  # Keeps the user's ledger of test sets clean.
        files = {
            "project/train.py": TRAIN,
            "project/model.py": "bias = 0.5\ngain = 0.1\n",
            "ideas/more.patch": IDEA,
        }
        for name, text in files.items():
            Path(folder, name).parent.mkdir(exist_ok=True)
            Path(folder, name).write_text(text)
        command = [sys.executable, "-m", "holdsup", "improve", "project", "--out", "out", "--ideas", "ideas"]
        command += [
            "--run",
            f"python train.py {{seed}} {{split}} {seconds}",
            "--metric",
            "accuracy",
            "--maximize",
        ]
        command += ["--offline", "--nodes", "1", "--seeds", "3", "--format", "json"]
        start = time.perf_counter()
        outcome = json.loads(subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=True).stdout)
        clock = time.perf_counter() - start
    runs = 3 * len(outcome["summary"]["experiments"])
    shares = [each / (runs * seconds) for each in (clock - runs * seconds, processor_seconds())]
    print(f"{runs} runs of {seconds:g} s ended as '{outcome['result']}'.")
    print("The overhead is {:.1%} by the clock, and {:.1%} in processor time.".format(*shares))
    if shares[0] > LIMIT:
        sys.exit(f"that is over {LIMIT:.0%}")


if __name__ == "__main__":
    main()
