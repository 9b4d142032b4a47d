"""What a run's events carry. The journal stores these, so a field is never renamed and a new one has a default."""

from datetime import date
from typing import Literal

from pydantic import BaseModel, ConfigDict

from assistant.language.translation import Message, Translatable

Depth = Literal["quick", "standard", "deep"]
Route = Literal["knowledge", "reasoning", "mixed"]
Form = Literal["value", "choice", "yes_no", "calculation", "list", "explanation", "steps", "comparison", "summary"]
FACTUAL: tuple[Form, ...] = ("value", "choice", "yes_no", "calculation")  # Settled by a few facts, a hop at a time.
CLOSED: tuple[Form, ...] = ("yes_no", "choice")  # The question offers the answers.
Verdict = Literal["supported", "inference", "unsupported", "contradicted", "unchecked"]
ReportPart = Literal["summary", "background", "sources", "analysis", "conclusions", "draft"]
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


class Paper(Frozen):
    """What a service or a page says of a scholarly work."""

    venue: str = ""
    doi: str = ""  # Of the published version, if there is one.
    types: tuple[str, ...] = ()  # In lower case, such as "editorial".
    is_indexed: bool | None = None  # Whether a selective index takes the venue; None where nobody says.


class Signs(Frozen):
    """What a document shows of its own standing, besides its author and its date."""

    publisher: str = ""
    is_organisation: bool = False  # The publisher is a company or an institution, not just the title of a site.
    links: tuple[str, ...] = ()  # The hosts of other sites that its text refers to.
    is_paid: bool = False  # Sponsored, or with affiliate links.
    paper: Paper | None = None
    reached_by: str = ""  # The DOI whose link led to it, which a page cannot forge.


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
    signs: Signs | None = None
    known_as: str = ""  # Its file's name and folder, where they tell it from documents like it.
    period: str = ""  # That it says it covers.

    @property
    def paper(self) -> Paper:
        return (self.signs and self.signs.paper) or Paper()

    @property
    def identity(self) -> str:
        return ", ".join(filter(None, [self.known_as, self.period]))

    @property
    def name(self) -> str:
        return " · ".join(filter(None, [self.identity, self.title]))

    @property
    def subject(self) -> str:
        """Without the period, which is not that of every figure in a report."""
        return " · ".join(filter(None, [_undated(self.known_as), _undated(self.title) if self.period else self.title]))

    @property
    def link(self) -> str:
        """Only a web address is made a link."""
        return self.url if self.url.lower().startswith(("http://", "https://")) else ""


class Factor(Frozen):
    value: float | None
    reason: Translatable
    guess: float | None = None  # What the score uses for a value that is unknown, where there is a sign to go by.


class Credibility(Frozen):
    score: float
    authority: Factor
    recency: Factor
    consistency: Factor
    rigour: Factor
    set_aside: Translatable | None = None  # Why.

    @property
    def is_unrated(self) -> bool:
        return self.authority.value is None

    @property
    def label(self) -> Message:
        """The score as a reader is shown it. One that rests on a default is no measurement, and has no figure."""
        if not self.is_unrated:
            return Message("Credibility {}", f"{self.score:.2f}")
        if self.authority.guess is None:
            return Message("Unrated")
        return Message("Unrated ({} by signs on its page)", f"{self.score:.2f}")


class Quote(Frozen):
    source: int
    text: str
    before: str = ""
    after: str = ""
    page: int | None = None
    place: str | None = None
    relevance: float = 0
    is_code: bool = False
    row: str = ""  # Of a table, as printed. Then `before` is the caption, and `text` what the cells asked for say.

    @property
    def printed(self) -> str:
        return self.row or self.text


class Excerpt(Frozen):
    """A passage, trimmed to what bears on a question. Its sentences are in their own order."""

    quotes: tuple[Quote, ...]
    relevance: float = 0
    things: tuple[str, ...] = ()  # Of those that a report compares, the ones that it is about.


class Subject(Frozen):
    """What a row of an evidence table is about: a document, a web page, or one of the things that a report compares."""

    name: str
    document: int | None = None
    url: str = ""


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


class Point(Frozen):
    """What one paragraph of a report is written from: an excerpt for each sentence."""

    part: ReportPart
    topic: int | None
    round: int  # The search that its findings are noted under.
    excerpts: tuple[Excerpt, ...]
    statement: Claim | None = None  # What they all bear out, which is its topic sentence.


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
    searches: tuple[str, ...] = ()  # To be made in turn. The model finishes one that is unfinished.
    confidential: bool = False


def _undated(name: str) -> str:
    return " ".join(word for word in name.split() if not any(map(str.isdigit, word)))


def quoted(quote: Quote) -> Claim:
    return Claim(text=quote.text, verdict="supported", quotes=(quote,), verbatim=not quote.row)
