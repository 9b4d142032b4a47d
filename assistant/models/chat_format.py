"""Turns a prompt into token ids, so that only the model's own chat template yields special tokens."""

import io
import re
from contextlib import redirect_stderr
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

import llama_cpp
from jinja2 import TemplateError
from llama_cpp.llama_chat_format import Jinja2ChatFormatter

from assistant.errors import LeadlineError
from assistant.models.interface import Prompt

# A template that knows this switch then leaves out today's date, which would spoil the saved prefixes each day.
OWN_SYSTEM_TEXT = "/system_override"
PLACEHOLDER = re.compile("\ue000(\\d+)\ue001")


def open_vocabulary(path: Path) -> llama_cpp.Llama:
    """A model's tokenizer and metadata, without its weights."""
    with redirect_stderr(io.StringIO()):  # llama.cpp warns that a model without weights has no context.
        return llama_cpp.Llama(str(path), vocab_only=True, verbose=False)


class ChatFormat:
    def __init__(self, llama: llama_cpp.Llama) -> None:
        self._llama = llama
        vocabulary = llama_cpp.llama_model_get_vocab(llama.model)
        template = llama.metadata.get("tokenizer.chat_template")
        if not template:
            raise LeadlineError("This GGUF has no chat template. Choose an instruction-tuned model.")
        bos, eos = (self._spell(token) for token in (llama.token_bos(), llama.token_eos()))
        self._formatter = Jinja2ChatFormatter(template, eos_token=eos, bos_token=bos)
        self._switch = OWN_SYSTEM_TEXT if OWN_SYSTEM_TEXT in template else ""
        self._opening = [llama.token_bos()] if llama_cpp.llama_vocab_get_add_bos(vocabulary) else []

        attributes = [llama_cpp.llama_vocab_get_attr(vocabulary, token) for token in range(llama.n_vocab())]
        # llama.cpp matches user-defined tokens such as <think> even in plain text, so they are cut in two.
        markers = {
            token: spelling
            for token, attribute in enumerate(attributes)
            if attribute & llama_cpp.LLAMA_TOKEN_ATTR_USER_DEFINED and len((spelling := self._spell(token)).strip()) > 1
        }
        self._marker_start = re.compile("(?=" + ("|".join(map(re.escape, markers.values())) or "(?!)") + ")")
        self.special = set(markers) | {
            token
            for token, attribute in enumerate(attributes)
            if attribute & llama_cpp.LLAMA_TOKEN_ATTR_CONTROL or llama_cpp.llama_vocab_is_eog(vocabulary, token)
        }
        self._frame = lru_cache(maxsize=None)(self._render_frame)

    def plain(self, text: str) -> list[int]:
        cuts = [0, *(match.start() + 1 for match in self._marker_start.finditer(text)), len(text)]
        parts = (text[start:end].encode(errors="replace") for start, end in pairwise(cuts) if end > start)
        return [token for part in parts for token in self._llama.tokenize(part, add_bos=False, special=False)]

    def encode(self, prompt: Prompt) -> tuple[list[int], int]:
        """The prompt's tokens, and how many of them are instructions and examples, which never change."""
        shown = prompt.examples + prompt.precedents
        contents = [prompt.system, *(text for example in shown for text in example), prompt.request]
        tokens: list[int] = []
        fixed = 0
        for part in self._frame(len(shown)):
            if part == 1 + 2 * len(prompt.examples):
                fixed = len(tokens)
            tokens += self.plain(contents[part]) if isinstance(part, int) else part
        return tokens + self.plain(prompt.reply), fixed

    def bytes_of(self, token: int) -> bytes:
        return self._llama.detokenize([token])

    def _render_frame(self, examples: int) -> list[list[int] | int]:
        """The template's own tokens, with the number of a message wherever its content goes."""
        roles = ["system", *["user", "assistant"] * examples, "user"]
        messages: list = [{"role": role, "content": f"\ue000{n}\ue001"} for n, role in enumerate(roles)]
        messages[0]["content"] += self._switch
        try:
            rendered = self._formatter(messages=messages, enable_thinking=False).prompt
        except (TemplateError, ValueError):  # Some templates refuse a system message.
            messages[1]["content"] = messages[0]["content"] + "\n\n" + messages[1]["content"]
            rendered = self._formatter(messages=messages[1:], enable_thinking=False).prompt
        parts = PLACEHOLDER.split(rendered)
        frame: list[list[int] | int] = [
            int(part) if position % 2 else self._llama.tokenize(part.encode(), add_bos=False, special=True)
            for position, part in enumerate(parts)
        ]
        opened = isinstance(frame[0], list) and frame[0][:1] == self._opening
        return frame if opened else [self._opening, *frame]

    def _spell(self, token: int) -> str:
        return self._llama.detokenize([token], special=True).decode(errors="ignore") if token >= 0 else ""
