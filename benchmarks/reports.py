"""A full report and two briefs: length, sources, time and memory, and a sample of sentences to judge by reading."""

import random
import re
from itertools import cycle
from pathlib import Path

from assistant.export.record import record_of
from assistant.language.terms import is_verbatim
from assistant.run.types import Options
from assistant.service import jobs
from benchmarks.common import Results, Row, arguments, indexed, peak_gigabytes, print_table, read_lines
from benchmarks.loopback import Page
from benchmarks.trust import research

TOPICS = {
    "oceans": "How is climate change affecting the oceans?",
    "energy": "How can greenhouse gas emissions be reduced?",
    "bank": "Why did Silicon Valley Bank collapse, and what followed?",
}
SAMPLED = 60
FROM_A_BRIEF = 15  # At most. The full report gives the rest.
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
    cited = [claim for claim in record["claims"] if claim["sources"]]
    copied = [claim for claim in cited if any(is_verbatim(claim["text"], quote["text"]) for quote in claim["quotes"])]
    return [
        words_in(record["markdown"]),
        sum(len(claim["text"].split()) for claim in cited),
        sum(source["cited"] for source in record["sources"]),
        len(cited),
        len(copied) / len(cited),
        record["usage"]["seconds"] / 60,
        record["peak"],
    ]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--topics", nargs="+", choices=list(TOPICS), default=list(TOPICS))
    options = parser.parse_args()
    results = Results(options.work / "reports.json")
    for name in (name for name in options.topics if name not in results.rows):
        if name == "bank":
            record = research(
                TOPICS[name], mixed_web(options.data), Options(depth="standard", sources=("web",), traces=False)
            )
        else:
            workspace = indexed(options.data / "climate" / "corpus.jsonl", options.work)
            chosen = Options(depth="deep" if name == "oceans" else "standard", sources=("library",), traces=False)
            record = dict(record_of(jobs.ask(workspace, TOPICS[name], chosen).work()))
        results.save(name, record | {"peak": peak_gigabytes()})
    left = SAMPLED
    for name in reversed(options.topics):
        record = results.rows[name]
        titles = {source["n"]: source["title"] for source in record["sources"]}
        asserted = [claim for claim in record["claims"] if claim["verdict"] in ("supported", "inference")]
        count = min(left if name == "oceans" else FROM_A_BRIEF, len(asserted))
        left -= count
        for number, claim in enumerate(random.Random(0).sample(asserted, count), 1):
            print(f"{name} {number}. {claim['text']}")
            print("".join(f"    {titles[quote['source']]}: {quote['text']}\n" for quote in claim["quotes"]))
    header = ["Report", "Words", "In cited sentences", "Documents cited", "Sentences", "Copied", "Minutes", "Peak GB"]
    print_table(header, [[name, *measures(results.rows[name])] for name in options.topics])


if __name__ == "__main__":
    main()
