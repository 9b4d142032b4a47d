"""How importing and searching grow with the library. The papers are real sentences, shuffled."""

import importlib
import random
import shutil
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from multiprocessing import get_context
from pathlib import Path
from statistics import mean

import lancedb
import numpy as np

from assistant.language.text import sentences
from assistant.models.cache import silent
from assistant.reading.document import Block, Document
from assistant.search.library import Origin
from assistant.service.workspace import Workspace
from benchmarks.common import MODELS, arguments, peak_gigabytes, print_table, read_lines

PASSAGES_A_PAPER = 30


def papers(data: Path, count: int) -> Iterator[list[str]]:
    pool = [part for line in read_lines(data / "hotpotqa" / "corpus.jsonl") for part in sentences(line["text"])]
    chance = random.Random(0)
    return ([" ".join(chance.choices(pool, k=4)) for _ in range(PASSAGES_A_PAPER)] for _ in range(count))


def time_import(data: Path, folder: Path, count: int, embed: bool) -> tuple[float, float]:
    """Seconds and peak gigabytes. Call it in a fresh process."""
    shutil.rmtree(folder, ignore_errors=True)
    (files := folder / "files").mkdir(parents=True)
    for number, paragraphs in enumerate(papers(data, count)):
        (files / f"{number}.txt").write_text("\n\n".join(paragraphs), encoding="utf-8")
    workspace = Workspace(folder / "home", MODELS)
    # Starting up is left out, or it would flatter the ratio.
    workspace.library.passages.by_id([])
    workspace.models.embedder(workspace.settings.embedder)
    importlib.import_module("assistant.search.fetch")
    started = time.perf_counter()
    workspace.add([str(files)], "papers")
    if embed:
        workspace.index(silent)
    seconds = time.perf_counter() - started
    shutil.rmtree(folder)
    return seconds, peak_gigabytes()


def fill(data: Path, workspace: Workspace, count: int) -> None:
    library, embedder = workspace.library, MODELS.embedder(workspace.settings.embedder)
    collection = library.catalogue.ensure_collection("papers")
    # Each synthetic vector lies between two real ones, with noise, so that real queries meet a real distribution.
    seeds = embedder.embed([line["text"][:200] for line in read_lines(data / "hotpotqa" / "corpus.jsonl")[:1000]])
    library.passages.start_vectors(embedder.name, seeds.shape[1])
    numbers, stream = np.random.default_rng(0), enumerate(papers(data, count // PASSAGES_A_PAPER))
    while batch := list(islice(stream, 1000)):
        documents = {n: Document([Block(text[:900], page) for page, text in enumerate(paper, 1)]) for n, paper in batch}
        library.store(collection, [Origin(f"file:///{n}", "", f"{n}.pdf", [paper]) for n, paper in documents.items()])
        passages = library.passages.of_documents([document.id for document in library.catalogue.without_vectors()])
        first, second = (seeds[numbers.integers(len(seeds), size=len(passages))] for _ in range(2))
        vectors = 0.7 * first + 0.3 * second + numbers.normal(size=first.shape) * seeds.std(axis=0) * 0.5
        library.passages.add_vectors(passages, vectors / np.linalg.norm(vectors, axis=1, keepdims=True))
        library.catalogue.set_vectors("written")
    library.compact()


def time_search(data: Path, home: Path, count: int) -> list[object]:
    is_built, workspace = home.exists(), Workspace(home, MODELS)
    if not is_built:
        fill(data, workspace, count)
    library, embedder = workspace.library, MODELS.embedder(workspace.settings.embedder)
    questions = [line["question"] for line in read_lines(data / "hotpotqa" / "tune.jsonl")[:120]]
    seconds = []
    for question in questions:
        started = time.perf_counter()
        workspace.find(question, None, 10)
        seconds.append(time.perf_counter() - started)
    table, found = lancedb.connect(home / "library").open_table("vectors").to_arrow(), []
    ids, stored = table["id"].to_pylist(), table["vector"].combine_chunks().flatten().to_numpy().reshape(len(table), -1)
    for query in embedder.embed(questions, "query"):
        exact = {ids[n] for n in np.argpartition(-(stored @ query), 10)[:10]}
        found.append(len(exact & set(library.passages.by_vector(query, None, 20)[:10])) / 10)
    median, slow = np.percentile(seconds[10:], [50, 95]) * 1000  # The first few load the indexes.
    return [f"{len(ids):,}", round(median), round(slow), f"{mean(found):.3f}"]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("part", choices=["import", "search"])
    options = parser.parse_args()
    if options.part == "search":
        rows = [time_search(options.data, options.work / "homes" / f"scale-{n}", n) for n in (30_000, 300_000)]
        print_table(["Passages", "Median ms", "95th percentile ms", "Recall at 10"], rows)
        return
    rows = []
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
        for label, count, embed in [("found by keyword", 1000, False), ("fully indexed", 8, True)]:
            (short, _), (long, peak) = (
                fresh.submit(time_import, options.data, options.work / "import", n, embed).result()
                for n in (count, 10 * count)
            )
            rows.append([label, f"{count:,} and {10 * count:,}", short, long, long / short, peak])
    print_table(["Until", "Papers", "Seconds", "Seconds, ten times as many", "Ratio", "Peak GB"], rows)


if __name__ == "__main__":
    main()
