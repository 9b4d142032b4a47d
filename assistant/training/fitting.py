"""The two trainers, set up alike: supervised fitting, and GRPO."""

import os
import random
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import mean
from typing import Any

import torch
from datasets import Dataset
from transformers import PrinterCallback, TrainerCallback
from trl import GRPOConfig, GRPOTrainer, SFTConfig, SFTTrainer

from assistant.models.cache import Progress
from assistant.training.episodes import Episode
from assistant.training.weights import has_bfloat16

IGNORED = -100  # The label of a token that adds nothing to the loss.
AT_ONCE = 4  # Examples in a supervised step.
CHECKPOINT_EVERY = 5  # Steps.
KL_WEIGHT = 0.001  # As in Search-R1.
TEMPERATURE = 0.8
GRPO_RATE = 2.5e-4  # High, since a CPU has time for few steps.
MOST_DRAWS = 4  # Questions that one step tries.
Example = dict[str, list[int]]


def example(ids: Sequence[int], mask: Sequence[int]) -> Example:
    return {"input_ids": list(ids), "labels": [token if own else IGNORED for token, own in zip(ids, mask, strict=True)]}


def supervised(model: Any, tokenizer: Any, examples: list[Example], folder: Path, epochs: float, rate: float) -> Any:
    settings = SFTConfig(
        **_common(folder),
        num_train_epochs=epochs,
        learning_rate=rate,
        warmup_steps=2,
        gradient_accumulation_steps=AT_ONCE,
        max_length=None,
    )
    return SFTTrainer(model, settings, train_dataset=Dataset.from_list(examples), processing_class=tokenizer)


def grpo(
    model: Any,
    tokenizer: Any,
    questions: list[str],
    roll_out: Callable[[list[str]], list[Episode]],
    reward: Callable[[str, Episode], float],
    folder: Path,
    steps: int,
    group: int,
    rate: float = GRPO_RATE,
) -> Any:
    """A group whose rewards are all equal teaches nothing, so it gives way to another question's, as in DAPO."""

    def rollouts(prompts: list[str], trainer: Any) -> dict[str, Any]:
        others = [question for question in questions if question != prompts[0]]
        random.Random(f"{trainer.state.global_step} {prompts[0]}").shuffle(others)  # Alike when carried on.
        tried = list[tuple[Episode, float]]()
        model.eval()
        for question in [prompts[0], *others][:MOST_DRAWS]:
            episodes = roll_out([question] * len(prompts))
            rewards = [reward(question, episode) for episode in episodes]
            tried += zip(episodes, rewards, strict=True)
            if len(set(rewards)) > 1:
                break
        model.train()
        # Of all that was tried: the groups that are kept are always middling.
        figures = {
            "mean reward": mean(earned for _, earned in tried),
            "searches": mean(episode.searches for episode, _ in tried),
            "questions": len(tried) / len(prompts),
        }
        return {
            "prompt_ids": [episode.prompt_ids for episode in episodes],
            "completion_ids": [episode.completion_ids for episode in episodes],
            "env_mask": [episode.mask for episode in episodes],
            "logprobs": None,
            "earned": rewards,
            "figures": [figures] * len(prompts),
        }

    def outcome(earned: list[float], figures: list[dict[str, float]], log_metric: Any, **_: Any) -> list[float]:
        for name, figure in figures[0].items():
            log_metric(name, figure)
        return earned

    os.environ["TRL_EXPERIMENTAL_SILENCE"] = "1"
    settings = GRPOConfig(
        **_common(folder),
        max_steps=steps,
        learning_rate=rate,
        lr_scheduler_type="constant",
        num_generations=group,
        gradient_accumulation_steps=group,
        scale_rewards="none",  # As in Dr. GRPO: a right answer must outweigh a wrong one that merely passes its check.
        beta=KL_WEIGHT,
        temperature=TEMPERATURE,
    )
    dataset = Dataset.from_list([{"prompt": question} for question in questions])
    trainer = GRPOTrainer(model, outcome, settings, dataset, processing_class=tokenizer, rollout_func=rollouts)
    model.delete_adapter("ref")  # TRL would keep near the warm start. Without this copy it keeps near the base model.
    return trainer


def run(trainer: Any, label: str, progress: Progress) -> list[dict[str, float]]:
    """Trains, from the last whole checkpoint if there is one, and gives each step's figures."""
    trainer.remove_callback(PrinterCallback)
    trainer.add_callback(_Reporting(label, progress))
    saved = Path(trainer.args.output_dir).glob("checkpoint-*/whole")
    last = max((marker.parent for marker in saved), key=lambda folder: int(folder.name.split("-")[1]), default=None)
    progress(label, 0)
    trainer.train(resume_from_checkpoint=last and str(last))
    return trainer.state.log_history


def _common(folder: Path) -> dict[str, Any]:
    return {
        "output_dir": str(folder),
        "per_device_train_batch_size": 1,  # Padding is pure waste on a CPU.
        "bf16": has_bfloat16(),
        "use_cpu": not torch.cuda.is_available(),
        "activation_checkpointing": False,
        "ddp_find_unused_parameters": False,
        "save_steps": CHECKPOINT_EVERY,
        "save_total_limit": 2,
        "logging_steps": 1,
        "report_to": "none",
        "disable_tqdm": True,
    }


class _Reporting(TrainerCallback):
    def __init__(self, label: str, progress: Progress) -> None:
        self._label, self._progress = label, progress

    def on_log(self, args: Any, state: Any, control: Any, logs: dict[str, float], **_: Any) -> None:
        shown = ["mean reward", "searches", "questions"] if "reward" in logs else ["loss"]
        figures = "".join(f", {name} {logs[name]:.2f}" for name in shown if name in logs)
        if figures and state.is_world_process_zero:
            self._progress(
                f"{self._label}: step {state.global_step} of {state.max_steps}{figures}",
                state.global_step / state.max_steps,
            )

    def on_save(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        Path(args.output_dir, f"checkpoint-{state.global_step}", "whole").touch()
