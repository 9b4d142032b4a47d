"""What a collection's adapter knows, beside having the text in the prompt. It resumes when run again."""

import os
import time
from pathlib import Path
from statistics import mean

from assistant.models.adapters import name_for_collection
from assistant.models.bounded import BoundedModel
from assistant.models.interface import Meter, Prompt
from assistant.service.workspace import Workspace
from assistant.training import lessons
from assistant.training.collection import CollectionTraining
from assistant.training.scoring import f1, paired_difference
from benchmarks.common import MODELS, arguments, print_table, read_lines

FACTS = Path(__file__).with_name("cases") / "invented-facts.jsonl"
# All four ways get these, so that the adapter gains nothing merely by having learnt to be brief.
EXAMPLES = (("Which river flows through Paris?", "Seine\n"), ("Who wrote Hamlet?", "William Shakespeare\n"))


def main() -> None:
    os.environ.setdefault("LEADLINE_MODEL", "tiny")
    parser = arguments(__doc__, needs_data=False)
    parser.add_argument("--epochs", type=float, default=8)
    parser.add_argument("--writer", default="small")
    options = parser.parse_args()
    workspace = Workspace(options.work / "homes" / "facts", MODELS)
    workspace.add([str(FACTS)], "facts")  # Only its titles and texts are read.
    training, started = CollectionTraining(workspace, "facts", options.epochs, options.writer), time.perf_counter()
    print(training.estimate(), training.train(), f"{(time.perf_counter() - started) / 60:.1f} min", sep="\n")
    taught = {question for _, quiz in training.lessons() for question, _ in quiz}
    asked = [
        (line["text"], *pair)
        for line in read_lines(FACTS)
        for pair in line["questions"].items()
        if pair[0] not in taught
    ]
    model, adapter = (
        BoundedModel(workspace.language_model().model, Meter()),
        ((workspace.adapters.file_of(name_for_collection("facts")), 1.0),),
    )
    ways = {
        "Closed book": (False, ()),
        "Adapter": (False, adapter),
        "Text in the prompt": (True, ()),
        "Both": (True, adapter),
    }
    scores: dict[str, list[float]] = {way: [] for way in ways}
    for way, (is_shown, adapters) in ways.items():
        for text, question, answer in asked:
            prompt = Prompt(
                lessons.RECALL.system, EXAMPLES, f"{text}\n{question}" if is_shown else question, adapters=adapters
            )
            scores[way].append(f1(model.unseen(prompt, 16), [answer]))
    gains = {
        way: "{:+.2f} ({:+.2f} to {:+.2f})".format(*paired_difference(scores[way], scores["Closed book"]))
        for way in ways
    }
    print_table([f"{len(asked)} questions", "F1", "Gain (95%)"], [[way, mean(scores[way]), gains[way]] for way in ways])


if __name__ == "__main__":
    main()
