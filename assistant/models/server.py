"""The back end for an OpenAI-compatible server, such as llama-server, vLLM, Ollama or LM Studio."""

import math
import re
from collections.abc import Generator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from typing import Any, Literal

from assistant.errors import LeadlineError, halt_if
from assistant.language.translation import Message
from assistant.models.cache import Progress, silent
from assistant.models.connection import BrokeOff, Connection, Heed, Refused
from assistant.models.interface import Capabilities, Meter, Piece, Prompt
from assistant.models.presets import PRESETS

ASSUMED_CONTEXT = 4096
BYTES_PER_TOKEN = 3  # Few servers will count tokens, so lengths are overestimated.
CANDIDATES = 20  # The most that OpenAI, Ollama and vLLM give.
WORTH_ASKING = 0.02  # The probability from which a token that begins several options earns a further request.
# What a request can do without if the server refuses it by name, as OpenAI does. The least needed come first.
DISPENSABLE = (
    "reasoning_effort",
    "chat_template_kwargs",
    "add_generation_prompt",
    "continue_final_message",
    "max_tokens",
    "temperature",
)
GREETING = Prompt("Be brief.", (), "Hello")
COUNTING = Prompt("Do as you are told.", (), "Count from one to ten in words.", "Zq! One, two, three, four, five,")
# A server reads control tokens in any text, and its template may cut out whatever stands in <think>.
CONTROL = re.compile(r"<(?=[|｜]|/?s>|(?:start|end)_of_|/?tool_|[be]os>)|\[(?=/?(?:INST|SYS|TOOL))")
THINK = re.compile(r"(?<=<)(/?)think(?=>)")
# How the server takes a reply that has been begun: it goes on, goes on after repeating it, or needs plain text.
Manner = Literal["continues", "echoes", "plain"]


class Thinks(Refused):
    """The model spent its tokens on thoughts of its own."""

    def __init__(self, name: str) -> None:
        super().__init__(
            f"The server's model {name} thinks before it replies, and cannot be told not to. "
            "Choose a model that does not think, or turn thinking off on the server."
        )


