import faulthandler

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from properties.inputs import FILES, holds

from holdsup.core.tables import parse_number, read_table

seeded = settings(derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))


@pytest.fixture(autouse=True)
def no_hang():
    faulthandler.dump_traceback_later(300, exit=True)
    yield
    faulthandler.cancel_dump_traceback_later()


@pytest.mark.parametrize("name", FILES)
@settings(seeded, max_examples=15)
@given(data=st.data())
def test_any_file_gives_a_sound_report_or_one_line(name, data):
    holds(name, data.draw(FILES[name]))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("results.yaml", "a: !!timestamp x"),
        ("results.yaml", "a: !!bool 3"),
        ("paper.md", "---\nbibliography: !!timestamp x\n---\nOur accuracy is 0.912."),
        ("results.json", '{"accuracy": "1e308"}'),
    ],
)
@pytest.mark.filterwarnings("error")
def test_values_that_do_not_fit_their_type(name, content):
    holds(name, content)


@seeded
@given(st.floats(allow_nan=False, allow_infinity=False))
def test_a_printed_number_is_read_back(number):
    assert parse_number(repr(number).replace("-", "−")) == number


@seeded
@given(
    st.lists(st.floats(-999, 999), min_size=1, max_size=8), st.sampled_from([",.", ";,", ";.", "\t,", "|."])
)
def test_a_table_is_read_back_in_any_dialect(numbers, marks):
    delimiter, point = marks
    spelt = [f"{number:.2f}" for number in numbers]
    rows = [f"model{delimiter}score", *(f"forest{delimiter}{text.replace('.', point)}" for text in spelt)]
    assert [record.values[1] for record in read_table("\n".join(rows)).records] == list(map(float, spelt))
