"""A command is never the model's text: what it copies is looked up, and the source's own listing is shown."""

from collections.abc import Sequence

import regex

from assistant.language.terms import coverage
from assistant.language.text import announces, is_whole_sentence
from assistant.run.types import Claim, Quote, quoted
from assistant.steps.checks import Brief
from assistant.steps.research import Research


def is_about_a_command(line: str) -> bool:
    return line.startswith("`") or announces(line)


def commands_for(
    research: Research, brief: Brief, line: str, quotes: Sequence[Quote], said: Sequence[str]
) -> list[Claim]:
    """The command that a line copies or announces, behind the source's sentence on it."""
    if line.startswith("`"):
        commands = _command(research, line, quotes)
    else:
        copied_from = research.tuning.writing.copied_from
        commands = [quote for quote in quotes if quote.is_code and coverage(line, quote.before) >= copied_from][:1]
    fresh = [command for command in commands if command.text not in said]
    return [quoted(quote) for command in fresh for quote in [*_lead_in(research, command, brief, said), command]]


def _lead_in(research: Research, command: Quote, brief: Brief, said: Sequence[str]) -> list[Quote]:
    """The source's own sentence on what a command is for, unless that has just been said."""
    prose = [quote for excerpt in brief.excerpts for quote in excerpt.quotes if not quote.is_code]
    own = [quote for quote in prose if quote.text == command.before or command.text in quote.text]
    if said:
        return [quote for quote in own[:1] if coverage(said[-1], quote.text) < research.tuning.writing.nearest_from]
    # An answer does not open on a bare command, nor on a sentence that announces another.
    return (own or [quote for quote in prose if is_whole_sentence(quote.text)])[:1]


def _command(research: Research, line: str, quotes: Sequence[Quote]) -> list[Quote]:
    """The source's own text of a command that the model wrote: the nearest listing, or its words in a sentence."""
    command = line.split("`")[1]
    shares = {q: max(coverage(command, q.text), coverage(q.text, command)) for q in quotes if q.is_code}
    nearest = max(shares, key=lambda quote: (coverage(command, quote.text), shares[quote]), default=None)
    share = shares[nearest] if nearest else 0
    if share < 1 and len(pieces := command.split()) > 1:  # A name alone tells nothing.
        pattern = regex.compile(r"\s*".join(map(regex.escape, pieces)))
        for quote in quotes:
            if not quote.is_code and (match := pattern.search(quote.text)):
                around = {"before": quote.text[: match.start()], "after": quote.text[match.end() :]}
                return [quote.model_copy(update={"text": match[0], "is_code": True, **around})]
    return [nearest] if nearest and share >= research.tuning.writing.nearest_from else []
