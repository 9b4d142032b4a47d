"""Which files a query means by their names, their folders and the periods that they cover."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise, takewhile
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

import regex

from assistant.language.periods import years_in
from assistant.language.terms import fold, terms, words
from storage.catalogue import File

FOLDERS = 2  # Above a file. Those further up say where it is kept, not what it is.
MOST_MEANT = 100  # Files. A word that names more tells none apart.
JOINTS = regex.compile(r"(?<=\p{Ll})(?=\p{Lu})|(?<=\p{L})(?=\d)|(?<=\d)(?=\p{L})|_")
SHORT_FORM = regex.compile(r"\p{Lu}(?:&|n|of)\p{Lu}\b")


@dataclass(frozen=True)
class Identity:
    names: frozenset[str]
    years: frozenset[int]
    series: frozenset[str]  # Its names without their numbers, which one year's report shares with the next.


@dataclass(frozen=True)
class Meant:
    documents: list[int]
    rivals: set[int]  # Reports like them, of another company or another year.
    rest: str  # The query without the names, which only a cover page has often.


def path_parts(address: str) -> list[str]:
    """The nearest folders, and the file's name without its ending."""
    path = PurePosixPath(unquote(urlsplit(address).path))
    return [*(part for part in path.parts[1:-1][-FOLDERS:] if part != Path.home().name), path.stem]


def _names(text: str) -> set[str]:
    return {term for term in terms(f"{text} {JOINTS.sub(' ', text)}") if len(term) > 1 and not years_in(term)}


def series_of(address: str) -> frozenset[str]:
    return frozenset(filter(str.isalpha, _names(" ".join(path_parts(address)))))


@lru_cache(maxsize=100_000)
def identity_of(file: File) -> Identity:
    path = " ".join(parts := path_parts(file.address))
    years = years_in(path) or years_in(f"{file.period or ''} {file.title}")
    names = _names(f"{path} {file.title}" if years else path)
    whole = {fold(parts[-1]), fold(unquote(file.address.rpartition("/")[2]))}
    leading = list(takewhile(str.isalpha, terms(JOINTS.sub(" ", parts[-1]))))
    names |= {"".join(word[0] for word in leading)} if len(leading) > 1 else set()
    return Identity(frozenset(names | whole), frozenset(years), series_of(file.address))


def known_as(file: File, query: str) -> str:
    """What the model is told of a file besides its title: the parts of its path that tell it apart."""
    *folders, stem = (part.replace("_", " ") for part in path_parts(file.address))
    asked, years = _asked(query), years_in(query)
    named = [folder for folder in folders if _names(folder) & asked or years_in(folder) & years]
    is_telling = (identity_of(file).years or _names(stem) & asked) and not set(words(stem)) <= set(words(file.title))
    return ", ".join(filter(None, [*named, stem if is_telling else ""]))


def _asked(query: str) -> set[str]:
    """A file's name may run two words together."""
    joined = terms(" ".join(first + second for first, second in pairwise(words(query))))
    whole = {fold(word).strip("\"'“”?!.,;:()") for word in query.split()}
    return {*terms(query), *joined, *whole, *map(_initials, query.split())} - {""}


def _initials(word: str) -> str:
    """Of an abbreviation such as "P&G" or "BofA". One of capitals alone is a term already."""
    return "".join(filter(str.isupper, word)).lower() if SHORT_FORM.match(word) else ""


def meant_by(query: str, files: Sequence[File], found: Sequence[tuple[int, str]]) -> Meant | None:
    """`found` has the document and the text of the best passages. A word that is common in other documents' passages
    names no file: "earnings" is not the file earnings.pdf."""
    identities, asked = {file.document: identity_of(file) for file in files}, _asked(query)
    candidates = {name for identity in identities.values() for name in asked & identity.names}
    texts = [(document, set(terms(text))) for document, text in found] if candidates else []
    names = set()
    for name in candidates:
        holders = [
            document in identities and name in identities[document].names for document, text in texts if name in text
        ]
        if 3 * sum(holders) >= 2 * len(holders) and not all(name in each.names for each in identities.values()):
            names.add(name)
    named = {document: names & identity.names for document, identity in identities.items() if names & identity.names}
    fullest = set(map(frozenset, named.values()))
    meant = [document for document, own in named.items() if not any(own < other for other in fullest)]
    dated = {document for document, identity in identities.items() if identity.years}
    of_the_year = {document for document in dated if identities[document].years & years_in(query)}
    if meant:
        with_the_year = [named[document] for document in meant if document in of_the_year]
        meant = [d for d in meant if d in of_the_year or d not in dated or named[d] not in with_the_year]
        rivals = dated - set(meant) if dated.intersection(meant) else set()
    else:
        series = {identities[document].series for document in of_the_year}
        rivals = {document for document in dated - of_the_year if identities[document].series in series}
        meant = [d for d in of_the_year if any(identities[d].series == identities[rival].series for rival in rivals)]
    if not 0 < len(meant) <= MOST_MEANT:
        return None
    rest = [
        word for word in query.split() if not ((terms(word) and set(terms(word)) <= names) or _initials(word) in names)
    ]
    return Meant(meant, rivals, " ".join(rest) if terms(" ".join(rest)) else query)
