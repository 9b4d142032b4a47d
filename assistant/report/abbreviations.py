"""A field shortens what the user spelt out, and neither the models nor shared words know that the two are one."""

import regex

from assistant.language.terms import FUNCTION_WORDS, is_verbatim, words
from assistant.run.state import RunState

INITIALS = (3, 4)  # Two may stand for anything.
DEFINITION = regex.compile(r"(?P<before>(?:[\w-]{1,30} ){2,7})\((?P<short>\p{Lu}{2,6})s?\)")


def abbreviations(state: RunState) -> dict[str, str]:
    """Those that a source defines as words of the question, and the initials of its longer phrases."""
    found, asked = dict[str, str](), words(state.question)
    said = {quote.text: None for round_ in state.rounds for quote in round_.relevant if "(" in quote.text}
    for match in (match for text in said for match in DEFINITION.finditer(text)):
        before, initial = match["before"].lower().split(), match["short"][0].lower()
        phrases = (" ".join(before[n:]) for n in range(len(before) - 1) if before[n].startswith(initial))
        if phrase := next((each for each in phrases if is_verbatim(each, state.question)), ""):
            found.setdefault(match["short"], phrase)
    for run in (asked[n : n + length] for length in INITIALS for n in range(len(asked) - length + 1)):
        if FUNCTION_WORDS.isdisjoint(run):
            found.setdefault("".join(word[0] for word in run).upper(), " ".join(run))
    return found


def spelt_out(text: str, known: dict[str, str]) -> str:
    """Where it is being defined, it stays."""
    return regex.sub(r"(?<!\()\b(\p{Lu}{2,6})s?\b", lambda match: known.get(match[1], match[0]), text)
