"""Sentences that code makes of several points. Asked to weigh things, the model ranks what no source has, and asked to
join findings, it links them."""

from collections.abc import Sequence

import numpy as np

from assistant.language.joining import joined, listed
from assistant.language.terms import coverage, words
from assistant.language.translation import translator
from assistant.report.grounds import inference
from assistant.report.stems import ending_of, stem_of, takes_names
from assistant.run.types import Claim
from assistant.steps.research import Research

JOINED = 3  # Points in a sentence, at most,
LONGEST = 55  # and its words, unless it has only two.


def together(research: Research, points: Sequence[Claim], opening: str = "") -> list[Claim]:
    """In as few sentences as can be read with ease. Only English and Chinese ones are joined."""
    state = research.state
    if state.language not in ("en", "zh") or not points:
        return list(points)
    stem = stem_of(research, points[0]) if _names(research, points[0]) else ""
    # Answers with one stem make a list, and a list takes no further clause.
    chosen = [each for each in points if stem_of(research, each) == stem or not (stem or _names(research, each))]
    chosen = chosen[:JOINED]
    if state.language == "en" and sum(len(words(ending_of(research, each))) for each in chosen) > LONGEST:
        chosen = chosen[: JOINED - 1]
    texts, opening = [claim.text for claim in chosen], opening and translator(state.language)(opening)
    if state.language == "zh":
        text = f"{opening}{'；'.join(each.rstrip('。') for each in texts)}。"
    else:
        texts = [listed(stem, [ending_of(research, claim) for claim in chosen])] if stem else texts
        read = " ".join([state.question, *(quote.text for quote in state.evidence())])
        text = joined(texts, {*read.split(), *research.common_words}, opening)
        research.stems.update({text: stem} if stem and not opening else {})
    return [inference(text, chosen), *together(research, [claim for claim in points if claim not in chosen])]


def _names(research: Research, claim: Claim) -> bool:
    return takes_names(research, stem_of(research, claim))


def unspent(research: Research, points: Sequence[Claim], spent: Sequence[Claim] = ()) -> list[Claim]:
    """Those that say something else than what was said, and than each other, and rest mostly on other sentences."""
    claims, needed = [*spent, *points], research.tuning.reports.same_point_from
    vectors = research.embedder.embed([ending_of(research, claim) for claim in claims]) if points else np.empty((0, 0))
    kept = list(range(len(spent)))
    for n, claim in enumerate(points, len(spent)):
        cited = {quote for k in kept for quote in claims[k].quotes}
        is_said = any(research.embedder.calibrated(float(vectors[n] @ vectors[k])) >= needed for k in kept)
        covered = (coverage(ending_of(research, claim), claims[k].text) for k in kept if stem_of(research, claim))
        is_said = is_said or max(covered, default=0) >= research.tuning.overlap.same
        if 2 * len(cited.intersection(claim.quotes)) < len(claim.quotes) and not is_said:
            kept.append(n)
    return [claims[n] for n in kept[len(spent) :]]
