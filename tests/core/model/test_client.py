from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from holdsup.core.errors import HoldsupError
from holdsup.core.model import BudgetError, Claude, Image, ModelError, ReplyError, Tool, ToolError

SCORE = {"type": "object", "properties": {"score": {"type": "number", "maximum": 10}}, "required": ["score"]}


@pytest.fixture
def journal(tmp_path):
    return tmp_path / "model.jsonl"


def rate(claude, prompt="A draft."):
    return claude.ask("Rate it.", prompt, SCORE, max_tokens=100)["score"]


def test_a_request_has_a_schema_a_cached_prefix_and_images(claude_server, journal):
    claude_server.script({"score": 7})
    claude = Claude(journal, max_cost=1)
    assert rate(claude, ["A figure.", Image(b"pixels")]) == 7
    (request,) = claude_server.requests
    assert request["system"][0]["cache_control"] == {"type": "ephemeral"}
    assert request["output_config"]["format"]["schema"]["additionalProperties"] is False
    assert request["messages"][0]["content"][1]["source"]["data"] == "cGl4ZWxz"
    assert claude.cost == pytest.approx(0.006)
    assert "cGl4ZWxz" not in journal.read_text()
    assert claude_server.key not in journal.read_text()


@pytest.mark.parametrize(
    ("text", "stop_reason", "words"),
    [
        ('{"score": 7}', "max_tokens", "cut short"),
        ("No.", "refusal", "declined"),
        ('{"score": ', "end_turn", "not JSON"),
        ('{"score": NaN}', "end_turn", "not JSON"),
        ('{"score": 11}', "end_turn", "greater than the maximum"),
    ],
)
def test_a_useless_reply_is_paid_for_and_can_be_asked_again(claude_server, journal, text, stop_reason, words):
    claude_server.script(claude_server.says(text, stop_reason), {"score": 3})
    for claude in (Claude(journal, max_cost=1), None):
        claude = claude or Claude(journal, max_cost=1, replay=True)
        with pytest.raises(ReplyError, match=words):
            rate(claude)
        assert rate(claude) == 3
        assert claude.cost == pytest.approx(0.012)


@pytest.mark.parametrize(
    ("status", "words"), [(401, "not accepted"), (429, "rate limit"), (529, "overloaded"), (400, r"\[key\]")]
)
def test_a_failure_is_named_without_the_key(claude_server, journal, status, words):
    claude_server.respond = lambda request: claude_server.fails(status, f"saw {claude_server.key}")
    with pytest.raises(ModelError, match=words):
        rate(Claude(journal, max_cost=1))
    assert not journal.exists()


def test_a_passing_outage_is_retried(claude_server, journal):
    claude_server.script(claude_server.fails(429), claude_server.fails(529), {"score": 2})
    assert rate(Claude(journal, max_cost=1)) == 2


@pytest.mark.parametrize("body", ["<html>", "[]", '{"content": 1}'])
def test_an_answer_that_is_no_message(claude_server, journal, body):
    claude_server.script(claude_server.raw(body))
    with pytest.raises(ModelError, match="not a message"):
        rate(Claude(journal, max_cost=1))


def test_without_a_key(journal):
    with pytest.raises(ModelError, match="ANTHROPIC_API_KEY"):
        rate(Claude(journal, max_cost=1))


def test_threads_together_stay_under_the_ceiling(claude_server, journal):
    claude_server.respond = lambda request: claude_server.says({"score": 1}, usage={"input_tokens": 100})
    claude = Claude(journal, max_cost=0.01)
    with ThreadPoolExecutor(8) as pool:
        errors = [f.exception() for f in [pool.submit(rate, claude, str(n)) for n in range(8)]]
    assert sum(isinstance(error, BudgetError) for error in errors) == 5
    assert len(claude_server.requests) == 3
    assert claude.cost <= 0.01


def test_a_run_killed_in_mid_write_pays_nothing_twice(claude_server, journal):
    claude_server.script({"score": 1}, {"score": 2})
    rate(Claude(journal, max_cost=1), "first")
    journal.write_text(journal.read_text() + '{"schema_ver')
    for _ in range(2):
        resumed = Claude(journal, max_cost=1)
        assert [rate(resumed, "first"), rate(resumed, "second")] == [1, 2]
    assert len(claude_server.requests) == 2


def test_a_journal_of_version_1_replays_with_no_key():
    claude = Claude(Path(__file__).with_name("version_1.jsonl"), max_cost=1, model="scripted", replay=True)
    assert rate(claude) == 7
    with pytest.raises(ModelError, match="cannot be replayed"):
        rate(claude, "Another draft.")


@pytest.mark.parametrize(("line", "words"), [('{"schema_version": 2}', "newer"), ("[1]", "line 1")])
def test_an_unreadable_journal(journal, line, words):
    journal.write_text(line + "\n")
    with pytest.raises(HoldsupError, match=words):
        Claude(journal, max_cost=1)


def read(path):
    if path != "a.py":
        raise ToolError("no such file")
    return "x = 1"


READ = Tool("read", "Read a file.", {"type": "object", "properties": {"path": {"type": "string"}}}, read)


def test_tools_answer_or_say_why_not(claude_server, journal):
    calls = claude_server.calls
    claude_server.script(
        calls("read", path="a.py"), calls("read", path="b.py"), calls("read", n=1), calls("run"), {"score": 5}
    )
    ending = Claude(journal, max_cost=1).converse("Rate it.", "Go.", [READ], max_turns=9, schema=SCORE)
    assert (ending.turns, ending.finished, ending.data) == (5, True, {"score": 5})
    results = [message["content"][0] for message in claude_server.requests[-1]["messages"][2::2]]
    assert results[0]["content"][0]["text"] == "x = 1"
    assert [result.get("is_error", False) for result in results] == [False, True, True, True]


def test_the_turns_run_out(claude_server, journal):
    claude_server.respond = lambda request: claude_server.calls("read", path="a.py")
    assert not Claude(journal, max_cost=1).converse("Rate it.", "Go.", [READ], max_turns=3).finished
    assert len(claude_server.requests) == 3
