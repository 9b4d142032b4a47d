"""Traces, or dynamic retrieval, off against on in the loop. It reuses the runs of `answers`, and resumes.

Traces are tried on the questions that differ from a tuning question only in their names, after the loop has met that.
"""

from assistant.memory.shapes import shape_of
from assistant.run.types import Options
from assistant.service import jobs
from assistant.service.workspace import Workspace
from assistant.training.scoring import RIGHT_FROM, f1, score
from benchmarks.answers import loop
from benchmarks.common import Results, Row, arguments, indexed, print_switch, read_lines


def learn(workspace: Workspace, results: Results, asked: Row) -> None:
    """Keeps the trace of a question that the loop gets right, as `leadline traces build` does."""
    if (key := f"learnt {asked['id']}") not in results.rows:
        run = jobs.ask(workspace, asked["question"], Options(sources=("library",), private=True, traces=False)).work()
        if run.answer and score(run.answer.text, asked["answers"]) >= RIGHT_FROM:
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
    parser.add_argument("--count", type=int, default=40)
    options = parser.parse_args()
    results, pairs = Results(options.work / f"{options.switch}-report.json"), []
    answered = Results(options.work / "answers-report.json").rows
    for name in options.sets:
        workspace = indexed(options.data / name / "corpus.jsonl", options.work)
        questions = read_lines(options.data / name / "report.jsonl")
        earlier = {shape_of(each["question"]): each for each in read_lines(options.data / name / "tune.jsonl")}
        if options.switch == "traces":
            questions = [each for each in questions if shape_of(each["question"]) in earlier]
        for question in questions[: options.count]:
            if options.switch == "traces":
                learn(workspace, results, earlier[shape_of(question["question"])])
            if (key := question["id"]) not in results.rows:
                results.save(key, measure(workspace, question, options.switch, answered.get(f"loop {key}")))
            pairs.append(results.rows[key])
    print_switch(options.switch.title(), [pair["off"] for pair in pairs], [pair["on"] for pair in pairs])


if __name__ == "__main__":
    main()
