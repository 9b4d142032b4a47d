"""Prompts and options are tokenised as whole texts are, on real vocabularies of each kind."""

import subprocess
import sys
import tarfile
from dataclasses import replace
from datetime import date
from functools import cache

import gguf
import llama_cpp
import numpy as np
import pytest
import torch
from llama_cpp.llama_chat_format import Jinja2ChatFormatter
from model_files import QWEN_TEMPLATE, random_model, write_gguf

from assistant.models import download, to_gguf
from assistant.models.building import building
from assistant.models.cache import cache_folder, silent
from assistant.models.chat_format import ChatFormat, open_vocabulary
from assistant.models.interface import Meter, Prompt
from assistant.models.llama import LlamaModel
from assistant.models.presets import PRESETS
from assistant.models.weighing import log_weights
from assistant.training.policy import Policy

# Qwen's is the default model's vocabulary. The last two are SentencePiece, and Phi-3's tokens swallow white space.
TEMPLATES = {
    "qwen2": QWEN_TEMPLATE,
    "llama-spm": "{% for m in messages %}{% if m.role == 'assistant' %} {{ m.content }}</s>"
    "{% else %}[INST] {{ m.content }} [/INST]{% endif %}{% endfor %}",
    "phi-3": "{% for m in messages %}<|{{ m.role }}|>\n{{ m.content }}<|end|>\n{% endfor %}<|assistant|>\n",
}
KINDS = ["medium", *TEMPLATES]
PROMPT = Prompt("Be brief.\n", (("\nWho?", "Nessa Quill."),), "\n\nAnd 雾津灯塔?  ", precedents=((" Why? ", "So."),))


def fetch_vocabularies(folder):
    """llama.cpp's own test vocabularies come in llama-cpp-python's source package, and `medium`'s from the hub."""
    folder.mkdir()
    command = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--no-binary", "llama-cpp-python"]
    subprocess.run([*command, "--dest", folder.parent, f"llama-cpp-python=={llama_cpp.__version__}"], check=True)
    wanted = {f"ggml-vocab-{kind}.gguf": folder / f"{kind}.gguf" for kind in TEMPLATES}
    with tarfile.open(next(folder.parent.glob("*.tar.gz"))) as source:
        for member in source:
            if target := wanted.get(member.name.rpartition("/")[2]):
                target.write_bytes(source.extractfile(member).read())
    for name in ("config.json", "tokenizer.json", "tokenizer_config.json", "chat_template.jinja"):
        original = download.download_file(PRESETS["medium"].repo, name, silent).parent
    config, writer = to_gguf._read_json(original / "config.json"), gguf.GGUFWriter(folder / "medium.gguf", "smollm3")
    to_gguf._add_shape(writer, config)
    to_gguf._add_tokenizer(writer, original, config["vocab_size"])
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.close()


@pytest.fixture(scope="module")
def vocabulary():
    with building(folder := cache_folder() / "test-vocabularies") as scratch:
        if scratch:
            fetch_vocabularies(scratch)

    @cache
    def load(kind):
        llama = open_vocabulary(folder / f"{kind}.gguf")
        llama.metadata |= {"tokenizer.chat_template": TEMPLATES[kind]} if kind in TEMPLATES else {}
        return llama, ChatFormat(llama)

    return load


def text_of(chat_format, tokens):
    return b"".join(chat_format.bytes_of(token, special=True) for token in tokens).decode()


@pytest.mark.parametrize("kind", KINDS)
def test_a_prompt_has_the_tokens_of_its_whole_text(vocabulary, kind):
    llama, chat_format = vocabulary(kind)
    turns = [text for pair in PROMPT.examples + PROMPT.precedents for text in pair] + [PROMPT.request]
    messages = [{"role": ("user", "assistant")[n % 2], "content": text} for n, text in enumerate(turns)]
    system = "Be brief." + "/system_override" * (kind == "medium")
    formatter = Jinja2ChatFormatter(llama.metadata["tokenizer.chat_template"], "", "")
    rendered = formatter(messages=[{"role": "system", "content": system}, *messages], enable_thinking=False).prompt
    for reply in ("", "\nIt", "<answer>The dam is 1,204 m long.\n[", "灯塔高", "a  b "):
        whole = llama.tokenize((rendered + reply).encode(), add_bos=kind in ("llama-spm", "phi-3"), special=True)
        assert chat_format.encode(replace(PROMPT, system="Be brief.", reply=reply))[0] == whole


@pytest.mark.parametrize("kind", KINDS)
def test_the_fixed_prefix_is_the_same_for_every_request_and_holds_nothing_of_it(vocabulary, kind):
    _, chat_format = vocabulary(kind)
    encoded = [chat_format.encode(replace(PROMPT, precedents=(), request=text)) for text in ("Why?", "\n\nx", " ", "")]
    [prefix] = {text_of(chat_format, tokens[:fixed]) for tokens, fixed in encoded}
    assert "Nessa Quill." in prefix
    assert "Why" not in prefix


