"""Checks a sentence against quotations: an entailment model and the exact checks must both pass it."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import regex

from assistant.language.figures import plain
from assistant.language.identification import language_of
from assistant.language.questions import mentions, possible_names_in
from assistant.language.terms import coverage, is_verbatim, words
from assistant.language.text import join_sentences, shorten
from assistant.language.translation import Message
from assistant.models.encoders import Entailer
from assistant.run.tuning import STANDARD, Tuning
from assistant.run.types import Claim, Quote, Source, Verdict
from assistant.trust.cells import cell_evidence
from assistant.trust.hedges import drops_a_hedge
from assistant.trust.names import confused_names, missing_names, needs_title, subject_for
from assistant.trust.numbers import in_the_claims_terms, missing_figures, with_other_figure
from assistant.trust.windows import digest, windows

UNSAID = Message("The source does not say this.")
CLAUSE_BREAK = regex.compile(r"[;；] ?|, (?:and|but|while|whereas) |，(?:而且?|并且?|但是?)")


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    support: float  # The model's probability, or 0 where an exact check failed.
    reason: str = ""
    contradiction: float = 0


class Checker:
    def __init__(
        self, entailer: Entailer, threshold: float, stop: threading.Event | None = None, tuning: Tuning = STANDARD
    ) -> None:
        self.tuning, self._overlap = tuning.checking, tuning.overlap
        self._entailer = entailer
        self._threshold = threshold
        self._stop = stop
        self._judged: dict[tuple[str, str], Judgement] = {}
        self._weighed: dict[tuple[str, str], tuple[float, float]] = {}

    def judge(self, claim: str, evidence: str) -> Judgement:
        if (claim, evidence) not in self._judged:
            self._judged[claim, evidence] = self._judge(claim, evidence)
        return self._judged[claim, evidence]

    def judge_pair(self, claim: str, evidence: str) -> Judgement:
        """For evidence that comes without its source's title."""
        subject = subject_for(claim, evidence)
        return self.judge(claim, f"{subject}: {evidence}" if subject else evidence)

    def entailment(self, text: str, evidence: str) -> float:
        return self._bare(text, evidence)[0]

    def contradiction(self, text: str, evidence: str) -> float:
        return self._bare(text, evidence)[1]

    def _bare(self, text: str, evidence: str) -> tuple[float, float]:
        """The model's probabilities, without the exact checks: enough for a suspicion, and for no verdict."""
        pair = digest(text, evidence, self.tuning.window), shorten(text, self.tuning.longest_claim)
        if pair not in self._weighed:
            self._weighed[pair] = self._entailer.judge(*pair, self._stop)
        return self._weighed[pair]

    def opposes(self, claim: str, evidence: str, sure_from: float | None = None) -> bool:
        """Of evidence on the claim's own point: whether it contradicts the claim, finds nothing where the claim finds
        something, or says the same thing of another figure."""
        judgement, needed = self.judge(claim, evidence), sure_from or self.tuning.contradicted_from
        if judgement.verdict in ("supported", "unchecked") or judgement.contradiction >= needed:
            return judgement.contradiction >= needed
        # "No evidence of A" leaves A open, and so contradicts nothing. But A contradicts it.
        is_doubted = sure_from or judgement.contradiction >= self.tuning.doubted_from
        if is_doubted and self.contradiction(evidence, claim) >= needed:
            return True
        return any(self.judge(other, evidence).verdict == "supported" for other in with_other_figure(claim, evidence))

    def check(self, text: str, quotes: Sequence[Quote], sources: Mapping[int, Source], is_own: bool = False) -> Claim:
        """A sentence that no one source holds may have a source for each of its clauses. More is asked of one that
        `is_own`, since its quotation can stand in for it."""
        whole, clauses = self._check(text, quotes, sources, is_own), CLAUSE_BREAK.split(text)
        if whole.holds or len(clauses) < 2 or len({quote.source for quote in quotes}) < 2:
            return whole
        subject, cited = possible_names_in(clauses[0])[:1], list[Quote]()
        for clause in clauses:
            # A clause that names no one goes on about the first one's subject, and so must its source.
            about = [] if possible_names_in(clause) else subject
            apt = [quote for quote in quotes if all(mentions(premise(quote, sources[quote.source]), n) for n in about)]
            if not (claim := self._check(clause, apt, sources, is_own)).holds:
                return whole
            cited += claim.quotes
        return Claim(text=text, verdict="supported", quotes=tuple(dict.fromkeys(cited)))

    def _check(self, text: str, quotes: Sequence[Quote], sources: Mapping[int, Source], is_own: bool) -> Claim:
        """Finds the one quotation, or a few of one source, that hold the sentence."""

        def evidence(*chosen: Quote, context: bool = False) -> str:
            return " ".join(premise(_as_evidence(quote, text), sources[quote.source], context) for quote in chosen)

        ranked = sorted(quotes, key=lambda quote: -coverage(text, evidence(quote)))[: self.tuning.candidates]
        if not ranked:
            return Claim(text=text, verdict="unsupported", reason=Message("No source speaks of it."))
        if words(text) == words(ranked[0].text) and not missing_figures(text, ranked[0].text):
            return Claim(text=text, verdict="supported", quotes=(ranked[0],), verbatim=not ranked[0].row)
        # Across languages shared words say nothing, so every candidate is tried.
        near = [
            q
            for q in ranked[1:]
            if coverage(text, evidence(q)) > self._overlap.related or language_of(q.text) != language_of(text)
        ]
        attempts: list[tuple[tuple[Quote, ...], bool]] = [((quote,), False) for quote in [ranked[0], *near]]
        attempts += [((ranked[0],), True)] if ranked[0].before and not ranked[0].row else []
        # Given two sources at once, the model lets a sentence pass that mixes them up.
        partners = [quote for quote in quotes if quote.source == ranked[0].source]
        joined: tuple[Quote, ...] = (ranked[0],)
        while len(joined) < self.tuning.most_joined:
            wider = max(((quote, *joined) for quote in partners), key=lambda wider: coverage(text, evidence(*wider)))
            if coverage(text, evidence(*wider)) <= coverage(text, evidence(*joined)):
                break
            attempts.append((joined := wider, False))
        judged = []
        for chosen, context in attempts:
            read = [_as_evidence(quote, text) for quote in chosen]
            bare = " ".join(f"{quote.before} {quote.text}".strip() if context else quote.text for quote in read)
            # Read as a statement, a title such as "Sea level rise" would lend support that the quotation does not give.
            is_titled = chosen[0].row or needs_title(text, bare)  # A row never names whose figure it is.
            judged.append(self.judge(text, evidence(*chosen, context=context) if is_titled else bare))
            # In other languages the models are seldom sure.
            needed = self.tuning.sure_from if is_own and language_of(text + bare) == "en" else 0
            if judged[-1].verdict == "supported" and judged[-1].support >= needed:
                is_long = len(words(text)) >= self.tuning.verbatim_from
                copied = is_long and any(is_verbatim(text, quote.printed) for quote in chosen)
                return Claim(text=text, verdict="supported", quotes=chosen[::-1], verbatim=copied)
        failure = Judgement("unsupported", 0, UNSAID) if judged[0].verdict == "supported" else judged[0]
        against = (ranked[0],) if failure.verdict == "contradicted" else ()
        return Claim(text=text, verdict=failure.verdict, quotes=against, reason=failure.reason)

    def _judge(self, claim: str, evidence: str) -> Judgement:
        if not words(claim) or len(claim.encode()) > self.tuning.longest_claim:
            return Judgement("unchecked", 0, Message("It is too long to check as one claim, or has no words."))
        if not words(evidence):
            return Judgement("unsupported", 0, Message("No source speaks of it."))
        judged = []
        for window in self._windows(claim, evidence):
            judged.append(self._judge_window(claim, window, evidence))
            if judged[-1].verdict == "supported":
                return judged[-1]
        return max(judged, key=lambda each: (each.verdict == "contradicted", each.support))

    def _windows(self, claim: str, evidence: str) -> list[str]:
        """Shared words find the sentences that matter. Across languages there are none, so all is read."""
        if language_of(claim) == language_of(evidence):
            return [digest(claim, evidence, self.tuning.window)]
        # Of too many, those come first that have the claim's figures and words.
        ranked = sorted(
            windows(evidence, self.tuning.window),
            key=lambda window: (len(missing_figures(claim, window)), -coverage(claim, window)),
        )
        return ranked[: self.tuning.most_windows]

    def _judge_window(self, claim: str, window: str, evidence: str) -> Judgement:
        support, contradiction = self._entailer.judge(in_the_claims_terms(window, claim), plain(claim), self._stop)
        missing = missing_figures(claim, window)
        # "Dutch" is "of the Netherlands" if the model is sure of it. A look-alike is never the same.
        missing += (confused_names if support >= self.tuning.sure_from else missing_names)(claim, evidence)
        if support < self.tuning.sure_from and drops_a_hedge(claim, window):
            support = 0
        if support >= self._threshold and not missing:
            return Judgement("supported", support)
        # The model also calls two statements about different things a contradiction.
        on_the_subject = coverage(claim, window) >= self._overlap.related or language_of(claim) != language_of(window)
        support = 0 if missing else support
        if contradiction >= self.tuning.contradicted_from and on_the_subject:
            return Judgement("contradicted", support, Message("The source says otherwise."), contradiction)
        if missing:
            return Judgement(
                "unsupported", 0, Message("The source does not give: {}.", ", ".join(missing)), contradiction
            )
        return Judgement("unsupported", support, UNSAID, contradiction)


def _as_evidence(quote: Quote, claim: str) -> Quote:
    return (
        quote.model_copy(update={"text": cell_evidence(claim, quote.row, quote.before), "row": ""})
        if quote.row
        else quote
    )


def premise(quote: Quote, source: Source, context: bool = False) -> str:
    """With the title, which is often all that says who "she" or "it" is."""
    text = join_sentences([quote.before, quote.text]).strip() if context or quote.row else quote.text
    return f"{source.subject}: {text}"
