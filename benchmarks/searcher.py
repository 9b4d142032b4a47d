"""A searcher's warm start and GRPO on 2wiki, against the untrained model. It resumes when run again."""

import json
import os
import time
from itertools import pairwise
from statistics import mean

from assistant.reading.question_files import read_questions
from assistant.training.searcher import Recipe, SearchTraining
from benchmarks.common import Row, arguments, indexed, print_table, read_lines

HELD_BACK = 100


def trace_of(question: Row, titles: dict[str, str]) -> Row:
    """The question's own search finds the first supporting paragraph. Each other is searched for by its title."""
    reasoning = "\n".join(f"Search: {titles[paragraph]}" for paragraph in question["support"][1:])
    return {"question": question["question"], "reasoning": reasoning, "answer": question["answers"][0]}


def main() -> None:
    os.environ.setdefault("LEADLINE_MODEL", "tiny")
    parser = arguments(__doc__)
    parser.add_argument("--traces", type=int, default=40)
    parser.add_argument("--steps", type=int, default=20)
    options = parser.parse_args()
    folder = options.data / "2wiki"
    workspace = indexed(folder / "corpus.jsonl", options.work / "searcher")
    titles = {line["id"]: line["title"] for line in read_lines(folder / "corpus.jsonl")}
    traces = [trace_of(question, titles) for question in read_lines(folder / "tune.jsonl")[: options.traces]]
    (file := options.work / "searcher" / "traces.jsonl").write_text("\n".join(map(json.dumps, traces)))
    workspace.memory.import_file(file)
    tune, report = (read_questions(folder / f"{split}.jsonl")[0] for split in ("tune", "report"))
    recipe, started = Recipe(steps=options.steps, partial_credit=True), time.perf_counter()
    training = SearchTraining(workspace, tune, [*report, *reversed(tune)][:HELD_BACK], recipe)
    if comparison := training.train(lambda text, _: print(f"{(time.perf_counter() - started) / 60:.1f} min: {text}")):
        gains = {stage: comparison.gain(stage, before) for before, stage in pairwise(comparison.scores)}
        rows: list[list[object]] = [
            [stage, mean(scores), gains.get(stage, ""), comparison.searches[stage]]
            for stage, scores in comparison.scores.items()
        ]
        print_table(["Stage", "F1", "Gain over the stage before", "Searches"], rows)


if __name__ == "__main__":
    main()
