"""Closed book, one-shot retrieval and the loop, on the same model and questions. It resumes when run again."""

from collections.abc import Callable, Mapping
from statistics import mean

from assistant.export.record import record_of
from assistant.run.types import Options
from assistant.service import jobs
from assistant.service.workspace import Workspace
from assistant.training.scoring import exact_match, f1, normalise, paired_difference
from benchmarks import baselines
from benchmarks.common import Results, Row, arguments, indexed, print_table, read_lines


def loop(workspace: Workspace, question: str, traces: bool = False) -> Row:
    record = record_of(jobs.ask(workspace, question, Options(sources=("library",), private=True, traces=traces)).work())
    if record["status"] == "failed":
        raise RuntimeError(record["warnings"])
    return {**record["usage"], "answer": "" if is_withheld(record) else record["answer"], "record": record}


def is_withheld(record: Mapping[str, object]) -> bool:
    """No answer, or one that is shown with a warning. Either counts as wrong."""
    return record["answer_verdict"] not in ("supported", "inference")


METHODS: dict[str, Callable[[Workspace, str], Row]] = {
    "closed-book": baselines.closed_book,
    "one-shot": baselines.one_shot,
    "loop": loop,
}


def is_two_way(question: Row) -> bool:
    """Yes or no, or one of two things that the question offers."""
    gold = " ".join(normalise(question["answers"][0]))
    offered = " or " in question["question"] and gold in " ".join(normalise(question["question"]))
    return gold in ("yes", "no") or offered


def summarise(groups: dict[str, list[Row]], results: Results, methods: list[str]) -> None:
    table: list[list[object]] = []
    for group, questions in groups.items():
        rows = {method: [results.rows[f"{method} {question['id']}"] for question in questions] for method in methods}
        pairs = {m: [(row["answer"], q["answers"]) for row, q in zip(rows[m], questions, strict=True)] for m in methods}
        scores = {method: [f1(*pair) for pair in pairs[method]] for method in methods}
        for method in methods if questions else []:
            compared = method != "loop" and "loop" in methods
            lead = (
                "{:+.2f} ({:+.2f} to {:+.2f})".format(*paired_difference(scores["loop"], scores[method]))
                if compared
                else ""
            )
            costs = [
                round(mean(row[key] for row in rows[method]))
                for key in ("prompt_tokens", "generated_tokens", "seconds")
            ]
            exact = mean(exact_match(*pair) for pair in pairs[method])
            table.append([f"{group} ({len(questions)})", method, exact, mean(scores[method]), lead, *costs])
    print_table(["Questions", "Method", "EM", "F1", "Loop's lead (95%)", "Read", "Written", "Seconds"], table)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--sets", nargs="+", default=["hotpotqa", "2wiki", "musique"])
    parser.add_argument("--split", choices=["tune", "report"], default="tune")
    parser.add_argument("--count", type=int, default=40)
    parser.add_argument("--methods", nargs="+", choices=list(METHODS), default=list(METHODS))
    options = parser.parse_args()
    results = Results(options.work / f"answers-{options.split}.json")
    groups = {
        name: read_lines(options.data / name / f"{options.split}.jsonl")[: options.count] for name in options.sets
    }
    workspaces = {name: indexed(options.data / name / "corpus.jsonl", options.work) for name in groups}
    for number in range(options.count):  # In turn, so that a machine's slow hour falls on all alike.
        for name, question in ((name, asked[number]) for name, asked in groups.items() if number < len(asked)):
            for method in options.methods:
                if (key := f"{method} {question['id']}") not in results.rows:
                    results.save(key, METHODS[method](workspaces[name], question["question"]))
    everything = [question for questions in groups.values() for question in questions]
    groups["all"] = everything
    groups["open"] = [question for question in everything if not is_two_way(question)]
    groups["two-way"] = [question for question in everything if is_two_way(question)]
    summarise(groups, results, options.methods)


if __name__ == "__main__":
    main()
