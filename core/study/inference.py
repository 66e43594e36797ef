"""Effects, intervals and p-values. Every test comes down to how two scores of the same rows go together."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from holdsup.core.distributions import t_quantile, t_tail
from holdsup.core.study.hypothesis import Figures, UntestableError
from holdsup.core.study.scores import basis, demeaned, residuals, standardised
from holdsup.core.study.table import Array, Column, Kind, Sample

FEWEST_ROWS = 8
FEWEST_UNITS = 4
#: With less of its variance left after adjustment, a score is the control by another name.
LEAST_LEFT = 0.02
#: Two series that follow their previous values less than this are not worth a Fourier transform.
LEAST_MEMORY = 0.05
#: The waves, and the regions, along each side of a map.
MOST_WAVES, REGIONS = 9, 3


@dataclass(frozen=True, eq=False)
class Contrast:
    x: Array
    y: Array
    sample: Sample
    #: The effect is the correlation, or else the slope of y on x times this.
    slope_scale: float | None = None
    #: For independent rows, where it is not the t-test's.
    textbook_p: float | None = None
    controls: int = 0
    #: What has been taken out. Columns and groups go together, or each would bring the other back.
    held: Array | None = None
    groups: Sequence[Array] = ()

    def adjusted(self, controls: Array) -> "Contrast":
        left = residuals(self._scores(), demeaned(controls, self.groups)[0])
        return replace(self._what_is_left(*left), held=controls, groups=self.groups)

    def within(self, groupings: Sequence[str]) -> "Contrast":
        if not groupings:
            return self
        groups = [self.sample.groups[name] for name in groupings]
        left, used = demeaned(self._scores(), groups)
        if self.held is not None:
            left = residuals(left, demeaned(self.held, groups)[0])[0]
        return replace(self._what_is_left(left, used), groups=groups)

    def _scores(self) -> Array:
        return standardised(np.column_stack((self.x, self.y)).astype(float))

    def _what_is_left(self, left: Array, used: int) -> "Contrast":
        if left.var(axis=0).min() < LEAST_LEFT:
            raise UntestableError("nothing varies once the other columns are held fixed")
        return Contrast(left[:, 0], left[:, 1], self.sample, controls=self.controls + used)


@dataclass(frozen=True, slots=True)
class _Uncertainty:
    #: The slope's variance, as a multiple of the textbook's.
    inflation: float
    freedom: float


def infer(contrast: Contrast, *, robust: bool) -> Figures:
    """If `robust`, p is the largest that the textbook, unequal variances, groups, time and place give."""
    n = len(contrast.x)
    freedom = n - 2 - contrast.controls
    if freedom < FEWEST_ROWS - 2:
        raise UntestableError(f"only {n} rows are left to test it on")
    x, y = standardised(contrast.x.astype(float)), standardised(contrast.y.astype(float))
    if not (x.any() and y.any()):
        raise UntestableError("a column does not vary in these rows")
    r = float(np.clip(x @ y / n, -1 + 1e-12, 1 - 1e-12))
    error = math.sqrt((1 - r * r) / freedom)
    textbook = _Uncertainty(1, freedom)
    others = list(_dependence(x, y, r, contrast)) if robust else []
    tails = [2 * t_tail(abs(r) / error / math.sqrt(u.inflation), u.freedom) for u in (textbook, *others)]
    if contrast.textbook_p is not None:
        tails[0] = contrast.textbook_p
    reach = max(t_quantile(0.975, u.freedom) * math.sqrt(u.inflation) for u in (textbook, *others))
    if contrast.slope_scale is None:
        low, high = (math.tanh(math.atanh(r) + side * reach / math.sqrt(freedom - 1)) for side in (-1, 1))
        return Figures(r, min(1, max(tails)), n, low, high)
    scale = contrast.slope_scale * float(contrast.y.std() / contrast.x.std())
    effect, low, high = (float(np.clip(scale * (r + side * reach * error), -1, 1)) for side in (0, -1, 1))
    return Figures(effect, min(1, max(tails)), n, low, high)


def weakest(parts: Sequence[Figures]) -> Figures:
    """A claim of several parts is as good as its weakest, and nothing if they point different ways."""
    least = min(parts, key=lambda part: abs(part.effect))
    n, p = sum(part.n for part in parts), max(part.p for part in parts)
    if all(part.effect * least.effect > 0 for part in parts):
        return replace(least, n=n, p=p)
    return Figures(0, 1, n, min(0, least.low), max(0, least.high))


def benjamini_hochberg(p_values: Sequence[float]) -> list[float]:
    """scipy.stats has it, but takes about as long to import as a small run takes in all."""
    order = np.argsort(p_values, kind="stable")
    scaled = np.asarray(p_values, float)[order] * len(order) / np.arange(1, len(order) + 1)
    return [float(p) for p in np.minimum.accumulate(scaled[::-1])[::-1][np.argsort(order)]]


def _dependence(x: Array, y: Array, r: float, contrast: Contrast) -> Iterator[_Uncertainty]:
    sample, rest = contrast.sample, standardised(y - r * x)
    units = np.arange(len(x)) if sample.units is None else np.unique(sample.units, return_inverse=True)[1]
    if units.max() + 1 < FEWEST_UNITS:
        raise UntestableError(f"its rows come from only {units.max() + 1} groups")
    if not rest.any():
        return
    yield _sandwich(x, rest, units, len(x) / (len(x) - contrast.controls))
    if units.max() + 1 < len(x):
        yield _shared_within_units(x, rest, units)
    series = sample.structure.series
    is_panel = series and sample.structure.unit and series.apart_by == sample.structure.unit.columns
    if (moments := sample.times if sample.steps is None else sample.steps) is not None and not is_panel:
        order = np.argsort(moments, kind="stable")
        if sample.times is not None and any(np.array_equal(c.values, sample.times) for c in sample.table):
            yield _serial(*_apart_from_time(x[order], y[order]))
        else:
            yield _serial(x[order], y[order])
            yield from [_over_frequencies(x[order], rest[order])] if series else ()
    if sample.places is not None:
        yield _over_waves(x, rest, sample.places)
        # Two smooth surfaces slope alike, by chance, over whole regions.
        yield _sandwich(x, rest, _patches(sample.places, REGIONS), 1)


def _sandwich(x: Array, rest: Array, units: Array, correction: float) -> _Uncertainty:
    """The jackknife over units, with as many degrees of freedom as there are units that carry weight."""
    leverage = np.bincount(units, x * x) / len(x)
    scores = np.bincount(units, x * rest) / np.maximum(1 - leverage, 0.01)
    inflation = correction * float(scores @ scores) / len(x)
    return _Uncertainty(max(inflation, 1e-9), max(1, 1 / float(leverage @ leverage) - 1))


def _over_frequencies(x: Array, rest: Array) -> _Uncertainty:
    """A series' frequencies are independent where its rows are not. A trend or a season is only a few."""
    from scipy.fft import dct

    return _sandwich(dct(x, norm="ortho"), dct(rest, norm="ortho"), np.arange(len(x)), 1)


