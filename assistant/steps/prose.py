"""Whether a sentence reads well away from its source."""

from collections.abc import Sequence

import regex

from assistant.language.terms import coverage, terms, words
from assistant.language.text import is_whole_sentence
from assistant.run.state import RunState
from assistant.run.types import Claim, Quote

REPEATS_FROM = 0.7  # The share of a sentence's terms that an earlier one already had.
# A sentence that opens like this leans on one that the reader has not seen.
DANGLING = regex.compile(
    r"(?i)(\S+ ){0,6}(this|these|such(?! as))\b"
    r"|.*\b(in|during|of|at|by) that (year|month|day|time|period)\b"
    r"|(those|that|both|another|others?|here|they|their|he|she|it|his|her|its)\b"
    r"|the (latter|former|other)\b|an example is\b|examples include\b|in another\b|for (instance|example) "
    r"|[这那它他她其该]"
)
# These tie a sentence to its neighbour in the source, which is not its neighbour in the report.
CONNECTIVE = regex.compile(
    r"^(However|Furthermore|Moreover|Additionally|Also|Thus|Therefore|Hence|Meanwhile|Similarly|Conversely|Nevertheless"
    r"|Consequently|Finally|Instead|Overall|Simultaneously|(First|Second|Third)(ly)?|As a result|For (example|instance)"
    r"|In (addition|fact|contrast|turn|particular)|On the other hand), (?P<first>\w)"
)
CITED_TITLE = regex.compile(r"[\"“].*[\"”]( \(\w+\))?\.?")


def is_fresh(text: str, said: Sequence[str]) -> bool:
    """Whether it neither repeats an earlier sentence nor holds nearly the whole of one."""
    return all(
        coverage(text, earlier) < REPEATS_FROM and (len(terms(earlier)) < 5 or coverage(earlier, text) < 0.85)
        for earlier in said
    )


def can_stand_alone(quote: Quote) -> bool:
    text = unconnected(quote.text)
    is_prose = (
        len(words(text)) >= 6
        and (is_whole_sentence(text) or ": " in text)
        and not text[0].islower()
        and text[0] != "("
        and not text.endswith("...")
    )
    return is_prose and not CITED_TITLE.fullmatch(text) and not DANGLING.match(text)


def with_subject(claim: Claim, state: RunState) -> str:
    """For the model. A quotation that leans on its neighbours gets its source's title."""
    leans = claim.verbatim and not claim.is_code and DANGLING.match(claim.text)
    return f"{state.sources[claim.quotes[0].source].title}: {claim.text}" if leans else claim.text


def unconnected(text: str) -> str:
    return CONNECTIVE.sub(lambda match: match["first"].upper(), text)
