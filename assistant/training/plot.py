"""Reward and searches over the course of a training."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator


def plot(history: list[dict[str, float]], file: Path) -> Path:
    rows = [row for row in history if "reward" in row]
    steps, window = [row["step"] for row in rows], max(1, len(rows) // 5)
    figure = Figure(figsize=(8, 5), layout="constrained")
    panels = figure.subplots(2, sharex=True)
    labels = {"mean reward": "Reward", "searches": "Searches a question"}
    for axes, (key, label) in zip(panels, labels.items(), strict=True):
        values = [row[key] for row in rows]
        axes.plot(steps, values, ".", color="#74a7b5", label="Each step")
        smooth = np.convolve(values, np.ones(window) / window, "valid")
        axes.plot(steps[window - 1 :], smooth, color="#0d5c70", label=f"Mean of {window}")
        axes.set_ylabel(label)
        axes.spines[["top", "right"]].set_visible(False)
    panels[0].legend(frameon=False, ncols=2, loc="lower right", bbox_to_anchor=(1, 1))
    panels[1].set_xlabel("Step")
    panels[1].xaxis.set_major_locator(MaxNLocator(integer=True))
    figure.savefig(file, dpi=120)
    return file
