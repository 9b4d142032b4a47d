"""Finds passages in the library: by a query, or in the documents' own order."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from assistant.language.terms import FUNCTION_WORDS, UNSPACED_CHARACTER, fold, terms, words
from assistant.language.text import shorten, tidy
from assistant.models.encoders import Ranker
from assistant.reading.document import table_in
from assistant.run.tuning import Retrieval
from assistant.search.identity import known_as, meant_by
from assistant.search.library import Library
from assistant.search.ranking import fuse
from assistant.search.rows import by_label
from storage.catalogue import Collection, StoredDocument

if TYPE_CHECKING:
    from storage.passages import StoredPassage

SCANNED = 3000  # Passages of a document whose rows are looked through.
JUDGED = 20  # Of the hits that share no word with the query.


@dataclass(frozen=True)
class Hit:
    passage: "StoredPassage"
    document: StoredDocument
    collection: Collection
    known_as: str = ""  # What tells its document from others of the same title.
    period: str = ""
    is_named: bool = False  # Whether the query names its file.


def search(
    library: Library,
    query: str,
    collections: Sequence[Collection],
    limit: int,
    only: Sequence[int] = (),
    by_meaning: bool = True,
) -> list[Hit]:
    """`only` confines the search to those documents."""
    chosen = {collection.id: collection for collection in collections if collection.documents}
    if not chosen or not tidy(query):
        return []
    files = library.catalogue.files(chosen)
    hits = _best(library, query, chosen, limit, only, by_meaning)
    found = [(hit.document.id, hit.passage.body) for hit in hits]
    if meant := meant_by(query, [file for file in files if not only or file.document in only], found):
        others = [hit for hit in hits if hit.document.id not in meant.rivals]
        hits = fuse([_best(library, meant.rest, chosen, limit, meant.documents, by_meaning), others])
    by_id = {file.document: file for file in files}
    named = meant.documents if meant and meant.rest != query else []
    return [
        replace(hit, known_as=known_as(file, query), period=file.period or "", is_named=file.document in named)
        if file
        else hit
        for hit, file in ((hit, by_id.get(hit.document.id)) for hit in hits[:limit])
    ]


def worth_showing(hits: Sequence[Hit], query: str, ranker: Callable[[], Ranker]) -> list[Hit]:
    """The vector index gives its nearest passages however far they are. The ranker judges those that share no word."""
    wanted = set(terms(query)) or set(words(query))

    def shares_a_word(hit: Hit) -> bool:
        text = f"{hit.known_as} {hit.passage.body}"
        is_within = UNSPACED_CHARACTER.search(query) and fold(tidy(query)) in fold(text)
        return bool(is_within) or not wanted.isdisjoint([*terms(text), *words(text)])

    doubtful = [hit for hit in hits if not shares_a_word(hit)]
    texts = [hit.passage.body for hit in doubtful[:JUDGED]]
    scores = ranker().relevance(shorten(query, 400), texts) if texts else []
    related = [hit for hit, score in zip(doubtful, scores, strict=False) if score >= Retrieval.relevant_from]
    return [hit for hit in hits if hit in related or hit not in doubtful]


def _best(
    library: Library, query: str, chosen: dict[int, Collection], limit: int, only: Sequence[int], by_meaning: bool
) -> list[Hit]:
    """More than `limit`: some documents may be on their way in or out, and the rest show which words are common."""
    store, depth, kept = library.passages, max(20, 2 * limit), max(limit + 5, 25)
    within = None if library.catalogue.are_all_there_is(chosen) else list(chosen)  # A filter slows the search.
    rankings = [store.by_keyword(_keywords(query), within, depth, only)]
    if by_meaning and store.embedder == library.embedder().name:
        rankings.append(store.by_vector(library.embedder().embed([query], "query")[0], within, depth, only))
    best = fuse(rankings)[:kept]
    passages = {passage.id: passage for passage in store.by_id(best)}
    tables = _with_tables(library, [passages[key] for key in best[:limit] if key in passages])
    best = fuse([*rankings, by_label(query, tables, limit // 2)])[:kept]
    passages |= {passage.id: passage for passage in tables}
    ranked = [passages[key] for key in best if key in passages and passages[key].collection in chosen]
    documents = library.catalogue.by_id({passage.document for passage in ranked})
    return [
        Hit(each, documents[each.document], chosen[each.collection]) for each in ranked if each.document in documents
    ]


def _with_tables(library: Library, best: Sequence["StoredPassage"]) -> list["StoredPassage"]:
    """All passages of the documents that the best ones show to have tables."""
    tabular = library.catalogue.by_id({each.document for each in best if table_in(each.text)})
    ranked = [number for number in dict.fromkeys(each.document for each in best) if number in tabular]
    small = [number for number in ranked if tabular[number].passages <= SCANNED][:3]
    return library.passages.of_documents(small) if small else []


def read_through(library: Library, collections: Sequence[Collection], only: Sequence[int], most: int) -> list[Hit]:
    """The passages of those documents, or else of the collections, in order and thinned out to `most`."""
    chosen = {collection.id: collection for collection in collections}
    if only:
        present = library.catalogue.by_id(only)
        documents = {n: present[n] for n in only if n in present and present[n].collection in chosen}
    else:
        documents = {each.id: each for n in chosen for each in reversed(library.catalogue.documents(n))}
    if not documents:
        return []
    from storage.passages import PASSAGES_PER_DOCUMENT

    picked = zip(documents, spread([document.passages for document in documents.values()], most), strict=True)
    keys = [number * PASSAGES_PER_DOCUMENT + position for number, positions in picked for position in positions]
    found = {passage.id: passage for passage in library.passages.by_id(keys)}
    passages = (found[key] for key in keys if key in found)
    return [Hit(passage, documents[passage.document], chosen[passage.collection]) for passage in passages]


def spread(sizes: Sequence[int], most: int) -> list[list[int]]:
    """Evenly spaced positions in each of several lists, `most` in all. What a short one leaves goes to the others."""
    if len(sizes) > most:
        taken = {n * len(sizes) // most for n in range(most)}
        return [[0] if n in taken and size else [] for n, size in enumerate(sizes)]
    shares = [0] * len(sizes)
    for done, n in enumerate(sorted(range(len(sizes)), key=sizes.__getitem__)):
        shares[n] = min(sizes[n], most // (len(sizes) - done))
        most -= shares[n]
    return [[n * size // share for n in range(share)] for size, share in zip(sizes, shares, strict=True)]


def _keywords(query: str) -> str:
    """Without function words, whose long lists of matches slow the search; in capitals they are names."""
    kept = [word for word in query.split() if word.lower() not in FUNCTION_WORDS or (word.isupper() and len(word) > 1)]
    return tidy(" ".join(kept) or query)
