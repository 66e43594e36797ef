import base64
import io
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from PIL import Image as Pillow

from holdsup.core.errors import HoldsupError
from holdsup.core.model import BudgetError, Image, Model, ModelError, ReplyError, Tool, ToolError

SCORE = {"type": "object", "properties": {"score": {"type": "number", "maximum": 10}}, "required": ["score"]}


@pytest.fixture
def journal(tmp_path):
    return tmp_path / "model.jsonl"


def rate(claude, prompt="A draft."):
    return claude.ask("Rate it.", prompt, SCORE, max_tokens=100)["score"]


def picture(size, kind):
    saved = io.BytesIO()
    Pillow.new("RGB", size, "teal").save(saved, kind)
    return saved.getvalue()


def test_a_request_has_a_schema_a_cached_prefix_and_images(claude_server, journal):
    claude_server.script({"score": 7})
    pixels = picture((4, 4), "PNG")
    claude = Model(journal, max_cost=1)
    assert rate(claude, ["A figure.", Image(pixels)]) == 7
    (request,) = claude_server.requests
    assert request["system"][0]["cache_control"] == {"type": "ephemeral"}
    assert request["output_config"]["format"]["schema"]["additionalProperties"] is False
    assert request["messages"][0]["content"][1]["source"]["data"] == base64.b64encode(pixels).decode()
    assert claude.cost == pytest.approx(0.006)
    assert base64.b64encode(pixels).decode() not in journal.read_text()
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
def test_a_useless_reply_is_paid_for_and_not_replayed(claude_server, journal, text, stop_reason, words):
    claude_server.respond = lambda request: claude_server.says(text, stop_reason)
    for replay in (False, True):
        with pytest.raises(ReplyError, match=words):
            rate(Model(journal, max_cost=1, replay=replay))
    tries = 1 if stop_reason == "refusal" else 2
    assert len(claude_server.requests) == tries
    claude_server.script({"score": 3})
    for replay in (False, True):
        resumed = Model(journal, max_cost=1, replay=replay)
        assert rate(resumed) == 3
        assert resumed.cost == pytest.approx(0.006 * (tries + 1))


def test_thinking_has_room_and_a_reply_cut_short_gets_more(claude_server, journal):
    claude_server.script(claude_server.says("{", "max_tokens"), {"score": 3})
    assert rate(Model(journal, max_cost=1, effort="low")) == 3
    assert [request["max_tokens"] for request in claude_server.requests] == [16_100, 32_200]
    assert claude_server.requests[0]["output_config"]["effort"] == "low"


def test_the_room_for_thinking_stays_under_the_ceiling(claude_server, journal):
    claude_server.script({"score": 3})
    rate(Model(journal, max_cost=0.1))
    assert 4000 < claude_server.requests[0]["max_tokens"] < 5000


def test_an_enum_in_another_case(claude_server, journal):
    member = {"anyOf": [{"enum": ["rank sum", "t"]}, {"type": "null"}]}
    schema = {"type": "object", "properties": {"tests": {"type": "array", "items": member}}}
    claude_server.script({"tests": ["rank Sum", None, "T"]})
    assert Model(journal, max_cost=1).ask("Choose.", "Go.", schema) == {"tests": ["rank sum", None, "t"]}


@pytest.mark.parametrize(
    ("size", "kind", "media_type", "sent_size"),
    [
        ((9000, 90), "PNG", "jpeg", (1500, 15)),
        ((8, 8), "TIFF", "jpeg", (8, 8)),
        ((8, 8), "GIF", "gif", (8, 8)),
    ],
)
def test_an_image_is_sent_within_the_limits(claude_server, journal, size, kind, media_type, sent_size):
    claude_server.script({"score": 1})
    rate(Model(journal, max_cost=1), [Image(picture(size, kind))])
    source = claude_server.requests[0]["messages"][0]["content"][0]["source"]
    assert source["media_type"] == f"image/{media_type}"
    assert Pillow.open(io.BytesIO(base64.b64decode(source["data"]))).size == sent_size


@pytest.mark.parametrize(
    ("status", "words"), [(401, "not accepted"), (429, "rate limit"), (529, "overloaded"), (400, r"\[key\]")]
)
def test_a_failure_is_named_without_the_key(claude_server, journal, status, words):
    claude_server.respond = lambda request: claude_server.fails(status, f"saw {claude_server.key}")
    with pytest.raises(ModelError, match=words):
        rate(Model(journal, max_cost=1))
    assert not journal.exists()


def test_a_passing_outage_is_retried(claude_server, journal):
    claude_server.script(claude_server.fails(429), claude_server.fails(529), {"score": 2})
    assert rate(Model(journal, max_cost=1)) == 2


@pytest.mark.parametrize("body", ["<html>", "[]", '{"content": 1}'])
def test_an_answer_that_is_no_message(claude_server, journal, body):
    claude_server.script(claude_server.raw(body))
    with pytest.raises(ModelError, match="not a message"):
        rate(Model(journal, max_cost=1))


def test_without_a_key(journal):
    with pytest.raises(ModelError, match="ANTHROPIC_API_KEY"):
        rate(Model(journal, max_cost=1))


def test_threads_together_stay_under_the_ceiling(claude_server, journal):
    claude_server.respond = lambda request: claude_server.says({"score": 1}, usage={"input_tokens": 100})
    claude = Model(journal, max_cost=0.01)
    with ThreadPoolExecutor(8) as pool:
        errors = [f.exception() for f in [pool.submit(rate, claude, str(n)) for n in range(8)]]
    assert sum(isinstance(error, BudgetError) for error in errors) == 5
    assert len(claude_server.requests) == 3
    assert claude.cost <= 0.01


def test_a_run_killed_in_mid_write_pays_nothing_twice(claude_server, journal):
    claude_server.script({"score": 1}, {"score": 2})
    rate(Model(journal, max_cost=1), "first")
    journal.write_text(journal.read_text() + '{"schema_ver')
    for _ in range(2):
        resumed = Model(journal, max_cost=1)
        assert [rate(resumed, "first"), rate(resumed, "second")] == [1, 2]
    assert len(claude_server.requests) == 2


def test_a_journal_of_version_1_replays_with_no_key():
    claude = Model(Path(__file__).with_name("version_1.jsonl"), max_cost=1, model="scripted", replay=True)
    assert rate(claude) == 7
    with pytest.raises(ModelError, match="cannot be replayed"):
        rate(claude, "Another draft.")


@pytest.mark.parametrize(("line", "words"), [('{"schema_version": 2}', "newer"), ("[1]", "line 1")])
def test_an_unreadable_journal(journal, line, words):
    journal.write_text(line + "\n")
    with pytest.raises(HoldsupError, match=words):
        Model(journal, max_cost=1)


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
    ending = Model(journal, max_cost=1).converse("Rate it.", "Go.", [READ], max_turns=9, schema=SCORE)
    assert (ending.turns, ending.finished, ending.data) == (5, True, {"score": 5})
    results = [message["content"][0] for message in claude_server.requests[-1]["messages"][2::2]]
    assert results[0]["content"][0]["text"] == "x = 1"
    assert [result.get("is_error", False) for result in results] == [False, True, True, True]


def test_the_turns_run_out(claude_server, journal):
    claude_server.respond = lambda request: claude_server.calls("read", path="a.py")
    assert not Model(journal, max_cost=1).converse("Rate it.", "Go.", [READ], max_turns=3).finished
    assert len(claude_server.requests) == 3
