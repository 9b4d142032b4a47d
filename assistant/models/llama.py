"""The in-process back end: llama.cpp, driven token by token."""

import codecs
import ctypes
import hashlib
import threading
import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from itertools import islice, pairwise
from pathlib import Path
from typing import Any

import llama_cpp
import numpy as np

from assistant.errors import LeadlineError, halt_if
from assistant.files import atomic_write
from assistant.language.text import shared_length
from assistant.models.cache import cache_folder
from assistant.models.chat_format import ChatFormat
from assistant.models.checkpoints import Checkpoints
from assistant.models.drafting import DraftTimer, likely_continuation
from assistant.models.interface import Capabilities, Meter, Piece, Prompt
from assistant.models.interruption import Interrupter
from assistant.models.opening import BATCH, open_model
from assistant.models.weighing import log_softmax, log_weights

WORTH_SAVING = 128  # Tokens of fixed prefix.
SAVED_PREFIXES = 48
SUSPENDED = 3  # Prompts whose evaluation is kept in memory while the model turns to another task.
UNSETTLED = 2  # Of a prompt's last tokens, so many may differ in the next prompt, which goes on from it.


class LlamaModel:
    def __init__(self, path: Path, name: str, context: int) -> None:
        self._llama = open_model(path, context)
        self.name = name
        trained_context = llama_cpp.llama_model_n_ctx_train(self._llama.model)
        self.capabilities = Capabilities(context=min(context, trained_context), probabilities=True)
        self.format = ChatFormat(self._llama)
        has_gpu = self._llama.model_params.n_gpu_layers > 0
        self._identity = f"{path.resolve()} {path.stat().st_mtime_ns} {llama_cpp.__version__} {has_gpu}"
        self._cached: list[int] = []
        self._fixed = 0  # How many of them are instructions and examples.
        self._suspended: dict[tuple[int, ...], tuple[list[int], ctypes.Array[ctypes.c_uint8]]] = {}
        self._rows = 0  # Of how many of the last cached tokens the logits are at hand.
        model = self._llama.model
        is_recurrent = llama_cpp.llama_model_is_recurrent(model) or llama_cpp.llama_model_is_hybrid(model)
        self._checkpoints = Checkpoints(self._llama.ctx) if is_recurrent else None
        self.drafting = not is_recurrent  # Each wrong guess would have to be rolled back.
        self._adapters: list[tuple[Path, int, float]] = []  # Those in force: file, its time, strength.
        self._handles: dict[tuple[Path, int], Any] = {}
        self._interrupter = Interrupter(self._llama.ctx)
        self._timer = DraftTimer()
        self._lock = threading.Lock()

    def count(self, text: str | Prompt) -> int:
        return len(self.format.plain(text) if isinstance(text, str) else self.format.encode(text)[0])

    def stream(self, prompt: Prompt, limit: int, meter: Meter) -> Generator[Piece, None, None]:
        decoder = codecs.getincrementaldecoder("utf-8")(errors="ignore")  # A character may span tokens.
        with self._lock:
            self._adapt(prompt.adapters)
            first, known = self._begin(prompt, meter)
            for token, probability in islice(self._greedy_tokens(first, meter), limit):
                if token in self.format.special:
                    return
                meter.generated_tokens += 1
                yield Piece(decoder.decode(self.format.bytes_of(token)[known:]), probability)
                known = 0

    def weigh(self, prompt: Prompt, options: Sequence[str], meter: Meter) -> list[float]:
        def read(tokens: list[int], fixed: int, rows: int) -> list[np.ndarray]:
            self._read(tokens, fixed, rows, meter)
            return [self._logits(position) for position in range(-rows, 0)]

        with self._lock:
            self._adapt(prompt.adapters)
            return np.exp(log_softmax(log_weights(self.format, prompt, options, read))).tolist()

    def _adapt(self, adapters: Sequence[tuple[Path, float]]) -> None:
        wanted = [(path, path.stat().st_mtime_ns, strength) for path, strength in adapters if path.exists()]
        if wanted == self._adapters:
            return
        for path, time_written, _ in wanted:
            if (path, time_written) not in self._handles:
                if not (handle := llama_cpp.llama_adapter_lora_init(self._llama.model, bytes(path))):
                    raise LeadlineError(f"The adapter {path} is damaged, or does not fit {self.name}. Delete it.")
                self._handles[path, time_written] = handle
        handles = (llama_cpp.llama_adapter_lora_p_ctypes * len(wanted))(*(self._handles[a[:2]] for a in wanted))
        strengths = (ctypes.c_float * len(wanted))(*(strength for *_, strength in wanted))
        llama_cpp.llama_set_adapters_lora(self._llama.ctx, handles, len(wanted), strengths)
        self._adapters = wanted
        self._keep(0)  # What is cached was computed with other weights.
        self._suspended.clear()
        for path, time_written in list(self._handles):
            if not path.exists() or path.stat().st_mtime_ns != time_written:
                llama_cpp.llama_adapter_lora_free(self._handles.pop((path, time_written)))

    def _begin(self, prompt: Prompt, meter: Meter) -> tuple[tuple[int, float], int]:
        """Reads the prompt. Gives the first token with its probability, and how many of its bytes were the prompt's."""
        tokens, fixed = self.format.encode(prompt)
        healings = self.format.healings(prompt, tokens[-1])
        # The last token is read with the rest, so that it costs no further pass if the model lets it stand.
        self._read(tokens, fixed, 2 if healings else 1, meter)
        if healings:
            chosen, probability = _likeliest(self._logits(-2)[healings])
            if healings[chosen] != tokens[-1]:
                self._read(tokens[:-1], fixed, 0, meter)
                return (healings[chosen], probability), len(self.format.bytes_of(tokens[-1]))
        return _likeliest(self._logits()), 0

    def _greedy_tokens(self, first: tuple[int, float], meter: Meter) -> Iterator[tuple[int, float]]:
        """The likeliest tokens, whether guessed ahead or not."""
        token, probability = first
        while True:
            yield token, probability
            halt_if(meter.stop)
            room = self.capabilities.context - len(self._cached) - 1
            may_guess = self.drafting and self._timer.guessing_pays()
            guess = likely_continuation([*self._cached, token])[:room] if may_guess else []
            started = time.perf_counter()
            self._decode([token, *guess], 1 + len(guess), meter)
            self._timer.spend(bool(guess), time.perf_counter() - started)
            for position, guessed in enumerate([*guess, None]):
                token, probability = _likeliest(self._logits(position))
                if token != guessed:
                    self._keep(len(self._cached) - len(guess) + position)
                    break
                self._timer.guessed_right += 1
                yield token, probability

    def _read(self, tokens: list[int], fixed: int, rows: int, meter: Meter) -> None:
        """Brings the cache to exactly these tokens, with the logits of the last `rows` of them."""
        halt_if(meter.stop)
        if fixed >= WORTH_SAVING and self._cached[:fixed] != tokens[:fixed]:
            self._switch_to(tokens[:fixed], meter)
        self._fixed = fixed
        if tokens != self._cached or rows > self._rows:
            self._keep(shared_length(self._cached, tokens[: len(tokens) - rows]))
            self._evaluate(tokens[len(self._cached) :], rows, meter)

    def _switch_to(self, prefix: list[int], meter: Meter) -> None:
        """A run takes turns at searching, writing and judging, and each goes on where it left off."""
        context, resumed = self._llama.ctx, self._suspended.pop(tuple(prefix), None)
        if len(self._cached) > self._fixed >= WORTH_SAVING and not self._checkpoints:
            state = (ctypes.c_uint8 * llama_cpp.llama_state_seq_get_size(context, 0))()
            llama_cpp.llama_state_seq_get_data(context, state, len(state), 0)
            self._suspended[tuple(self._cached[: self._fixed])] = (list(self._cached), state)
            self._suspended = dict(list(self._suspended.items())[-SUSPENDED:])
        self._keep(0)
        if resumed and llama_cpp.llama_state_seq_set_data(context, resumed[1], len(resumed[1]), 0):
            self._cached = resumed[0]
        else:
            self._restore_prefix(prefix, meter)

    def _restore_prefix(self, prefix: list[int], meter: Meter) -> None:
        """Instructions and worked examples are evaluated once per model; they hold nothing of the user's."""
        # An adapter is made from the user's text, so what it computed stays beside it.
        folder = self._adapters[0][0].with_name("prefixes") if self._adapters else cache_folder("prefixes")
        folder.mkdir(exist_ok=True)
        file = folder / hashlib.sha256(f"{self._identity} {prefix}{self._adapters or ''}".encode()).hexdigest()[:32]
        tokens = (llama_cpp.llama_token * len(prefix))(*prefix)
        self._keep(0)
        loaded = ctypes.c_size_t()
        if file.exists() and llama_cpp.llama_state_seq_load_file(
            self._llama.ctx, bytes(file), 0, tokens, len(prefix), ctypes.byref(loaded)
        ):
            self._cached = list(prefix)
            file.touch()
            return
        self._keep(0)
        self._evaluate(prefix, 0, meter)
        with suppress(OSError), atomic_write(file) as partial:  # On a full disk, it is evaluated again next time.
            if not llama_cpp.llama_state_seq_save_file(self._llama.ctx, bytes(partial), 0, tokens, len(prefix)):
                raise OSError
        with suppress(FileNotFoundError):  # Another process is saving or clearing too, and will finish this.
            for stale in sorted(folder.iterdir(), key=lambda saved: -saved.stat().st_mtime)[SAVED_PREFIXES:]:
                stale.unlink()

    def _keep(self, count: int) -> None:
        """Shortens the cache to this many tokens, or to fewer where the model cannot return to that place."""
        memory = llama_cpp.llama_get_memory(self._llama.ctx)
        if self._checkpoints and (count == 0 or count < len(self._cached)):
            count = self._checkpoints.go_back(count)
        if count == 0 or (count < len(self._cached) and not llama_cpp.llama_memory_seq_rm(memory, 0, count, -1)):
            llama_cpp.llama_memory_clear(memory, False)
            count = 0
        if count != len(self._cached) or count == 0:
            self._rows = 0
        del self._cached[count:]

    def _evaluate(self, tokens: list[int], rows: int, meter: Meter) -> None:
        # The short batch goes first, so that the last holds all the rows.
        last = len(tokens) - (max(rows, UNSETTLED) if self._checkpoints and rows else 0)
        for start, end in pairwise(sorted({0, *range(last, 0, -BATCH), len(tokens)})):
            halt_if(meter.stop)
            if self._checkpoints:
                self._checkpoints.save(len(self._cached))
            self._decode(tokens[start:end], rows if end == len(tokens) else 0, meter)
            meter.prompt_tokens += end - start

    def _decode(self, tokens: list[int], rows: int, meter: Meter) -> None:
        array = (llama_cpp.llama_token * len(tokens))(*tokens)
        batch = llama_cpp.llama_batch_get_one(array, len(tokens))
        batch.logits = (ctypes.c_int8 * len(tokens))(*[0] * (len(tokens) - rows), *[1] * rows)

        def compute() -> int:
            status = llama_cpp.llama_decode(self._llama.ctx, batch)
            llama_cpp.llama_synchronize(self._llama.ctx)
            return status

        held, self._cached = self._cached, []  # Whatever ends this early leaves the cache unknown.
        if status := self._interrupter.run(compute, meter.stop):
            halt_if(meter.stop)
            raise LeadlineError(f"The model failed (llama.cpp status {status}). Close other programs and try again.")
        self._cached = held + tokens
        self._rows = rows

    def _logits(self, position: int = -1) -> np.ndarray:
        logits = llama_cpp.llama_get_logits_ith(self._llama.ctx, position)
        return np.ctypeslib.as_array(logits, (self._llama.n_vocab(),))


def _likeliest(logits: np.ndarray) -> tuple[int, float]:
    best = int(logits.argmax())
    return best, float(1 / np.exp(logits - logits[best]).sum())
