"""The setting in which a question compares things ("as sources of electricity"), and what lies within it."""

from collections.abc import Sequence
from functools import cached_property
from itertools import dropwhile

from assistant.language.terms import FUNCTION_WORDS
from assistant.report.belonging import aboutness, touches
from assistant.report.searching import candidates
from assistant.run.state import RunState
from assistant.run.types import Quote
from assistant.steps.research import Research


def whole_setting(setting: str, named: Sequence[str], question: str) -> str:
    """The model may keep only its last words: "sea" of "as ways to cross the sea". It begins with the first
    preposition after what else the question names."""
    before = question[: question.lower().rfind(setting.lower())]
    ends = [before.lower().rfind(each.lower()) + len(each) for each in named if each.lower() in before.lower()]
    if not (setting and ends) or setting.split()[0].lower() in FUNCTION_WORDS:
        return setting
    return " ".join([*dropwhile(lambda word: word not in FUNCTION_WORDS, before[max(ends) :].split()), setting])


def is_in_the_setting(research: Research, quote: Quote) -> bool:
    """By its own words."""
    return not (subject := _subject(research.state)) or touches(research, subject, quote)


class Setting:
    def __init__(self, research: Research) -> None:
        self._research = research

    def holds(self, quote: Quote) -> bool:
        """A source on the setting does not name it in every sentence."""
        return is_in_the_setting(self._research, quote) or quote.source in self._sources

    @cached_property
    def _sources(self) -> set[int]:
        """Those in which the search for the user's question found a sentence that is plainly on it."""
        research, tuning = self._research, self._research.tuning.reports
        subject, best = _subject(research.state), candidates(research, research.state.rounds[0])[: tuning.passages]
        quotes = [each.quotes[-1] for each in best]
        return {quote.source for quote in quotes if aboutness(research, subject, quote) >= tuning.about_from}


def _subject(state: RunState) -> str:
    return " ".join(dropwhile(FUNCTION_WORDS.__contains__, state.compared.setting.split() if state.compared else ()))
