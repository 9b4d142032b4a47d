"""The in-process back end: llama.cpp, driven token by token."""

import codecs
import ctypes
import hashlib
import os
import threading
import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

import llama_cpp
import numpy as np

from assistant.errors import LeadlineError, halt_if
from assistant.models.cache import available_memory, cache_folder, physical_cores
from assistant.models.chat_format import ChatFormat, open_vocabulary
from assistant.models.drafting import Pace, likely_continuation
from assistant.models.interface import Capabilities, Meter, Piece, Prompt
from assistant.models.interruption import Interrupter
from assistant.text import shared_length

BATCH = 512
WORTH_SAVING = 128  # Tokens of fixed prefix.
SAVED_PREFIXES = 16


class LlamaModel:
    def __init__(self, path: Path, name: str, context: int) -> None:
        cores, has_gpu = physical_cores(), llama_cpp.llama_supports_gpu_offload()
        try:
            _check_memory(path, context, has_gpu)
            self._llama = llama_cpp.Llama(
                str(path),
                n_ctx=context,
                n_batch=BATCH,
                n_threads=cores,
                n_threads_batch=cores,
                n_gpu_layers=-1 if has_gpu else 0,
                flash_attn=has_gpu,  # On a CPU it halves the speed of writing behind a long prompt.
                verbose=False,
            )
        except ValueError as error:
            if "context" in str(error).replace(str(path), ""):
                raise _too_little_memory(context) from error
            raise LeadlineError(
                f"The model file {path} is damaged, or is no GGUF that this llama.cpp can read. "
                "Delete it to fetch it again, or choose another model with LEADLINE_MODEL."
            ) from error
        self.name = name
        trained_context = llama_cpp.llama_model_n_ctx_train(self._llama.model)
        self.capabilities = Capabilities(context=min(context, trained_context), probabilities=True)
        self.format = ChatFormat(self._llama)
        self._identity = f"{path.resolve()} {path.stat().st_mtime_ns} {llama_cpp.__version__} {has_gpu}"
        self._cached: list[int] = []
        self._logits_are_last = False  # Whether the logits at hand are those of the last cached token.
        # A wrong guess has to be rolled back, which recurrent and hybrid models cannot do.
        self.drafting = not any(
            test(self._llama.model) for test in (llama_cpp.llama_model_is_recurrent, llama_cpp.llama_model_is_hybrid)
        )
        self._adapters: list[tuple[Path, int, float]] = []  # Those in force: file, its time, strength.
        self._handles: dict[tuple[Path, int], Any] = {}
        self._interrupter = Interrupter(self._llama.ctx)
        self._pace = Pace()
        self._lock = threading.Lock()

    def count(self, text: str | Prompt) -> int:
        return len(self.format.plain(text) if isinstance(text, str) else self.format.encode(text)[0])

    def stream(self, prompt: Prompt, limit: int, meter: Meter) -> Generator[Piece, None, None]:
        decoder = codecs.getincrementaldecoder("utf-8")(errors="ignore")  # A character may span tokens.
        with self._lock:
            self._adapt(prompt.adapters)
            self._read(*self.format.encode(prompt), meter)
            for token, probability in islice(self._greedy_tokens(meter), limit):
                if token in self.format.special:
                    return
                meter.generated_tokens += 1
                yield Piece(decoder.decode(self._llama.detokenize([token])), probability)

    def weigh(self, prompt: Prompt, options: Sequence[str], meter: Meter) -> list[float]:
        tokens, fixed = self.format.encode(prompt)
        spellings = [self.format.plain(option) for option in options]
        shared = min(shared_length(*spellings), min(map(len, spellings)) - 1)
        with self._lock:
            self._adapt(prompt.adapters)
            self._read(tokens + spellings[0][:shared], fixed, meter)
            logits = self._logits()[[spelling[shared] for spelling in spellings]]
        weights = np.exp(logits - logits.max())
        return (weights / weights.sum()).tolist()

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
        for path, time_written in list(self._handles):
            if not path.exists() or path.stat().st_mtime_ns != time_written:
                llama_cpp.llama_adapter_lora_free(self._handles.pop((path, time_written)))

    def _greedy_tokens(self, meter: Meter) -> Iterator[tuple[int, float]]:
        """The likeliest tokens, whether guessed ahead or not."""
        token, probability = self._likeliest(-1)
        while True:
            yield token, probability
            halt_if(meter.stop)
            room = self.capabilities.context - len(self._cached) - 1
            may_guess = self.drafting and self._pace.guessing_pays()
            guess = likely_continuation([*self._cached, token])[:room] if may_guess else []
            started = time.perf_counter()
            self._decode([token, *guess], meter, all_logits=True)
            self._pace.spend(bool(guess), time.perf_counter() - started)
            for position, guessed in enumerate([*guess, None]):
                token, probability = self._likeliest(position)
                if token != guessed:
                    self._keep(len(self._cached) - len(guess) + position)
                    break
                self._pace.guessed_right += 1
                yield token, probability

    def _likeliest(self, position: int) -> tuple[int, float]:
        logits = self._logits(position)
        token = int(logits.argmax())
        return token, float(1 / np.exp(logits - logits[token]).sum())

    def _read(self, tokens: list[int], fixed: int, meter: Meter) -> None:
        """Brings the cache to exactly these tokens, evaluating only what it does not hold."""
        halt_if(meter.stop)
        if fixed >= WORTH_SAVING and self._cached[:fixed] != tokens[:fixed]:
            self._restore_prefix(tokens[:fixed], meter)
        if tokens != self._cached or not self._logits_are_last:
            # The last token is evaluated again if need be, for its logits.
            self._keep(shared_length(self._cached, tokens[:-1]))
            self._evaluate(tokens[len(self._cached) :], meter)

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
        self._evaluate(prefix, meter)
        partial = file.with_suffix(f".{os.getpid()}")
        if llama_cpp.llama_state_seq_save_file(self._llama.ctx, bytes(partial), 0, tokens, len(prefix)):
            partial.replace(file)
        partial.unlink(missing_ok=True)
        for stale in sorted(folder.iterdir(), key=lambda saved: -saved.stat().st_mtime)[SAVED_PREFIXES:]:
            stale.unlink(missing_ok=True)

    def _keep(self, count: int) -> None:
        memory = llama_cpp.llama_get_memory(self._llama.ctx)
        # Recurrent and hybrid models cannot roll back, and start again.
        if count == 0 or (count < len(self._cached) and not llama_cpp.llama_memory_seq_rm(memory, 0, count, -1)):
            llama_cpp.llama_memory_clear(memory, False)
            count = 0
        self._logits_are_last &= count == len(self._cached)
        del self._cached[count:]

    def _evaluate(self, tokens: list[int], meter: Meter) -> None:
        for start in range(0, len(tokens), BATCH):
            halt_if(meter.stop)
            self._decode(batch := tokens[start : start + BATCH], meter)
            meter.prompt_tokens += len(batch)

    def _decode(self, tokens: list[int], meter: Meter, all_logits: bool = False) -> None:
        array = (llama_cpp.llama_token * len(tokens))(*tokens)
        batch = llama_cpp.llama_batch_get_one(array, len(tokens))
        if all_logits:
            batch.logits = (ctypes.c_int8 * len(tokens))(*[1] * len(tokens))

        def compute() -> int:
            status = llama_cpp.llama_decode(self._llama.ctx, batch)
            llama_cpp.llama_synchronize(self._llama.ctx)
            return status

        held, self._cached = self._cached, []  # Whatever ends this early leaves the cache unknown.
        if status := self._interrupter.run(compute, meter.stop):
            halt_if(meter.stop)
            raise LeadlineError(f"The model failed (llama.cpp status {status}). Close other programs and try again.")
        self._cached = held + tokens
        self._logits_are_last = True

    def _logits(self, position: int = -1) -> np.ndarray:
        logits = llama_cpp.llama_get_logits_ith(self._llama.ctx, position)
        return np.ctypeslib.as_array(logits, (self._llama.n_vocab(),))


def _check_memory(path: Path, context: int, has_gpu: bool) -> None:
    """Asked first, because the system grants memory that it does not have and later kills the process."""
    with closing(open_vocabulary(path)) as header:
        facts = {key.partition(".")[2]: int(value) for key, value in header.metadata.items() if value.isdecimal()}
    heads = facts.get("attention.head_count", 1)
    head_size = facts.get("attention.key_length", facts.get("embedding_length", 0) // heads)
    cache = 4 * context * facts.get("block_count", 0) * facts.get("attention.head_count_kv", heads) * head_size
    if not has_gpu and (needed := cache + path.stat().st_size) > (free := available_memory()):
        raise _too_little_memory(
            context, f" (about {needed / 1e9:.1f} GB are needed, and {free / 1e9:.1f} GB are free)"
        )


def _too_little_memory(context: int, figures: str = "") -> LeadlineError:
    return LeadlineError(
        f"There is too little memory for this model with its context of {context:,} tokens{figures}. "
        "Close other programs, or choose a smaller model with LEADLINE_MODEL."
    )
