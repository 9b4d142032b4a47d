"""Checks text that the user wrote: a draft of their own, or their edits to a report."""

from itertools import groupby, takewhile
from pathlib import Path

from assistant.language.terms import words
from assistant.language.text import CITATION_MARK, join_sentences, shorten
from assistant.language.translation import Message, translator
from assistant.reading import formats
from assistant.reading.document import fenced
from assistant.report.layout import heading_of
from assistant.report.typed_text import Piece, is_listing, sections_of, without_marker
from assistant.run import events as ev
from assistant.run.state import RunState
from assistant.run.types import Claim
from assistant.steps.conflicts import examine_claim
from assistant.steps.research import Research, Step
from assistant.trust.credibility import EXCLUDED

ANSWER = Message("Answer")


def read_draft(path: Path) -> str:
    """A file of any format, as paragraphs under Markdown headings."""
    with formats.naming(path):
        blocks = [block for document in formats.read(formats.file_bytes(path), path.name) for block in document.blocks]
    blocks = [block for block in blocks if block.code is None]
    return "\n\n".join(f"## {block.text}" if block.text == block.place else block.text for block in blocks)


def check_draft(research: Research, draft: str) -> Step[None]:
    for heading, pieces in sections_of(draft):
        yield ev.Section(part="draft", title=heading)
        for piece in pieces:
            claim = yield from _look_up(research, piece.text)
            yield ev.Wrote(claim=_as_typed(claim, piece), new_paragraph=piece.opens_paragraph)


def editable_text(state: RunState) -> str:
    """The prose alone. Citations are attached by checking, so there are none to keep right by hand."""
    parts = [f"## {translator(state.language)(ANSWER)}", state.answer.text] if state.answer else []
    # A report's summary is written last, and read first.
    for section in sorted(state.sections, key=lambda section: section.part != "summary" or state.edited):
        heading = heading_of(state, section)
        parts += [f"## {heading}"] if heading else []
        for paragraph in section.paragraphs:
            for is_code, claims in groupby(paragraph, key=lambda claim: claim.is_code):
                texts = list(map(_editable, claims))
                parts += texts if is_code else [join_sentences(texts)]
    return "\n\n".join(parts)


def check_edits(research: Research, original: RunState, text: str) -> Step[None]:
    """A sentence that was left alone keeps its verdict, unless the user has excluded a source that it rests on."""
    known = {
        (bare := without_marker(_editable(claim))): claim if claim.is_code else claim.model_copy(update={"text": bare})
        for claim in original.said()
        if not any(research.state.credibility[n].set_aside == EXCLUDED for n in claim.sources)
    }
    by_heading = {heading_of(original, section): section for section in original.sections}

    def check(sentence: str) -> Step[Claim]:
        if sentence in known:
            return known[sentence]
        if not is_listing(sentence) and (claim := research.check(sentence, research.state.evidence())).holds:
            return claim
        return (yield from _look_up(research, sentence))

    for heading, pieces in sections_of(text):
        if marks := [mark for piece in pieces for mark in piece.citations]:
            yield ev.Warned(text=Message("Citations come from the check, so {} was left out.", " ".join(marks)))
        if heading == translator(original.language)(ANSWER) and original.answer:
            lead = list(takewhile(lambda piece: not (piece.marker or is_listing(piece.text)), pieces))
            if lead:
                yield ev.Answered(claim=(yield from check(join_sentences([piece.text for piece in lead]))))
            if not (pieces := pieces[len(lead) :]):
                continue
            heading = ""  # An answer is one paragraph, so a list in it follows it.
        old = by_heading.get(heading)
        yield (
            ev.Section(part=old.part, topic=old.topic, title=old.title)
            if old
            else ev.Section(part="draft", title=heading)
        )
        for piece in pieces:
            claim = _as_typed((yield from check(piece.text)), piece)
            yield ev.Wrote(claim=claim, new_paragraph=piece.opens_paragraph, sums_up=bool(old and claim == old.closing))


def _editable(claim: Claim) -> str:
    return fenced(claim.text) if claim.is_code else claim.text


def _as_typed(claim: Claim, piece: Piece) -> Claim:
    """An item's number is shown with it, though it is no part of what was checked."""
    return claim.model_copy(update={"text": piece.marker + claim.text, "verbatim": False}) if piece.marker else claim


def _look_up(research: Research, sentence: str) -> Step[Claim]:
    if sentence.endswith(("?", "？")) or len(words(sentence)) < 2 or is_listing(sentence):
        return Claim(text=sentence, verdict="unchecked", reason=Message("It states no fact."))
    state = research.state
    round_ = yield from research.evidence.search(ev.Searched(thought="", query=shorten(sentence, 300), purpose="check"))
    # "Quill[3]" may be a citation or an index. It counts as an index where the sources have such things too.
    has_indices = any(CITATION_MARK.search(quote.text) for quote in round_.relevant)
    claim = research.check(sentence if has_indices else CITATION_MARK.sub("", sentence), round_.relevant)
    # The user's sentence is not ours to put in quotation marks.
    claim = claim.model_copy(update={"text": sentence, "verbatim": False})
    if claim.holds:
        against = yield from examine_claim(research, round_, claim)
    else:
        same_point = (q for q in round_.shown if q.relevance >= research.tuning.conflicts.same_point_from)
        usable = filter(state.is_usable, same_point)
        against = next((q for q in usable if research.checker.opposes(sentence, research.premise(q))), None)
    if against:
        reason = Message("The source says otherwise.")
        return Claim(text=sentence, verdict="contradicted", quotes=(against,), reason=reason)
    return claim
