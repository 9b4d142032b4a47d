"""Converts Llama-architecture safetensors to a quantised GGUF: `python -m … FOLDER TARGET QUANTISATION`."""

import ctypes
import json
import sys
from pathlib import Path
from typing import Any

import gguf

from assistant.errors import LeadlineError

LLAMA3_SPLIT = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+"
    r"|\s+(?!\S)|\s+"
)
ARCHITECTURES = ("llama", "smollm3")  # They share their tensors' names and order.
# How tokenizer.json splits text before merging, and llama.cpp's name for the same rule.
PRE_TOKENIZERS: dict[tuple[str, ...], str] = {
    ("Digits", "ByteLevel"): "smollm",
    ("ByteLevel",): "gpt-2",
    (LLAMA3_SPLIT, "ByteLevel"): "llama-bpe",
}


def check_convertible(folder: Path) -> None:
    """Refuses what would convert into a model that writes nonsense. It needs only the small files."""
    config = _read_json(folder / "config.json")
    if config.get("model_type") not in ARCHITECTURES:
        raise LeadlineError(
            f"Only the Llama and SmolLM3 architectures can be converted, and this is {config.get('model_type')!r}. "
            "Name a GGUF of the model instead."
        )
    rope = config.get("rope_scaling") or config.get("rope_parameters") or {}
    if rope.get("rope_type", rope.get("type", "default")) != "default":
        raise LeadlineError("A model with scaled rotary positions cannot be converted. Name a GGUF of it instead.")
    if config.get("quantization_config"):
        raise LeadlineError("Weights that are already quantised cannot be converted. Name a GGUF of the model instead.")
    _pre_tokenizer(_read_json(folder / "tokenizer.json"))
    if not any(folder.glob("chat_template.*")) and "chat_template" not in _read_json(folder / "tokenizer_config.json"):
        raise LeadlineError("This model has no chat template. Choose an instruction-tuned model.")


def convert(folder: Path, target: Path, quantisation: str) -> None:
    import llama_cpp

    unquantised = target.with_name("f16.gguf")
    config = _read_json(folder / "config.json")
    writer = gguf.GGUFWriter(unquantised, config["model_type"], use_temp_file=True)
    _add_shape(writer, config)
    _add_tokenizer(writer, folder, config["vocab_size"])
    _add_tensors(writer, folder, config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    parameters = llama_cpp.llama_model_quantize_default_params()
    parameters.ftype = getattr(llama_cpp, f"LLAMA_FTYPE_MOSTLY_{quantisation}")
    if llama_cpp.llama_model_quantize(bytes(unquantised), bytes(target), ctypes.pointer(parameters)):
        sys.exit("quantising failed; is the disk full?")


def _read_json(path: Path) -> dict[str, Any]:
    try:
        return json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise LeadlineError(f"{path} is missing or damaged, so the model cannot be converted.") from error


def _pre_tokenizer(tokenizer: dict[str, Any]) -> str:
    rule = tokenizer.get("pre_tokenizer") or {}
    steps = tuple(step.get("pattern", {}).get("Regex", step.get("type")) for step in rule.get("pretokenizers", [rule]))
    if tokenizer.get("model", {}).get("type") != "BPE" or steps not in PRE_TOKENIZERS:
        raise LeadlineError("This model's tokenizer is of a kind that cannot be converted. Name a GGUF of it instead.")
    return PRE_TOKENIZERS[steps]


def _add_shape(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    heads = config["num_attention_heads"]
    head_size = config.get("head_dim") or config["hidden_size"] // heads
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads)
    writer.add_head_count_kv(config.get("num_key_value_heads", heads))
    writer.add_key_length(head_size)
    writer.add_value_length(head_size)
    writer.add_rope_dimension_count(head_size)
    writer.add_rope_freq_base((config.get("rope_parameters") or config).get("rope_theta", 10000.0))
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])


def _add_tokenizer(writer: gguf.GGUFWriter, folder: Path, size: int) -> None:
    tokenizer = _read_json(folder / "tokenizer.json")
    entries = {index: (token, gguf.TokenType.NORMAL) for token, index in tokenizer["model"]["vocab"].items()}
    for added in tokenizer["added_tokens"]:
        kind = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
        entries[added["id"]] = (added["content"], kind)
    ordered = [entries.get(index, (f"[PAD{index}]", gguf.TokenType.UNUSED)) for index in range(size)]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(_pre_tokenizer(tokenizer))
    writer.add_token_list([token for token, _ in ordered])
    writer.add_token_types([kind for _, kind in ordered])
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer, quiet=True)


def in_llama_order(weights: Any, heads: int) -> Any:
    """For Llama, llama.cpp rotates neighbouring pairs where transformers rotates halves."""
    return weights.reshape(heads, 2, -1, *weights.shape[1:]).swapaxes(1, 2).reshape(weights.shape)


def _add_tensors(writer: gguf.GGUFWriter, folder: Path, config: dict[str, Any]) -> None:
    from safetensors import safe_open

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    query_heads = config["num_attention_heads"]
    rotated = {"q_proj": query_heads, "k_proj": config.get("num_key_value_heads", query_heads)}
    for shard in sorted(folder.glob("*.safetensors")):
        with safe_open(shard, framework="pt") as tensors:
            for name in tensors.keys():  # noqa: SIM118 - not a dict
                if name.endswith("inv_freq"):
                    continue
                weights = tensors.get_tensor(name)
                weights = (weights.half() if weights.ndim > 1 else weights.float()).numpy()
                if heads := rotated.get(name.split(".")[-2]):
                    weights = in_llama_order(weights, heads)
                converted_name = names.get_name(name, try_suffixes=(".weight", ".bias"))
                if converted_name is None:
                    sys.exit(f"the Llama architecture has no tensor {name}")
                writer.add_tensor(converted_name, weights)


if __name__ == "__main__":
    convert(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3])
