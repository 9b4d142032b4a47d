"""Turns a prompt into the tokens that its whole text would have, though only the chat template yields special ones."""

import io
import re
from collections.abc import Sequence
from contextlib import redirect_stderr
from functools import lru_cache
from pathlib import Path

import llama_cpp
from jinja2 import TemplateError
from llama_cpp.llama_chat_format import Jinja2ChatFormatter

from assistant.errors import LeadlineError
from assistant.language.text import shared_length
from assistant.models.interface import Prompt
from assistant.models.vocabulary import Vocabulary

# A template that knows this switch then leaves out today's date, which would spoil the saved prefixes each day.
OWN_SYSTEM_TEXT = "/system_override"
PLACEHOLDER = re.compile("\ue000(\\d+)\ue001")
UP_TO_LAST_WORD = re.compile(r".*\w(?= \w)", re.S)  # No token reaches across the space between two words.


def open_vocabulary(path: Path) -> llama_cpp.Llama:
    """A model's tokenizer and metadata, without its weights."""
    with redirect_stderr(io.StringIO()):  # llama.cpp warns that a model without weights has no context.
        return llama_cpp.Llama(str(path), vocab_only=True, verbose=False)


class ChatFormat(Vocabulary):
    def __init__(self, llama: llama_cpp.Llama) -> None:
        super().__init__(llama)
        template = llama.metadata.get("tokenizer.chat_template")
        if not template:
            raise LeadlineError("This GGUF has no chat template. Choose an instruction-tuned model.")
        bos, eos = (self.spelling(token) for token in (llama.token_bos(), llama.token_eos()))
        self._formatter = Jinja2ChatFormatter(template, eos_token=eos, bos_token=bos)
        self._switch = OWN_SYSTEM_TEXT if OWN_SYSTEM_TEXT in template else ""
        self._opening = bos if _adds_bos(llama) else ""
        self._frame = lru_cache(maxsize=None)(self._render_frame)

    def encode(self, prompt: Prompt) -> tuple[list[int], int]:
        """The prompt's tokens, and how many of them are instructions and examples, which never change."""
        [tokens], fixed = self.encode_with(prompt, [""])
        return tokens, fixed

    def encode_with(self, prompt: Prompt, endings: Sequence[str]) -> tuple[list[list[int]], int]:
        """As `encode`, for the prompt with each of these added to its reply. What they share is tokenised once."""
        shown = prompt.examples + prompt.precedents
        contents = [prompt.system, *(text for example in shown for text in example), prompt.request]
        first_variable = f"\ue000{1 + 2 * len(prompt.examples)}\ue001"

        def filled(text: str) -> str:
            return PLACEHOLDER.sub(lambda number: contents[int(number[1])], text)

        tokens: list[int] = []
        fixed: list[int] = []
        for before, text, after in self._frame(len(shown)):
            if first_variable in text:  # The last token before it may merge with it.
                fixed = tokens + self.between(before, filled(text.partition(first_variable)[0]))[:-1]
            if after is not None:
                tokens += [*self.between(before, filled(text), after), after]

        last = filled(text) + prompt.reply
        if settled := UP_TO_LAST_WORD.match(last):
            tokens += self.between(before, settled[0])
            wholes = [tokens + self.plain(last[settled.end() :] + ending) for ending in endings]
        else:
            wholes = [tokens + self.between(before, last + ending) for ending in endings]
        return wholes, shared_length(fixed, *wholes)

    def healings(self, prompt: Prompt, last: int) -> list[int]:
        """The tokens that may take the place of a prompt's last one, as ">The" may take that of ">".

        Empty if there is no choice. A reply that has not been begun follows the template, as it did in training.
        """
        extensions = self.extensions(last) if prompt.reply else []
        return extensions if len(extensions) > 1 else []

    def _render_frame(self, examples: int) -> list[tuple[int | None, str, int | None]]:
        """Each stretch of the template's text between two special tokens, with placeholders for the messages."""
        roles = ["system", *["user", "assistant"] * examples, "user"]
        messages: list = [{"role": role, "content": f"\ue000{n}\ue001"} for n, role in enumerate(roles)]
        messages[0]["content"] += self._switch
        try:
            rendered = self._formatter(messages=messages, enable_thinking=False).prompt
        except (TemplateError, ValueError):  # Some templates refuse a system message.
            messages[1]["content"] = messages[0]["content"] + "\n\n" + messages[1]["content"]
            rendered = self._formatter(messages=messages[1:], enable_thinking=False).prompt
        texts, specials = self.split(self._opening + rendered.removeprefix(self._opening))
        return list(zip([None, *specials], texts, [*specials, None], strict=True))


def _adds_bos(llama: llama_cpp.Llama) -> bool:
    """Where the file does not say, llama.cpp guesses. For BPE the template knows better: SmolLM3 is to have none."""
    if "tokenizer.ggml.add_bos_token" not in llama.metadata and llama.metadata.get("tokenizer.ggml.model") == "gpt2":
        return False
    return llama_cpp.llama_vocab_get_add_bos(llama_cpp.llama_model_get_vocab(llama.model))
