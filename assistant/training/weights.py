"""The original weights of a model: fetching them, adding a LoRA, and writing that LoRA for llama.cpp."""

import json
from pathlib import Path
from typing import Any

import gguf
import torch
from peft import LoraConfig, get_peft_model, get_peft_model_state_dict
from transformers import AutoModelForCausalLM, AutoTokenizer

from assistant.errors import LeadlineError
from assistant.files import atomic_write
from assistant.models import download
from assistant.models.cache import Progress, cache_folder
from assistant.models.to_gguf import in_llama_order

ARCHITECTURES = {"llama": gguf.MODEL_ARCH.LLAMA, "qwen3": gguf.MODEL_ARCH.QWEN3, "smollm3": gguf.MODEL_ARCH.SMOLLM3}
FEED_FORWARD = ["gate_proj", "up_proj", "down_proj"]
ALL_LAYERS = ["q_proj", "k_proj", "v_proj", "o_proj", *FEED_FORWARD]
RANK = 16


def config_of(original: str, progress: Progress) -> dict[str, Any]:
    """Fetched alone, so that a training is sized up before gigabytes are downloaded."""
    folders = [Path(original), cache_folder("weights") / original.replace("/", "--")] if original else []
    if known := [folder / "config.json" for folder in folders if (folder / "config.json").exists()]:
        file = known[0]
    elif download.is_hub_name(original) and not original.endswith(".gguf"):
        file = download.download_file(original, "config.json", progress)
    else:
        raise LeadlineError(
            "Training needs a model's original safetensors. Set LEADLINE_MODEL to a preset, a hub name or a folder, "
            "and unset LEADLINE_SERVER_URL."
        )
    config = json.loads(file.read_bytes())
    if config.get("model_type") not in ARCHITECTURES:
        raise LeadlineError(
            f"Only Llama, SmolLM3 and Qwen3 models can be trained, and this is {config.get('model_type')!r}."
        )
    return config


def load(original: str, layers: list[str], progress: Progress) -> tuple[Any, Any]:
    """The model with a fresh LoRA on these layers, and its tokenizer."""
    folder = Path(original) if Path(original).is_dir() else download.weights_for_training(original, progress)
    progress("Loading the weights to train", None)
    model = AutoModelForCausalLM.from_pretrained(folder, dtype=torch.bfloat16 if has_bfloat16() else torch.float32)
    return with_lora(model, layers), AutoTokenizer.from_pretrained(folder)


def with_lora(model: Any, layers: list[str]) -> Any:
    torch.manual_seed(0)
    return get_peft_model(model, LoraConfig(r=RANK, lora_alpha=2 * RANK, target_modules=layers, task_type="CAUSAL_LM"))


def has_bfloat16() -> bool:
    return torch.cuda.is_available() and torch.cuda.is_bf16_supported()


def save_gguf(model: Any, target: Path) -> None:
    config, lora = model.config, model.peft_config["default"]
    architecture = ARCHITECTURES[config.model_type]
    names = gguf.get_tensor_name_map(architecture, config.num_hidden_layers)
    heads = {"q_proj": config.num_attention_heads, "k_proj": config.num_key_value_heads}
    writer = gguf.GGUFWriter(None, gguf.MODEL_ARCH_NAMES[architecture])
    writer.add_type(gguf.GGUFType.ADAPTER)
    writer.add_string(gguf.Keys.Adapter.TYPE, "lora")
    writer.add_float32(gguf.Keys.Adapter.LORA_ALPHA, lora.lora_alpha)
    for name, tensor in get_peft_model_state_dict(model, save_embedding_layers=False).items():
        layer, _, half = name.removeprefix("base_model.model.").removesuffix(".weight").rpartition(".")
        weights = tensor.detach().float().cpu().numpy()
        # The rows of B are the layer's outputs, which conversion reorders for all but Qwen3.
        if half == "lora_B" and config.model_type != "qwen3" and (count := heads.get(layer.rpartition(".")[2])):
            weights = in_llama_order(weights, count)
        writer.add_tensor(f"{names.get_name(layer)}.weight.{half.lower()}", weights)
    with atomic_write(target) as partial:
        writer.write_header_to_file(partial)
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
        writer.close()