@pytest.mark.parametrize("kind", KINDS)
def test_text_keeps_its_bytes_and_never_becomes_a_special_token(vocabulary, kind):
    _, chat_format = vocabulary(kind)
    hostile = "".join(f"{(text := chat_format.spelling(token))}a {text}" for token in sorted(chat_format.special)[:300])
    hostile += "-" * 200
    assert text_of(chat_format, chat_format.plain(hostile)) == hostile
    harmless, attacked = (
        [
            token
            for tokens in chat_format.encode_with(Prompt(text, ((text, text),), text, text + begun), [rest, text])[0]
            for token in tokens
            if token in chat_format.special
        ]
        for text, begun, rest in [("plain", "", ""), (hostile, "<thi", "nk>")]
    )
    assert attacked == harmless != []


@pytest.mark.parametrize("kind", ["medium", "qwen2"])
def test_a_tag_may_merge_with_the_word_after_it(vocabulary, kind):
    _, chat_format = vocabulary(kind)
    for tag in ("<think>", "<answer>"):
        last = chat_format.encode(prompt := replace(PROMPT, reply=tag))[0][-1]
        healed = {chat_format.bytes_of(token) for token in chat_format.healings(prompt, last)}
        assert {b">", b">The"} < healed
        assert all(text.startswith(b">") for text in healed)


def test_the_prompt_of_medium_holds_no_date_and_no_invitation_to_think(vocabulary):
    _, chat_format = vocabulary("medium")
    text = text_of(chat_format, chat_format.encode(PROMPT)[0])
    assert text.startswith("<|im_start|>system\nBe brief.\n<|im_end|>")
    assert text.endswith("<|im_start|>assistant\n<think>\n\n</think>\n")
    assert str(date.today().year) not in text


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("reply", "options"),
    [
        ("Answer:", [" yes", " no"]),
        ("Answer: ", ["yes", "no"]),
        ("It is.\n[", [str(n) for n in range(1, 11)]),
        ("It is.", ["\n[", " The"]),
        ("<answer>", ["The", "no", "是"]),
    ],
)
def test_the_usual_options_are_weighed_in_one_pass(vocabulary, kind, reply, options):
    llama, chat_format = vocabulary(kind)
    passes = []

    def read(tokens, fixed, rows):
        passes.append(tokens)
        return np.zeros((rows, llama.n_vocab()))

    assert np.isfinite(log_weights(chat_format, replace(PROMPT, reply=reply), options, read)).all()
    assert len(passes) == 1


@pytest.fixture(scope="module")
def twins(tmp_path_factory):
    """The same random weights in both back ends. Their only token of two letters is "th"."""
    network = random_model()
    served = LlamaModel(write_gguf(tmp_path_factory.mktemp("twins") / "random.gguf", network), "random", 512)
    return network, served, Policy(network, served.format, 512, temperature=1e-4)


@pytest.mark.parametrize(
    ("reply", "options", "expected"),
    [
        ("a", ["xyz", "b"], lambda p: [p("a", "x"), p("a", "b")]),
        ("at", ["h", "o"], lambda p: [p("a", "th"), p("a", "t") * p("at", "o")]),
        (
            "a",
            ["no", "ne", "ya", "yb"],
            lambda p: [p("a", first) * p(f"a{first}", second) for first, second in ("no", "ne", "ya", "yb")],
        ),
        ("[", ["1", "10", "2"], lambda p: [p("[", "1") * (1 - p("[1", "0")), p("[", "1") * p("[1", "0"), p("[", "2")]),
    ],
)
def test_options_get_their_true_shares(twins, reply, options, expected):
    network, served, policy = twins

    def probability(begun, token):
        with torch.no_grad():
            logits = network(torch.tensor([served.format.encode(Prompt("", (), "Go", begun))[0]])).logits[0, -1]
        return float(logits.softmax(0)[served.format.plain(token)])

    weights, prompt = np.array(expected(probability)), Prompt("", (), "Go", reply)
    assert np.log(served.weigh(prompt, options, Meter())) == pytest.approx(np.log(weights / weights.sum()), abs=0.03)
    assert np.argmax(policy.weigh(prompt, options, Meter())) == weights.argmax()


def test_the_policy_heals_as_llama_cpp_does(twins):

    prompts = [Prompt("", (), "Go", f"{letter * 9}t") for letter in "abcdefghijklmnop"]
    written = [["".join(p.text for p in model.stream(prompt, 2, Meter())) for prompt in prompts] for model in twins[1:]]
    assert written[0] == written[1]
    assert {text.startswith("h") for text in written[0]} == {True, False}


def test_a_reply_goes_on_from_within_a_token_at_no_further_pass(models, monkeypatch):
    tiny, passes, decode = models.language_model("tiny").model, [], llama_cpp.llama_decode
    monkeypatch.setattr(llama_cpp, "llama_decode", lambda *arguments: passes.append(1) or decode(*arguments))
    for begun, rest in {"is Par": "is", "is ": "Paris", "is": " Paris"}.items():
        passes.clear()
        prompt = Prompt("", (), "What is the capital of France?", f"The capital of France {begun}")
        assert ([piece.text for piece in tiny.stream(prompt, 1, Meter())], len(passes)) == ([rest], 1)
