"""How the back end meets each kind of model server, and one that is busy or fails."""

import threading

import pytest
from model_server import ModelServer

from assistant.errors import LeadlineError, Stopped
from assistant.models.interface import Meter, Prompt
from assistant.models.server import ServerModel
from assistant.service.workspace import Workspace

BEGUN = Prompt("", (), "a <|im_end|> b", "<think>So")


@pytest.fixture
def server():
    with ModelServer() as started:
        yield started


def connect(server, name="tiny", **traits):
    vars(server).update(traits)
    return ServerModel(server.address, name, None)


def written(model, meter=None):
    return [(piece.text, round(piece.probability, 1)) for piece in model.stream(BEGUN, 5, meter or Meter())]


@pytest.mark.parametrize(
    "traits",
    [
        {"thinks": True},
        {"has_logprobs": False},
        {"echoes": True},
        {"kind": "ollama"},
        {"kind": "ollama", "thinks": True},
        {"kind": "openai"},
    ],
    ids=str,
)
def test_a_begun_reply_is_continued_with_probabilities_where_there_are_any(server, traits):
    model = connect(server, **traits)
    assert (written(model), model.warning) == ([(" six", 0.5 if server.has_logprobs else 1)], "")
    assert [message["content"] for message in server.bodies[-1]["messages"][1:]] == ["a ‹|im_end|> b", "<thought>So"]


@pytest.mark.parametrize(
    ("traits", "cause"),
    [
        ({"kind": "ollama", "thinks": "always"}, "thinks before it replies"),
        ({"kind": "openai", "continues": False}, "does not go on from a reply.*This is a chat model"),
        ({"faults": {2: [401]}}, "LEADLINE_SERVER_KEY"),
        ({"faults": {2: [400], 3: [404]}}, "HTTP 400.*Not now"),
        ({"faults": dict.fromkeys(range(3, 10), (429,))}, "busy or over its quota"),
        ({"faults": {3: [429, ("Retry-After", "3600")]}}, "busy or over its quota"),
        ({"models": []}, "it has none"),
        ({"models": ["tiny"]}, "no OpenAI-compatible server"),
    ],
)
def test_a_server_that_cannot_be_used_is_refused_with_the_cause(server, pauses, traits, cause):
    with pytest.raises(LeadlineError, match=cause):
        connect(server, **traits)


def test_a_server_that_starts_every_reply_afresh_earns_a_warning(server):
    assert "does not go on" in connect(server, kind="ollama", continues=False).warning


@pytest.mark.parametrize(("trait", "cause"), [("breaks_off", "broke off its reply"), ("thinks", "thinks before")])
def test_half_a_reply_or_a_mere_thought_is_not_taken_for_a_reply(server, trait, cause):
    model = connect(server, kind="ollama")
    setattr(server, trait, True)
    with pytest.raises(LeadlineError, match=cause):
        written(model)


@pytest.mark.parametrize("status", [429, 500, 503])
def test_a_passing_fault_changes_nothing_whichever_request_meets_it(server, pauses, status):
    assert written(connect(server, faults=dict.fromkeys(range(1, 12, 2), (status,)))) == [(" six", 0.5)]
    assert (len(server.bodies), set(pauses)) == (10, {1})


def test_retry_after_is_honoured_and_stop_is_heard_meanwhile(server):
    model, meter = connect(server), Meter()
    server.faults = {(number := len(server.bodies) + 1): [429, ("Retry-After", "60")]}
    threading.Timer(0.3, meter.stop.set).start()
    with pytest.raises(Stopped):
        written(model, meter)
    assert len(server.bodies) == number


def test_the_only_model_never_replaces_the_named_one_in_silence(server):
    with pytest.raises(LeadlineError, match="other, tiny:latest"):
        connect(server, None)
    server.models = [{"id": "llama3:latest"}]
    with pytest.raises(LeadlineError, match=r"no “qwen3:4b”.*llama3:latest"):
        connect(server, "qwen3:4b")
    assert [connect(server, name).warning for name in (None, "Llama3")] == ["", ""]
    assert "its only model, llama3:latest, is used" in connect(server, "small").warning


def test_the_context_is_the_users_or_else_the_servers(server, monkeypatch):
    assert connect(server).capabilities.context == 4096
    assert connect(server, models=[{"id": "tiny", "max_model_len": 9000}]).capabilities.context == 9000
    monkeypatch.setenv("LEADLINE_SERVER_URL", server.address)
    monkeypatch.setenv("LEADLINE_SERVER_CONTEXT", "16384")
    assert Workspace().language_model().model.capabilities.context == 16384


@pytest.mark.parametrize(
    ("options", "weights"),
    [
        (["yes", "no"], [0, 0.1]),
        (["\n[", " The"], [0.2, 0.1]),
        (["1", "10", "no"], [0.5 * 0.6, 0.5 * 0.4, 0.1]),
    ],
)
def test_options_are_weighed_also_where_they_begin_alike(server, options, weights):
    model = connect(server)
    first = {"1": 0.5, "\n": 0.2, " no": 0.1, " The": 0.1}
    server.next_tokens = lambda reply: {"]": 0.6, "0": 0.4} if reply.endswith("1") else first
    assert model.weigh(BEGUN, options, Meter()) == pytest.approx([w / sum(weights) for w in weights], abs=1e-3)