class ServerModel:
    def __init__(
        self, url: str, name: str | None, key: str | None, context: int | None = None, progress: Progress = silent
    ) -> None:
        self._connection = Connection(url, key)
        heed = partial(progress, Message("Waiting for the model server"), None)
        served, self.warning = _choose(self._connection.models(heed), name)
        self._id = served["id"]
        self.name = _short_name(self._id)
        context = context or served.get("max_model_len") or (served.get("meta") or {}).get("n_ctx") or ASSUMED_CONTEXT
        self._manner: Manner = "continues"
        self._left_out = {"reasoning_effort"}  # Until a model is seen to think: not every server knows "none".
        self._find_manner(heed)
        self.capabilities = Capabilities(context, self._gives_probabilities(heed))

    def count(self, text: str | Prompt) -> int:
        whole = text if isinstance(text, str) else _plain_text(text)
        return math.ceil(len(whole.encode(errors="replace")) / BYTES_PER_TOKEN)

    def stream(self, prompt: Prompt, limit: int, meter: Meter) -> Generator[Piece, None, None]:
        echo = len(_defused(prompt.reply)) if self._manner == "echoes" else 0
        has_thought = has_written = False
        with closing(self._metered(prompt, limit, int(self.capabilities.probabilities), meter)) as choices:
            for choice in choices:
                has_thought = has_thought or _is_thought(choice)
                text, echo = _text(choice)[echo:], max(0, echo - len(_text(choice)))
                if text:
                    has_written = True
                    meter.generated_tokens += 1
                    yield Piece(text, max(_candidates(choice).values(), default=1.0))
        if has_thought and not has_written:
            raise Thinks(self.name)

    def weigh(self, prompt: Prompt, options: Sequence[str], meter: Meter) -> list[float]:
        weights = [chance + 1e-9 for chance in self._chances(prompt, options, meter)]
        return [weight / sum(weights) for weight in weights]

    def _chances(self, prompt: Prompt, options: Sequence[str], meter: Meter) -> list[float]:
        """An empty option is what is left of "1" beside "10", and stands for all else."""
        with closing(self._metered(prompt, 1, CANDIDATES, meter)) as choices:
            tokens = next(filter(None, map(_candidates, choices)), {})
        chances = [0.0] * len(options)
        for token, probability in tokens.items():
            rests = {n: rest for n, option in enumerate(options) if (rest := _after(token, option)) is not None}
            if len(set(rests.values())) > 1 and probability >= WORTH_ASKING:
                shares = self._chances(replace(prompt, reply=prompt.reply + token), list(rests.values()), meter)
            else:
                shares = [1 / len(rests) for _ in rests]
            for n, share in zip(rests, shares, strict=True):
                chances[n] += probability * share
        return [chance if option else max(0, 1 - sum(chances)) for option, chance in zip(options, chances, strict=True)]

    def _find_manner(self, heed: Heed) -> None:
        chat_fault = None
        try:
            self._stop_thinking(heed)
            if _counts_on(reply := "".join(map(_text, self._probe(COUNTING, heed)))):
                self._manner = "echoes" if reply.startswith(COUNTING.reply) else "continues"
                return
        except Refused as refusal:
            chat_fault = refusal
        self._manner = "plain"
        fault = f"The server's model {self.name} does not go on from a reply that has been begun"
        try:
            if not _counts_on(self._words(COUNTING, heed)):  # Ollama puts even plain text into its chat template.
                advice = "Choose a model whose template leaves the last message open."
                self.warning = f"{self.warning} {fault}, and will answer poorly. {advice}".lstrip()
        except Refused as refusal:
            raise chat_fault or LeadlineError(f"{fault}, and takes no plain text either. {refusal}") from refusal

    def _stop_thinking(self, heed: Heed) -> None:
        """vLLM and llama-server pass `chat_template_kwargs` to the template. Ollama hears only `reasoning_effort`."""
        try:
            self._words(GREETING, heed)
        except Thinks:
            self._left_out.remove("reasoning_effort")
            self._words(GREETING, heed)

    def _words(self, prompt: Prompt, heed: Heed) -> str:
        choices = self._probe(prompt, heed)
        text = "".join(map(_text, choices))
        # A server may show thoughts apart, leave them in the text, or hide them.
        is_spent = any(_is_thought(choice) or choice.get("finish_reason") == "length" for choice in choices)
        if text.lstrip().startswith("<think>") or (is_spent and not text):
            raise Thinks(self.name)
        return text

    def _gives_probabilities(self, heed: Heed) -> bool:
        for _ in range(2):  # Breaking off is how llama_cpp.server refuses, but it may also be an accident.
            with suppress(Refused, BrokeOff):
                return any(map(_candidates, self._choices(GREETING, 2, CANDIDATES, heed)))
        return False

    def _probe(self, prompt: Prompt, heed: Heed) -> list[Any]:
        """A short reply. Whatever the server refuses by name, and is not needed, is left out from now on."""
        while True:
            try:
                return list(self._choices(prompt, 4, 0, heed))
            except Refused as refusal:
                if not (named := [n for n in DISPENSABLE if n in refusal.said and n not in self._left_out]):
                    raise
                self._left_out.add(named[0])

    def _metered(self, prompt: Prompt, limit: int, candidates: int, meter: Meter) -> Generator[Any, None, None]:
        halt_if(meter.stop)
        meter.prompt_tokens += self.count(prompt)
        return self._choices(prompt, limit, candidates, partial(halt_if, meter.stop))

    def _choices(self, prompt: Prompt, limit: int, candidates: int, heed: Heed) -> Generator[Any, None, None]:
        body: dict[str, Any] = {"model": self._id, "temperature": 0, "stream": True}
        if self._manner == "plain":
            body |= {"prompt": _defused(_plain_text(prompt)), "max_tokens": limit, "stop": ["\n\nUser:"]}
            return self._connection.choices(
                "completions", body | ({"logprobs": candidates} if candidates else {}), heed
            )
        turns = [text for example in prompt.examples + prompt.precedents for text in example] + [prompt.request]
        turns += [prompt.reply] if prompt.reply else []
        body["messages"] = [{"role": "system", "content": prompt.system}]
        body["messages"] += [
            {"role": ("user", "assistant")[n % 2], "content": _defused(t)} for n, t in enumerate(turns)
        ]
        body["max_completion_tokens" if "max_tokens" in self._left_out else "max_tokens"] = limit
        body |= {"chat_template_kwargs": {"enable_thinking": False}, "reasoning_effort": "none"}
        body |= {"continue_final_message": True, "add_generation_prompt": False} if prompt.reply else {}
        body |= {"logprobs": True, "top_logprobs": candidates} if candidates else {}
        accepted = {argument: value for argument, value in body.items() if argument not in self._left_out}
        return self._connection.choices("chat/completions", accepted, heed)


def _choose(served: dict[str, dict[str, Any]], name: str | None) -> tuple[dict[str, Any], str]:
    """The model to use, and a warning if it is not the one named."""
    for known, model in served.items():
        spellings = [known, known.removesuffix(":latest"), _short_name(known), *(model.get("aliases") or [])]
        if name and name.lower() in map(str.lower, spellings):
            return model, ""
    if len(served) == 1:
        [(known, only)] = served.items()
        if name is None or name == "default":
            return only, ""
        if name in PRESETS or name.endswith(".gguf"):  # Left over from use without a server.
            return only, Message(
                "The model server has no “{}”, so its only model, {}, is used.", name, _short_name(known)
            )
    lacking = f"The model server has no “{name}”. " if name else ""
    raise LeadlineError(
        f"{lacking}Set LEADLINE_MODEL to one of the server's models: {', '.join(served) or 'it has none'}."
    )


def _counts_on(reply: str) -> bool:
    return reply.removeprefix(COUNTING.reply).strip().lower().startswith("six")


def _short_name(model: str) -> str:
    return re.split(r"[/\\]", model)[-1] if model.endswith(".gguf") else model


def _after(token: str, option: str) -> str | None:
    """What is left of an option that begins with the token. Servers differ over the space before a word."""
    for start, whole in ((token, option), (token.lstrip(" "), option.lstrip(" "))):
        if start.strip(" ") and whole.startswith(start):
            return whole[len(start) :]
    return None


def _text(choice: dict[str, Any]) -> str:
    return choice.get("text") or (choice.get("delta") or {}).get("content") or ""


def _is_thought(choice: dict[str, Any]) -> bool:
    delta = choice.get("delta") or {}
    return bool(delta.get("reasoning") or delta.get("reasoning_content"))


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
