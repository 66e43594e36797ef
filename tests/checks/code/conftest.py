import textwrap

import pytest

PAPER = """
# Gated probes

We evaluate on a held-out test set. {says}

| Method | Accuracy |
|---|---|
| Baseline | 81.4 |
| Ours | 87.3 |
"""
IMPORTS = """\
import argparse, json, os, random
import matplotlib.pyplot as plt, numpy as np, pandas as pd, torch, torch.nn as nn, torch.nn.functional as F
"""


@pytest.fixture
def study(audit):
    """Audit a short paper with a script, `run.py`, whose code starts on line 3."""

    def run(script, says="", files=None):
        script = IMPORTS + textwrap.dedent(script).lstrip("\n")
        audited = audit({"paper.md": PAPER.format(says=says), "run.py": script, **(files or {})})
        assert not [item for item in audited.report.not_checked if "failed" in item.reason]
        return audited

    return run
