"""Small model files with random weights."""

import gguf
import torch
from transformers import AutoConfig, AutoModelForCausalLM

from assistant.models import to_gguf

QWEN_TEMPLATE = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n"
    "{% if enable_thinking is defined and not enable_thinking %}<think>\n\n</think>\n\n{% endif %}{% endif %}"
)

CONTROL, MARKERS = ["<|endoftext|>", "<|im_start|>", "<|im_end|>"], ["<think>", "</think>"]


def add_byte_vocabulary(writer):
    """With Qwen3's template and special tokens."""
    plain = [*gguf.vocab.bytes_to_unicode().values(), "th"]
    kinds = [gguf.TokenType.NORMAL] * len(plain) + [gguf.TokenType.CONTROL] * 3 + [gguf.TokenType.USER_DEFINED] * 2
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("qwen2")
    writer.add_token_list(plain + CONTROL + MARKERS)
    writer.add_token_types(kinds)
    writer.add_token_merges(["t h"])
    writer.add_bos_token_id(len(plain))
    writer.add_eos_token_id(len(plain) + 2)
    writer.add_chat_template(QWEN_TEMPLATE)


def finish(writer):
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def write_gguf(path, model, **options):
    shape = model.config.to_dict()
    writer = gguf.GGUFWriter(path, shape["model_type"], **options)
    to_gguf._add_shape(writer, shape)
    add_byte_vocabulary(writer)
    if shape["model_type"] in to_gguf.ARCHITECTURES:
        model.save_pretrained(path.with_suffix(""))
        to_gguf._add_tensors(writer, path.with_suffix(""), shape)
    else:
        names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.QWEN3, shape["num_hidden_layers"])
        for name, tensor in model.state_dict().items():
            writer.add_tensor(names.get_name(name, try_suffixes=[".weight"]), tensor.numpy())
    finish(writer)
    return path


def random_model(architecture="qwen3", words=262):
    torch.manual_seed(1)
    shape = {"hidden_size": 64, "intermediate_size": 96, "num_attention_heads": 4, "num_key_value_heads": 2}
    shape |= {"vocab_size": words, "num_hidden_layers": 2, "head_dim": 32, "max_position_embeddings": 8192}
    if architecture == "smollm3":  # Every fourth of its layers has no rotary positions.
        shape |= {"num_hidden_layers": 4, "pad_token_id": None}
    return AutoModelForCausalLM.from_config(AutoConfig.for_model(architecture, initializer_range=0.15, **shape))
