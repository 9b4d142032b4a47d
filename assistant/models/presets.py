"""The language-model presets, and how much each may read and write."""

from dataclasses import dataclass

from assistant.system import user_path


@dataclass(frozen=True)
class Budget:
    """Lengths are in tokens. The defaults suit a weak model, and all that only such a model needs is here."""

    context: int = 4096
    question: int = 320
    sentence: int = 64  # One written sentence, of a thought or of a report.
    query: int = 32
    quote: int = 110
    quotes: int = 2  # How many sentences of one search a report, or a worked solution, is shown.
    fact: int = 220  # What is read of one search for a fact.
    account: int = 500  # What is read for a why, a how, a list, a comparison or a summary.
    rounds: int = 5  # For one part of a question.
    solution: int = 360  # All the steps of a worked solution.
    hints: int = 260  # All that is shown of past reasoning.
    # A weak model cannot split a question, tell whether findings answer it, or be trusted to reword a source.
    is_weak: bool = True


GENEROUS = Budget(
    context=8192,
    question=640,
    sentence=96,
    query=48,
    quote=160,
    quotes=4,
    fact=340,
    account=1000,
    rounds=6,
    solution=1200,
    hints=700,
    is_weak=False,
)


@dataclass(frozen=True)
class Preset:
    repo: str
    budget: Budget
    file: str | None = None  # A GGUF in the repository; without one, its safetensors are converted.
    quantisation: str = "Q4_K_M"
    original: str | None = None  # Where the safetensors are, if not in `repo`.
    shards: int = 1  # Files that the safetensors come in.
    memory: float = 0  # Bytes that must be free for it to stand in: to convert it, and to run it beside the encoders.


PRESETS = {
    "default": Preset(
        "unsloth/Qwen3-4B-Instruct-2507-GGUF",
        GENEROUS,
        file="Qwen3-4B-Instruct-2507-Q4_K_M.gguf",
        original="Qwen/Qwen3-4B-Instruct-2507",
    ),
    "medium": Preset("HuggingFaceTB/SmolLM3-3B", GENEROUS, shards=2, memory=5e9),
    "small": Preset("HuggingFaceTB/SmolLM2-1.7B-Instruct", Budget()),
    "tiny": Preset("HuggingFaceTB/SmolLM2-135M-Instruct", Budget(rounds=4), quantisation="Q8_0"),
}


def original_of(model: str) -> str:
    """The weights that a model was made from, by which an adapter is matched to it."""
    if preset := PRESETS.get(model):
        return preset.original or preset.repo
    local = user_path(model)
    return str(local.resolve()) if local.exists() else model
