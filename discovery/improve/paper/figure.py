"""The paper's own figure: each seed's result and the mean, for every variant that was run."""

import io
import math
import statistics

from holdsup.discovery.improve.paper.macros import metric_name
from holdsup.discovery.improve.summary import Summary

WIDTH, ROW, MARGIN, TYPE_SIZE, DOT = 1800, 64, 40, 32, 9
_COLOURS = {"baseline": "#d55e00", "proposed": "#0072b2"}


def seeds_figure(summary: Summary) -> bytes:
    """A PNG. Pillow draws it, since a plotting library would double the size of the installation."""
    from PIL import Image, ImageDraw, ImageFont

    font = ImageFont.load_default(TYPE_SIZE)
    splits = list(dict.fromkeys(each.split for each in summary.experiments))
    rows = sorted(summary.experiments, key=lambda each: splits.index(each.split))
    labels = [f"{each.label[:44]} ({each.split})" for each in rows]
    left, bottom = 2 * MARGIN + max(map(font.getlength, labels)), MARGIN + ROW * len(rows)
    ticks, decimals = _ticks([value for each in rows for value in each.metrics[summary.metric]])

    def place(value: float) -> float:
        return left + (value - ticks[0]) / (ticks[-1] - ticks[0]) * (WIDTH - left - 2 * MARGIN)

    image = Image.new("RGB", (WIDTH, bottom + 2 * ROW), "white")
    draw = ImageDraw.Draw(image, "RGBA")
    for tick in ticks:
        draw.line([(place(tick), MARGIN), (place(tick), bottom)], "#dddddd", 2)
        draw.text((place(tick), bottom + 12), f"{tick:z.{decimals}f}", "black", font, "mt")
    better = "higher" if summary.higher_is_better else "lower"
    title = f"{metric_name(summary.metric)} ({better} is better)"
    draw.text(((left + WIDTH) / 2 - MARGIN, bottom + ROW + 8), title, "black", font, "mt")
    for number, (row, label) in enumerate(zip(rows, labels, strict=True)):
        y, values = MARGIN + ROW * (number + 0.5), row.metrics[summary.metric]
        draw.text((left - MARGIN, y), label, "black", font, "rm")
        for seed, value in enumerate(values):
            x, offset = place(value), (seed / (len(values) - 1) - 0.5) * ROW * 0.4  # Equal values stay apart.
            colour = f"{_COLOURS.get(row.name, '#666666')}b0"
            draw.ellipse([x - DOT, y + offset - DOT, x + DOT, y + offset + DOT], colour)
        mean = place(statistics.fmean(values))
        draw.line([(mean, y - ROW * 0.4), (mean, y + ROW * 0.4)], "black", 4)
    image.save(saved := io.BytesIO(), "PNG", dpi=(300, 300))
    return saved.getvalue()


def _ticks(values: list[float]) -> tuple[list[float], int]:
    """Round values that enclose these, and the decimals that they need."""
    span = (max(values) - min(values)) or abs(values[0]) or 1
    power = math.floor(math.log10(span / 4))
    step = next(size * 10.0**power for size in (1, 2, 5, 10) if size * 10.0**power >= span / 4)
    first = math.floor(min(values) / step)
    last = max(first + 1, math.ceil(max(values) / step))
    return [number * step for number in range(first, last + 1)], max(0, -math.floor(math.log10(step)))
