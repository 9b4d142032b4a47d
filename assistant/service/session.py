"""One run, from its first event to its last: loads the models, drives the steps, and keeps the journal."""

import logging
import secrets
import threading
import time
from collections.abc import Callable, Sequence

from assistant.errors import LeadlineError, Stopped, describe, halt_if
from assistant.language.terms import words
from assistant.language.text import tidy
from assistant.language.translation import Message
from assistant.memory.traces import leaves_a_trace
from assistant.models.interface import Meter
from assistant.run import events as ev
from assistant.run.state import RunState
from assistant.run.types import Usage
from assistant.service.workspace import Workspace
from assistant.steps.research import Research, Step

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
        resumes: str | None = None,
    ) -> None:
        """`opening` begins with Started. If it is already in the journal, `resumes` is that run's id."""
        self.workspace = workspace
        self.events = list(opening) if resumes else []
        self.state = RunState.of(resumes or secrets.token_hex(5), self.events)
        self.created = time.time()
        self.gives_way = False  # To any other session that would have to wait for it.
        self.changes = 0
        self.meter = Meter()
        self.hurry = threading.Event()
        self.lock = threading.Lock()  # Held while the state changes, for those who read it from other threads.
        self.listener: Callable[[ev.Event], None] = lambda _event: None
        self._job, self._earlier = job, list(earlier)
        self._research: Research | None = None
        self._seconds = 0.0
        self._working_since: float | None = None
        self._emitting = threading.RLock()
        self._has_ended = False
        for event in () if resumes else opening:
            self.emit(event)

    def emit(self, event: ev.Event) -> None:
        with self._emitting:
            if self._has_ended:
                raise Stopped
            self._has_ended = isinstance(event, ev.Finished)
            with self.lock:
                self.state.apply(event)
                self.changes += 1
            if not isinstance(event, ev.Token | ev.Working):
                self.events.append(event)
                if not self.state.options.private:
                    self._journal(event)
            self.listener(event)

    def _journal(self, event: ev.Event) -> None:
        state, journal = self.state, self.workspace.journal
        if isinstance(event, ev.Started):
            journal.begin(state.id, state.asked, ev.to_journal(event))
        else:
            journal.append(state.id, ev.to_journal(event), state.status, state.answer.text if state.answer else "")

    def stop(self) -> None:
        self.meter.stop.set()

    def abandon(self) -> None:
        """Ends the run now. Its thread may be in a call that cannot be interrupted, and gives up when that returns."""
        self.stop()
        self._end("stopped")

    def approve(self, topics: Sequence[str]) -> None:
        """Gives a run that awaits the user's review its sub-questions. `work` then goes on with it."""
        kept = tuple(dict.fromkeys(tidy(topic) for topic in topics if words(topic)))
        if not 0 < len(kept) <= MOST_TOPICS:
            raise LeadlineError(Message("A plan needs between 1 and {} questions, one on each line.", MOST_TOPICS))
        self.emit(ev.Planned(topics=kept))
        self.emit(ev.Phase(name="search"))

    def finish(self) -> RunState:
        """`work`, where nobody can review a plan."""
        if self.work().awaits_review:
            self.approve(self.state.topics)
            self.work()
        return self.state

    def work(self) -> RunState:
        """Works to the run's end, or until its plan awaits review: that must not hold up the queue."""
        self._working_since, error, is_parked = time.perf_counter(), "", False
        status: ev.Status = "failed"
        try:
            halt_if(self.meter.stop)
            research = self._research = self._research or self._prepare()
            started = self._working_since = time.perf_counter()
            for event in self._job(self, research):
                is_parked = isinstance(event, ev.Planned) and event.awaiting_review
                self.emit(event)
                halt_if(self.meter.stop)
            if is_parked:
                self._seconds, self._working_since = self._seconds + time.perf_counter() - started, None
                return self.state
            # Before the last event, so that no kill can leave a finished run without its trace.
            if (
                self.workspace.settings.traces
                and leaves_a_trace(self.state)
                and self.workspace.journal.has(self.state.id)
            ):
                self.workspace.memory.remember(self.state)
            self.workspace.keep_copies(self.state)
            status = "done" if self.state.answer or self.state.written() or self.state.cells() else "no_evidence"
        except Stopped:
            status = "stopped"
        except LeadlineError as failure:
            error = str(failure)
        except OSError as failure:
            error = describe(failure)
        except MemoryError:
            error = "Memory ran out. Close other programs, or choose a smaller model, and resume the run."
        except Exception as failure:  # A run must end in the journal, and the next in the queue must start.
            logging.getLogger(__name__).debug("The run failed", exc_info=True)
            error = f"Leadline met an error of its own ({failure!r}). Set LEADLINE_DEBUG=1 to see where."
        self._end(status, error)
        return self.state

    def _end(self, status: ev.Status, error: str = "") -> None:
        since = self._working_since
        usage = Usage(
            model=self.state.usage.model,
            prompt_tokens=self.meter.prompt_tokens,
            generated_tokens=self.meter.generated_tokens,
            seconds=round(self._seconds + (time.perf_counter() - since if since else 0), 2),
        )
        self._research = None
        with self._emitting:
            if not self._has_ended:
                self.emit(ev.Finished(status=status, usage=usage, error=error))

    def _prepare(self) -> Research:
        workspace, options, models = self.workspace, self.state.options, self.workspace.models
        if self.state.needs_language_model:
            loaded = workspace.language_model(self._progress)
            self.emit(ev.Loaded(model=loaded.model.name))
            if loaded.warning:
                self.emit(ev.Warned(text=loaded.warning))
        self._progress(Message("Loading the models that search and check"), None)
        workspace.embedder(self._progress)
        models.ranker(self._progress)
        models.entailer(self._progress)
        if "library" in options.sources:
            workspace.prepare_search(options.collections, self._progress)
        return Research(workspace, self.state, self._earlier, self.meter, self.hurry)

    def _progress(self, text: str, fraction: float | None) -> None:
        halt_if(self.meter.stop)
        self.emit(ev.Working(text=text, fraction=fraction))
