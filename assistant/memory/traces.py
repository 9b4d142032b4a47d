"""The memory of past reasoning: keeping, finding, importing and deleting traces."""

import hashlib
import json
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from assistant.errors import LeadlineError
from assistant.language.terms import terms
from assistant.language.text import INVISIBLE, shorten, tidy
from assistant.language.translation import Message
from assistant.memory.shapes import reasoning_of, shape_of
from assistant.models.cache import Progress, silent
from assistant.models.encoders import Embedder
from assistant.reading.formats import json_lines
from assistant.reading.records import json_record
from assistant.run.events import Cleared
from assistant.run.state import RunState
from assistant.run.tuning import STANDARD, Recall
from assistant.run.types import SAMPLE

if TYPE_CHECKING:
    from storage.traces import Standing, Trace, TraceStore

AT_ONCE = 500
LONGEST_REASONING = 100_000
FORMS = ("steps", "idea", "pitfalls")
SEARCHED = ("question", "answer", "reasoning", *FORMS)


def document_mark(collection: str, url: str, title: str) -> str:
    return hashlib.sha256(json.dumps([collection, url, title]).encode()).hexdigest()[:16]


def leaves_a_trace(run: RunState) -> bool:
    """The sample is fiction, and teaches nothing. A revised copy did no reasoning of its own."""
    options, is_revised = run.options, run.revision not in (None, Cleared())
    is_research = not (run.draft or run.tabulates or is_revised)
    return options.traces and is_research and not (options.private or SAMPLE in (options.collections or ()))


class Memory:
    def __init__(self, home: Path, owner: str, embedder: Callable[[], Embedder]) -> None:
        self._folder, self._owner, self._embedder = home / "traces", owner, embedder

    @cached_property
    def _store(self) -> "TraceStore":
        from storage.traces import TraceStore

        return TraceStore(self._folder, self._owner)

    @property
    def _exists(self) -> bool:
        """Asked first, so that a home without traces never pays for importing LanceDB."""
        return (self._folder / "ready").exists()

    def search(self, words: str = "") -> list["Trace"]:
        """The traces that hold all of these words, newest first."""
        wanted = _folded(words).split()
        texts = ((trace, _folded(" ".join(getattr(trace, name) for name in SEARCHED))) for trace in self._everything())
        return [trace for trace, text in texts if all(word in text for word in wanted)]

    def _everything(self) -> list["Trace"]:
        return self._store.everything() if self._exists else []

    def get(self, trace_id: str) -> "Trace | None":
        return self._store.get(trace_id) if self._exists else None

    def require(self, trace_id: str) -> "Trace":
        if trace := self.get(trace_id):
            return trace
        raise LeadlineError(f"There is no trace “{trace_id}”. `leadline traces list` gives the ids.")

    def next_to_rewrite(self) -> "Trace | None":
        return self._store.next_to_rewrite() if self._exists else None

    def similar(self, question: str, tuning: Recall = STANDARD.recall) -> list[tuple["Trace", float]]:
        """The nearest reusable traces, with their similarity, best first."""
        if not self._exists:
            return []
        own, [vector] = set(terms(question)), self._embed([shape_of(question)])
        scored = []
        for trace, cosine in self._store.candidates(tidy(question), vector, 20):
            by_shape = self._embedder().calibrated(cosine)
            theirs = set(terms(trace.question))
            by_words = 2 * len(own & theirs) / max(1, len(own) + len(theirs))
            scored.append((trace, tuning.shape_weight * by_shape + (1 - tuning.shape_weight) * by_words))
        distinct = {trace.question: (trace, score) for trace, score in sorted(scored, key=lambda pair: pair[1])}
        ranked = sorted(distinct.values(), key=lambda pair: -pair[1])
        return [(trace, score) for trace, score in ranked[: tuning.most] if score >= tuning.similar_from]

    def remember(self, run: RunState, standing: "Standing | None" = None) -> None:
        from storage.traces import Trace

        claims = [run.answer, *run.written()]
        passed = all(claim and claim.holds for claim in claims)
        read = [source for source in run.sources.values() if source.collection]
        trace = Trace(
            id=run.id,
            question=run.question,
            reasoning=reasoning_of(run),
            answer=run.answer.text if run.answer else "",
            standing=standing or ("checked" if passed else "unproven"),
            # A question that was never put to the web must not reach it as a hint.
            confidential=run.has_read_private() or "web" not in run.options.sources or run.route == "reasoning",
            documents=[document_mark(source.collection or "", source.url, source.title) for source in read],
        )
        self._put([trace])

    def approve(self, run: RunState) -> None:
        if not leaves_a_trace(run) or not run.answer:
            raise LeadlineError("Only a stored run of your own sources that has an answer can be kept as a trace.")
        if trace := self.get(run.id):
            self.update(trace, standing="approved")
        else:
            self.remember(run, "approved")

    def update(self, trace: "Trace", **changes: Any) -> None:
        """One that was deleted meanwhile stays deleted."""
        self._put([replace(trace, **changes)], only_if_there=True)

    def edit(self, trace_id: str, **texts: str) -> None:
        """What the user has corrected, they have approved."""
        trace, cleaned = self.require(trace_id), {name: _clean(text) for name, text in texts.items()}
        if not all(cleaned.get(name, "kept") for name in ("question", "reasoning")):
            raise LeadlineError(Message("A trace needs a question and its reasoning."))
        self.update(trace, standing="imported" if trace.standing == "imported" else "approved", **cleaned)

    def import_file(self, file: Path, progress: Progress = silent) -> tuple[int, list[str]]:
        """Says how many traces were new, and what was wrong with the lines left out."""
        traces, problems = {}, []
        for number, line in json_lines(file):
            try:
                trace = _imported(number, line)
                traces[trace.id] = trace
            except LeadlineError as error:
                problems.append(str(error))
        known = {trace.id for trace in self._everything()}
        fresh = [trace for trace in traces.values() if trace.id not in known]
        for start in range(0, len(fresh), AT_ONCE):
            progress(f"Indexing traces: {start:,} of {len(fresh):,}", start / len(fresh))
            self._put(fresh[start : start + AT_ONCE])
        return len(fresh), problems

    def delete(self, ids: Iterable[str]) -> None:
        wanted = set(ids)
        self._erase([trace for trace in self._everything() if trace.id in wanted])

    def forget_documents(self, marks: Iterable[str]) -> None:
        gone = set(marks)
        self._erase([trace for trace in self._everything() if gone.intersection(trace.documents)])

    def _erase(self, traces: Sequence["Trace"]) -> None:
        if traces:
            self._store.erase([trace.id for trace in traces])

    def _put(self, traces: Sequence["Trace"], only_if_there: bool = False) -> None:
        shaped = [replace(trace, shape=shape_of(trace.question)) for trace in traces]
        vectors = self._embed([trace.shape for trace in shaped])
        self._store.put(shaped, vectors, only_if_there)

    def _embed(self, shapes: list[str]) -> Any:
        embedder = self._embedder()
        self._store.use_embedder(embedder.name, lambda texts: embedder.embed(texts, "query"))
        return embedder.embed(shapes, "query")


