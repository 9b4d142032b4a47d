"""Which of the things that a report compares a sentence speaks of."""

from assistant.language.terms import holds_phrase, terms
from assistant.report.scope import aboutness, touches
from assistant.report.sections import in_setting
from assistant.run.state import RunState
from assistant.run.types import Claim, Quote
from assistant.steps.research import Research
from assistant.trust.fidelity import COMPARING


def things_in(state: RunState, text: str, title: str) -> tuple[str, ...]:
    """Those that a sentence names by what tells them from the others, or else the one that its source is about."""
    things = state.compared.things if state.compared else ()
    common = set.intersection(*(set(terms(thing)) for thing in things)) if things else set()
    said = f" {' '.join(term for term in terms(text) if term not in common)} "
    own = {thing: " ".join(term for term in terms(thing) if term not in common) for thing in things}
    named = [thing for thing in things if own[thing] and f" {own[thing]} " in said]  # In their order: "sea ice".
    return tuple(named or [thing for thing in things if holds_phrase(title, thing.removeprefix("the "))][:1])


def things_about(research: Research, quote: Quote) -> tuple[str, ...]:
    """The one that it is most about, and any that it compares with that. "Solar" names the Sun."""
    state, tuning = research.state, research.tuning.reports
    named = things_in(state, quote.text, state.sources[quote.source].name)
    if not state.compared or quote.row or state.language != "en":
        return named
    # The checker takes an effect for its cause, so a thing that is named comes first.
    worded = [t for t in state.compared.things if t in things_in(state, quote.text, "") or holds_phrase(quote.text, t)]
    said = worded or [thing for thing in state.compared.things if mentions(research, quote.text, thing)]
    if not said:
        return tuple(
            thing
            for thing in named
            if _nearness(research, thing, quote) >= tuning.named_from or touches(research, thing, quote)
        )
    ordered = tuple(sorted(said, key=lambda thing: -aboutness(research, thing, quote)) if said[1:] else said)
    return ordered if worded and COMPARING.search(quote.text) else ordered[:1]


def mentions(research: Research, text: str, thing: str) -> bool:
    """Also by another name: “hurricanes” are storms."""
    is_english, sure = research.state.language == "en", research.tuning.reports.about_from
    return is_english and research.checker.entailment(f"This mentions {thing}.", text) >= sure


def _nearness(research: Research, thing: str, quote: Quote) -> float:
    """To that thing in its setting."""
    embedder, compared = research.embedder, research.state.compared
    subject = in_setting(research.state, thing, compared.setting if compared else "")
    return embedder.calibrated(float(embedder.embed([quote.text])[0] @ embedder.embed([subject], "query")[0]))


def things_of(state: RunState, finding: Claim) -> tuple[str, ...]:
    """As its evidence was sorted, if it was."""
    named = things_in(state, finding.quotes[0].text, state.sources[finding.sources[0]].name)
    return excerpt.things if (excerpt := state.excerpt_of(finding)) and excerpt.things else named


def loses_its_things(research: Research, text: str, original: str) -> bool:
    """In rewording or shortening, the model may keep only the clause that is on none of them. “Cloudiness” keeps
    “clouds”."""
    state = research.state
    things = state.compared.things if state.compared else ()
    named = [thing for thing in things if thing in things_in(state, original, "") or holds_phrase(original, thing)]
    named = named or [thing for thing in things if mentions(research, original, thing)]
    is_kept = any(word.startswith(term) for thing in named for term in terms(thing)[-1:] for word in terms(text))
    return bool(named) and not (is_kept or things_in(state, text, "") or mentions(research, text, named[0]))
