"""A model server on loopback. Its Ollama follows a real 0.24; the others follow their docs and their error messages."""

import json
import math
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

OPENAI_KNOWS = {"model", "messages", "stream", "temperature", "max_completion_tokens", "logprobs", "top_logprobs"}


class ModelServer(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.kind = "vllm"  # Or "ollama" or "openai".
        self.models = [{"id": "other"}, {"id": "tiny:latest"}]
        self.thinks = False  # Or True until it is told not to, or "always".
        self.continues = self.has_logprobs = True
        self.echoes = self.breaks_off = False
        self.next_tokens = lambda reply: {" six": 0.5, "no": 0.1}
        self.faults = {}  # By the number of a request: a status, with any headers.
        self.bodies = []
        self.gate = threading.Event()  # While it is cleared, the server is silent.
        self.gate.set()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *_):
        self.gate.set()
        self.shutdown()
        self.server_close()

    def refusal(self, is_chat, body):
        if body.get("logprobs") and not self.has_logprobs:
            return 400, "logprobs is not supported"
        if self.kind != "openai":
            return None
        if not is_chat:
            return 404, "This is a chat model and not supported in the v1/completions endpoint."
        if unknown := body.keys() - OPENAI_KNOWS - {"max_tokens"}:
            return 400, f"Unrecognized request argument supplied: {min(unknown)}"
        if "max_tokens" in body:
            return 400, "Unsupported parameter: 'max_tokens' is not supported with this model."
        return None

    def choices(self, is_chat, body):
        switch = body.get("reasoning_effort") == "none" if self.kind == "ollama" else "chat_template_kwargs" in body
        if self.thinks == "always" or (self.thinks and not switch):
            return [{"delta": {"content": "", "reasoning": "Okay"}} if is_chat else {"text": ""}]
        last = body["messages"][-1]["content"] if is_chat else body["prompt"]
        tokens = self.next_tokens(last) if self.continues else {"One": 1}
        if not is_chat:
            return [{"text": next(iter(tokens))}]
        top = [{"token": token, "logprob": math.log(probability)} for token, probability in tokens.items()]
        logprobs = {"content": [{**top[0], "top_logprobs": top}]} if body.get("logprobs") else None
        echo = [{"delta": {"content": last}}] if self.echoes else []
        return [*echo, {"delta": {"content": top[0]["token"]}, "logprobs": logprobs}]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if not self.fails({}):
            self.reply(200, json.dumps({"data": self.server.models or None}))

    def do_POST(self):
        server, is_chat = self.server, "/chat/" in self.path
        if self.fails(body := json.loads(self.rfile.read(int(self.headers["content-length"])))):
            return
        server.gate.wait(60)
        if refusal := server.refusal(is_chat, body):
            self.reply(refusal[0], json.dumps({"error": {"message": refusal[1]}}))
            return
        ending = {"delta": {"content": ""}, "finish_reason": None if server.breaks_off else "length"}
        events = [json.dumps({"choices": [choice]}) for choice in [*server.choices(is_chat, body), ending]]
        events += [] if server.breaks_off else [json.dumps({"choices": []}), "[DONE]"]
        self.reply(200, "".join(f"data: {event}\n\n" for event in events))

    def fails(self, body):
        self.server.bodies.append(body)
        if fault := self.server.faults.get(len(self.server.bodies)):
            self.reply(fault[0], '{"error": {"message": "Not now"}}', fault[1:])
        return bool(fault)

    def reply(self, status, text, headers=()):
        self.send_response(status)
        for header in headers:
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass
