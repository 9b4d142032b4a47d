import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from examples import DOCUMENTS, HOPS, QUESTION, TWO_HOPS
from homes import ask, stock
from model_files import random_model, write_gguf
from scripted import ScriptedModel
from transformers import AutoTokenizer

from assistant.errors import LeadlineError
from assistant.export.record import record_of
from assistant.models import download
from assistant.models.adapters import Adapter
from assistant.models.cache import silent
from assistant.models.interface import Meter, Prompt
from assistant.models.llama import LlamaModel
from assistant.models.presets import original_of
from assistant.reading.question_files import Asked
from assistant.run import events as ev
from assistant.run.tuning import WEAK
from assistant.run.types import Options, Part
from assistant.service import jobs
from assistant.steps.transcript import ENGLISH
from assistant.training import estimate, fitting, weights
from assistant.training.comparison import Comparison
from assistant.training.episodes import Episode, RolloutEnvironment
from assistant.training.gate import GateTraining
from assistant.training.replay import Replay, moves_in
from assistant.training.searcher import divided, reward
from storage.traces import Trace

TINY = original_of("tiny")
TRACE = (
    f"Search: {QUESTION}\n<think>Hmm. Next I need to find who designed it.</think><search>{HOPS[0]}</search>\n"
    f"Dead end: nothing.\nSearch: {HOPS[1]}\nFound: Nessa Quill was born in Dunwick."
)


@pytest.fixture(scope="module")
def tokenizer(models):
    return AutoTokenizer.from_pretrained(download.weights_for_training(TINY, silent))


def shaken(model, size):
    """A LoRA starts as nothing."""
    for name, parameter in model.named_parameters():
        if "lora_B" in name:
            torch.nn.init.normal_(parameter, std=size)
    return model


def log_probabilities(model, ids):
    with torch.no_grad():
        return model(input_ids=torch.tensor([ids])).logits[0].log_softmax(-1)


def lora_after_a_step(tokenizer, folder, episodes, alike=()):
    model = weights.with_lora(random_model(words=len(tokenizer)), weights.ALL_LAYERS)
    groups, questions = iter([*alike, episodes]), [f"Q{n}" for n in range(5)]
    trainer = fitting.grpo(
        model,
        tokenizer,
        questions,
        lambda _: next(groups),
        lambda _, e: reward(e, ["right"], False),
        folder,
        1,
        2,
        1e-3,
    )
    fitting.run(trainer, "", silent)
    return model.eval(), torch.cat([p.detach().flatten() for name, p in model.named_parameters() if "lora_B" in name])


def test_a_rewarded_rollout_becomes_more_likely_and_masked_tokens_add_nothing(tokenizer, tmp_path):
    def pair(retrieved, is_counted=0):
        return [
            Episode([5, 6], [own, own, retrieved], [1, 1, is_counted], answer, 1)
            for own, answer in ((10, "right"), (20, "wrong"))
        ]

    model, learnt = lora_after_a_step(tokenizer, tmp_path / "a", pair(30))

    def likelihood(own):
        return log_probabilities(model, [5, 6, own])[1:, own].sum()

    with model.disable_adapter():
        before = likelihood(10), likelihood(20)
    assert likelihood(10) > before[0] and likelihood(20) < before[1]
    assert "ref" not in model.peft_config  # So the KL term is against the base model.
    alike = [[episode] * 2 for episode in pair(32)]  # Both right, and both wrong: each is passed over.
    assert torch.allclose(lora_after_a_step(tokenizer, tmp_path / "b", pair(31), alike)[1], learnt, atol=1e-6)
    counted = [lora_after_a_step(tokenizer, tmp_path / str(n), pair(n, 1))[1] for n in (30, 31)]
    assert not torch.allclose(*counted, atol=1e-4)


def test_the_reward_puts_being_right_first_and_the_check_second():
    ranked = [("Dunwick", True), ("Dunwick", False), ("Oxbury", True), ("Oxbury", False)]
    rewards = [reward(Episode([], [], [], answer, 1, holds), ["Dunwick"], False) for answer, holds in ranked]
    assert rewards == [1.2, 1, 0.2, 0]


@pytest.mark.parametrize(
    ("scores", "best", "is_better"), [((1, 3, 0), "warm", True), ((1, 2, 2), "GRPO", True), ((3, 2, 1), "warm", False)]
)
def test_the_best_stage_is_kept_and_is_recommended_only_above_the_untrained(scores, best, is_better):
    comparison = Comparison({stage: [n] for stage, n in zip(("untrained", "warm", "GRPO"), scores, strict=True)}, {})
    assert (comparison.best, comparison.is_better) == (best, is_better)


@pytest.mark.parametrize(("traced", "steps", "kept"), [("abx", 1, "abx"), ("abcdex", 1, "dex"), ("abcde", 0, "abcde")])
def test_grpo_gets_no_question_that_the_warm_start_has_seen(traced, steps, kept):
    traces, questions = divided([Trace(q, q, "", "", "imported") for q in traced], list("abcde"), steps)
    assert ("".join(trace.question for trace in traces), set(questions)) == (kept, set("abcde") - set(kept))


def test_the_warm_starts_loss_is_that_of_the_models_own_tokens(tokenizer, tmp_path):
    model, ids, mask = (
        weights.with_lora(random_model(words=len(tokenizer)), weights.ALL_LAYERS),
        [5, 6, 7, 8, 9],
        [0, 1, 0, 0, 1],
    )
    expected = -log_probabilities(model, ids)[[0, 3], [6, 9]].mean().item()
    history = fitting.run(
        fitting.supervised(model, tokenizer, [fitting.example(ids, mask)], tmp_path, 1, 1e-3), "", silent
    )
    assert history[0]["loss"] == pytest.approx(expected, rel=1e-3)


def test_an_episode_masks_all_that_code_or_a_source_put_there(open_home, models):
    stock(workspace := open_home(), DOCUMENTS)
    chat_format = models.language_model("tiny").model.format
    episode = RolloutEnvironment(workspace, None).play(
        Replay(moves_in(TRACE, QUESTION), "Dunwick", ENGLISH), WEAK, QUESTION, chat_format
    )
    own = b"".join(
        chat_format.bytes_of(token)
        for token, is_own in zip(episode.completion_ids, episode.mask, strict=True)
        if is_own
    )
    assert (episode.answer, episode.searches, workspace.journal.runs()) == ("Dunwick", 3, [])
    assert own.decode() == (f"Next who designed it.</{HOPS[0]}</Next {HOPS[1]}</{HOPS[1]}</ThatDunwick</")


@pytest.mark.parametrize("architecture", ["llama", "smollm3", "qwen3"])
def test_an_adapter_shifts_llama_cpp_as_it_shifts_peft_at_any_strength(architecture, tmp_path):
    served = LlamaModel(write_gguf(tmp_path / "base.gguf", base := random_model(architecture)), "random", 512)
    model = shaken(weights.with_lora(base, weights.ALL_LAYERS), 0.05)
    weights.save_gguf(model, file := tmp_path / "lora.gguf")
    prompt = Prompt("Be brief.", (), "Name a large river in Africa.", "A large river is the")

    def in_llama_cpp(*adapters):
        served.weigh(replace(prompt, adapters=adapters), ["a", "b"], Meter())
        return torch.tensor(served._logits().copy()).log_softmax(0)

    ids, plain = served.format.encode(prompt)[0], in_llama_cpp()
    with model.disable_adapter():
        before = log_probabilities(model, ids)[-1]
    for strength in (1, 0.5):
        for layer in model.modules():
            getattr(layer, "set_scale", lambda *_: None)("default", strength)
        wanted, got = log_probabilities(model, ids)[-1] - before, in_llama_cpp((file, strength)) - plain
        assert wanted.std() > 0.1
        assert (got - wanted).std() < 0.03 * wanted.std()
    assert np.allclose(in_llama_cpp(), plain, atol=1e-3)


