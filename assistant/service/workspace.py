"""One user's home, opened: settings, library, history and the models that work on them."""

import math
import shutil
import threading
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import assets
from assistant.errors import DiskError, LeadlineError, NotFound, OverLimit
from assistant.language.translation import Message
from assistant.memory.rewriting import rewrite_next
from assistant.memory.traces import Memory, document_mark
from assistant.models.adapters import Adapters, name_for_collection
from assistant.models.cache import Progress, silent
from assistant.models.encoders import Embedder
from assistant.models.loading import LoadedModel
from assistant.models.presets import original_of
from assistant.models.toolkit import Toolkit
from assistant.reading.document import MAX_BYTES, Block
from assistant.report.layout import lay_out
from assistant.run.events import Event, from_journal
from assistant.run.state import RunState
from assistant.run.types import SAMPLE, Options
from assistant.search import lookup
from assistant.search.fetch import Fetcher
from assistant.search.importing import Importer, ImportResult, collection_name, outdated_files
from assistant.search.library import Library
from assistant.search.lookup import Hit
from assistant.search.shelved import Shelved
from assistant.search.watching import Watcher
from assistant.search.web import cached_page
from assistant.settings import Settings, load_settings
from assistant.trust import public_list
from storage.catalogue import Collection, Holding, StoredDocument
from storage.database import LOCAL_OWNER, Database
from storage.journal import Journal
from storage.key_values import KeyValueStore
from storage.page_copies import PageCopies
from storage.reserve import Reserve

KEPT_PAGES = "kept pages"


