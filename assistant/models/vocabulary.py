"""A model's tokens and their text. No text is ever turned into a special token."""

import ctypes
from bisect import bisect_left
from functools import cached_property
from itertools import pairwise
from string import whitespace

import llama_cpp
import regex

# SentencePiece puts a space before whatever it is given. This character takes that space, and merges with nothing.
SPACER = "\U000f0000"


class Vocabulary:
    def __init__(self, llama: llama_cpp.Llama) -> None:
        self._llama = llama
        self._vocabulary = llama_cpp.llama_model_get_vocab(llama.model)
        self._attributes = [llama_cpp.llama_vocab_get_attr(self._vocabulary, n) for n in range(llama.n_vocab())]
        self.special = {token for token in range(llama.n_vocab()) if self._is_special(token)}
        self._by_spelling = {spelling: token for token in self.special if (spelling := self.spelling(token))}
        spellings = [regex.escape(spelling) for spelling in sorted(self._by_spelling, key=len)] or ["(?!)"]
        self._shortest_special = regex.compile("|".join(spellings))
        self._longest_special = regex.compile(f"({'|'.join(reversed(spellings))})")
        self._adds_space = b"".join(map(self.bytes_of, self._tokenise("a"))) == b" a"

    def plain(self, text: str) -> list[int]:
        """The tokens of text that goes on from other text. Their bytes are exactly the text's."""
        return [token for part in self._defused(text) for token in self._tokenise_within(part)]

    def between(self, before: int | None, text: str, after: int | None = None) -> list[int]:
        """The tokens of all the text between two special tokens, which may swallow the white space beside them."""
        if before is not None and self._attributes[before] & llama_cpp.LLAMA_TOKEN_ATTR_RSTRIP:
            text = text.lstrip(whitespace)
        if after is not None and self._attributes[after] & llama_cpp.LLAMA_TOKEN_ATTR_LSTRIP:
            text = text.rstrip(whitespace)
        first, *rest = self._defused(text)
        return self._tokenise(first) + [token for part in rest for token in self._tokenise_within(part)]

    def split(self, trusted: str) -> tuple[list[str], list[int]]:
        """The stretches of text, and the special tokens that part them."""
        parts = self._longest_special.split(trusted)
        return parts[::2], [self._by_spelling[spelling] for spelling in parts[1::2]]

    def extensions(self, token: int) -> list[int]:
        """The ordinary tokens that begin with this one's bytes, itself among them."""
        if token in self.special or not (start := self.bytes_of(token)):
            return []
        # No character's UTF-8 has the byte 0xFF.
        first, end = (bisect_left(self._in_order, bound, key=self.bytes_of) for bound in (start, start + b"\xff"))
        return self._in_order[first:end]

    def bytes_of(self, token: int, special: bool = False) -> bytes:
        """`Llama.detokenize` garbles a token of over 32 bytes."""
        buffer = ctypes.create_string_buffer(32)
        while (length := llama_cpp.llama_token_to_piece(self._vocabulary, token, buffer, len(buffer), 0, special)) < 0:
            buffer = ctypes.create_string_buffer(-length)
        return buffer.raw[:length]

    def spelling(self, token: int) -> str:
        return self.bytes_of(token, special=True).decode(errors="ignore") if token >= 0 else ""

    @cached_property
    def _in_order(self) -> list[int]:
        return sorted((token for token in range(len(self._attributes)) if token not in self.special), key=self.bytes_of)

    def _is_special(self, token: int) -> bool:
        attribute = self._attributes[token]
        if attribute & llama_cpp.LLAMA_TOKEN_ATTR_CONTROL or llama_cpp.llama_vocab_is_eog(self._vocabulary, token):
            return True
        # Markers such as <think> are user-defined, but so are some vocabularies' runs of white space.
        return bool(attribute & llama_cpp.LLAMA_TOKEN_ATTR_USER_DEFINED) and len(self.spelling(token).strip()) > 1

    def _defused(self, text: str) -> list[str]:
        """llama.cpp finds markers even in plain text. Each is cut before its ">", where a word would end anyway."""
        cuts = sorted({found.end() - 1 for found in self._shortest_special.finditer(text, overlapped=True)})
        return [text[start:end] for start, end in pairwise([0, *cuts, len(text)])]

    def _tokenise_within(self, text: str) -> list[int]:
        if self._adds_space:
            return self._tokenise(SPACER + text)[len(self._tokenise(SPACER)) :]
        return self._tokenise(text)

    def _tokenise(self, text: str) -> list[int]:
        return self._llama.tokenize(text.encode(errors="replace"), add_bos=False, special=False) if text else []
