"""The gate against the fixed rule, on three collections with an adapter each. It resumes when run again."""

import json
import os
import time
from statistics import mean

from assistant.reading.question_files import Asked
from assistant.service.workspace import Workspace
from assistant.training.collection import CollectionTraining
from assistant.training.gate import FIXED, LEARNT, GateTraining
from benchmarks.common import MODELS, arguments, print_table, read_lines
from benchmarks.parametric import FACTS

COLLECTIONS = 3


def main() -> None:
    os.environ.setdefault("LEADLINE_MODEL", "tiny")
    parser = arguments(__doc__, needs_data=False)
    parser.add_argument("--epochs", type=float, default=5)
    parser.add_argument("--writer")
    parser.add_argument("--steps", type=int, default=60)
    options = parser.parse_args()
    workspace, facts = Workspace(options.work / "homes" / "gate", MODELS), read_lines(FACTS)
    for name, share in ((f"facts-{n}", facts[n::COLLECTIONS]) for n in range(COLLECTIONS)):
        if name not in [adapter.collection for adapter in workspace.adapters.everything()]:
            (file := options.work / f"{name}.jsonl").write_text("\n".join(map(json.dumps, share)))
            workspace.add([str(file)], name)
            CollectionTraining(workspace, name, options.epochs, options.writer).train()
    # Each passage has two questions: one to learn from, and one to measure on.
    asked = [[Asked(question, (answer,)) for question, answer in line["questions"].items()] for line in facts]
    learnt, held_back = zip(*asked, strict=True)
    started = time.perf_counter()
    if comparison := GateTraining(workspace, learnt, held_back, options.steps).train():
        gains = {FIXED: "", LEARNT: comparison.gain(LEARNT, FIXED)}
        rows: list[list[object]] = [
            [stage, mean(comparison.scores[stage]), comparison.searches[stage], gain] for stage, gain in gains.items()
        ]
        print_table([f"{len(held_back)} questions", "F1", "Searches", "Gain"], rows)
        print(f"{(time.perf_counter() - started) / 60:.1f} min")


if __name__ == "__main__":
    main()
