"""Whether this computer suits a large model, told before that is downloaded."""

import tempfile
import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from assistant.language.translation import Message
from assistant.models.cache import available_memory, cache_folder
from assistant.models.presets import PRESETS
from assistant.models.waiting import duration, in_bytes

LARGE = {"default": 3.6e9, "medium": 2.8e9}  # The weights that each token passes through.
SMALLER, SMALLER_WEIGHTS = "small", 1.6e9
READ, WRITTEN = 800, 100  # Tokens of a quick answer, by the benchmarks.
SLOW_FROM = 90  # Seconds for those.
# A layer as wide as a real model's.
WIDTH, FEED_FORWARD, HEADS, LAYERS = 2048, 8192, 16, 2
LAYER = {f"attn_{name}": (WIDTH, WIDTH) for name in ("q", "k", "v", "output")}
LAYER |= {"ffn_gate": (FEED_FORWARD, WIDTH), "ffn_up": (FEED_FORWARD, WIDTH), "ffn_down": (WIDTH, FEED_FORWARD)}
BATCH, TRIES = 64, 3


@dataclass(frozen=True)
class Advice:
    """To take the smaller model in place of this one."""

    model: str
    reason: Message


def advice_on(model: str) -> Advice | None:
    if (free := available_memory()) < (needed := PRESETS["medium"].memory):
        reason = Message(
            "This computer has {} of memory free, and with the model “{}” Leadline needs about {}.",
            in_bytes(free),
            model,
            in_bytes(needed),
        )
        return Advice(model, reason)
    reading, writing = seconds_a_weight()
    answering = READ * reading + WRITTEN * writing
    if answering * LARGE[model] < SLOW_FROM:
        return None
    reason = Message(
        "By a short test of this computer, the model “{}” will need about {} for a quick answer, and “{}” about {}.",
        model,
        duration(answering * LARGE[model]),
        SMALLER,
        duration(answering * SMALLER_WEIGHTS),
    )
    return Advice(model, reason)


def seconds_a_weight() -> tuple[float, float]:
    """To read a token, and to write one, as llama.cpp is timed on a few layers of blank 4-bit weights."""
    import llama_cpp

    from assistant.models.opening import open_model

    with tempfile.TemporaryDirectory(dir=cache_folder()) as folder:
        _write_blank_model(path := Path(folder, "blank.gguf"))
        with closing(open_model(path, 512)) as llama:

            def seconds_a_token(count: int) -> float:
                llama.reset()
                started = time.perf_counter()
                llama.eval([0] * count)
                llama_cpp.llama_synchronize(llama.ctx)  # A GPU would still be at work.
                return (time.perf_counter() - started) / count

            # The best of several, since the app is starting at the same time.
            reading, writing = (min(seconds_a_token(count) for _ in range(TRIES)) for count in (BATCH, 1))
    layer = sum(rows * columns for rows, columns in LAYER.values())
    # The last layer's feed-forward part is computed only for a token whose successor is wanted.
    return reading / (LAYERS * layer - 3 * WIDTH * FEED_FORWARD), writing / (LAYERS * layer)


def _write_blank_model(path: Path) -> None:
    import gguf

    writer, kind = gguf.GGUFWriter(path, "llama"), gguf.GGMLQuantizationType.Q4_K
    writer.add_context_length(512)
    writer.add_embedding_length(WIDTH)
    writer.add_block_count(LAYERS)
    writer.add_feed_forward_length(FEED_FORWARD)
    writer.add_head_count(HEADS)
    writer.add_layer_norm_rms_eps(1e-5)
    writer.add_tokenizer_model("llama")
    writer.add_token_list(tokens := [f"<0x{byte:02X}>" for byte in range(256)])
    matrices = {f"blk.{n}.{name}": shape for n in range(LAYERS) for name, shape in LAYER.items()}
    for name, shape in (matrices | {"token_embd": (len(tokens), WIDTH)}).items():
        blank = np.zeros(gguf.quants.quant_shape_to_byte_shape(shape, kind), np.uint8)
        writer.add_tensor(f"{name}.weight", blank, raw_dtype=kind)
    for name in ["output", *(f"blk.{n}.{part}" for n in range(LAYERS) for part in ("attn", "ffn"))]:
        writer.add_tensor(f"{name}_norm.weight", np.ones(WIDTH, np.float32))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
