"""The property tests, for longer and from a fresh seed: `uv run tests/properties/fuzz.py --seconds 600`.

It prints each distinct failure with the file that causes it, and exits 1 if there was any.
"""

import argparse
import itertools
import os
import random
import signal
import sys
import time
import traceback

from hypothesis import HealthCheck, given, seed, settings
from inputs import FILES, holds

SECONDS_FOR_ONE_FILE = 20


class Hang(BaseException):
    """Not an Exception, which a reader might take for a damaged file."""


def _give_up(*_):
    raise Hang


def try_some(name, from_seed, failures):
    @seed(from_seed)
    @settings(max_examples=40, database=None, deadline=None, suppress_health_check=list(HealthCheck))
    @given(FILES[name])
    def attempt(content):
        signal.alarm(SECONDS_FOR_ONE_FILE)
        try:
            holds(name, content)
        except (Exception, Hang) as error:
            frames = traceback.extract_tb(error.__traceback__)
            own = [frame for frame in frames if "site-packages" not in frame.filename][-1]
            if (own.filename, own.lineno) not in failures:
                failures.add((own.filename, own.lineno))
                print(f"{own.filename}:{own.lineno}: {error!r:.300}\n  {name}: {content!r:.500}", flush=True)
        finally:
            signal.alarm(0)

    attempt()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(FILES), help="only these files")
    parser.add_argument("--seconds", type=float, default=300)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    options = parser.parse_args()
    os.environ["HOLDSUP_TRACEBACK"] = "1"
    signal.signal(signal.SIGALRM, _give_up)
    failures, end = set(), time.monotonic() + options.seconds
    for rounds, name in enumerate(itertools.cycle(options.names)):
        if time.monotonic() > end:
            print(f"seed {options.seed}: {rounds} rounds of up to 40 files, {len(failures)} failures")
            return bool(failures)
        try_some(name, options.seed + rounds, failures)
    return False


if __name__ == "__main__":
    sys.exit(main())
