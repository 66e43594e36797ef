import pytest

from holdsup.audit.claims.numbers import find_numbers


@pytest.mark.parametrize(
    ("name", "written", "numbers"),
    [
        ("paper.md", "10⁻⁵", [1e-5]),
        ("paper.md", "10⁶ or 10¹²", [1e6, 1e12]),
        ("paper.md", "2.5 × 10⁻³", [0.0025]),
        ("paper.md", "2⁻⁵", []),
        ("paper.md", "0.10²", []),
        ("paper.tex", "$10^{-5}$", [1e-5]),
        ("paper.tex", r"\itemsep0pt 0.5 (\S5.3, \S~4.1, \S\S2.1--2.2)", [0.5]),
    ],
)
def test_powers_of_ten_are_numbers_and_layout_is_not(read, name, written, numbers):
    (passage,) = read({name: f"The error is {written} at most."}).paper.passages
    assert [number.value for number in find_numbers(passage.text)] == pytest.approx(numbers)
