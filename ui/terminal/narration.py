"""Tells a run in the terminal as it happens."""

import signal

from assistant.language.text import shorten
from assistant.report.names import PURPOSES
from assistant.run import events as ev
from assistant.run.state import RunState
from assistant.service.session import Session
from ui.terminal.output import Waiting, say


def narrate(session: Session) -> RunState:
    """Does the session's work. Ctrl-C is Stop; a second one quits at once."""

    def stop(*_: object) -> None:
        session.stop()
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    session.listener = Narrator(session.state).tell
    before = signal.signal(signal.SIGINT, stop)
    try:
        return session.finish()
    finally:
        signal.signal(signal.SIGINT, before)


class Narrator:
    def __init__(self, state: RunState) -> None:
        self._state = state
        self._waiting = Waiting()
        self._open_slot: str | None = None
        self._minutes_told: int | None = None

    def tell(self, event: ev.Event) -> None:
        if isinstance(event, ev.Working):
            self._waiting.show(event.text, event.fraction)
            return
        self._waiting.clear()
        slot = event.slot if isinstance(event, ev.Token) and event.slot != "query" else None
        if self._open_slot and slot != self._open_slot:
            say("")
        if slot and isinstance(event, ev.Token):
            say(event.text if slot == self._open_slot else f"  {event.text.lstrip()}", "dim", end="")
        self._open_slot = slot
        self._describe(event)

    def _describe(self, event: ev.Event) -> None:
        state = self._state
        match event:
            case ev.Warned():
                say(f"Warning: {event.text}", "yellow")
            case ev.Searched():
                why = ": ".join(filter(None, [PURPOSES[event.purpose], ", ".join(event.unsure)]))
                say(
                    f"Search {len(state.rounds)}: {event.query}" + ("" if event.purpose == "gather" else f" ({why})"),
                    "bold cyan",
                )
            case ev.Understood():
                for part in event.parts:
                    say(f"Asked ({part.form.replace('_', ' or ')}): {shorten(part.question, 100)}", "bold")
            case ev.Routed():
                say(f"Treated as: {event.route} (--route overrides this)", "bold")
            case ev.Recalled():
                for hint in event.hints:
                    say(f"Recalled as a hint: {shorten(hint.question, 100)}", "cyan")
            case ev.Widened():
                say(f"  Widened to: {event.query}", "cyan")
            case ev.HeldBack():
                say(f"  Kept from the web: {', '.join(event.words)} (--share-private-words sends them)", "yellow")
            case ev.Found() if event.credibility.set_aside:
                say(f"  Set aside: {event.source.title} ({event.credibility.set_aside})", "yellow")
            case ev.Read():
                for n in dict.fromkeys(quote.source for quote in event.shown):
                    say(f"  Read: {state.sources[n].title} ({state.credibility[n].label.lower()})")
            case ev.Filled() if state.table:
                say(f"  {state.table.columns[event.column]}: {event.claim.text if event.claim else 'not stated'}")
            case ev.Disputed():
                say("  Sources disagree.", "yellow")
            case ev.Withdrawn():
                say(f"  Withdrawn: {state.findings[event.finding].claim.text} {event.reason}", "yellow")
            case ev.Estimated() if (minutes := max(1, round(event.seconds_left / 60))) != self._minutes_told:
                self._minutes_told = minutes
                say(f"About {minutes} min left", "bold")
            case ev.Finished() if event.error:
                say(event.error, "red")
