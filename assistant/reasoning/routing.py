"""Tells a question of knowledge from a problem of reasoning, without spending the language model's time."""

import tomllib
from functools import lru_cache

import numpy as np
import regex

import assets
from assistant.models.encoders import Embedder
from assistant.questions import names_in
from assistant.text import shorten
from assistant.trust.figures import figures_in
from assistant.values import Route

NEIGHBOURS = 3
# In cosine similarity. A problem states the figures that it is to be solved from; a question of fact names things.
PER_GIVEN_FIGURE = 0.02
PER_YEAR = 0.015
FOR_NAMES_ALONE = 0.04
STATES_A_PREMISE = regex.compile(r"(?i)\b(if|suppose|given)\b|\w{3}[.:] ")
ASKS_FOR_A_CALCULATION = regex.compile(
    r"(?i)\bhow (much|many \w+) (\w+er|more|less)\b(?<!\b(water|power|paper|per|other|over|after|under|ever))"
    r"|\bhow many times (as|\w+er|more)\b|\bhow many (years|months|days) (\w+ )?(between|apart|after|before)\b"
    r"|\bhow old (was|is) .+ when\b|\b(calculate|compute)\b"
    r"|\bby (how much|how many|what percent\w*)\b.*\b(than|between|from|exceed\w*|differ\w*)\b"
    r"|\bwhat is the (difference in|ratio of|sum of)\b|\b(combined|added together|taken together)\?"
    r"|相差|差多少|[高长多少大早晚]多少|多少倍|几倍|加起来|计算(?!机)"
)


def route_of(question: str, embedder: Embedder) -> Route:
    vector = embedder.embed([shorten(question, 600)], "query")[0]
    knowledge, reasoning = (np.sort(known @ vector)[-NEIGHBOURS:].mean() for known in _examples(embedder))
    quantities, days = figures_in(question)
    givens = sum(not quantity.is_year and not quantity.incidental for quantity in quantities)
    years = len(days) + sum(quantity.is_year for quantity in quantities)
    lead = reasoning - knowledge + PER_GIVEN_FIGURE * (min(givens, 3) - 1) - PER_YEAR * min(years, 2)
    if not givens and names_in(question) and question.rstrip().endswith("?") and not STATES_A_PREMISE.search(question):
        lead -= FOR_NAMES_ALONE
    if ASKS_FOR_A_CALCULATION.search(question) and (lead <= 0 or givens + years == 0):
        return "mixed"
    return "reasoning" if lead > 0 else "knowledge"


@lru_cache(maxsize=1)
def _examples(embedder: Embedder) -> list[np.ndarray]:
    listed = tomllib.loads((assets.FOLDER / "routes.toml").read_text(encoding="utf-8"))
    return [embedder.embed(listed[kind], "query") for kind in ("knowledge", "reasoning")]
