"""Dynamic retrieval: where the model hesitates over a name, number or date, search and let it write again."""

from collections.abc import Sequence

import regex

from assistant.language.terms import is_verbatim, repeats, terms
from assistant.language.text import tidy
from assistant.models.bounded import Completion
from assistant.run import events as ev
from assistant.run.state import SearchRound
from assistant.steps.research import Research, Step


def uncertain_words(research: Research, draft: Completion, given: str) -> list[str]:
    """The unsure words that the model brought in. Over those it was given, it only hesitates where to put them."""
    if not research.settings.dynamic_retrieval or research.hurry.is_set():
        return []
    return [word for word in draft.unsure if not (is_verbatim(word, given) if len(word) > 1 else word in given)]


def search_without(research: Research, text: str, unsure: Sequence[str], topic: int | None) -> Step[SearchRound | None]:
    """The unsure words are left out of the query, or it would find what agrees with a guess."""
    query = tidy(regex.sub(r"(?<![\p{Latin}\d])\L<unsure>(?![\p{Latin}\d])", " ", text, unsure=unsure))
    if not terms(query) or repeats(query, [round_.query for round_ in research.state.rounds]):
        return None
    searched = ev.Searched(thought="", query=query, purpose="unsure", topic=topic, unsure=tuple(unsure))
    return (yield from research.evidence.search(searched))
