"""Which file is fetched, where its layers go, and models whose state cannot be rolled back."""

import json

import gguf
import llama_cpp
import numpy as np
import pytest
from model_files import add_byte_vocabulary, finish, random_model, write_gguf

from assistant.errors import LeadlineError
from assistant.models import gguf_files, loading, opening
from assistant.models.cache import silent
from assistant.models.interface import Meter, Prompt
from assistant.models.llama import LlamaModel
from benchmarks.loopback import Reply


@pytest.fixture
def hub(serve, monkeypatch, tmp_path):
    """Publishes these files as the model a/b."""
    web = serve()
    monkeypatch.setenv("HF_ENDPOINT", web.address)
    monkeypatch.setenv("LEADLINE_CACHE", str(tmp_path / "cache"))

    def publish(files):
        web.routes["/api/models/a/b"] = lambda _: Reply(json.dumps({"siblings": [{"rfilename": n} for n in files]}))
        for name, body in files.items():
            web.routes[f"/a/b/resolve/main/{name}"] = lambda _, body=body: Reply(body)
        return web

    return publish


@pytest.mark.parametrize(
    ("names", "best"),
    [
        ("m-q2_k m-q4_k_m-00002-of-00002 m-q4_k_m-00001-of-00002 m-q4_0", "m-q4_k_m-00001-of-00002"),
        ("m-IQ2_M Q8_0/m-Q8_0-00001-of-00001 m-BF16 mmproj-Q4_K_M", "Q8_0/m-Q8_0-00001-of-00001"),
        ("m.Q2_K m.Q3_K_S m.Q5_K_M m.Q4_K_M-00001-of-00003", "m.Q5_K_M"),
        ("Qwen3-IQ4_XS Qwen3-Q4_0 imatrix ../m-Q4_K_M", "Qwen3-Q4_0"),
    ],
)
def test_the_whole_file_nearest_to_four_bits_is_chosen(names, best):
    assert gguf_files.best_of([f"{name}.gguf" for name in names.split()]) == f"{best}.gguf"


def test_a_split_model_is_fetched_whole_and_found_again(hub, tmp_path):
    write_gguf(tmp_path / "m-q4_k_m.gguf", random_model(), split_max_tensors=15)
    parts = {f"Q4/{part.name}": part.read_bytes() for part in sorted(tmp_path.glob("*-of-*.gguf"))}
    web = hub({"m-q2_k.gguf": "", **parts})
    assert loading.load_model("a/b", silent).warning == ""
    assert web.requests[1:] == [f"/a/b/resolve/main/Q4/m-q4_k_m-0000{n}-of-00002.gguf" for n in (1, 2)]
    first, second = sorted(loading.cached_gguf("a/b").parent.glob("*.gguf"))
    assert loading.load_model(str(second), silent).model.count("a") == 1
    second.unlink()
    assert loading.cached_gguf("a/b") is None
    with pytest.raises(LeadlineError, match=f"{second.name} is missing"):
        loading.load_model(str(first), silent)


def test_a_file_of_two_bits_is_not_used_in_silence(hub, tmp_path):
    hub({"m-Q2_K.gguf": write_gguf(tmp_path / "m.gguf", random_model()).read_bytes()})
    assert "only 2 bits" in loading.load_model("a/b", silent).warning


@pytest.mark.parametrize(
    ("config", "kind", "cause"),
    [
        ({"model_type": "qwen2"}, "BPE", "qwen2"),
        ({"rope_scaling": {"rope_type": "llama3"}}, "BPE", "scaled rotary"),
        ({"quantization_config": {"bits": 4}}, "BPE", "already quantised"),
        ({}, "Unigram", "tokenizer"),
        ({}, "BPE", "no chat template"),
    ],
)
def test_weights_that_cannot_be_converted_are_not_downloaded(hub, config, kind, cause):
    files = {
        "a.safetensors": "gigabytes",
        "config.json": {"model_type": "llama", **config},
        "tokenizer.json": {"model": {"type": kind}, "pre_tokenizer": {"type": "ByteLevel"}},
        "tokenizer_config.json": {},
    }
    web = hub({name: json.dumps(body) for name, body in files.items()})
    with pytest.raises(LeadlineError, match=cause):
        loading.load_model("a/b", silent)
    assert not [target for target in web.requests if "safetensors" in target]


