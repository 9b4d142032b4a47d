"""Traces, or dynamic retrieval, off against on in the loop. It resumes when run again."""

from pathlib import Path

from assistant import jobs
from assistant.memory.questions import read_questions
from assistant.scoring import RIGHT_FROM, f1, score
from assistant.values import Options
from assistant.workspace import Workspace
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


def measure(workspace: Workspace, question: Row, switch: str, is_on: bool) -> Row:
    workspace.settings = workspace.settings.model_copy(update={"dynamic_retrieval": is_on or switch != "dynamic"})
    row = loop(workspace, question["question"], traces=is_on and switch == "traces")
    doubted = any(round_["purpose"] == "unsure" for round_ in row["record"]["rounds"])
    used = bool(row["record"]["traces"]) if switch == "traces" else doubted
    return row | {"score": f1(row["answer"], question["answers"]), "used": used}


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("switch", choices=["traces", "dynamic"])
    parser.add_argument("--sets", nargs="+", default=["hotpotqa", "2wiki", "musique"])
    parser.add_argument("--split", choices=["tune", "report"], default="report")
    parser.add_argument("--count", type=int, default=10)
    parser.add_argument("--learn", type=int, default=20, help="how many tuning questions of each set make traces")
    options = parser.parse_args()
    results, pairs = Results(options.work / f"{options.switch}-{options.split}.json"), []
    for name in options.sets:
        workspace = indexed(options.data / name / "corpus.jsonl", options.work)
        learn(workspace, results, options.data / name / "tune.jsonl", options.learn * (options.switch == "traces"))
        for question in read_lines(options.data / name / f"{options.split}.jsonl")[: options.count]:
            if (key := question["id"]) not in results.rows:
                on = measure(workspace, question, options.switch, True)
                # Where it did nothing, the run with it off would be the very same.
                results.save(
                    key, {"on": on, "off": measure(workspace, question, options.switch, False) if on["used"] else on}
                )
            pairs.append(results.rows[key])
    print_switch(options.switch.title(), [pair["off"] for pair in pairs], [pair["on"] for pair in pairs])


if __name__ == "__main__":
    main()
