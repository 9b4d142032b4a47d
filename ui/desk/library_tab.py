"""Adding, finding, opening and deleting documents."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import gradio as gr

from assistant.errors import LeadlineError, describe
from assistant.language.text import tidy
from assistant.language.translation import Message
from assistant.search import lookup
from assistant.search.importing import ImportResult
from assistant.search.library import DEFAULT_COLLECTION
from assistant.trust.authority import parse_score
from storage.catalogue import Collection
from ui.desk.context import QUIETLY, Desk, panel

LISTED = 100
HITS = 10
ANY_PLACE = {"label": "Or a folder, file or web address", "placeholder": "~/Documents/papers"}
ANY_ADDRESS = {"label": "Or a web address", "placeholder": "https://"}


class LibraryTab:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        with gr.Row():
            with gr.Column(scale=2, min_width=280, elem_classes="card"):
                self._name = name = desk.make(
                    gr.Dropdown, [DEFAULT_COLLECTION], value=DEFAULT_COLLECTION, label="Collection",
                    info="Choose one, or type a new name.", allow_custom_value=True,
                )  # fmt: skip
                files = desk.file_chooser("Drop files here, or click to choose", takes_many=True)
                replace = desk.make(gr.Checkbox, label="Replace a document of the same name", container=False)
                place = desk.make(gr.Textbox, **(ANY_ADDRESS if desk.application.is_hosted else ANY_PLACE))
                watch = desk.make(
                    gr.Checkbox,
                    label="Watch the folder for changes",
                    container=False,
                    visible=not desk.application.is_hosted,
                )
                add = desk.make(gr.Button, "Add", variant="primary")
                self._public = desk.make(gr.Checkbox, label="Public: its words may enter web searches", container=False)
                self._authority = desk.make(
                    gr.Textbox, label="Authority, from 0 to 1", placeholder="Rated automatically"
                )
                describe = desk.make(gr.Button, "Save for this collection")
            with gr.Column(scale=5, min_width=300, elem_classes="shelf"):
                self._words = words = desk.make(
                    gr.Textbox, label="Search this collection", placeholder="Search this collection", container=False
                )
                self._outcome, self._indexing = panel("outcome"), panel("indexing")
                self._upkeep, self.listing = panel("upkeep"), panel("listing")
        self._outputs = [name, self._public, self._authority, self._upkeep, self.listing]

        self._refresh_after(files.click(self._add_uploads, [name, replace], self._outcome, **QUIETLY).then)
        for trigger in (add.click, place.submit):
            self._refresh_after(trigger(self._add_place, [name, place, watch], [self._outcome, place], **QUIETLY).then)
        desk.on([name.input, words.submit], self._refresh, [name, words], self._outputs)
        desk.on(describe.click, self._describe, [name, self._public, self._authority])
        desk.on(self.listing.click, self._act, [name, words], [*self._outputs, self._outcome], trigger_mode="multiple")
        self._refresh_after(self._upkeep.click(self._keep_up, [name], self._outcome, **QUIETLY).then)

    def refresh_on(self, trigger: Any) -> None:
        self._refresh_after(trigger, self._reopen)

    def _refresh_after(self, trigger: Any, refresh: Callable[..., Any] | None = None) -> None:
        refreshed = self._desk.on(trigger, refresh or self._refresh, [self._name, self._words], self._outputs)
        refreshed.then(self._watch_indexing, outputs=self._indexing, **QUIETLY)

    def _reopen(self, name: str | None, words: str) -> dict[Any, Any]:
        """The default collection gives way to a named one while it does not exist. A name that was typed stays."""
        names = [collection.name for collection in self._desk.workspace.library.choose(None)]
        if names and name in (None, "", DEFAULT_COLLECTION) and name not in names:
            return self._turn_to(names[0], words)
        return self._refresh(name, words)

    def _turn_to(self, name: str, words: str) -> dict[Any, Any]:
        updates = self._refresh(name, words)
        updates[self._name]["value"] = name
        return updates

    def _refresh(self, typed: str | None, words: str) -> dict[Any, Any]:
        library, name = self._desk.workspace.library, tidy(typed or "")
        collections = {collection.name: collection for collection in library.choose(None)}
        chosen = collections.get(name)
        listing = self._desk.render("library.html", "collections", list(collections.values()), chosen)
        if chosen and words.strip():
            listing += self._desk.render("library.html", "hits", self._search(words, chosen))
        else:
            documents = library.catalogue.documents(chosen.id, limit=LISTED) if chosen else []
            listing += self._desk.render("library.html", "documents", chosen, documents)
        watcher, outdated = self._desk.workspace.watcher, self._desk.workspace.outdated(chosen) if chosen else []
        watches = [
            (each, watcher.is_away(each), watcher.problems.get(each.key, []))
            for each in watcher.watches()
            if each.collection.name == name
        ]
        return {
            self._upkeep: self._desk.render("library.html", "upkeep", watches, len(outdated)),
            self._name: gr.update(choices=list(collections) or [DEFAULT_COLLECTION]),
            self._public: bool(chosen and chosen.kind == "public"),
            self._authority: "" if not chosen or chosen.authority is None else f"{chosen.authority:g}",
            self.listing: listing,
        }

    def _search(self, words: str, collection: Collection) -> list[lookup.Hit]:
        """By keyword alone, while the models for anything more are on their way."""
        workspace, preparation = self._desk.workspace, self._desk.application.preparation
        if preparation.awaits_embedder or preparation.awaits_ranker:
            return lookup.search(workspace.library, words, [collection], HITS, by_meaning=False)
        return workspace.look_up(words, [collection.name], HITS)

    async def _watch_indexing(self) -> AsyncIterator[str]:
        indexer = self._desk.user.indexer
        while doing := indexer.doing:
            yield self._desk.render("library.html", "indexing", *doing)
            await asyncio.sleep(0.7)
        yield self._desk.render("library.html", "outcome", "", [indexer.error] if indexer.error else [])

    async def _add_uploads(self, name: str, replace: bool, event: gr.EventData) -> AsyncIterator[str]:
        files = list(map(str, self._desk.uploaded(event)))
        async for status in self._add(name, files, uploaded=True, keep_both=not replace, refused=event.problems):
            yield status

    async def _add_place(self, name: str, place: str, watch: bool) -> AsyncIterator[tuple[str, Any]]:
        """What was typed stays if nothing came of it, so that it can be corrected."""
        place, results = place.strip().strip("\"'"), list[ImportResult]()
        async for status in self._add(name, [place] if place else [], False, watch=watch, on_result=results.append):
            yield (
                status,
                "" if any(each.added or each.unchanged or not each.problems for each in results) else gr.skip(),
            )

    async def _keep_up(self, name: str, event: gr.EventData) -> AsyncIterator[str]:
        workspace = self._desk.workspace
        if event.action == "reread":
            files = [
                str(file)
                for each in workspace.collections(None)
                if each.name == tidy(name)
                for file in workspace.outdated(each)
            ]
            async for status in self._add(name, files, uploaded=False):
                yield status
            return
        for watch in (watch for watch in workspace.watcher.watches() if watch.key == event.value):
            await asyncio.to_thread(workspace.watcher.unfollow, watch)
        yield ""

    async def _add(
        self,
        name: str,
        items: Sequence[str],
        uploaded: bool,
        keep_both: bool = False,
        refused: Sequence[str] = (),
        watch: bool = False,
        on_result: Callable[[ImportResult], None] = lambda _: None,
    ) -> AsyncIterator[str]:
        """The import has a thread of its own, and so finishes even if the tab is closed."""
        doing: list[tuple[str, float | None]] = []

        def work() -> tuple[str, list[str]]:
            try:
                if not items:
                    return "", [Message("Drop some files, or type a folder, file or web address.")]
                workspace = self._desk.workspace
                add = workspace.watch if watch else partial(workspace.add, uploaded=uploaded, keep_both=keep_both)
                result = add(items, name or "", lambda *report: doing.append(report))
                on_result(result)
                self._desk.user.indexer.wake()
                return result.summary(), [*refused, *result.problems, *result.notes()]
            except LeadlineError as error:
                return "", [*refused, str(error)]
            except OSError as error:
                return "", [*refused, describe(error)]
            finally:
                for upload in items if uploaded else []:
                    Path(upload).unlink(missing_ok=True)

        task = asyncio.ensure_future(asyncio.to_thread(work))
        while (await asyncio.wait([task], timeout=0.4))[1]:
            if doing:
                yield self._desk.render("library.html", "working", *doing[-1])
        yield self._desk.render("library.html", "outcome", *task.result())

    def _describe(self, name: str, public: bool, authority: str) -> None:
        score = parse_score(authority) if authority.strip() else None
        self._desk.workspace.describe_collection(name, kind="public" if public else "private", authority=score)
        self._desk.tell("Saved.")

    def _act(self, name: str, words: str, event: gr.EventData) -> dict[Any, Any]:
        """What the last import said is cleared, since it is no longer so."""
        library, cleared = self._desk.workspace.library, {self._outcome: ""}
        match event.action:
            case "choose":
                return self._turn_to(event.value, words) | cleared
            case "delete":
                self._desk.workspace.delete_documents([int(event.value)])
            case "delete-all":
                self._desk.workspace.delete_documents(collection=event.value)
            case _:  # Asking about a document is the Research tab's business.
                return {self.listing: gr.skip()}
        if library.catalogue.without_vectors():  # On a full disk, deleting costs the vectors.
            self._desk.user.indexer.wake()
        if event.action == "delete-all":
            following = next((each.name for each in library.choose(None)), DEFAULT_COLLECTION)
            return self._turn_to(following, words) | cleared
        return self._refresh(name, words) | cleared