@pytest.mark.parametrize(("stated", "held", "offloaded"), [(1, 3, 3), (0.7, 3, 2), (1, 1, 1), (None, 0, 0), (0, 3, 0)])
def test_a_gpu_gets_the_layers_that_fit_it(monkeypatch, tmp_path, stated, held, offloaded):
    """The GPU says that it has room for a share of the model's three layers, and really holds `held` of them."""
    path, load = write_gguf(tmp_path / "m.gguf", random_model()), llama_cpp.llama_cpp.llama_model_load_from_file
    size = path.stat().st_size + 512 * 2 * 2 * 32 * 4

    def load_if_it_fits(file, parameters):
        return None if parameters.n_gpu_layers > held else load(file, parameters)

    free = None if stated is None else opening.GPU_RESERVE + stated * size
    monkeypatch.setattr(llama_cpp, "llama_supports_gpu_offload", lambda: True)
    monkeypatch.setattr(llama_cpp.llama_cpp, "llama_model_load_from_file", load_if_it_fits)
    monkeypatch.setattr(opening, "free_device_memory", lambda _: free)
    assert opening.open_model(path, 512).model_params.n_gpu_layers == offloaded


def test_ggml_tells_the_free_memory_of_a_device():
    cpu, no_such_kind = 0, 99
    assert opening.free_device_memory((cpu,)) > 1e8
    assert opening.free_device_memory((no_such_kind,)) is None


def write_recurrent_gguf(path, architecture):
    """Two layers of Mamba, or for Jamba one of Mamba and one of attention."""
    writer, chance, is_hybrid = gguf.GGUFWriter(path, architecture), np.random.default_rng(1), architecture == "jamba"
    sizes = {"context_length": 2048, "embedding_length": 32, "block_count": 2, "feed_forward_length": 32 * is_hybrid}
    sizes |= {"ssm.conv_kernel": 4, "ssm.inner_size": 64, "ssm.state_size": 16, "ssm.time_step_rank": 8}
    for key, size in sizes.items():
        writer.add_uint32(f"{architecture}.{key}", size)
    writer.add_head_count(2 if is_hybrid else 0)
    writer.add_head_count_kv([0, 2] if is_hybrid else 0)
    writer.add_layer_norm_rms_eps(1e-5)
    add_byte_vocabulary(writer)
    mamba = {"ssm_in.weight": (128, 32), "ssm_conv1d.weight": (64, 4), "ssm_conv1d.bias": 64, "ssm_x.weight": (40, 64)}
    mamba |= {"ssm_dt.weight": (64, 8), "ssm_dt.bias": 64, "ssm_a": (64, 16), "ssm_d": 64, "ssm_out.weight": (32, 64)}
    layers = [mamba, mamba]
    if is_hybrid:
        dense = {f"ffn_{name}.weight": (32, 32) for name in ("gate", "up", "down")} | {"ffn_norm.weight": 32}
        attention = {f"attn_{name}.weight": (32, 32) for name in ("q", "k", "v", "output")}
        norms = {"ssm_dt_norm.weight": 8, "ssm_b_norm.weight": 16, "ssm_c_norm.weight": 16}
        layers = [mamba | norms | dense, attention | dense]
    shapes = {"token_embd.weight": (262, 32), "output.weight": (262, 32), "output_norm.weight": 32}
    for number, layer in enumerate(layers):
        shapes |= {f"blk.{number}.{name}": shape for name, shape in (layer | {"attn_norm.weight": 32}).items()}
    for name, shape in shapes.items():
        weights = chance.normal("norm" in name, 0.3, shape).astype(np.float32)
        writer.add_tensor(name, -abs(weights) / 10 if name.endswith("ssm_a") else weights)
    finish(writer)
    return path


@pytest.mark.parametrize("architecture", ["mamba", "jamba"])
def test_a_recurrent_model_rereads_little_and_writes_as_if_it_had_read_afresh(architecture, monkeypatch, tmp_path):
    monkeypatch.setenv("LEADLINE_CACHE", str(tmp_path))
    path = write_recurrent_gguf(tmp_path / "m.gguf", architecture)
    model, read = LlamaModel(path, "kept", 2048), []
    steps = [("a" * 300, reply) for reply in ("One t", "One t. Two", "One t. Two and t", "One t. Six", "")] + [
        ("b", "t")
    ]
    for request, reply in steps:
        prompt, meter = Prompt("Be brief. " * 30, (), request, reply), Meter()
        kept, fresh = (
            (
                [piece.text for piece in each.stream(prompt, 6, spent)],
                each.weigh(prompt, ["ha", "hb", "oa", "ob"], spent),
            )
            for each, spent in ((model, meter), (LlamaModel(path, "fresh", 2048), Meter()))
        )
        assert kept[0] == fresh[0]
        assert kept[1] == pytest.approx(fresh[1], rel=0.03)
        read.append(meter.prompt_tokens)
    assert read[0] > 600
    assert max(read[1:4] + read[5:]) < 80
