"""Checks a sentence against quotations: an entailment model and the exact checks must both pass it."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from assistant.language.identification import language_of
from assistant.language.terms import coverage, is_verbatim, terms, words
from assistant.language.text import join_sentences, sentences, shorten
from assistant.language.translation import Message
from assistant.models.encoders import Entailer
from assistant.run.tuning import STANDARD, Judging
from assistant.run.types import Claim, Quote, Source, Verdict
from assistant.trust import exact

LONGEST_EVIDENCE = 900  # In UTF-8 bytes. Beyond it the model is slow and loses the thread.
LONGEST_CLAIM = 1200
CANDIDATES = 3
MOST_JOINED = 3  # Quotations of one source that may hold a sentence together.
VERBATIM_FROM = 6  # Words. Any shorter run is only the plain way to say the thing.


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    support: float  # The model's probability, or 0 where an exact check failed.
    reason: str = ""


class Checker:
    def __init__(
        self,
        entailer: Entailer,
        threshold: float,
        stop: threading.Event | None = None,
        titled: bool = False,
        tuning: Judging = STANDARD.judging,
    ) -> None:
        """`titled` says that all evidence comes behind its source's title, as a run's does."""
        self.tuning = tuning
        self._titled = titled
        self._entailer = entailer
        self._threshold = threshold
        self._stop = stop
        self._judged: dict[tuple[str, str], Judgement] = {}

    def judge(self, claim: str, evidence: str) -> Judgement:
        if (claim, evidence) not in self._judged:
            self._judged[claim, evidence] = self._judge(claim, evidence)
        return self._judged[claim, evidence]

    def contradiction(self, text: str, evidence: str) -> float:
        """The bare probability, without the exact checks: enough for a suspicion, and for no verdict."""
        return self._entailer.judge(_excerpt(text, evidence), shorten(text, LONGEST_CLAIM), self._stop)[1]

    def opposes(self, claim: str, evidence: str) -> bool:
        """Whether the evidence contradicts the claim, or says the same thing of another figure."""
        if self.judge(claim, evidence).verdict == "contradicted":
            return True
        return any(
            self.judge(other, evidence).verdict == "supported" for other in exact.with_other_figure(claim, evidence)
        )

    def check(self, text: str, quotes: Sequence[Quote], sources: Mapping[int, Source]) -> Claim:
        """Finds the one quotation, or a few of one source, that hold the sentence."""

        def evidence(*chosen: Quote, context: bool = False) -> str:
            return " ".join(premise(quote, sources[quote.source], context) for quote in chosen)

        ranked = sorted(quotes, key=lambda quote: -coverage(text, evidence(quote)))[:CANDIDATES]
        if not ranked:
            return Claim(text=text, verdict="unsupported", reason=Message("No source speaks of it."))
        if words(text) == words(ranked[0].text):
            return Claim(text=text, verdict="supported", quotes=(ranked[0],), verbatim=True)
        # Across languages shared words say nothing, so every candidate is tried.
        near = [q for q in ranked[1:] if coverage(text, evidence(q)) > 0.5 or language_of(q.text) != language_of(text)]
        attempts: list[tuple[tuple[Quote, ...], bool]] = [((quote,), False) for quote in [ranked[0], *near]]
        attempts += [((ranked[0],), True)] if ranked[0].before else []
        # Given two sources at once, the model lets a sentence pass that mixes them up.
        partners = [quote for quote in quotes if quote.source == ranked[0].source]
        joined: tuple[Quote, ...] = (ranked[0],)
        while len(joined) < MOST_JOINED:
            wider = max(((quote, *joined) for quote in partners), key=lambda wider: coverage(text, evidence(*wider)))
            if coverage(text, evidence(*wider)) <= coverage(text, evidence(*joined)):
                break
            attempts.append((joined := wider, False))
        for chosen, context in attempts:
            bare = " ".join(f"{quote.before} {quote.text}".strip() if context else quote.text for quote in chosen)
            # Read as a statement, a title such as "Sea level rise" would lend support that the quotation does not give.
            readings = [evidence(*chosen, context=context)]
            if not exact.needs_title(text, bare):
                readings.append(bare)
            if all(self.judge(text, reading).verdict == "supported" for reading in readings):
                copied = len(words(text)) >= VERBATIM_FROM and any(is_verbatim(text, quote.text) for quote in chosen)
                return Claim(text=text, verdict="supported", quotes=chosen[::-1], verbatim=copied)
        failure = self.judge(text, evidence(ranked[0]))
        if failure.verdict == "supported":
            failure = self.judge(text, ranked[0].text)
        against = (ranked[0],) if failure.verdict == "contradicted" else ()
        return Claim(text=text, verdict=failure.verdict, quotes=against, reason=failure.reason)

    def _judge(self, claim: str, evidence: str) -> Judgement:
        if not words(claim) or len(claim.encode()) > LONGEST_CLAIM:
            return Judgement("unchecked", 0, Message("It is too long to check as one claim, or has no words."))
        if not words(evidence):
            return Judgement("unsupported", 0, Message("No source speaks of it."))
        excerpt = _excerpt(claim, evidence)
        missing = exact.missing_figures(claim, excerpt) + exact.missing_names(claim, evidence, self._titled)
        support, contradiction = self._entailer.judge(excerpt, exact.with_evidence_spelling(claim, excerpt), self._stop)
        if support >= self._threshold and not missing:
            return Judgement("supported", support)
        # The model also calls two statements about different things a contradiction.
        on_the_subject = coverage(claim, excerpt) >= 0.5 or language_of(claim) != language_of(excerpt)
        support = 0 if missing else support
        if contradiction >= self.tuning.contradicted_from and on_the_subject:
            return Judgement("contradicted", support, Message("The source says otherwise."))
        reason = (
            Message("The source does not give: {}.", ", ".join(missing))
            if missing
            else Message("The source does not say this.")
        )
        return Judgement("unsupported", support, reason)


def premise(quote: Quote, source: Source, context: bool = False) -> str:
    """With the title, which is often all that says who "she" or "it" is."""
    return f"{source.title}: {join_sentences([quote.before, quote.text]).strip() if context else quote.text}"


def _excerpt(claim: str, evidence: str) -> str:
    """The sentences that together cover most of the claim, in their own order."""
    if len(evidence.encode()) <= LONGEST_EVIDENCE:
        return evidence
    parts = sentences(evidence)
    wanted = set(terms(claim))
    shared = [wanted & set(terms(part)) for part in parts]
    chosen: list[int] = []
    room, open_terms = LONGEST_EVIDENCE, set(wanted)
    while fitting := [n for n, part in enumerate(parts) if n not in chosen and len(part.encode()) <= room]:
        best = max(fitting, key=lambda n: 3 * len(shared[n] & open_terms) + len(shared[n]))
        if chosen and not shared[best] and language_of(claim) == language_of(evidence):
            break
        chosen.append(best)
        room -= len(parts[best].encode())
        open_terms -= shared[best]
    return join_sentences([parts[n] for n in sorted(chosen or [0])])