def test_collections_are_mixed_by_relevance_go_stale_and_take_their_adapters_with_them(open_home, tmp_path):
    workspace = open_home(**TWO_HOPS)
    (file := tmp_path / "lora").write_text("weights")
    for name, title in {"dams": "Arlo Dam", "people": "Nessa Quill", "fruit": "Apples"}.items():
        stock(workspace, {title: DOCUMENTS[title]}, name)
        facts = {"collection": name, "contents": workspace.adapters.contents_of(name)}
        workspace.adapters.install(Adapter(name=f"collection:{name}", kind="collection", original=TINY, **facts), file)
    workspace.adapters.change("collection:people", TINY, strength=0.5)
    workspace.adapters.install(Adapter(name="other", kind="search", original="other/model"), file)
    record = ask(workspace, QUESTION)
    dams, people = (workspace.adapters.file_of(f"collection:{name}") for name in ("dams", "people"))
    mixtures = list(dict.fromkeys(prompt.adapters for prompt in workspace.models.model.prompts if prompt.adapters))
    assert mixtures == [((dams, 1),), ((dams, 0.5), (people, 0.25))]
    assert record["warnings"] == [f"The adapter “other” was trained on other/model, so it cannot be used with {TINY}."]
    with pytest.raises(LeadlineError, match="trained on other/model"):
        workspace.adapters.change("other", TINY, is_on=True)
    stock(workspace, {"Brey Dam": DOCUMENTS["Brey Dam"]}, "dams")
    assert "collection has changed" in ask(workspace, QUESTION)["warnings"][0]
    workspace.delete_documents(collection="dams")
    assert (dams.exists(), len(workspace.adapters.everything())) == (False, 3)


class Misled(ScriptedModel):
    """An adapter above half strength makes it give a wrong answer."""

    def _reply(self, prompt):
        is_misled = prompt.reply.endswith("<answer>") and any(strength > 0.5 for _, strength in prompt.adapters)
        return "Arlo Dam" if is_misled else super()._reply(prompt)


def test_the_gate_learns_to_turn_down_an_adapter_that_harms_and_goes_stale_with_it(open_home, monkeypatch):
    stock(workspace := open_home(answer="Nessa Quill"), {"Arlo Dam": DOCUMENTS["Arlo Dam"]}, "dams")
    workspace.models.model.__class__ = Misled
    questions = [Asked(f"{HOPS[0]} ({n})", ("Nessa Quill",)) for n in "abcde"]
    with pytest.raises(LeadlineError, match="train collection"):
        GateTraining(workspace, questions, None, 1)
    facts = {"name": "collection:dams", "kind": "collection", "original": TINY, "collection": "dams"}
    workspace.adapters.install(Adapter(contents=workspace.adapters.contents_of("dams"), **facts), Path(__file__))
    assert ask(workspace, HOPS[0], private=True)["answer"] != "Nessa Quill"
    comparison = GateTraining(workspace, questions, None, 12).train()
    assert (comparison.scores["fixed rule"] < [1], comparison.scores["gate"]) == (True, [1])
    assert ask(workspace, HOPS[0], private=True)["answer"] == "Nessa Quill"
    monkeypatch.setattr(GateTraining, "_play", lambda *_: pytest.fail("All is in its checkpoints."))
    assert GateTraining(workspace, questions, None, 12).train() == comparison
    workspace.adapters.delete("collection:dams")
    assert "The gate is left out" in ask(workspace, HOPS[0], private=True)["warnings"][0]


