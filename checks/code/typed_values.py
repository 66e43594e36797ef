"""Which constants that a script saves or plots are results, as the paper and the logs see them."""

from collections import defaultdict
from collections.abc import Sequence

from holdsup.audit.case import Case
from holdsup.audit.checked import Checked
from holdsup.audit.code.fabrication.origins import Fabrication
from holdsup.audit.code.fabrication.random_results import has_a_named_axis
from holdsup.audit.code.questions.names import is_quality
from holdsup.audit.code.questions.outputs import files_written
from holdsup.audit.code.reading import Code

MOST_PLACES = 4
FEWEST_UNNAMED = 3


class TypedValues:
    def __init__(self, case: Case, code: Code) -> None:
        self._case, self._code = case, code
        self._printed: dict[float, list[Checked]] = defaultdict(list)
        for item in case.numbers:
            # Fewer digits could agree by chance.
            if item.number.digits >= 3 and item.kind != "setting":
                self._printed[round(item.number.value, 9)].append(item)

    def printed_as(self, fault: Fabrication) -> list[Checked]:
        """The paper's numbers that are this constant, as it stands or as a percentage."""
        value = fault.value.number or 0
        if len(f"{abs(value):g}".replace(".", "").strip("0")) < 2:
            return []
        return [each for scale in (1, 100) for each in self._printed.get(round(value * scale, 9), ())]

    def results_among(self, constants: Sequence[Fabrication]) -> list[Fabrication]:
        """Of one file's constants, those that are not quoted, a self-test, strays or copies of the logs."""
        own = [each for each in constants if not any(map(_is_quoted, self.printed_as(each)))]
        named = [each for each in own if each.output.measure]
        if 2 * sum(bool(self.printed_as(each)) for each in named) < len(named):
            named = [each for each in named if not self._code.is_trial(each.value.context)]
        unnamed = [each for each in own if not each.output.measure]
        found = [*named * self._are_enough(named), *self._tabled(unnamed), *self._plotted(unnamed)]
        return [] if not found or self._copy_the_logs(found) else found

    def _tabled(self, unnamed: Sequence[Fabrication]) -> list[Fabrication]:
        """Under a name that is no known measure, the paper's tables show that they are results."""
        tabled = [each for each in unnamed if any(map(_is_cell, self.printed_as(each)))]
        # Among many constants, a few agree by chance.
        return tabled * (len(_numbers(tabled)) >= max(FEWEST_UNNAMED, len(_numbers(unnamed)) / 5))

    def _plotted(self, unnamed: Sequence[Fabrication]) -> list[Fabrication]:
        """So does a labelled axis, for values that no one would choose for a sweep."""
        plotted = [
            each
            for each in unnamed
            if has_a_named_axis(each.output)
            and _is_irregular(each.value.number or 0)
            and not self._code.is_trial(each.value.context)
        ]
        return plotted * (len(_numbers(plotted)) >= FEWEST_UNNAMED)

    def _are_enough(self, named: Sequence[Fabrication]) -> bool:
        graded = [each for each in named if is_quality(each.output.measure)]
        if len(graded) >= 2 or any(map(self.printed_as, graded)):
            return True
        return len(named) >= 3 and any(each.output.is_plotted or self.printed_as(each) for each in named)

    def _copy_the_logs(self, typed: Sequence[Fabrication]) -> bool:
        """Whether most are rounded values of result files that this code does not write itself."""
        saves = {each.output.sink for each in typed if not each.output.is_plotted}
        written = tuple(name for sink in saves for name in files_written(sink))
        if saves and not written:
            return False
        logged = {result.value for result in self._case.results.values if not result.file.endswith(written)}
        numbers = [each.value.number or 0 for each in typed]
        rounded = {
            places: {round(value * scale, places) for value in logged for scale in (1, 100)}
            for places in set(map(_places, numbers))
        }
        return sum(number in rounded[_places(number)] for number in numbers) >= 0.8 * len(numbers)


def _numbers(constants: Sequence[Fabrication]) -> set[float | None]:
    return {each.value.number for each in constants}


def _is_irregular(number: float) -> bool:
    digits = f"{abs(number):g}".replace(".", "").strip("0")
    return len(digits) >= 2 and not digits.endswith("5")


def _places(number: float) -> int:
    return min(len(f"{number:g}".partition(".")[2]), MOST_PLACES)


def _is_cell(item: Checked) -> bool:
    return bool(item.entry and not item.entry.is_setting)


def _is_quoted(item: Checked) -> bool:
    return bool(item.entry and (item.entry.row.cites or item.entry.row.is_given))
