"""The back end for an OpenAI-compatible server, such as llama-server, vLLM, Ollama or LM Studio."""

import json
import math
import queue
import re
import threading
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, suppress
from typing import Any, Literal
from urllib.parse import urlsplit

import httpx

from assistant.errors import LeadlineError, halt_if
from assistant.models.interface import Capabilities, Meter, Piece, Prompt
from assistant.network import http_client

SILENCE = 300  # Seconds. A busy server may keep a request waiting, or have a model to load.
ASSUMED_CONTEXT = 4096
BYTES_PER_TOKEN = 3  # Few servers will count tokens, so lengths are overestimated.
CANDIDATES = 10
# A server reads control tokens in any text, and its template may cut out whatever stands in <think>.
CONTROL = re.compile(r"<(?=[|｜]|/?s>|(?:start|end)_of_|/?tool_|[be]os>)|\[(?=/?(?:INST|SYS|TOOL))")
THINK = re.compile(r"(?<=<)(/?)think(?=>)")
# How the server takes a reply that has been begun: it goes on, goes on after repeating it, or needs plain text.
Manner = Literal["continues", "echoes", "plain"]


class Refused(LeadlineError):
    """The server understood the request and declined it."""


class ServerModel:
    def __init__(self, url: str, name: str | None, key: str | None) -> None:
        parts = urlsplit(url)
        self._address = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"
        self._client = http_client(SILENCE, use_proxies=parts.hostname not in ("127.0.0.1", "localhost", "::1"))
        self._client.base_url = httpx.URL(url if parts.path.strip("/") else f"{url.rstrip('/')}/v1")
        self._client.headers.update({"Authorization": f"Bearer {key}"} if key else {})
        # After an error a server may drop the connection unannounced, just as the next request takes it up.
        self._client.headers["Connection"] = "close"
        served = self._choose(name)
        self._id = served["id"]
        self.name = re.split(r"[/\\]", self._id)[-1] if self._id.endswith(".gguf") else self._id
        context = served.get("max_model_len") or (served.get("meta") or {}).get("n_ctx") or ASSUMED_CONTEXT
        self._manner: Manner = "continues"
        self.capabilities = Capabilities(context, probabilities=False)
        self._manner = self._find_manner()
        self.capabilities = Capabilities(context, self._gives_probabilities())

    def count(self, text: str | Prompt) -> int:
        whole = text if isinstance(text, str) else _plain_text(text)
        return math.ceil(len(whole.encode(errors="replace")) / BYTES_PER_TOKEN)

    def stream(self, prompt: Prompt, limit: int, meter: Meter) -> Generator[Piece, None, None]:
        echo = len(_defused(prompt.reply)) if self._manner == "echoes" else 0
        with closing(self._choices(prompt, limit, int(self.capabilities.probabilities), meter)) as choices:
            for choice in choices:
                text = choice.get("text") or (choice.get("delta") or {}).get("content") or ""
                text, echo = text[echo:], max(0, echo - len(text))
                if text:
                    meter.generated_tokens += 1
                    yield Piece(text, max(_candidates(choice).values(), default=1.0))

    def weigh(self, prompt: Prompt, options: Sequence[str], meter: Meter) -> list[float]:
        with closing(self._choices(prompt, 1, CANDIDATES, meter)) as choices:
            tokens = next(filter(None, map(_candidates, choices)), {})
        weights = [
            sum(p for token, p in tokens.items() if token.strip() and option.strip().startswith(token.strip())) + 1e-9
            for option in options
        ]
        return [weight / sum(weights) for weight in weights]

    def _choose(self, name: str | None) -> dict[str, Any]:
        try:
            listed = self._checked(self._client.get("models", timeout=20)).json()["data"]
            served = {model["id"]: model for model in listed}
        except httpx.HTTPError as error:
            raise self._unreachable(error) from error
        except (ValueError, KeyError, TypeError) as error:
            raise LeadlineError(
                f"{self._address} is no OpenAI-compatible server. Check LEADLINE_SERVER_URL."
            ) from error
        # A server of one model answers to any name, and LEADLINE_MODEL may be left over from local use.
        if len(served) == 1:
            return listed[0]
        if match := served.get(name) or served.get(f"{name}:latest"):
            return match
        raise LeadlineError(f"Set LEADLINE_MODEL to one of the server's models: {', '.join(served) or 'it has none'}.")

    def _find_manner(self) -> Manner:
        probe = Prompt("Do as you are told.", (), "Count from one to ten in words.", "Zq! One, two, three, four, five,")
        with suppress(Refused):
            reply = "".join(piece.text for piece in self.stream(probe, 3, Meter()))
            if reply.removeprefix(probe.reply).strip().lower().startswith("six"):
                return "echoes" if reply.startswith(probe.reply) else "continues"
        return "plain"

    def _gives_probabilities(self) -> bool:
        with suppress(Refused):
            return any(map(_candidates, self._choices(Prompt("Be brief.", (), "Hello"), 2, CANDIDATES, Meter())))
        return False

    def _request(self, prompt: Prompt, limit: int, candidates: int) -> tuple[str, dict[str, Any]]:
        body: dict[str, Any] = {"model": self._id, "max_tokens": limit, "temperature": 0, "stream": True}
        if self._manner == "plain":
            body |= {"prompt": _defused(_plain_text(prompt)), "stop": ["\n\nUser:"]}
            return "completions", body | ({"logprobs": candidates} if candidates else {})
        turns = [text for example in prompt.examples + prompt.precedents for text in example] + [prompt.request]
        turns += [prompt.reply] if prompt.reply else []
        body["messages"] = [{"role": "system", "content": prompt.system}]
        body["messages"] += [
            {"role": ("user", "assistant")[n % 2], "content": _defused(t)} for n, t in enumerate(turns)
        ]
        body["chat_template_kwargs"] = {"enable_thinking": False}
        body |= {"continue_final_message": True, "add_generation_prompt": False} if prompt.reply else {}
        return "chat/completions", body | ({"logprobs": True, "top_logprobs": candidates} if candidates else {})

    def _choices(self, prompt: Prompt, limit: int, candidates: int, meter: Meter) -> Generator[Any, None, None]:
        """Another thread does the waiting, so that Stop is heard while the server is silent."""
        arrived: queue.SimpleQueue[Any] = queue.SimpleQueue()
        abandoned = threading.Event()

        def listen() -> None:
            try:
                for choice in self._events(*self._request(prompt, limit, candidates)):
                    arrived.put(choice)
                    if abandoned.is_set():
                        break  # Closing the connection is what makes a server stop.
            except LeadlineError as error:
                arrived.put(error)
            finally:
                arrived.put(None)

        halt_if(meter.stop)
        meter.prompt_tokens += self.count(prompt)
        threading.Thread(target=listen, daemon=True).start()
        try:
            while True:
                halt_if(meter.stop)
                with suppress(queue.Empty):
                    if isinstance(item := arrived.get(timeout=0.1), LeadlineError):
                        raise item
                    if item is None:
                        return
                    yield item
        finally:
            abandoned.set()

    def _events(self, path: str, body: dict[str, Any]) -> Iterator[Any]:
        try:
            with self._client.stream("POST", path, json=body) as response:
                for line in self._checked(response).iter_lines():
                    if line.startswith("data:") and (data := line[5:].strip()) != "[DONE]":
                        if error := (event := json.loads(data)).get("error"):
                            raise Refused(f"The model server at {self._address} failed: {str(error)[:300]}")
                        yield from event.get("choices") or []
        except (httpx.HTTPError, ValueError) as error:
            raise self._unreachable(error) from error

    def _checked(self, response: httpx.Response) -> httpx.Response:
        if not response.is_success:
            step = "LEADLINE_SERVER_KEY" if response.status_code in (401, 403) else "the server's log"
            said = " ".join(response.read().decode(errors="replace").split())[:300]
            raise Refused(
                f"The model server at {self._address} refused (HTTP {response.status_code}: {said}). Check {step}."
            )
        return response

    def _unreachable(self, error: Exception) -> LeadlineError:
        return LeadlineError(
            f"The model server at {self._address} does not answer ({error or type(error).__name__}). "
            "Start it, or correct LEADLINE_SERVER_URL, and resume the run."
        )


def _defused(text: str) -> str:
    return THINK.sub(r"\1thought", CONTROL.sub("‹", text.encode(errors="replace").decode()))


def _plain_text(prompt: Prompt) -> str:
    turns = [*prompt.examples, *prompt.precedents, (prompt.request, prompt.reply)]
    return prompt.system + "".join(f"\n\nUser: {request}\nAssistant:\n{reply}" for request, reply in turns)


def _candidates(choice: dict[str, Any]) -> dict[str, float]:
    """The likeliest tokens at a chunk's first position. Chat and plain completions each have a layout of their own."""
    logprobs = choice.get("logprobs") or {}
    if content := logprobs.get("content"):
        pairs = [(entry["token"], entry["logprob"]) for entry in content[0].get("top_logprobs") or content[:1]]
    else:
        pairs = list(((logprobs.get("top_logprobs") or [{}])[0] or {}).items())
    return {token: math.exp(logprob) for token, logprob in pairs if logprob is not None}
