"""Sentences that code makes of several points. Asked to weigh things, the model ranks what no source has, and asked to
join findings, it links them."""

from collections.abc import Sequence

import numpy as np

from assistant.language.joining import joined
from assistant.language.terms import words
from assistant.language.translation import translator
from assistant.report.grounds import inference
from assistant.run.types import Claim
from assistant.steps.research import Research

JOINED = 3  # Points in a sentence, at most,
LONGEST = 55  # and its words, unless it has only two.


def together(research: Research, points: Sequence[Claim], opening: str = "") -> list[Claim]:
    """In as few sentences as can be read with ease. Only English and Chinese ones are joined."""
    state = research.state
    if state.language not in ("en", "zh") or not points:
        return list(points)
    count = min(len(points), JOINED)
    if state.language == "en" and count == JOINED and sum(len(words(each.text)) for each in points[:count]) > LONGEST:
        count -= 1
    texts, opening = [claim.text for claim in points[:count]], opening and translator(state.language)(opening)
    if state.language == "zh":
        text = f"{opening}{'；'.join(each.rstrip('。') for each in texts)}。"
    else:
        read = " ".join([state.question, *(quote.text for quote in state.evidence())])
        text = joined(texts, {*read.split(), *research.common_words}, opening)
    return [inference(text, points[:count]), *together(research, points[count:])]


def unspent(research: Research, points: Sequence[Claim], spent: Sequence[Claim] = ()) -> list[Claim]:
    """Those that say something else than what was said, and than each other, and rest mostly on other sentences."""
    claims, needed = [*spent, *points], research.tuning.reports.same_point_from
    vectors = research.embedder.embed([claim.text for claim in claims]) if points else np.empty((0, 0))
    kept = list(range(len(spent)))
    for n, claim in enumerate(points, len(spent)):
        cited = {quote for k in kept for quote in claims[k].quotes}
        is_said = any(research.embedder.calibrated(float(vectors[n] @ vectors[k])) >= needed for k in kept)
        if 2 * len(cited.intersection(claim.quotes)) < len(claim.quotes) and not is_said:
            kept.append(n)
    return [claims[n] for n in kept[len(spent) :]]
