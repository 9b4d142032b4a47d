"""Recall in Chinese and across languages, and the embedder against plain sentence-transformers."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import mean

import numpy as np

from assistant.models.cache import physical_cores, silent
from assistant.models.download import download_weights
from assistant.service.workspace import Workspace
from assistant.settings import load_settings
from benchmarks.common import MODELS, Row, arguments, indexed, print_table, read_lines

Embed = Callable[[list[str]], np.ndarray]


def recall(workspace: Workspace, titles_by_question: dict[str, list[str]]) -> float:
    return mean(
        any(hit.document.title in titles for hit in workspace.search(question, None, 5))
        for question, titles in titles_by_question.items()
    )


def compare_embedders(corpus: list[Row], questions: list[Row]) -> None:
    """Dense search alone, so that keywords hide no loss."""
    import torch
    from sentence_transformers import SentenceTransformer

    torch.set_num_threads(physical_cores())
    name = load_settings({}).embedder
    folder = str(download_weights(name, silent))
    embedders: dict[str, Embed] = {"Leadline": MODELS.embedder(name).embed}
    for label, options in {"as published": {}, "float32": {"dtype": torch.float32}}.items():
        model = SentenceTransformer(folder, device="cpu", model_kwargs=options)
        embedders[f"sentence-transformers, {label}"] = partial(model.encode, normalize_embeddings=True)
    texts, table = [f"{line['title']}\n{line['text']}" for line in corpus], []
    for label, embed in embedders.items():
        queries = embed([question["question"] for question in questions])
        started = time.perf_counter()
        vectors = embed(texts)
        speed = len(texts) / (time.perf_counter() - started)
        tops = [{corpus[n]["id"] for n in np.argsort(-scores)[:5]} for scores in queries @ vectors.T]
        found = mean(key in top for top, question in zip(tops, questions, strict=True) for key in question["support"])
        table.append((label, speed, found))
    rows: list[list[object]] = [[label, speed, table[0][1] / speed, f"{found:.3f}"] for label, speed, found in table]
    print_table(["Embedder", "Paragraphs a second", "Leadline's speed-up", "Recall at 5"], rows)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("part", choices=["recall", "embedding"])
    options = parser.parse_args()
    if options.part == "embedding":
        questions = read_lines(options.data / "hotpotqa" / "report.jsonl")[:100]
        support = {key for question in questions for key in question["support"]}
        corpus = sorted(
            read_lines(options.data / "hotpotqa" / "corpus.jsonl"), key=lambda line: line["id"] not in support
        )
        compare_embedders(corpus[:800], questions)
        return
    corpus_file = options.data / "cmrc2018" / "corpus.jsonl"
    titles = {line["id"]: line["title"] for line in read_lines(corpus_file)}
    chinese = {
        q["question"]: [titles[key] for key in q["support"]] for q in read_lines(corpus_file.with_name("report.jsonl"))
    }
    print(f"cmrc2018, {len(chinese)} questions: {recall(indexed(corpus_file, options.work), chinese):.3f}", flush=True)
    crossing = {
        q["question"]: q["titles"] for q in read_lines(Path(__file__).with_name("cases") / "chinese-on-english.jsonl")
    }
    climate = indexed(options.data / "climate" / "corpus.jsonl", options.work)
    print(f"Chinese questions on the English climate set, {len(crossing)} questions: {recall(climate, crossing):.2f}")


if __name__ == "__main__":
    main()
