"""Kills at random moments, and memory over a hundred runs, both with the `tiny` model and invented documents."""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from assistant.export.record import record_of
from assistant.run.types import Options
from assistant.service import jobs
from assistant.service.application import Application
from assistant.service.warm_up import warm_up
from assistant.service.workspace import Workspace
from benchmarks.common import MODELS, arguments, print_table

OPTIONS = Options(sources=("library",))
LONGEST_LIFE = 5.0  # Seconds of work before a kill.


def name_of(number: int) -> str:
    return "".join(random.Random(number).choices(["ba", "ke", "lo", "mi", "nu", "ra", "si", "to"], k=5)).title()


def add_document(workspace: Workspace, number: int) -> None:
    file = workspace.home.with_name(f"{number}.txt")
    file.write_text(f"The {name_of(number)} Dam is {40 + number} metres high.")
    workspace.add([str(file)], "documents")
    workspace.index()


def work_until_killed(home: Path, first: int) -> None:
    """Prints each thing once it is finished. It begins at a different step each time, so that kills reach them all."""
    workspace = Workspace(home, MODELS)
    warm_up(workspace)
    print("ready", flush=True)
    for number in range(first, first + 1000):
        if number % 3 == 0:
            add_document(workspace, number)
            done: dict[str, object] = {"document": name_of(number)}
        elif number % 3 == 1:
            file = home.with_name("trace.jsonl")
            file.write_text(json.dumps({"question": f"Problem {number}?", "reasoning": "Thus.", "answer": number}))
            workspace.memory.import_file(file)
            done = {"trace": f"Problem {number}?"}
        else:
            state = jobs.ask(workspace, f"How high is the {name_of(0)} Dam?", OPTIONS).work()
            done = {"run": record_of(state), "run's trace": state.id}
        print(json.dumps(done), flush=True)


def kills(home: Path, count: int) -> None:
    chance, finished = random.Random(0), []
    add_document(Workspace(home, MODELS), 0)
    for number in range(1, count + 1):
        command = [sys.executable, "-m", __spec__.name, "victim", "--work", str(home), "--count", str(1000 * number)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as victim:
            assert victim.stdout and victim.stdout.readline() == "ready\n", "the home did not open after a kill"
            time.sleep(LONGEST_LIFE * chance.random() ** 2)  # Imports are brief, so early moments are favoured.
            assert victim.poll() is None, "it died by itself"
            victim.kill()
            finished += [json.loads(line) for line in victim.stdout if line.endswith("\n")]
    workspace = Workspace(home, MODELS)
    is_there = {
        "document": lambda name: any(name in hit.passage.text for hit in workspace.search(name, None, 3)),
        "trace": lambda question: bool(workspace.memory.search(question)),
        "run": lambda record: record_of(workspace.run(record["id"])) == record,
        "run's trace": lambda run_id: bool(workspace.memory.get(run_id)),
    }
    checked = {kind: [test(done[kind]) for done in finished if kind in done] for kind, test in is_there.items()}
    cut_off = [run.id for run in workspace.journal.runs() if run.status == "interrupted"]
    checked["interrupted run, resumed"] = [jobs.resume(workspace, run).work().status == "done" for run in cut_off]
    print_table(["Kind", "Count", "Whole"], [[kind, len(found), sum(found)] for kind, found in checked.items()])


def memory(home: Path, count: int) -> None:
    workspace, sizes = Workspace(home, MODELS), {}
    for number in range(20):
        add_document(workspace, number)
    runs = Application(workspace).user(None).runs
    for number in range(1, count + 1):
        run_id = runs.ask(f"How high is the {name_of(number % 20)} Dam, in report {number}?", OPTIONS)
        while runs.unfinished():
            time.sleep(0.05)
        assert record_of(runs.state(run_id))["status"] != "failed"
        sizes[number] = psutil.Process().memory_info().rss / 1e9
    print_table(["GB after 10 runs", f"After {count}", "Ratio"], [[sizes[10], sizes[count], sizes[count] / sizes[10]]])


def main() -> None:
    os.environ["LEADLINE_MODEL"] = "tiny"
    parser = arguments(__doc__, needs_data=False)
    parser.add_argument("trial", choices=["kills", "memory", "victim"])
    parser.add_argument("--count", type=int)
    options = parser.parse_args()
    if options.trial == "victim":
        work_until_killed(options.work, options.count)
    with tempfile.TemporaryDirectory() as folder:
        trial, usual = {"kills": (kills, 30), "memory": (memory, 100)}[options.trial]
        trial(Path(folder, "home"), options.count or usual)


if __name__ == "__main__":
    main()
