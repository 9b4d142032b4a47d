"""Everyday, researchers' and two-part Chinese questions, beside one search and a free answer. It resumes."""

import random
from collections.abc import Callable
from functools import partial
from statistics import mean

from assistant.language.identification import language_of
from assistant.service.workspace import Workspace
from assistant.training.scoring import f1, normalise
from benchmarks import answers, baselines
from benchmarks.common import Results, Row, arguments, indexed, print_table, read_lines

COUNTS = {"clapnq": 30, "unanswerable": 15, "scholarqa": 10, "pubmedqa": 30, "rgb-zh": 15}
CHECKED = ("supported", "inference")
Measures = dict[str, float]


def loop(workspace: Workspace, question: str) -> Row:
    """`text` is all that the reader is told: the lead and the body, or nothing if the lead is withheld or marked."""
    row = answers.loop(workspace, question)
    record = row["record"]
    said = dict.fromkeys([record["answer"], *(claim["text"] for claim in record["claims"])])
    checked = [claim["text"] for claim in record["claims"] if claim["verdict"] in CHECKED]
    return row | {
        "text": " ".join(said) if row["answer"] else "",
        "checked_words": len(" ".join(checked).split()),
        "cited": [source["title"] for source in record["sources"] if source["cited"]],
    }


METHODS: dict[str, Callable[[Workspace, str], Row]] = {"baseline": baselines.free_answer, "loop": loop}


def measure(name: str, question: Row, row: Row, titles: dict[str, str]) -> Measures:
    match name:
        case "clapnq":
            return {"word F1": f1(row["text"], question["answers"])}
        case "unanswerable":
            return {"withheld or marked": float(not row["answer"])}
        case "scholarqa":
            papers = {titles[key] for key in question["support"]}
            share = len(papers & set(row["cited"])) / len(papers)
            return {"expert's papers cited": share, "checked words": float(row.get("checked_words", 0))}
        case "pubmedqa":
            said = normalise(row["answer"].lower().replace("it depends", "maybe"))[:1]
            return {"right": float(said == question["answers"])}
    has_all = all(any(spelling in row["answer"] for spelling in part) for part in question["needs"])
    return {"every part, in Chinese": float(has_all and language_of(row["answer"]) == "zh")}


def print_sample(rows: list[Row], count: int) -> None:
    """Sentences with what they cite, drawn at random, to be read."""
    claims = [claim for row in rows for claim in row["record"]["claims"] if claim["verdict"] in CHECKED]
    for number, claim in enumerate(random.Random(0).sample(claims, min(count, len(claims))), 1):
        print(f"\n{number}. {claim['text']}", *(f"   > {quote['text']}" for quote in claim["quotes"]), sep="\n")


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--sets", nargs="+", choices=list(COUNTS), default=list(COUNTS))
    parser.add_argument("--split", choices=["tune", "report"], default="tune")
    parser.add_argument("--count", type=int, help="of each set; by default as published")
    parser.add_argument("--methods", nargs="+", choices=list(METHODS), default=list(METHODS))
    parser.add_argument("--sample", type=int, default=0, help="also prints this many of the loop's sentences")
    options = parser.parse_args()
    table: list[list[object]] = []
    answered = []
    for name in options.sets:
        folder = options.data / name.replace("unanswerable", "clapnq")
        asked = read_lines(folder / f"{options.split}.jsonl")
        questions = [q for q in asked if bool(q["support"]) == (name != "unanswerable")][
            : options.count or COUNTS[name]
        ]
        workspace = indexed(folder / "corpus.jsonl", options.work)
        results = Results(options.work / f"{name}-{options.split}.json")
        # Only the first word of a decision is scored.
        methods = METHODS | ({"baseline": partial(baselines.free_answer, limit=8)} if name == "pubmedqa" else {})
        for question in questions:
            for method in options.methods:  # In turn, so that a machine's slow hour falls on both alike.
                if (key := f"{method} {question['id']}") not in results.rows:
                    results.save(key, methods[method](workspace, question["question"]))
        titles = {line["id"]: " ".join(line["title"].split()) for line in read_lines(folder / "corpus.jsonl")}
        for method in options.methods:
            rows = [results.rows[f"{method} {question['id']}"] for question in questions]
            answered += [row for row in rows if "record" in row]
            measures = [measure(name, question, row, titles) for question, row in zip(questions, rows, strict=True)]
            scores = "; ".join(f"{key} {mean(each[key] for each in measures):.2f}" for key in measures[0])
            costs = [round(mean(row[key] for row in rows)) for key in ("prompt_tokens", "generated_tokens", "seconds")]
            table.append([f"{name} ({len(rows)})", method, scores, *costs])
    print_table(["Questions", "Method", "Score", "Read", "Written", "Seconds"], table)
    print_sample(answered, options.sample)


if __name__ == "__main__":
    main()
