"""Keeps the words of private documents out of web queries."""

from itertools import groupby

import regex

from assistant.language.terms import UNSPACED_CHARACTER, WORD, fold, terms, words
from assistant.run.state import RunState


def public_query(query: str, state: RunState, earlier: list[RunState]) -> tuple[str, list[str]]:
    """The query as it may leave the computer, and the words taken out of it.

    Once the model has read private text, any word it writes may come from there, reworded or translated.
    So from then on only words known to be public pass: the user's own, and those of public sources.
    """
    runs = [*earlier, state]
    read = [(run.sources[quote.source], quote) for run in runs for round_ in run.rounds for quote in round_.relevant]
    if state.options.share_private_words or not any(run.has_read_private() for run in runs):
        return query, []
    public = [f"{run.asked} {run.draft}" for run in runs]
    public += [f"{source.title} {quote.text}" for source, quote in read if not source.confidential]
    # A first question's plan is written from public sources alone; a follow-up's may carry what was read before.
    public += [topic for topic in state.topics if not earlier]
    text = " ".join(public)
    known_terms, known_words = set(terms(text)), set(words(text))
    held: list[str] = []

    def screen(match: regex.Match[str]) -> str:
        run = match[0]
        if UNSPACED_CHARACTER.match(run):
            # Without spaces, a character is public if it forms a public pair with a neighbour.
            starts = {n for n in range(len(run) - 1) if fold(run[n : n + 2]) in known_words}
            stretches = groupby(enumerate(run), key=lambda item: item[0] in starts or item[0] - 1 in starts)
            pieces = [(is_public, "".join(character for _, character in items)) for is_public, items in stretches]
            held.extend(piece for is_public, piece in pieces if not is_public)
            return "".join(piece if is_public else " " for is_public, piece in pieces)
        if set(terms(run)) <= known_terms:
            return run
        held.append(run)
        return " "

    return " ".join(WORD.sub(screen, query).split()), held
