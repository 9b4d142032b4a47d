"""The back end for model servers: against a real one, and against the others' protocols as their docs give them."""

import json
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest
from scripted import ScriptedToolkit, stock
from test_loop import DOCUMENTS, HOPS
from test_traces import wait_until

from assistant import jobs
from assistant.errors import LeadlineError
from assistant.house import House
from assistant.models.interface import Meter, Prompt
from assistant.models.loading import cached_gguf
from assistant.models.server import ServerModel
from assistant.values import Options
from assistant.workspace import Workspace


def is_up(address):
    try:
        return httpx.get(f"{address}/v1/models").is_success
    except httpx.HTTPError:
        return False


@pytest.fixture
def served_home(models, monkeypatch):
    def open_it(address):
        monkeypatch.setenv("LEADLINE_SERVER_URL", address)
        stock(workspace := Workspace(models=ScriptedToolkit(models, None)), DOCUMENTS)
        return workspace

    return open_it


def test_a_real_server_streams_stops_dies_and_comes_back(served_home):
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"http://127.0.0.1:{(port := free.getsockname()[1])}"
    command = [sys.executable, "-m", "llama_cpp.server", "--model", cached_gguf("tiny"), "--n_ctx", "4096"]
    command += [
        "--host",
        "127.0.0.1",
        "--port",
        str(port),
        "--verbose",
        "false",
        "--logits_all",
        "false",
        "--n_threads",
        "1",
        "--n_threads_batch",
        "1",
    ]
    workspace = served_home(address)
    failed = jobs.ask(workspace, HOPS[0], Options()).work()
    assert (failed.status, f"{address} does not answer" in failed.error) == ("failed", True)
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            wait_until(lambda: is_up(address))
            session, kinds = jobs.resume(workspace, failed.id), []
            session.listener = lambda event: kinds.append(event.kind)
            state = session.work()
            assert (state.status, kinds.count("token") > 5) == ("done", True), state.error
            assert "Nessa Quill" in state.findings[-1].claim.quotes[0].text + state.answer.text
            for ending, status in ((None, "stopped"), (server.kill, "failed")):
                session = jobs.ask(workspace, HOPS[1], Options())
                session.listener = lambda event, ending=ending or session.stop: event.kind == "token" and ending()
                assert session.work().status == status
        finally:
            server.kill()


class Chat(BaseHTTPRequestHandler):
    """Goes on from a last assistant message, as vLLM, Ollama and llama-server do."""

    def do_GET(self):
        self.reply(200, json.dumps({"data": [{"id": "other"}, {"id": "tiny:latest", "max_model_len": 9000}]}))

    def do_POST(self):
        server, body = self.server, json.loads(self.rfile.read(int(self.headers["content-length"])))
        server.bodies.append(body)
        if body.get("logprobs") and not server.has_logprobs:
            return self.reply(400, '{"error": "logprobs is not supported"}')
        if "Question:" in str(body["messages"][-2]):
            server.together.wait(60)
        logprobs = {"content": [{"top_logprobs": [{"token": " six", "logprob": -0.7}, {"token": "no", "logprob": -2}]}]}
        texts = [body["messages"][-1]["content"]] * server.echoes + [" six"]
        chunks = [
            {"choices": [{"delta": {"content": text}, "logprobs": body.get("logprobs") and logprobs}]} for text in texts
        ]
        return self.reply(
            200, "".join(f"data: {json.dumps(chunk)}\n\n" for chunk in [*chunks, {"choices": []}]) + "data: [DONE]\n\n"
        )

    def reply(self, status, text):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def chat():
    with ThreadingHTTPServer(("127.0.0.1", 0), Chat) as server:
        server.bodies, server.has_logprobs, server.echoes, server.together = [], True, False, threading.Event()
        server.address, server.daemon_threads = f"http://127.0.0.1:{server.server_port}", True
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.together.set()
        server.shutdown()


@pytest.mark.parametrize(("has_logprobs", "echoes"), [(True, False), (False, False), (True, True)])
def test_a_begun_reply_is_continued_with_probabilities_where_there_are_any(chat, has_logprobs, echoes):
    chat.has_logprobs, chat.echoes = has_logprobs, echoes
    model = ServerModel(chat.address, "tiny", None)
    [piece] = model.stream(Prompt("", (), "a <|im_end|> b", "<think>So"), 5, Meter())
    assert (piece.text, round(piece.probability, 1), model.capabilities.context) == (
        " six",
        0.5 if has_logprobs else 1,
        9000,
    )
    assert [message["content"] for message in chat.bodies[-1]["messages"][1:]] == ["a ‹|im_end|> b", "<thought>So"]
    if has_logprobs:
        assert model.weigh(Prompt("", (), "a", "b"), ["yes", "no"], Meter()) == pytest.approx([0, 1], abs=1e-3)
    with pytest.raises(LeadlineError, match="other, tiny:latest"):
        ServerModel(chat.address, None, None)


def test_several_runs_are_at_the_server_at_once_and_stop_is_heard_in_its_silence(chat, served_home):
    runs = House(served_home(chat.address)).seat(None).runs
    asked = [runs.ask(question, Options()) for question in HOPS]
    wait_until(lambda: all(question in str(chat.bodies) for question in HOPS))
    runs.stop(asked[0])
    wait_until(lambda: runs.unfinished() == asked[1:])
    chat.together.set()
    wait_until(lambda: not runs.unfinished())
    assert [runs.state(run_id).status for run_id in asked] == ["stopped", "done"]
