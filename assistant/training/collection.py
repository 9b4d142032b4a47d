"""Parametric RAG: teaches a collection's passages to an adapter on the feed-forward layers."""

import shutil
from functools import cached_property
from typing import Any

from assistant.errors import LeadlineError
from assistant.language.translation import Message
from assistant.models.adapters import Adapter, name_for_collection
from assistant.models.bounded import BoundedModel, as_text
from assistant.models.cache import Progress, silent
from assistant.models.chat_format import ChatFormat, open_vocabulary
from assistant.models.interface import Meter
from assistant.models.loading import find_gguf
from assistant.service.workspace import Workspace
from assistant.training import fitting, lessons, weights
from assistant.training.estimate import Estimate, Work, estimate
from assistant.training.workbench import Workbench

RATE = 1.5e-3
LESSON_LENGTH = 5  # All that is made of a passage, in lengths of it.


class CollectionTraining:
    def __init__(self, workspace: Workspace, name: str, epochs: float, writer: str | None = None) -> None:
        """`writer` names the model that makes the lessons, if not the one that learns them."""
        self._workspace, self._name, self._epochs = workspace, name, epochs
        self._writer = writer or workspace.settings.model or "default"
        library = workspace.library
        self._contents = workspace.adapters.contents_of(name)
        documents = [document.id for document in library.catalogue.documents(library.catalogue.collection(name).id)]
        if not documents:
            raise LeadlineError(f"The collection “{name}” is empty. Add documents to it first.")
        self._passages = [as_text(f"{p.heading}: {p.text}") for p in library.passages.of_documents(documents)]

    def estimate(self, progress: Progress = silent) -> Estimate:
        tokens = sum(len(passage.encode()) for passage in self._passages) / 4
        work = Work(trained=tokens * LESSON_LENGTH * self._epochs, read=3 * tokens, written=3 * tokens / 4)
        return estimate(weights.config_of(self._workspace.original, progress), work)

    def train(self, progress: Progress = silent) -> Adapter | None:
        """Installs the adapter. Of several processes, one gets it."""
        workspace, name = self._workspace, name_for_collection(self._name)
        bench, made = self._bench, self.lessons(progress)
        chat_format = ChatFormat(open_vocabulary(find_gguf(workspace.settings.model or "default", progress)))
        texts = [
            text
            for passage, (rewrite, _) in zip(self._passages, made, strict=True)
            for text in (passage, rewrite)
            if text
        ]
        examples = [fitting.example(ids := chat_format.plain(text), [1] * len(ids)) for text in texts]
        pairs = [pair for _, quiz in made for pair in quiz]
        for question, answer in pairs:
            asked, said = chat_format.encode(lessons.RECALL.prompt(question))[0], chat_format.plain(f"{answer}\n")
            examples.append(fitting.example(asked + said, [0] * len(asked) + [1] * len(said)))
        model, tokenizer = weights.load(workspace.original, weights.FEED_FORWARD, progress)
        checkpoints = bench.folder / f"{workspace.original.replace('/', '--')[-80:]}-{self._epochs:g}"
        fitting.run(
            fitting.supervised(model, tokenizer, examples, checkpoints, self._epochs, RATE), "Learning", progress
        )
        if not bench.processes.is_main_process:
            return None
        weights.save_gguf(model, file := bench.folder / "adapter.gguf")
        workspace.library.catalogue.collection(self._name)  # It may have been deleted meanwhile.
        adapter = Adapter(
            name=name,
            kind="collection",
            original=workspace.original,
            collection=self._name,
            contents=self._contents,
            outcome=Message("{} passages, {} rewrites, {} questions", len(made), len(texts) - len(made), len(pairs)),
        )
        workspace.adapters.install(adapter, file)
        shutil.rmtree(checkpoints)
        return adapter

    @cached_property
    def _bench(self) -> Workbench:
        return Workbench(
            self._workspace.adapters.work_folder(name_for_collection(self._name)), (self._contents, self._writer)
        )

    def lessons(self, progress: Progress = silent) -> list[tuple[str, Any]]:
        """All of one kind and then all of the other, so that each kind's instructions are read once."""

        def model() -> BoundedModel:
            return BoundedModel(self._workspace.models.language_model(self._writer, progress).model, Meter())

        bench, passages = self._bench, self._passages
        rewrites = bench.each(passages, lambda n: lessons.rewrite(model(), passages[n]), "Rewriting passages", progress)
        quizzes = bench.each(passages, lambda n: lessons.quiz(model(), passages[n]), "Writing questions", progress)
        return list(zip(rewrites, quizzes, strict=True))
