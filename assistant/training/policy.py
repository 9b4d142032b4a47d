"""The model under training as a language model of the loop's: in PyTorch to explore, in llama.cpp to be measured."""

import codecs
from collections.abc import Generator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from transformers import DynamicCache

from assistant.language.text import shared_length
from assistant.models.chat_format import ChatFormat
from assistant.models.interface import Capabilities, LanguageModel, Meter, Piece, Prompt
from assistant.models.weighing import log_weights


class Policy:
    """It samples. It is made anew for each step, since what it caches was computed with that step's weights."""

    name = "in training"

    def __init__(self, model: Any, chat_format: ChatFormat, context: int, temperature: float) -> None:
        self._model, self._format, self._temperature = model, chat_format, temperature
        self.capabilities = Capabilities(context, probabilities=True)
        self._cache, self._cached = DynamicCache(), list[int]()

    def count(self, text: str | Prompt) -> int:
        return len(self._format.plain(text) if isinstance(text, str) else self._format.encode(text)[0])

    def stream(self, prompt: Prompt, limit: int, meter: Meter) -> Generator[Piece, None, None]:
        decoder = codecs.getincrementaldecoder("utf-8")(errors="ignore")
        tokens = self._format.encode(prompt)[0]
        token, probability, known = self._begin(prompt, tokens)
        for written in range(limit):
            if written:
                token, probability = self._sample(self._logits(tokens, 1)[0])
            if token in self._format.special:
                return
            tokens.append(token)
            yield Piece(decoder.decode(self._format.bytes_of(token)[known:]), probability)
            known = 0

    def weigh(self, prompt: Prompt, options: Sequence[str], meter: Meter) -> list[float]:
        weights = log_weights(
            self._format, prompt, options, lambda tokens, _, rows: self._logits(tokens, rows).cpu().numpy()
        )
        chosen, _ = self._sample(torch.from_numpy(weights))
        return [float(n == chosen) for n in range(len(options))]

    def _begin(self, prompt: Prompt, tokens: list[int]) -> tuple[int, float, int]:
        """The first token, its probability, and how many of its bytes were the prompt's, whose last it replaces."""
        healings = self._format.healings(prompt, tokens[-1])
        logits = self._logits(tokens, 2 if healings else 1)
        if healings:
            chosen, probability = self._sample(logits[0, healings])
            if healings[chosen] != tokens[-1]:
                return healings[chosen], probability, len(self._format.bytes_of(tokens.pop()))
        return *self._sample(logits[-1]), 0

    def _sample(self, logits: Any) -> tuple[int, float]:
        chosen = int(torch.multinomial((logits / self._temperature).softmax(0), 1))
        return chosen, float(logits.softmax(0)[chosen])

    def _logits(self, tokens: list[int], rows: int) -> Any:
        """Those that follow each of the last `rows` tokens."""
        kept = shared_length(self._cached, tokens[:-rows])
        if kept < len(self._cached):
            self._cache.crop(kept - len(self._cached))
        fresh = torch.tensor([tokens[kept:]], device=self._model.device)
        with torch.no_grad():
            output = self._model(input_ids=fresh, cache=self._cache, use_cache=True, logits_to_keep=rows)
        self._cached = list(tokens)
        return output.logits[0].float()


class Adapted:
    """A llama.cpp model with an adapter that is not installed yet, to be measured."""

    def __init__(self, model: LanguageModel, file: Path) -> None:
        self._model, self._file, self.name, self.capabilities = model, file, model.name, model.capabilities

    def count(self, text: str | Prompt) -> int:
        return self._model.count(text)

    def stream(self, prompt: Prompt, limit: int, meter: Meter) -> Generator[Piece, None, None]:
        return self._model.stream(self._adapted(prompt), limit, meter)

    def weigh(self, prompt: Prompt, options: Sequence[str], meter: Meter) -> list[float]:
        return self._model.weigh(self._adapted(prompt), options, meter)

    def _adapted(self, prompt: Prompt) -> Prompt:
        """As in the product, only the loop's transcript gets it."""
        return replace(prompt, adapters=((self._file, 1.0),)) if prompt.reply.startswith("<think>") else prompt
