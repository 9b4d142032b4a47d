"""The method section: what the journal says was done."""

from collections.abc import Iterator

from assistant.language.translation import translator
from assistant.report.document import Block, Bullets, Paragraph, Span, Table
from assistant.report.names import PURPOSES
from assistant.run.state import RunState


def method(state: RunState) -> Iterator[Block]:
    _ = translator(state.language)
    aside = {n: rating.set_aside for n, rating in state.credibility.items() if rating.set_aside}
    from_web = sum(source.collection is None for source in state.sources.values())
    account = [
        _("Researched on {} with the model {}.", state.today, state.usage.model),
        _("{} searches found {} relevant sources: {} on the web and {} in the library.",
          len(state.rounds), len(state.sources), from_web, len(state.sources) - from_web),
        _("Each cited sentence was checked automatically against its quotation, and credibility scores are estimates."),
    ]  # fmt: skip
    yield Paragraph([Span(sentence) for sentence in account])
    rows = [[" → ".join([r.query, *r.widened]), _(PURPOSES[r.purpose]), str(len(r.retrieved))] for r in state.rounds]
    yield Table([[Span(cell) for cell in row] for row in [[_("Query"), _("Purpose"), _("Sources")], *rows]])
    if aside:
        yield Paragraph([Span(_("These sources were set aside:"))])
        yield Bullets([[Span(f"{state.sources[n].title}: {_(reason)}")] for n, reason in aside.items()])
    if limits := [warning.text for warning in state.warnings if warning.search_failed]:
        yield Bullets([[Span(_(text))] for text in limits])
