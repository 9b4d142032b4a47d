"""Which documents and collections the user means: those given beside a question, and those named in it."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

import regex

from assistant.errors import LeadlineError
from assistant.language.terms import UNSPACED, fold
from assistant.language.text import shorten, tidy
from assistant.language.translation import Message
from assistant.search.resources import SearchResources
from assistant.system import user_path
from storage.catalogue import Holding

DocumentName = int | str | Path
LISTED = 5  # Of the documents that an ambiguous name may mean.
FILE_ENDING = regex.compile(r"\S\.[a-z]")
WEB_ADDRESS = regex.compile(r"https?://[!-~]+")
# Chinese puts no space around a name, so only letters of spaced scripts can run on from one.
LETTER = rf"[[\p{{L}}\p{{N}}_]--[{UNSPACED}]]"


def resolve(given: Sequence[DocumentName], workspace: SearchResources, names: Sequence[str] | None) -> tuple[int, ...]:
    """The ids of documents of these collections, each given by its id, path, address, file name or title."""
    holdings = workspace.holdings(names) if given else []
    return tuple(dict.fromkeys(number for each in given for number in _resolve(each, holdings, names)))


def documents_named_in(question: str, workspace: SearchResources, names: Sequence[str] | None) -> tuple[int, ...]:
    """Those whose file name, with its ending, stands in the question. Folders before it tell namesakes apart."""
    text = WEB_ADDRESS.sub(" ", fold(question)).replace("\\", "/")
    if not FILE_ENDING.search(text):
        return ()
    spelt = defaultdict(list)
    for holding in workspace.holdings(names):
        name = fold(unquote(holding.address.rpartition("/")[2]))
        if name in text and FILE_ENDING.search(name):
            parts = _path(holding).split("/")
            for start in range(len(parts)):
                spelt["/".join(parts[start:])].append(holding.document)
    return tuple(dict.fromkeys(number for name in _standing_in(text, spelt) for number in spelt[name]))


def collections_named_in(question: str, workspace: SearchResources) -> tuple[str, ...]:
    """Those whose name stands in the question as a word or phrase of its own. Never the sample."""
    names = [collection.name for collection in workspace.collections(None)]
    found = _standing_in(fold(tidy(question)), map(fold, names))
    return tuple(name for name in names if fold(name) in found)


def _standing_in(text: str, names: Iterable[str]) -> list[str]:
    """In the text's order. A name that is only part of a longer one there does not count."""
    places = {}
    for name in sorted((name for name in set(names) if name and name in text), key=len, reverse=True):
        before = rf"(?<!{LETTER}[-.]?)" if regex.match(f"(?V1){LETTER}", name[0]) else ""
        after = rf"(?![-.]?{LETTER})" if regex.match(f"(?V1){LETTER}", name[-1]) else ""
        pattern = regex.compile(f"(?V1){before}{regex.escape(name)}{after}")
        if match := pattern.search(text):
            places[name], text = match.start(), pattern.sub(" " * len(name), text)
    return sorted(places, key=places.__getitem__)


def _resolve(given: DocumentName, holdings: list[Holding], names: Sequence[str] | None) -> list[int]:
    shown = shorten(tidy(str(given)), 200)
    files = defaultdict(list)  # One file may hold many documents.
    for holding in _matching(given, holdings):
        files[holding.collection, holding.address].append(holding)
    if not files and names:
        raise LeadlineError(
            Message(
                "There is no document “{}” in the collections chosen ({}). Give its file name, title or id.",
                shown,
                ", ".join(names),
            )
        )
    if not files:
        raise LeadlineError(
            Message("There is no document “{}” in the library. Give its file name, title or id.", shown)
        )
    distinct = list({frozenset(each.digest for each in held): held for held in files.values()}.values())
    if len(distinct) > 1:
        choices = "; ".join(f"{held[0].document} ({unquote(held[0].address)})" for held in distinct[:LISTED])
        raise LeadlineError(
            Message("“{}” may mean {} documents. Give the id of one: {}.", shown, len(distinct), choices)
        )
    return [holding.document for holding in distinct[0]]


def _matching(given: DocumentName, holdings: list[Holding]) -> list[Holding]:
    """By the most exact reading of the name that fits any."""
    spelling = tidy(str(given))
    by_id = [holding for holding in holdings if str(holding.document) == spelling]
    if by_id or isinstance(given, int) or not spelling:
        return by_id
    addresses, folded = {spelling}, fold(spelling)
    with suppress(OSError, ValueError):  # Then it is no path.
        addresses.add(Path(os.path.realpath(user_path(spelling))).as_uri())
    ending = "/" + folded.replace("\\", "/").removeprefix("./").lstrip("/")
    return (
        [holding for holding in holdings if not addresses.isdisjoint((holding.address, holding.url))]
        or [holding for holding in holdings if _path(holding).endswith(ending)]
        or [holding for holding in holdings if fold(holding.title) == folded]
    )


def _path(holding: Holding) -> str:
    return fold(unquote(holding.address))
