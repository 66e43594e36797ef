"""Generated pictures and tables, with eight patterns planted or none.

A picture is a lobed shape on a grainy ground, among specks. Ten attributes vary, and the seed picks which
carry patterns. Exposure, white balance, shading, rotation, blur, sensor noise, frame size and JPEG quality
are nuisance. One picture in a hundred is a smaller copy of another, and a few are missing or cut short.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from PIL import Image, ImageDraw, ImageFilter
from scipy.special import ndtr

#: The attributes, by kind. A pattern within the images joins two kinds.
KINDS = {
    "ground_green": "colour",
    "ground_light": "colour",
    "body_hue": "colour",
    "ground_grain": "texture",
    "body_stripes": "texture",
    "size": "form",
    "stretch": "form",
    "lobes": "form",
    "height": "place",
    "specks": "number",
}
NUMBERS = ("latitude", "elevation", "rainfall", "temperature", "slope", "acidity")
CATEGORIES = {"taxon": ("fungus", "moss", "fern", "lichen"), "season": ("dry", "wet")}


@dataclass(frozen=True)
class Pattern:
    where: str
    first: str
    second: str
    sign: int
    level: str | None = None


def draw_values(rng, rows, *, planted):
    """The table, the pictures' attributes as normal scores, and the patterns. No variable is in two."""
    values = {name: rng.normal(size=rows) for name in (*NUMBERS, *KINDS)}
    values |= {name: rng.choice(levels, rows) for name, levels in CATEGORIES.items()}
    patterns = list(_choose_patterns(rng)) if planted else []
    for each in patterns:
        cause = values[each.first] == each.level if each.level else values[each.first]
        r = each.sign * rng.uniform(0.3, 0.5)
        values[each.second] = (
            r * (cause - cause.mean()) / cause.std() + (1 - r * r) ** 0.5 * values[each.second]
        )
    frame = pd.DataFrame(values)
    return frame[[*NUMBERS, *CATEGORIES]].round(4), frame[list(KINDS)], patterns


def _choose_patterns(rng):
    numbers, categories = (rng.permutation(list(names)).tolist() for names in (NUMBERS, CATEGORIES))
    seen = rng.permutation(list(KINDS)).tolist()
    while any(KINDS[seen[n]] == KINDS[seen[n + 1]] for n in (0, 2, 4)):
        seen = rng.permutation(seen).tolist()
    pairs = [("table", numbers[0], numbers[1]), ("table", categories[0], numbers[2])]
    pairs += [("images", seen[n], seen[n + 1]) for n in (0, 2, 4)]
    pairs += [("both", *pair) for pair in zip((*numbers[3:5], categories[1]), seen[6:], strict=False)]
    for where, first, second in pairs:
        level = str(rng.choice(CATEGORIES[first])) if first in CATEGORIES else None
        yield Pattern(where, first, second, int(rng.choice((-1, 1))), level)


def render_all(rng, attributes, folder):
    """Returns the file names. The attributes of a copy are changed to its original's."""
    names = [f"{row}.jpg" for row in range(len(attributes))]
    for row, shares in enumerate(ndtr(attributes).to_dict("records")):
        path = folder / names[row]
        if row % 100 == 99:
            attributes.iloc[row] = attributes.iloc[row - 1]
            with Image.open(folder / names[row - 1]) as original:
                original.resize((original.width * 3 // 4, original.height * 3 // 4)).save(path, quality=70)
        elif row % 500 != 250:
            render(rng, shares).save(path, quality=int(rng.integers(70, 96)))
        if row % 500 == 350:
            path.write_bytes(path.read_bytes()[:300])
    return names


def render(rng, a):
    """Each attribute is a share from 0 to 1."""
    width, height = (int(side) for side in rng.integers(112, 145, 2))
    down, across = np.mgrid[:height, :width].astype("f4")
    ground = np.array([120 - 35 * a["ground_green"], 100 + 35 * a["ground_green"], 75], "f4")
    grain = Image.fromarray(rng.standard_normal((height // 2, width // 2), "f4")).resize((width, height))
    relief = (0.7 + 0.6 * a["ground_light"]) * (1 + (0.02 + 0.12 * a["ground_grain"]) * np.asarray(grain))
    body = np.array([90 + 110 * a["body_hue"], 70, 200 - 90 * a["body_hue"]], "f4")
    turn = rng.uniform(0, np.pi)
    waves = np.sin((across * np.cos(turn) + down * np.sin(turn)) * rng.uniform(0.8, 1.1), dtype="f4")
    cover = _cover(rng, a, width, height)[..., None]
    pixels = ground * relief[..., None] * (1 - cover)
    pixels += body * (1 + 0.3 * a["body_stripes"] * waves[..., None]) * cover
    shading = 1 + rng.normal(0, 0.12) * (down / height - 0.5) + rng.normal(0, 0.12) * (across / width - 0.5)
    pixels *= shading[..., None] * rng.lognormal(0, 0.08) * rng.lognormal(0, 0.03, 3).astype("f4")
    pixels += rng.uniform(0, 4) * rng.standard_normal((height, width, 1), "f4")
    image = Image.fromarray(pixels.clip(0, 255).astype("u1"))
    return image.filter(ImageFilter.GaussianBlur(rng.uniform(0, 0.7)))


def _cover(rng, a, width, height):
    mask = Image.new("L", (width, height))
    pen, angles = ImageDraw.Draw(mask), np.linspace(0, 2 * np.pi, 90)
    reach = (14 + 10 * a["size"]) * (1 + 0.35 * a["lobes"] * np.cos(rng.integers(4, 8) * angles))
    stretch = (1 + 1.2 * a["stretch"]) ** 0.5
    outline = reach * (np.cos(angles) * stretch + 1j * np.sin(angles) / stretch)
    centre = width * rng.uniform(0.35, 0.65) + 1j * height * (0.65 - 0.3 * a["height"])
    outline = centre + outline * np.exp(1j * rng.uniform(0, np.pi))
    pen.polygon([(point.real, point.imag) for point in outline], 255)
    spots = rng.uniform(6, width - 6, 60) + 1j * rng.uniform(6, height - 6, 60)
    free = spots[(np.abs(spots[:, None] - outline).min(axis=1) > 9) & (np.abs(spots - centre) > reach.min())]
    for spot in free[: int(8 * a["specks"])]:
        pen.ellipse((spot.real - 4, spot.imag - 4, spot.real + 4, spot.imag + 4), 255)
    return np.asarray(mask, "f4") / 255
