"""What a run's events carry. The journal stores these, so a field is never renamed and a new one has a default."""

from datetime import date
from typing import Literal

from pydantic import BaseModel, ConfigDict

from assistant.language.translation import Translatable

Depth = Literal["quick", "standard", "deep"]
Route = Literal["knowledge", "reasoning", "mixed"]
Form = Literal["value", "choice", "yes_no", "calculation", "list", "explanation", "steps", "comparison", "summary"]
FACTUAL: tuple[Form, ...] = ("value", "choice", "yes_no", "calculation")  # Settled by a few facts, a hop at a time.
CLOSED: tuple[Form, ...] = ("yes_no", "choice")  # The question offers the answers.
Verdict = Literal["supported", "inference", "unsupported", "contradicted", "unchecked"]
SAMPLE = "sample"  # The name of the fictional collection.


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True)


class Options(Frozen):
    depth: Depth = "quick"
    sources: tuple[Literal["web", "library"], ...] = ("web", "library")
    collections: tuple[str, ...] | None = None  # None for all but the sample.
    documents: tuple[int, ...] = ()  # The library's ids of the only documents to be read; empty for no limit.
    language: str | None = None  # Of the answer; None for the question's.
    private: bool = False  # Nothing of the run is stored.
    share_private_words: bool = False
    review_plan: bool = False
    follows: str | None = None  # The run that this question follows up.
    route: Route | None = None  # None lets Leadline choose.
    traces: bool = True  # Whether past reasoning is recalled, and this run's kept.

    @property
    def guards_queries(self) -> bool:
        """Whether queries go to the web, and private words must be kept out of them."""
        return "web" in self.sources and not self.share_private_words


class Part(Frozen):
    """One thing that a question asks, and the form that its answer takes."""

    question: str
    form: Form
    sides: tuple[str, ...] = ()  # Of a comparison: a question about each thing.


class Source(Frozen):
    n: int = 0
    title: str
    url: str
    file_name: str | None = None
    author: str | None = None
    authors: tuple[str, ...] = ()  # Where they are known one by one. `author` is what is shown.
    published: date | None = None
    collection: str | None = None  # None for the web.
    confidential: bool = False
    snippet: bool = False  # The page could not be read; this is only what the search showed of it.
    retracted: bool = False

    @property
    def link(self) -> str:
        """Only a web address is made a link."""
        return self.url if self.url.lower().startswith(("http://", "https://")) else ""


class Factor(Frozen):
    value: float | None
    reason: Translatable


class Credibility(Frozen):
    score: float
    authority: Factor
    recency: Factor
    consistency: Factor
    rigour: Factor
    set_aside: Translatable | None = None  # Why.


class Quote(Frozen):
    source: int
    text: str
    before: str = ""
    after: str = ""
    page: int | None = None
    place: str | None = None
    relevance: float = 0
    section: float | None = None  # The relevance of its whole section, where that section answers the query.
    is_code: bool = False


class Excerpt(Frozen):
    """A passage, trimmed to what bears on a question. Its sentences are in their own order."""

    quotes: tuple[Quote, ...]
    relevance: float = 0


class Claim(Frozen):
    text: str
    verdict: Verdict
    quotes: tuple[Quote, ...] = ()
    verbatim: bool = False
    reason: Translatable = ""  # Why it is not supported.

    @property
    def sources(self) -> list[int]:
        return list(dict.fromkeys(quote.source for quote in self.quotes))

    @property
    def is_code(self) -> bool:
        return self.verbatim and any(quote.is_code for quote in self.quotes)

    @property
    def holds(self) -> bool:
        return self.verdict in ("supported", "inference")


class Usage(Frozen):
    model: str = ""
    prompt_tokens: int = 0
    generated_tokens: int = 0
    seconds: float = 0


class Hint(Frozen):
    """What the model is shown of a trace. Never evidence."""

    trace: str
    question: str
    similarity: float
    steps: str
    answer: str = ""
    advice: str = ""
    confidential: bool = False


def quoted(quote: Quote) -> Claim:
    return Claim(text=quote.text, verdict="supported", quotes=(quote,), verbatim=True)
