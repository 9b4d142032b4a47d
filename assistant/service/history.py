"""A user's runs, gathered into threads. A thread is a question with all that follows it up."""

from dataclasses import dataclass, replace

from assistant.language.terms import fold, words
from assistant.service.runs import Runs
from assistant.service.session import Session
from storage.journal import Journal

UNFINISHED = ("running", "queued", "review")


@dataclass(frozen=True)
class Turn:
    id: str
    question: str
    title: str
    status: str  # A run's, or else "queued" or "review".
    created: float
    follows: str | None
    is_private: bool = False


@dataclass(frozen=True)
class Thread:
    turns: list[Turn]  # Oldest first.

    @property
    def latest(self) -> Turn:
        """The one that is not finished, or else the newest."""
        return max(self.turns, key=lambda turn: (turn.status in UNFINISHED, turn.created))

    @property
    def ids(self) -> list[str]:
        return [turn.id for turn in self.turns]


def statuses(runs: Runs) -> dict[str, str]:
    """Of the runs in memory. The journal knows no queue, and nothing of private runs."""

    def status(session: Session) -> str:
        state = session.state
        return "review" if state.awaits_review else "queued" if runs.place_of(state.id) else state.status

    return {session.state.id: status(session) for session in runs.sessions()}


def turns(runs: Runs, journal: Journal) -> list[Turn]:
    """Oldest first."""
    entries, options, live = journal.runs(), journal.options(), statuses(runs)
    found = [
        Turn(each.id, each.question, each.title, each.status, each.created, options.get(each.id, {}).get("follows"))
        for each in entries
    ]
    for session in runs.sessions():
        if (run := session.state).options.private:
            found.append(Turn(run.id, run.asked, run.asked, run.status, session.created, run.options.follows, True))
    found.sort(key=lambda turn: turn.created)
    return [replace(turn, status=live.get(turn.id, turn.status)) for turn in found]


def thread_of(runs: Runs, journal: Journal, run_id: str) -> Thread:
    return next((thread for thread in threads(runs, journal) if run_id in thread.ids), Thread([]))


def threads(runs: Runs, journal: Journal, search: str = "") -> list[Thread]:
    """The last used first. Each word of `search` must stand in some name, question or answer of the thread."""
    by_id = {turn.id: turn for turn in turns(runs, journal)}
    by_first: dict[str, list[Turn]] = {}
    for turn in by_id.values():
        first = turn
        while first.follows in by_id:
            first = by_id[first.follows]
        by_first.setdefault(first.id, []).append(turn)
    found = sorted(map(Thread, by_first.values()), key=lambda thread: -thread.turns[-1].created)
    if not (wanted := words(search) or fold(search).split()):
        return found
    texts = journal.texts()
    for turn in (turn for turn in by_id.values() if turn.is_private):
        state = runs.state(turn.id)
        texts[turn.id] = " ".join([state.question, *state.topics, *(claim.text for claim in state.said())])

    def matches(thread: Thread) -> bool:
        text = fold(" ".join(f"{turn.title} {turn.question} {texts.get(turn.id, '')}" for turn in thread.turns))
        return all(word in text for word in wanted)

    return list(filter(matches, found))