def test_a_searcher_of_earlier_prompts_is_left_out_until_it_is_switched_on_anew(open_home, leadline):
    stock(workspace := open_home(**TWO_HOPS), DOCUMENTS)
    stored = {"name": "old", "kind": "search", "original": TINY, "is_on": True, "strength": 1.0, "outcome": ""}
    workspace.adapters.install(Adapter.model_validate(stored), Path(__file__))
    workspace.adapters.change("old", TINY, strength=0.5)
    [warning] = ask(workspace, QUESTION)["warnings"]
    assert "earlier release's prompts" in warning
    assert not any(prompt.adapters for prompt in workspace.models.model.prompts)
    workspace.adapters.change("old", TINY, is_on=True)
    assert ask(workspace, QUESTION)["warnings"] == []
    assert ((workspace.adapters.file_of("old"), 0.5),) in [each.adapters for each in workspace.models.model.prompts]
    assert "trained on earlier prompts" in leadline("adapters", "list")[1]


def test_a_computer_that_is_too_small_is_told_so():
    config = {"hidden_size": 16384, "intermediate_size": 53248, "num_hidden_layers": 126, "vocab_size": 128256}
    with pytest.raises(LeadlineError, match=r"too small.* hours .* GB"):
        estimate.estimate(config | {"num_attention_heads": 128}, estimate.Work(trained=1e6)).require_room()


def test_the_commands_end_in_an_adapter_that_the_app_uses_and_a_search_training_carries_on(
    leadline, open_home, tmp_path, monkeypatch
):
    stock(workspace := open_home(), {title: DOCUMENTS[title] for title in ("Arlo Dam", "Nessa Quill")})
    lines = [{"question": f"{HOPS[0]} ({n})", "answer": "Nessa Quill"} for n in "abcde"]
    (tmp_path / "q.jsonl").write_text("\n".join(map(json.dumps, lines)))
    (tmp_path / "t.jsonl").write_text(json.dumps({"question": QUESTION, "reasoning": TRACE, "answer": "Dunwick"}))
    assert leadline("traces", "import", "t.jsonl")[0] == 0
    monkeypatch.setattr(fitting, "MOST_DRAWS", 1)  # For speed.
    for steps in "12":
        status, output, errors = leadline(
            "train", "search", "q.jsonl", "--steps", steps, "--group", "2", "--warm-epochs", "1"
        )
        assert (status, "This will take" in errors, "warm start" in output) == (0, True, True), errors
    [adapter], folder = workspace.adapters.everything(), workspace.adapters.work_folder("search")
    assert (adapter.is_on, adapter.is_outdated) == ("Not recommended" not in output, False)
    assert sorted(path.name for path in (folder / "grpo").glob("check*")) == ["checkpoint-1", "checkpoint-2"]
    assert "step 1 of 2" not in errors and (folder / "progress.png").exists()
    assert leadline("train", "collection", "documents", "--epochs", "1")[0] == 0
    status, output, errors = leadline("train", "gate", "q.jsonl", "--steps", "1")
    assert (status, "This will take" in errors, "fixed rule" in output) == (0, True, True), errors
    assert "search_bias" in leadline("adapters", "list")[1]
    assert leadline("adapters", "delete", "gate:library")[0] == 0
    assert leadline("adapters", "set", "search", "--on", "--strength", "0.5")[0] == 0
    model, applied = workspace.language_model().model, []
    adapt = model._adapt
    monkeypatch.setattr(
        model, "_adapt", lambda mixture: (adapt(mixture), applied.append([s for *_, s in model._adapters]))
    )
    session = jobs.ask(workspace, HOPS[0], Options(sources=("library",)))
    session.emit(ev.Understood(parts=(Part(question=HOPS[0], form="value"),)))  # The searcher writes such an answer.
    assert record_of(session.work())["warnings"] == []
    assert [1, 0.5] in applied


def test_the_app_and_the_commands_import_nothing_of_training():
    program = "import sys, ui.cli, ui.web.server, assistant.api; print({'torch', 'trl', 'peft'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"
