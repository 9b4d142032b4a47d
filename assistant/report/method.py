"""The method section: what the journal says was done."""

from collections.abc import Iterator

from assistant.language.translation import translator
from assistant.report.document import Block, Bullets, Paragraph, Span
from assistant.report.sections import questions_for
from assistant.run.state import RunState

# Their queries are sentences that were being tested, the model's guesses, or the question in other words.
SIDE_SEARCHES = ("confirm", "settle", "unsure", "check", "gap", "belief", "outlook", "overview")


def method(state: RunState) -> Iterator[Block]:
    _ = translator(state.language)
    aside = {n: rating.set_aside for n, rating in state.credibility.items() if rating.set_aside}
    from_web = sum(source.collection is None for source in state.sources.values())
    account = [
        _("Researched on {} with the model {}.", state.today, state.usage.model),
        _("{} searches found {} relevant sources: {} on the web and {} in the library.",
          len(state.rounds), len(state.sources), from_web, len(state.sources) - from_web),
        _("Sentences written: {}. Of these, {} failed their check or lost to a better source, and were left out.",
          len(state.findings), sum(bool(finding.withdrawn) for finding in state.findings)),
        _("Each cited sentence was checked automatically against its quotation, and credibility scores are estimates."),
    ]  # fmt: skip
    yield Paragraph([Span(sentence) for sentence in account])
    queries = [query for r in state.rounds if r.purpose not in SIDE_SEARCHES for query in [r.query, *r.widened]]
    if others := [query for query in dict.fromkeys(queries) if query not in (state.question, *_planned(state))]:
        yield Paragraph([Span(_("Besides the questions above, it searched for: {}", " · ".join(others)))], "note")
    if aside:
        yield Paragraph([Span(_("These sources were set aside:"))])
        yield Bullets([[Span(f"{state.sources[n].title}: {_(reason)}")] for n, reason in aside.items()])
    if limits := [warning.text for warning in state.warnings if warning.search_failed]:
        yield Bullets([[Span(_(text))] for text in limits])


def _planned(state: RunState) -> list[str]:
    return [question for topic in range(len(state.topics)) for question in questions_for(state, topic)]
