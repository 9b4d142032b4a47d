"""One run, from its first event to its last: loads the models, drives the steps, and keeps the journal."""

import logging
import queue
import secrets
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from assistant import events as ev
from assistant.errors import LeadlineError, Stopped, halt_if
from assistant.models.interface import Meter
from assistant.research import Research, Step
from assistant.state import RunState
from assistant.text import tidy, words
from assistant.values import Usage
from assistant.workspace import Workspace

Job = Callable[["Session", Research], Step[None]]
MOST_TOPICS = 12


class Session:
    """Made by the functions of `assistant.jobs`. What goes wrong in `work` ends up in the state."""

    def __init__(
        self,
        workspace: Workspace,
        opening: Sequence[ev.Event],
        job: Job,
        earlier: Sequence[RunState] = (),
        writes: bool = True,
    ) -> None:
        """`opening` begins with Started. A job that only checks needs no language model, and says `writes=False`."""
        self.workspace = workspace
        self.state = RunState(secrets.token_hex(5))
        self.events: list[ev.Event] = []
        self.changes = 0
        self.meter = Meter()
        self.hurry = threading.Event()
        self.lock = threading.Lock()  # Held while the state changes, for those who read it from other threads.
        self.listener: Callable[[ev.Event], None] = lambda _event: None
        self._job, self._earlier, self._writes = job, list(earlier), writes
        self._reviews: queue.SimpleQueue[list[str]] = queue.SimpleQueue()
        for event in opening:
            self.emit(event)

    def emit(self, event: ev.Event) -> None:
        state = self.state
        with self.lock:
            state.apply(event)
            self.changes += 1
        if not isinstance(event, ev.Token | ev.Working):
            self.events.append(event)
            if not state.options.private:
                if isinstance(event, ev.Started):
                    self.workspace.journal.begin(state.id, state.asked)
                answer = state.answer.text if state.answer else ""
                self.workspace.journal.append(state.id, event.model_dump_json(), state.status, answer)
        self.listener(event)

    def stop(self) -> None:
        self.meter.stop.set()

    def approve(self, topics: Sequence[str]) -> None:
        """Lets a run that waits for the user's review go on, with these sub-questions."""
        kept = list(dict.fromkeys(tidy(topic) for topic in topics if words(topic)))
        if not 0 < len(kept) <= MOST_TOPICS:
            raise LeadlineError(f"A plan needs between 1 and {MOST_TOPICS} questions, one on each line.")
        self._reviews.put(kept)

    def await_review(self) -> list[str]:
        while not self.hurry.is_set():
            halt_if(self.meter.stop)
            with suppress(queue.Empty):
                return self._reviews.get(timeout=0.2)
        return list(self.state.topics)

    def work(self) -> RunState:
        started, error = time.perf_counter(), ""
        status: ev.Status = "failed"
        try:
            research = self._prepare()
            started = time.perf_counter()
            for event in self._job(self, research):
                self.emit(event)
                halt_if(self.meter.stop)
            status = "done" if self.state.answer or self.state.written() else "no_evidence"
        except Stopped:
            status = "stopped"
        except LeadlineError as failure:
            error = str(failure)
        except Exception as failure:  # A run must end in the journal, and the next in the queue must start.
            logging.getLogger(__name__).debug("The run failed", exc_info=True)
            error = f"Leadline met an error of its own ({failure!r}). Set LEADLINE_DEBUG=1 to see where."
        usage = Usage(
            model=self.state.usage.model,
            prompt_tokens=self.meter.prompt_tokens,
            generated_tokens=self.meter.generated_tokens,
            seconds=round(time.perf_counter() - started, 2),
        )
        self.emit(ev.Finished(status=status, usage=usage, error=error))
        return self.state

    def _prepare(self) -> Research:
        workspace, options, models = self.workspace, self.state.options, self.workspace.models
        halt_if(self.meter.stop)
        if self._writes:
            loaded = models.language_model(workspace.settings.model, self._progress)
            self.emit(ev.Loaded(model=loaded.model.name))
            if loaded.warning:
                self.emit(ev.Warned(text=loaded.warning))
        self._progress("Loading the models that search and check", None)
        models.embedder(workspace.settings.embedder, self._progress)
        models.ranker(self._progress)
        models.entailer(self._progress)
        if "library" in options.sources:
            workspace.prepare_search(options.collections, self._progress)
        if options.sources == ("library",) and not any(
            c.documents for c in workspace.library.choose(options.collections)
        ):
            self.emit(ev.Warned(text="The library is empty. Add documents to it, or search the web as well."))
        return Research(workspace, self.state, self._earlier, self.meter, self.hurry)

    def _progress(self, text: str, fraction: float | None) -> None:
        halt_if(self.meter.stop)
        self.emit(ev.Working(text=text, fraction=fraction))
