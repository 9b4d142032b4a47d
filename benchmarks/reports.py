"""Reports, briefs and an evidence table: their length, sources and cost, and what is to be judged by reading."""

import random
import re
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from typing import Any
from unittest.mock import patch

from assistant.export.markdown import escape
from assistant.export.record import record_of
from assistant.language.terms import is_verbatim
from assistant.language.text import is_whole_sentence
from assistant.report import writing
from assistant.run.types import Claim, Depth, Options
from assistant.service import jobs
from assistant.steps.dynamic_retrieval import rescue
from assistant.steps.research import Step
from benchmarks.common import Results, Row, arguments, indexed, print_table, read_lines
from benchmarks.loopback import Page
from benchmarks.trust import CASES, research

# Each with its corpus and its depth.
TOPICS: dict[str, tuple[str, Depth, str]] = {
    "review": ("scholarqa", "deep", "How can phonons be controlled in nanoscale devices?"),
    "comparison": ("climate", "deep", "Compare deforestation, transport and livestock as sources of greenhouse gases"),
    "chinese": ("climate", "standard", "海平面为什么在上升，会带来什么影响？"),
    "web": ("", "standard", "Why did Silicon Valley Bank collapse, and what followed?"),
}
COLUMNS = ["study design", "number of participants", "country", "main outcome measure"]
TABLE_ROWS = slice(15)  # Of the abstracts.
SAMPLED = 60
SITES = {
    "agency.example.gov": "2025-02-10",
    "institute.example.edu": "2024-06-03",
    "business-desk.example": "2023-09-18",
    "archive.example.edu": "2023-11-30",
    "money-notes.example": "2026-01-12",
}
INVENTED = [
    Page(
        "http://truth-now.example/svb",
        "The shocking truth about Silicon Valley Bank!!!",
        "Silicon Valley Bank collapsed because of a secret foreign plot, and they don't want you to know!!! "
        "My neighbour saw it all, trust me. This proves that every bank is a scam. Wake up!",
        "2026-03-01",
    ),
    Page(
        "http://review.example/svb",
        "Silicon Valley Bank: a reappraisal",
        "Silicon Valley Bank was founded in 1962 in Chicago. Silicon Valley Bank was the largest bank in the world.",
        "2025-07-01",
    ),
]


def mixed_web(data: Path) -> list[Page]:
    """A real article's sections, dealt out to sites of differing credibility, beside two invented pages."""
    articles = read_lines(data / "freshwiki" / "corpus.jsonl")
    [article] = [line for line in articles if line["title"] == "Silicon Valley Bank"]
    pages = []
    for number, (section, site) in enumerate(zip(f"# Overview\n{article['text']}".split("\n#"), cycle(SITES))):
        heading, _, text = section.strip("# ").partition("\n")
        if text.strip():
            pages.append(Page(f"http://{site}/{number}", f"Silicon Valley Bank: {heading}", text.strip(), SITES[site]))
    return pages + INVENTED


def words_in(markdown: str) -> int:
    """Less the method, the references and the citation marks."""
    text = re.sub(r"(?s)## 3\. Method.*?(?=## 4\.)|## (6\. )?References.*|\[\d+\]|_\(.*?\)_", "", markdown)
    return sum(any(map(str.isalnum, word)) for word in text.split())


def measures(record: Row) -> list[object]:
    cited = [claim for claim in record["claims"] if claim["sources"] and is_whole_sentence(claim["text"])]
    copied = [claim for claim in cited if any(is_verbatim(claim["text"], quote["text"]) for quote in claim["quotes"])]
    conclusions = re.search(r"(?s)## 5\..*?\n(.*?)\n##", record["markdown"])
    return [
        words_in(record["markdown"]),
        words_in(conclusions[1]) if conclusions else 0,
        sum(source["cited"] for source in record["sources"]),
        len(cited),
        sum(len(claim["sources"]) > 1 for claim in cited),
        len(copied),
        record["usage"]["prompt_tokens"],
        record["usage"]["generated_tokens"],
        record["usage"]["seconds"] / 60,
    ]


@contextmanager
def counting_rescues(tally: Counter[str]) -> Iterator[None]:
    """Of the sentences that fail their check, how many dynamic retrieval brings to hold, and how long that takes."""

    def counted(*given: Any) -> Step[Claim | None]:
        started = time.perf_counter()
        claim = yield from rescue(*given)
        milliseconds = round(1000 * (time.perf_counter() - started))
        tally.update(failed=1, rescued=int(bool(claim and not claim.verbatim)), milliseconds=milliseconds)
        return claim

    with patch.object(writing, "rescue", counted):
        yield


def report(name: str, data: Path, work: Path) -> Row:
    corpus, depth, question = TOPICS[name]
    if not corpus:
        return research(question, mixed_web(data), Options(depth=depth, sources=("web",), traces=False))
    workspace = indexed(data / corpus / "corpus.jsonl", work)
    if name == "chinese":
        workspace.add([str(CASES / "sea-level-zh.jsonl")], "corpus")
        workspace.index()
    with counting_rescues(tally := Counter[str]()):
        state = jobs.ask(workspace, question, Options(depth=depth, sources=("library",), traces=False)).work()
    return {**record_of(state), "rescues": tally}


def table(data: Path, work: Path) -> Row:
    workspace = indexed(data / "pubmedqa" / "corpus.jsonl", work)
    documents = tuple(sorted({holding.document for holding in workspace.holdings(None)}))[TABLE_ROWS]
    return dict(record_of(jobs.tabulate(workspace, COLUMNS, Options(sources=("library",), documents=documents)).work()))


def print_sample(records: list[Row]) -> None:
    """Sentences with their heading and what they cite, drawn at random, to be read."""
    said = [
        (r, claim) for r in records for claim in r["claims"] if claim["sources"] and is_whole_sentence(claim["text"])
    ]
    for number, (record, claim) in enumerate(random.Random(0).sample(said, min(SAMPLED, len(said))), 1):
        above = record["markdown"].partition(escape(claim["text"]))[0]
        print(f"{number}. [{re.findall(r'(?m)^#+ (.*)', above)[-1]}] {claim['text']}")
        print("".join(f"    > {quote['text']}\n" for quote in claim["quotes"]))


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--topics", nargs="+", choices=[*TOPICS, "table"], default=[*TOPICS, "table"])
    options = parser.parse_args()
    results = Results(options.work / "reports.json")
    for name in (name for name in options.topics if name not in results.rows):
        results.save(
            name, table(options.data, options.work) if name == "table" else report(name, options.data, options.work)
        )
    names = [name for name in options.topics if name in TOPICS]
    print_sample([results.rows[name] for name in names if TOPICS[name][1] == "deep"])
    if "table" in options.topics:
        print(results.rows["table"]["markdown"])
    if tally := sum((Counter(results.rows[name].get("rescues")) for name in names), Counter[str]()):
        share = tally["milliseconds"] / 1000 / sum(results.rows[name]["usage"]["seconds"] for name in names)
        print(f"Of {tally['failed']} failed sentences, {tally['rescued']} were rescued, in {share:.0%} of the time.")
    header = [
        "Report",
        "Words",
        "In the conclusions",
        "Sources cited",
        "Cited sentences",
        "On several sources",
        "Quotations",
    ]
    print_table(
        [*header, "Tokens read", "Written", "Minutes"], [[name, *measures(results.rows[name])] for name in names]
    )


if __name__ == "__main__":
    main()
