"""Which of the things that a report compares a sentence speaks of."""

from assistant.language.terms import holds_phrase, terms
from assistant.run.state import RunState

SUBJECT = 6  # Words, within which a sentence names what it is about.


def things_in(state: RunState, text: str, title: str) -> tuple[str, ...]:
    """Those that a sentence names by what tells them from the others, or else the one that its source is about."""
    things = state.compared.things if state.compared else ()
    common = set.intersection(*(set(terms(thing)) for thing in things)) if things else set()
    said = f" {' '.join(term for term in terms(text) if term not in common)} "
    own = {thing: " ".join(term for term in terms(thing) if term not in common) for thing in things}
    named = [thing for thing in things if own[thing] and f" {own[thing]} " in said]  # In their order: "sea ice".
    return tuple(named or [thing for thing in things if holds_phrase(title, thing.removeprefix("the "))][:1])


def subjects_of(state: RunState, text: str) -> tuple[str, ...]:
    """Those that a sentence opens with. One that it names later may be there in passing."""
    return things_in(state, opening_words(text), "")


def opening_words(text: str) -> str:
    return " ".join(text.split()[:SUBJECT])


def loses_its_things(state: RunState, text: str, original: str) -> bool:
    """In rewording or shortening, the model may keep only the clause that is on none of them."""
    return bool(things_in(state, original, "")) and not things_in(state, text, "")
