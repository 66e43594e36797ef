import pytest

from holdsup.audit.code import vocabulary
from holdsup.audit.code.questions.names import words_in

LISTS_OF_WORDS = (
    "AGREEMENTS BASELINE_WORDS COMPONENT_NOUNS CONTROLS COUNTERS GENERIC NOT_RESULTS OUTCOMES "
    "QUALITIES QUANTITIES STUDIES SKETCHES GAPS PREDICTED RESULT_FILES SWITCHES_OFF SWITCHES_ON TERMS"
)


@pytest.mark.parametrize("name", LISTS_OF_WORDS.split())
def test_each_word_is_spelt_as_some_name_is_split(name):
    endings = ("", "ed", "ing")
    words = getattr(vocabulary, name)
    assert [word for word in words if not any(word in words_in(word + end) for end in endings)] == []
