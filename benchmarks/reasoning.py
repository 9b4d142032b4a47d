"""Traces on against off on gsm8k, and routing on gsm8k and hotpotqa. It resumes when run again."""

import threading

from assistant.export.record import record_of
from assistant.memory.rewriting import rewrite
from assistant.run import events as ev
from assistant.run.types import Options, Route
from assistant.service import jobs
from assistant.service.workspace import Workspace
from assistant.steps.solve_examples import SOLVE
from assistant.training.scoring import same_number
from benchmarks import baselines
from benchmarks.common import MODELS, Results, Row, arguments, print_switch, print_table, read_lines

ROUTES: dict[str, Route] = {"gsm8k": "reasoning", "hotpotqa": "knowledge"}


def solve(workspace: Workspace, question: Row, traces: bool) -> Row:
    baselines.warm_up(workspace, SOLVE.prompt(""))
    record = record_of(
        jobs.ask(workspace, question["question"], Options(sources=("library",), private=True, traces=traces)).work()
    )
    if record["status"] == "failed":
        raise RuntimeError(record["warnings"])
    score = same_number(record["answer"], question["answers"])
    return {**record["usage"], "score": score, "used": bool(record["traces"]), "record": record}


def route_of(workspace: Workspace, question: str) -> Route:
    session = jobs.ask(workspace, question, Options(sources=("library",), private=True, traces=False))
    session.listener = lambda event: session.stop() if isinstance(event, ev.Routed) else None
    return session.work().route


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("measure", choices=["traces", "routing"])
    parser.add_argument("--split", choices=["tune", "report"], default="tune")
    parser.add_argument("--count", type=int, default=80)
    options = parser.parse_args()
    workspace = Workspace(options.work / "homes" / "gsm8k", MODELS)
    questions = {name: read_lines(options.data / name / f"{options.split}.jsonl")[: options.count] for name in ROUTES}
    if options.measure == "routing":
        routed = {name: [route_of(workspace, q["question"]) for q in asked] for name, asked in questions.items()}
        rows: list[list[object]] = [[name, len(routes), routes.count(ROUTES[name])] for name, routes in routed.items()]
        print_table(["Set", "Questions", "Routed rightly"], rows)
        return
    workspace.memory.import_file(options.data / "gsm8k" / "traces.jsonl")
    results = Results(options.work / f"reasoning-{options.split}.json")
    for question in questions["gsm8k"]:
        for side in ("off", "on"):
            if (key := f"{side} {question['id']}") not in results.rows:
                results.save(key, solve(workspace, question, side == "on"))
    # Only the traces that will be shown are rewritten: all of them would take days.
    for question in questions["gsm8k"]:
        if (key := f"rewritten {question['id']}") not in results.rows:
            for trace, _ in workspace.memory.similar(question["question"])[:1]:
                rewrite(workspace.memory, trace, workspace.language_model(), threading.Event())
            results.save(key, solve(workspace, question, True))
    for name, side in {"Traces as imported": "on", "Traces rewritten": "rewritten"}.items():
        print_switch(name, *([results.rows[f"{each} {q['id']}"] for q in questions["gsm8k"]] for each in ("off", side)))


if __name__ == "__main__":
    main()
