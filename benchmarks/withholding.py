"""Whether answers are withheld when their evidence is gone, and only then. Run `benchmarks.answers` first."""

import shutil

from assistant.service.workspace import Workspace
from assistant.training.scoring import f1
from benchmarks.answers import is_withheld, loop
from benchmarks.common import MODELS, Results, arguments, indexed, read_lines

RIGHT_FROM = 0.5  # F1.


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--split", choices=["tune", "report"], default="tune")
    parser.add_argument("--count", type=int, default=30)
    options = parser.parse_args()
    folder, home = options.data / "hotpotqa", options.work / "homes" / f"gutted-{options.split}-{options.count}"
    questions = read_lines(folder / f"{options.split}.jsonl")[: options.count]
    if not home.exists():
        shutil.copytree(indexed(folder / "corpus.jsonl", options.work).home, home)
    workspace = Workspace(home, MODELS)
    support = {key for question in questions for key in question["support"]}
    urls = {line["url"] for line in read_lines(folder / "corpus.jsonl") if line["id"] in support}
    catalogue = workspace.library.catalogue
    workspace.library.delete([d.id for d in catalogue.documents(catalogue.collection("corpus").id) if d.url in urls])

    results = Results(options.work / f"withholding-{options.split}.json")
    for question in questions:
        if question["id"] not in results.rows:
            results.save(question["id"], loop(workspace, question["question"]))
    withheld = sum(is_withheld(results.rows[question["id"]]["record"]) for question in questions)
    print(f"Without their support, {withheld} of {len(questions)} end as no evidence or a marked answer.")
    answered = Results(options.work / f"answers-{options.split}.json").rows
    rows = [(answered[key]["record"], q["answers"]) for q in questions if (key := f"loop {q['id']}") in answered]
    right = [row for row, accepted in rows if f1(row["answer"], accepted) >= RIGHT_FROM]
    silent = sum(not row["answer"] for row, _ in rows)
    print(
        f"With it, {sum(map(is_withheld, right))} of {len(right)} right answers are marked, and {silent} get no answer."
    )


if __name__ == "__main__":
    main()