def _over_waves(x: Array, rest: Array, places: Array) -> _Uncertainty:
    """The same over a map: its long waves, and then patches of what they leave."""
    count = int(np.clip(math.sqrt(len(x)) / 2, 2, MOST_WAVES))
    across, along = (np.cos(np.pi * np.outer(share, np.arange(count))) for share in _shares(places).T)
    pairs = sorted(np.ndindex(count, count), key=lambda pair: math.hypot(*pair))
    waves = np.linalg.qr(np.column_stack([across[:, i] * along[:, j] for i, j in pairs]))[0]
    x, rest = (np.concatenate((v @ waves, v - waves @ (v @ waves))) for v in (x, rest))
    patches, scale = _patches(places, count), math.sqrt(len(x) / len(places))
    return _sandwich(
        scale * x, scale * rest, np.concatenate((np.arange(len(pairs)), len(pairs) + patches)), 1 / scale**2
    )


def _shares(places: Array) -> Array:
    return np.asarray((places - places.min(axis=0)) / np.maximum(np.ptp(places, axis=0), 1e-12))


def _patches(places: Array, count: int) -> Array:
    return np.asarray(np.minimum(_shares(places) * count, count - 1).astype(int) @ (count, 1))


def _shared_within_units(x: Array, rest: Array, units: Array) -> _Uncertainty:
    """Moulton's factor. It stands in where a few units agree by chance and fool the sandwich."""
    sizes, n = np.bincount(units), len(x)
    shared = np.clip(((np.bincount(units, rest) ** 2).sum() - n) / (sizes @ (sizes - 1)), 0, 1)
    inflation = 1 + shared * ((np.bincount(units, x) ** 2).sum() / n - 1)
    return _Uncertainty(max(float(inflation), 1e-9), len(sizes) - 1)


def _apart_from_time(x: Array, y: Array) -> tuple[Array, Array]:
    """The smoother series is the calendar itself, so what it explains of the other is pattern, not drift."""
    other, calendar = sorted((x, y), key=lambda series: series[1:] @ series[:-1])
    is_share = len(np.unique(other)) == 2  # A share cannot follow a straight line far.
    curve = basis(Column("", Kind.NUMBER, calendar)) if is_share else calendar[:, None]
    return calendar, standardised(residuals(other, curve)[0])


def _serial(x: Array, y: Array) -> _Uncertainty:
    """Bartlett's factor: two series that each drift hold fewer independent rows than they seem to."""
    n = len(x)
    if max(abs(x[1:] @ x[:-1]), abs(y[1:] @ y[:-1])) < LEAST_MEMORY * n:
        return _Uncertainty(1, n - 2)
    padded = 1 << (2 * n).bit_length()
    first, second = (np.fft.irfft(np.abs(np.fft.rfft(v, padded)) ** 2)[1 : n // 2] / n for v in (x, y))
    memory = _most_memory(first[0], n) * _most_memory(second[0], n)
    inflation = min(n, max(1 + 2 * float(first @ second), (1 + memory) / (1 - memory)))
    return _Uncertainty(inflation, max(1, n / inflation - 2))


def _most_memory(lag_one: float, n: int) -> float:
    """A short series understates its own memory, the more so once detrended. Add that bias and an error."""
    error = math.sqrt(max(0, 1 - lag_one**2) / n)
    return min(max(0, lag_one + (2 + 10 * lag_one) / n + error), 0.999)
