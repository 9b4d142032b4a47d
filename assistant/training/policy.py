"""The model under training as a language model of the loop's: in PyTorch to explore, in llama.cpp to be measured."""

import codecs
from collections.abc import Generator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from transformers import DynamicCache

from assistant.models.chat_format import ChatFormat
from assistant.models.interface import Capabilities, LanguageModel, Meter, Piece, Prompt
from assistant.text import shared_length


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
        for _ in range(limit):
            logits = self._logits(tokens)
            if (token := self._sample(logits)) in self._format.special:
                return
            tokens.append(token)
            yield Piece(decoder.decode(self._format.bytes_of(token)), float(logits.softmax(0)[token]))

    def weigh(self, prompt: Prompt, options: Sequence[str], meter: Meter) -> list[float]:
        spellings = [self._format.plain(option) for option in options]
        shared = min(shared_length(*spellings), min(map(len, spellings)) - 1)
        logits = self._logits(self._format.encode(prompt)[0] + spellings[0][:shared])
        chosen = self._sample(logits[[spelling[shared] for spelling in spellings]])
        return [float(n == chosen) for n in range(len(options))]

    def _sample(self, logits: Any) -> int:
        return int(torch.multinomial((logits / self._temperature).softmax(0), 1))

    def _logits(self, tokens: list[int]) -> Any:
        kept = shared_length(self._cached, tokens[:-1])
        if kept < len(self._cached):
            self._cache.crop(kept - len(self._cached))
        fresh = torch.tensor([tokens[kept:]], device=self._model.device)
        with torch.no_grad():
            output = self._model(input_ids=fresh, cache=self._cache, use_cache=True, logits_to_keep=1)
        self._cached = list(tokens)
        return output.logits[0, -1].float()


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
