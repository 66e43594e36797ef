import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def field():
    """Rain drives the crop and the weeds; depth matters only on clay; the rest is noise."""
    rng = np.random.default_rng(0)
    rain, depth, wind, *noise = rng.normal(size=(6, 1200))
    soil = rng.choice(["clay", "loam", "sand"], 1200)
    roots = np.where(soil == "clay", depth, 0) + noise[2] * 0.7
    columns = {
        "rain": rain,
        "crop": rain + noise[0],
        "weeds": rain + noise[1],
        "depth": depth,
        "roots": roots,
    }
    return pd.DataFrame({**columns, "wind": wind, "soil": soil})