def exported(trace: "Trace") -> dict[str, Any]:
    return {
        name: getattr(trace, name)
        for name in ("id", "question", "reasoning", "answer", "standing", "confidential", *FORMS)
    }


def _imported(number: int, line: str) -> "Trace":
    from storage.traces import Trace

    try:
        record = json_record(line)
    except ValueError as error:
        raise LeadlineError(Message("Line {} is not a JSON object.", number)) from error

    def text_of(key: str) -> str:
        if not isinstance(text := record.get(key), str) or not tidy(text):
            raise LeadlineError(Message("Line {} has no “{}” with text in it.", number, key))
        return text

    if isinstance(record.get("answer"), int | float):
        record["answer"] = str(record["answer"])
    question, reasoning = tidy(text_of("question")), _clean(text_of("reasoning"))
    # Exporting and importing again must not make a doubtful trace reusable.
    is_unproven = record.get("standing") == "unproven"
    answer = tidy(str(record.get("answer") or "") if is_unproven else text_of("answer"))
    if len(reasoning) + len(question) > LONGEST_REASONING:
        raise LeadlineError(Message("Line {} has over {} characters.", number, f"{LONGEST_REASONING:,}"))
    key = hashlib.sha256(json.dumps([question, reasoning, answer]).encode()).hexdigest()[:12]
    forms: dict[str, Any] = {name: _clean(record[name]) for name in FORMS if isinstance(record.get(name), str)}
    standing: Standing = "unproven" if is_unproven else "imported"
    return Trace(
        key,
        question,
        reasoning,
        shorten(answer, 2000),
        standing,
        confidential=record.get("confidential") is True,
        **forms,
    )


def _folded(text: str) -> str:
    """Without case and accents."""
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text)).casefold()


def _clean(text: str) -> str:
    return INVISIBLE.sub("", text.replace("\r\n", "\n")).strip()