class Workspace:
    largest_upload = MAX_BYTES

    def __init__(self, home: Path | None = None, models: Toolkit | None = None, reserve: Reserve | None = None) -> None:
        database = Database(home or load_settings({}).home)
        self.database, self.home = database, database.home
        self.reserve = reserve or Reserve(database.home)
        self.reserve.fill()
        self.models = models or Toolkit()
        self._saved = KeyValueStore(database, LOCAL_OWNER, "settings")
        self.settings = self._with_saved({})
        self.journal = Journal(database, LOCAL_OWNER)
        self.memory = Memory(database.home, LOCAL_OWNER, self.embedder)
        self.library = Library(database, LOCAL_OWNER, self.embedder, self.check_room)
        self.watcher = Watcher(self.library, KeyValueStore(database, LOCAL_OWNER, "watched"))
        self.adapters = Adapters(
            database.home, KeyValueStore(database, LOCAL_OWNER, "adapters"), self.library.catalogue
        )
        self.ratings = KeyValueStore(database, LOCAL_OWNER, "ratings")
        self.public_ratings = KeyValueStore(database, LOCAL_OWNER, "public ratings")  # Empty while switched off.
        self.web_cache = KeyValueStore(database, LOCAL_OWNER, "web")
        self._copies = PageCopies(database, LOCAL_OWNER)

    def language_model(self, progress: Progress = silent) -> LoadedModel:
        if url := self.settings.server_url:
            key, context = self.settings.server_key, self.settings.server_context
            return self.models.served_model(url, self.settings.model, key, context, progress)
        return self.models.language_model(self.settings.model, progress)

    @property
    def original(self) -> str:
        """The weights of the chosen model, told without loading it; empty for a model server."""
        return "" if self.settings.server_url else original_of(self.settings.model or "default")

    def embedder(self, progress: Progress = silent) -> Embedder:
        return self.models.embedder(self.settings.embedder, progress)

    def save_settings(self, changes: Mapping[str, Any]) -> None:
        self.settings = self._with_saved(changes)
        self._saved.put(changes)

    def _with_saved(self, changes: Mapping[str, Any]) -> Settings:
        return load_settings({**self._saved.everything(), **changes})

    def download_public_ratings(self) -> int:
        """Switches the list on, or renews it, and says how many sites it has. A failure leaves the old one."""
        ratings = public_list.download(self.settings.ratings_url)
        self.public_ratings.remove()
        self.public_ratings.put(ratings)
        return len(ratings)

    def room(self) -> float:
        """How many more bytes the user may store. At one's own computer, the disk is the only limit."""
        return math.inf

    def check_room(self, more_bytes: int = 0) -> None:
        """Raises OverLimit if there is no room for so many."""

    def check_may_run(self, unfinished: int) -> None:
        """Raises LeadlineError if the user may start no further run."""

    def collections(self, names: Sequence[str] | None) -> list[Collection]:
        """What can be searched: the named collections, or all but the sample."""
        return self.library.choose(names)

    def holdings(self, names: Sequence[str] | None) -> list[Holding]:
        """The documents of those collections, under each name that they go by."""
        if SAMPLE in (names or ()):
            self._install_sample()
        return self.library.catalogue.holdings(collection.id for collection in self.library.choose(names))

    def find(self, query: str, names: Sequence[str] | None, limit: int, documents: Sequence[int] = ()) -> list[Hit]:
        """With `documents`, only in those of them that are still in the collections."""
        return lookup.search(self.library, query, self.library.choose(names), limit, documents)

    def read(self, names: Sequence[str] | None, documents: Sequence[int] = (), most: int = 2000) -> list[Hit]:
        """Passages in order, of `documents` or else of the collections. Over `most`, each document gets its share."""
        return lookup.read_through(self.library, self.library.choose(names), documents, most)

    def shelved(self, document: int) -> Shelved:
        for found in self._shelve(self.library.catalogue.by_id([document]).values()):
            return found
        raise NotFound(Message("That document is no longer in the library."))

    def shelved_as(self, url: str, title: str) -> list[Shelved]:
        """The documents with that address or that title, the likeliest first."""
        return self._shelve(self.library.catalogue.known_by(url, title))

    def _shelve(self, documents: Iterable[StoredDocument]) -> list[Shelved]:
        known = {collection.id: collection for collection in self.library.catalogue.collections()}
        return [Shelved(self.library, each, known[each.collection]) for each in documents if each.collection in known]

    def add(
        self,
        items: Sequence[str],
        collection: str,
        progress: Progress = silent,
        uploaded: bool = False,
        keep_both: bool = False,
    ) -> ImportResult:
        """Makes files, folders and pages findable by keyword. `index` then adds their vectors.
        With `keep_both`, an upload never replaces an earlier one of its name."""
        importer = Importer(self.library, self._own_collection(collection), progress)
        paths = [Path(item) for item in items if "://" not in item]
        importer.add_uploads(paths, keep_both) if uploaded else importer.add_paths(paths)
        fetcher = Fetcher(
            self.settings.allow_hosts, max_bytes=min(self.largest_upload, 100_000_000), seconds=120, use_ocr=True
        )
        for url in (item for item in items if "://" in item):
            importer.add_page(url, fetcher)
        return importer.finish()

    def watch(self, folders: Sequence[str], collection: str, progress: Progress = silent) -> ImportResult:
        """Makes the collection follow these folders, and takes in what they hold."""
        for folder in folders:
            self.watcher.follow(self._own_collection(collection), folder)
        return self.watcher.catch_up(progress)

    def outdated(self, collection: Collection) -> list[Path]:
        """The files that can be read again, and perhaps better than when they were added."""
        return outdated_files(self.library, collection)

    def _own_collection(self, spelling: str) -> Collection:
        if (name := collection_name(spelling)) == SAMPLE:
            raise LeadlineError(f"The name “{SAMPLE}” is kept for the fictional sample. Choose another.")
        return self.library.catalogue.ensure_collection(name)

    def keep_cited_pages(self, run: RunState, progress: Progress = silent) -> ImportResult:
        """Copies the web pages that a run cited into the library."""
        cited = [reference.source for reference in lay_out(run).references]
        if not (urls := [source.url for source in cited if not source.collection and not source.snippet]):
            raise LeadlineError("This run cites no web page that could be read.")
        self.library.catalogue.ensure_collection(KEPT_PAGES, "public")
        return self.add(urls, KEPT_PAGES, progress)

    def keep_copies(self, run: RunState) -> None:
        """Of the web pages that a run cites, so that they can be shown as they were. No run fails for want of room."""
        if run.options.private or all(source.collection for source in run.sources.values()):
            return
        cited = [reference.source.url for reference in lay_out(run).references if not reference.source.collection]
        with suppress(DiskError, OverLimit):
            pages = {url: blocks for url in cited if (blocks := self.copy_of(run, url))}
            self.check_room(sum(len(block.text.encode()) for blocks in pages.values() for block in blocks))
            self._copies.put(run.id, {url: list(map(asdict, blocks)) for url, blocks in pages.items()})

    def copy_of(self, run: RunState, url: str) -> list[Block]:
        """The passages of a web page that the run cites; none if no copy is left."""
        kept = [Block(**block) for block in self._copies.get(run.id, url) or []]
        if (not kept or run.status == "running") and (page := cached_page(self.web_cache, url)):
            return page.passages()
        return kept

    def index(self, progress: Progress = silent) -> None:
        if any(collection.documents for collection in self.library.catalogue.collections()):
            self.embedder(progress)
            self.library.fill_vectors(progress)

    def search(self, words: str, names: Sequence[str] | None, limit: int, progress: Progress = silent) -> list[Hit]:
        self.prepare_search(names, progress)
        return self.find(words, names, limit)

    def look_up(self, words: str, names: Sequence[str] | None, limit: int, progress: Progress = silent) -> list[Hit]:
        """A search for someone to read, which may find nothing."""
        hits = self.search(words, names, limit, progress)
        return lookup.worth_showing(hits, words, lambda: self.models.ranker(progress))

    def prepare_search(self, names: Sequence[str] | None, progress: Progress) -> None:
        if SAMPLE in (names or ()):
            sample = self._install_sample(progress)
            if any(document.collection == sample.id for document in self.library.catalogue.without_vectors()):
                self.index(progress)
        if any(collection.documents for collection in self.library.choose(names)):
            self.embedder(progress)
            if self.library.passages.embedder not in (None, self.settings.embedder):
                self.index(progress)

    def _install_sample(self, progress: Progress = silent) -> Collection:
        sample = self.library.catalogue.ensure_collection(SAMPLE, "sample")
        importer = Importer(self.library, sample, progress)
        importer.add_uploads([assets.FOLDER / "sample"])
        importer.finish()
        return sample

    def describe_collection(self, name: str, **changes: Any) -> None:
        """Sets a collection's `kind` or its `authority`."""
        collection = self.library.catalogue.collection(name)
        if collection.kind == "sample":
            raise LeadlineError("The sample collection cannot be changed.")
        self.library.catalogue.update_collection(replace(collection, **changes))

    def events(self, run_id: str) -> list[Event]:
        return [from_journal(body) for body in self.journal.events(run_id)]

    def run(self, run_id: str) -> RunState:
        """A run's state, rebuilt from the journal."""
        entry = self.journal.entry(run_id)
        state = RunState.of(entry.id, self.events(run_id))
        state.asked, state.question = state.asked or entry.question, state.question or entry.question
        if entry.status == "interrupted":
            state.status = "interrupted"
        return state

    def earlier_runs(self, options: Options, unstored: Mapping[str, RunState] = {}) -> list[RunState]:
        """The runs that a question follows up, oldest first, as far back as they have not been deleted."""
        earlier: list[RunState] = []
        while (run_id := options.follows) and (run_id in unstored or self.journal.has(run_id)):
            earlier.insert(0, unstored.get(run_id) or self.run(run_id))
            options = earlier[0].options
        return earlier

    def rewrite_a_trace(self, stop: threading.Event) -> bool:
        """Says whether there was one to rewrite."""
        return self.settings.traces and rewrite_next(self.memory, self.language_model, stop)

    def delete_run(self, run_id: str) -> None:
        with self.reserve.released():
            self.memory.delete([run_id])
            self.journal.delete(run_id)
            self._copies.remove(run_id)

    def delete_documents(self, ids: Sequence[int] = (), collection: str | None = None) -> None:
        """Erases documents, or a whole collection, with what was learnt from them."""
        catalogue = self.library.catalogue
        whole = catalogue.collection(collection) if collection else None
        names = {each.id: each.name for each in catalogue.collections()}
        documents = catalogue.documents(whole.id) if whole else self.library.require(ids)
        with self.reserve.released():
            self.memory.forget_documents(document_mark(names[d.collection], d.url, d.title) for d in documents)
            if whole:
                self.adapters.delete(name_for_collection(whole.name))
                for watch in (watch for watch in self.watcher.watches() if watch.collection.id == whole.id):
                    self.watcher.unfollow(watch)
            for name in {names[document.collection] for document in documents}:  # Lessons quote the passages.
                shutil.rmtree(self.adapters.work_folder(name_for_collection(name)), ignore_errors=True)
            self.library.delete(ids, whole)
