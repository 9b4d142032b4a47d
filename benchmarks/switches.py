"""Traces, or dynamic retrieval, off against on in the loop. It reuses the runs of `answers`, and resumes."""

from pathlib import Path

from assistant.reading.question_files import read_questions
from assistant.run.types import Options
from assistant.service import jobs
from assistant.service.workspace import Workspace
from assistant.training.scoring import RIGHT_FROM, f1, score
from benchmarks.answers import loop
from benchmarks.common import Results, Row, arguments, indexed, print_switch, read_lines


def learn(workspace: Workspace, results: Results, file: Path, count: int) -> None:
    """Keeps the traces of the tuning questions that the loop gets right, as `leadline traces build` does."""
    for asked in read_questions(file)[0][:count]:
        if (key := f"learnt {asked.question}") not in results.rows:
            run = jobs.ask(workspace, asked.question, Options(sources=("library",), private=True, traces=False)).work()
            if run.answer and score(run.answer.text, asked.answers) >= RIGHT_FROM:
                workspace.memory.remember(run, "approved")
            results.save(key, {})


def measure(workspace: Workspace, question: Row, switch: str, usual: Row | None) -> Row:
    """`usual` is the run of `answers`, which has dynamic retrieval and no traces. Where the feature does nothing,
    the other run would be the very same."""
    text, settings = question["question"], workspace.settings
    usual = usual or loop(workspace, text)
    if switch == "traces":
        on, off = loop(workspace, text, traces=True) if workspace.memory.similar(text) else usual, usual
        used = bool(on["record"]["traces"])
    else:
        used = any(round_["purpose"] == "unsure" for round_ in usual["record"]["rounds"])
        workspace.settings = settings.model_copy(update={"dynamic_retrieval": False})
        on, off = usual, loop(workspace, text) if used else usual
        workspace.settings = settings
    return {
        side: row | {"score": f1(row["answer"], question["answers"]), "used": used and side == "on"}
        for side, row in {"on": on, "off": off}.items()
    }


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("switch", choices=["traces", "dynamic"])
    parser.add_argument("--sets", nargs="+", default=["hotpotqa", "2wiki", "musique"])
    parser.add_argument("--split", choices=["tune", "report"], default="report")
    parser.add_argument("--count", type=int, default=40)
    parser.add_argument("--learn", type=int, default=20, help="how many tuning questions of each set make traces")
    parser.add_argument("--traces", type=Path, help="a folder of SET.jsonl to import, in place of learning")
    options = parser.parse_args()
    results, pairs = Results(options.work / f"{options.switch}-{options.split}.json"), []
    answered = Results(options.work / f"answers-{options.split}.json").rows
    for name in options.sets:
        workspace = indexed(options.data / name / "corpus.jsonl", options.work)
        if options.traces:
            workspace.memory.import_file(options.traces / f"{name}.jsonl")
        elif options.switch == "traces":
            learn(workspace, results, options.data / name / "tune.jsonl", options.learn)
        for question in read_lines(options.data / name / f"{options.split}.jsonl")[: options.count]:
            if (key := question["id"]) not in results.rows:
                results.save(key, measure(workspace, question, options.switch, answered.get(f"loop {key}")))
            pairs.append(results.rows[key])
    print_switch(options.switch.title(), [pair["off"] for pair in pairs], [pair["on"] for pair in pairs])


if __name__ == "__main__":
    main()
