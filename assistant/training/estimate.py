"""How long a training will take here, and how much memory, from the model's shape and a moment's arithmetic."""

import time
from dataclasses import dataclass
from typing import Any

import torch

from assistant.errors import LeadlineError
from assistant.models.cache import available_memory
from assistant.training.weights import has_bfloat16

OVERHEAD = 3e9  # Bytes, for the encoders and the libraries.
LONGEST_EPISODE = 700  # Tokens.
EFFICIENCY = 0.55  # The share of a plain matrix product's speed that a whole model reaches.
TOO_LONG = 24 * 3600


@dataclass(frozen=True)
class Work:
    trained: float = 0  # Tokens.
    read: float = 0
    written: float = 0
    searches: float = 0


@dataclass(frozen=True)
class Estimate:
    seconds: float
    memory: float
    free: float
    device: str

    def __str__(self) -> str:
        duration = f"{self.seconds / 3600:.1f} hours" if self.seconds > 5400 else f"{max(1, self.seconds / 60):.0f} min"
        slow = " That is very long: use a GPU, a smaller model or fewer steps." if self.seconds > TOO_LONG else ""
        memory = f"{self.memory / 1e9:.1f} GB of the {self.free / 1e9:.1f} GB free"
        return f"This will take roughly {duration} on {self.device}, and {memory}.{slow}"

    def require_room(self) -> None:
        if self.memory > self.free:
            raise LeadlineError(f"This computer is too small for the training. {self} Choose a smaller model.")


def estimate(config: dict[str, Any], work: Work, processes: int = 1, trains_weights: bool = True) -> Estimate:
    width, inner, layers, words = (
        config[k] for k in ("hidden_size", "intermediate_size", "num_hidden_layers", "vocab_size")
    )
    head = config.get("head_dim") or width // config["num_attention_heads"]
    attention = 2 * width * head * (config["num_attention_heads"] + config.get("num_key_value_heads", 1))
    parameters = layers * (attention + 3 * width * inner) + words * width
    on_gpu, size = torch.cuda.is_available(), 2 if has_bfloat16() else 4
    activations = LONGEST_EPISODE * size * (layers * (16 * width + 6 * inner) + 6 * words)
    batched, single = (_products_a_second(rows, "cuda" if on_gpu else "cpu") for rows in (256, 1))
    seconds = parameters * ((2.2 * work.trained + work.read) / batched + work.written / single) / EFFICIENCY
    # Ranking a search's sentences, and checking what was found, is the CPU's work in any case.
    seconds += work.searches * 6e10 / _products_a_second(256, "cpu")
    return Estimate(
        seconds / processes,
        (parameters * size + activations if trains_weights else parameters) + OVERHEAD * (not on_gpu),
        torch.cuda.mem_get_info()[0] if on_gpu else available_memory(),
        torch.cuda.get_device_name() if on_gpu else "the CPU",
    )


def _products_a_second(rows: int, device: str) -> float:
    """With a matrix too large for the processor's cache, as a model's weights are."""
    weights, inputs = torch.ones(4096, 4096, device=device), torch.ones(rows, 4096, device=device)
    timings = []
    for _ in range(3):
        started = time.perf_counter()
        (inputs @ weights.T).sum().item()
        timings.append(time.perf_counter() - started)
    return rows * weights.numel() / min(timings)
