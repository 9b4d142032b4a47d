"""Checks text that the user wrote: a draft of their own, or their edits to a report."""

import re
from collections.abc import Iterator
from pathlib import Path

from assistant.language.terms import words
from assistant.language.text import CITATION_MARK, join_sentences, sentences, shorten
from assistant.language.translation import Message, translator
from assistant.reading import formats
from assistant.reading.plain import LIST_ITEM, paragraphs
from assistant.report.layout import heading_of
from assistant.run import events as ev
from assistant.run.state import RunState
from assistant.run.types import Claim
from assistant.steps.research import Research, Step
from assistant.trust.checking import premise

ANSWER = Message("Answer")
HEADING = re.compile(r"^#{1,6} +(.*)\n?", re.M)


def read_draft(path: Path) -> str:
    """A file of any format, as paragraphs under Markdown headings."""
    with formats.naming(path):
        blocks = [block for document in formats.read(formats.file_bytes(path), path.name) for block in document.blocks]
    blocks = [block for block in blocks if block.code is None]
    return "\n\n".join(f"## {block.text}" if block.text == block.place else block.text for block in blocks)


def check_draft(research: Research, draft: str) -> Step[None]:
    for heading, body in _sections(draft):
        yield ev.Section(part="draft", title=heading)
        for sentence, opens_paragraph in _sentences(body):
            yield ev.Wrote(claim=(yield from _look_up(research, sentence)), new_paragraph=opens_paragraph)


def editable_text(state: RunState) -> str:
    """The prose alone. Citations are attached by checking, so there are none to keep right by hand."""
    parts = [f"## {translator(state.language)(ANSWER)}", state.answer.text] if state.answer else []
    # A report's summary is written last, and read first.
    for section in sorted(state.sections, key=lambda section: section.part != "summary" or state.edited):
        heading = heading_of(state, section)
        parts += [f"## {heading}"] if heading else []
        parts += [join_sentences([claim.text for claim in paragraph]) for paragraph in section.paragraphs]
    return "\n\n".join(parts)


def check_edits(research: Research, original: RunState, text: str) -> Step[None]:
    """A sentence that was left alone keeps its verdict."""
    known = {claim.text: claim for claim in [*original.written(), original.answer] if claim}
    by_heading = {heading_of(original, section): section for section in original.sections}

    def check(sentence: str) -> Step[Claim]:
        claim = known.get(sentence) or research.check(sentence, research.state.evidence())
        return claim if claim.holds or sentence in known else (yield from _look_up(research, sentence))

    for heading, body in _sections(text):
        if heading == translator(original.language)(ANSWER) and original.answer:
            if answer := join_sentences([sentence for sentence, _ in _sentences(body)]):
                yield ev.Answered(claim=(yield from check(answer)))
            continue
        old = by_heading.get(heading)
        yield (
            ev.Section(part=old.part, topic=old.topic, title=old.title)
            if old
            else ev.Section(part="draft", title=heading)
        )
        for sentence, opens_paragraph in _sentences(body):
            claim = yield from check(sentence)
            yield ev.Wrote(claim=claim, new_paragraph=opens_paragraph, sums_up=bool(old and claim == old.closing))


def _look_up(research: Research, sentence: str) -> Step[Claim]:
    if sentence.endswith(("?", "？")) or len(words(sentence)) < 2:
        return Claim(text=sentence, verdict="unchecked", reason=Message("It states no fact."))
    state = research.state
    round_ = yield from research.evidence.search(ev.Searched(thought="", query=shorten(sentence, 300), purpose="check"))
    claim = research.check(sentence, round_.relevant)
    worth_of_support = max((state.credibility[n].score for n in claim.sources if claim.holds), default=0)
    for quote in round_.shown:
        outweighs = (
            quote.relevance >= research.tuning.conflicts.same_point_from
            and state.credibility[quote.source].score > worth_of_support
        )
        if outweighs and research.checker.opposes(sentence, premise(quote, state.sources[quote.source])):
            return Claim(
                text=sentence, verdict="contradicted", quotes=(quote,), reason=Message("The source says otherwise.")
            )
    return claim.model_copy(update={"verbatim": False})  # The user's sentence is not ours to put in quotation marks.


def _sections(text: str) -> Iterator[tuple[str, str]]:
    parts = ["", *HEADING.split(text.replace("\r\n", "\n"))]
    return (
        (heading.strip(), body)
        for heading, body in zip(parts[::2], parts[1::2], strict=True)
        if heading or body.strip()
    )


def _sentences(body: str) -> Iterator[tuple[str, bool]]:
    for block in paragraphs(CITATION_MARK.sub("", body)):
        item = LIST_ITEM.match(block.text)
        for position, sentence in enumerate(sentences(block.text[item.end() if item else 0 :])):
            yield sentence, position == 0
