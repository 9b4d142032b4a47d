"""The things that a text names, and whether a question is about the present or the past."""

from typing import Literal

import regex

from assistant.language.terms import FUNCTION_WORDS, coverage, terms

ABOUT_THE_PRESENT = regex.compile(
    r"(?i)\b(current(ly)?|latest|now|today|recent|nowadays|still|newest|this (year|month|week)|at present)\b"
    r"|目前|现在|最新|当前|今年|如今|现任|最近"
)
ABOUT_THE_PAST = regex.compile(
    r"(?i)\b(was|were|did|histor\w+|ancient|century|founded|born|died|invented|1\d{3})\b|历史|古代|朝|世纪|当年|出生|成立"
)
NAME_WORD = r"[\p{Lu}\d][\w'’&.!-]*(?<![.])\.?(?<!\w{3}\.)"
NAME = regex.compile(
    rf"(?<!\w)(?=\d*\p{{L}}){NAME_WORD}(?:(?: (?:of|the|de|la|van|von|der|du|di|for|a|to))* {NAME_WORD})*"
)


def outlook_of(question: str, year: int) -> Literal["present", "past", "open"]:
    if ABOUT_THE_PRESENT.search(question) or str(year) in question:
        return "present"
    return "past" if ABOUT_THE_PAST.search(question) else "open"


def names_in(text: str) -> list[str]:
    """Runs of capitalised words. The first word of a sentence counts only as part of a longer name."""
    found = []
    for match in NAME.finditer(text):
        name = match[0]
        if regex.search(r"(^|[.?!:] )\W{0,20}$", text[: match.start()]):
            first, _, rest = name.partition(" ")
            if not rest or first.lower() in FUNCTION_WORDS:
                name = regex.sub(r"^(\p{Ll}+ )+", "", rest)
        if name and name.lower() not in FUNCTION_WORDS:
            found.append(regex.sub(r"['’]s$", "", name))
    return found


def possible_names_in(text: str) -> list[str]:
    """The names, and the text's first word too, whose capital may mean nothing."""
    return names_in(f"so {text}")


def mentions(text: str, name: str) -> bool:
    """Most of the name, with its first word: that is all that tells one International Airport from another."""
    name = regex.sub(r"\([^()]*\)", "", name)
    return coverage(name, text) > 0.6 and set(terms(name)[:1]) <= set(terms(text))
