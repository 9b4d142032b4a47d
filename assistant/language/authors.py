"""The names in a byline, and which of them are people's."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from assistant.language.text import tidy

ET_AL = "et al."
# No service says whether a name is a person's.
ORGANISATION = re.compile(
    r"(?i)\b(of|for|on|the|academy|administration|agency|association|board|bureau|cent(er|re)s?|clinic|collaborat\w+"
    r"|college|commission|committee|company|consortium|corporation|council|department|foundation|group|inc"
    r"|initiative|institutes?|investigators|laboratory|ltd|ministry|network|office|organi[sz]ation|project|services?"
    r"|society|team|university)\b|\d"
)


class Author(NamedTuple):
    name: str
    is_person: bool

    @property
    def parts(self) -> tuple[str, str]:
        """The family name and the given names, from "Renk, Ivo", "Ivo van Renk" or PubMed's "Renk IA"."""
        family, comma, given = self.name.partition(",")
        *first, last = self.name.split()
        if comma or not first:
            return family.strip(), given.strip()
        if last.isupper() and len(last) <= 3 and last.isalpha():
            return " ".join(first), " ".join(f"{initial}." for initial in last)
        start = next((n for n, word in enumerate(first) if n and word.islower()), len(first))
        return " ".join([*first[start:], last]), " ".join(first[:start])


def authors_in(listed: Sequence[str], byline: str | None) -> list[Author]:
    """`listed` has them where they are known one by one."""
    names = [tidy(name) for name in listed if tidy(name)] or _names_in(tidy(byline or ""))
    are_people = bool(listed) or len(names) > 1  # A lone name from a file or a page is as often a publisher's.
    return [Author(name, are_people and name != ET_AL and _is_person(name)) for name in names]


def _names_in(line: str) -> list[str]:
    """Semicolons always part names; "and" and commas only where they stand between whole names of people."""
    names = [name.strip() for name in line.split(";") if name.strip()]
    for separator in (",? (?:and|&) ", ", "):
        splits = [(name, re.split(separator, name)) for name in names]
        names = [
            part
            for name, parts in splits
            for part in (parts if all(" " in part and not ORGANISATION.search(part) for part in parts) else [name])
        ]
    return names


def _is_person(name: str) -> bool:
    return name.count(",") < 2 and not ORGANISATION.search(name) and not {"and", "&"} & set(name.lower().split())
