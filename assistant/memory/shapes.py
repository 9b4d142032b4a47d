"""A trace's text: how a run is written down, and what is left of a problem without its names and numbers."""

import regex

from assistant.language.questions import names_in
from assistant.language.text import shorten, tidy
from assistant.run.state import RunState

NUMBER = regex.compile(r"\d+(?:[.,]\d+)*")
TITLE = regex.compile(r"“[^“”]*”|\"[^\"]*\"|《[^《》]*》")
SEARCH = regex.compile(r"^Search: (?P<query>.+)|<search>(?P<query>.+?)</search>", regex.M)
DEAD_END = "Dead end:"
PART = regex.compile(r"^Part \((?P<form>\w+)\): (?P<question>.+)", regex.M)
SIDE = "Side:"


def shape_of(text: str) -> str:
    text = TITLE.sub("X", tidy(shorten(text, 1200)))
    for name in sorted(set(names_in(text)), key=len, reverse=True):
        text = regex.sub(rf"(?<!\w){regex.escape(name)}(?!\w)", "X", text)
    return regex.sub(r"X(?:,? X)+", "X", NUMBER.sub("N", text))


def searches_in(reasoning: str) -> list[str]:
    """Also reads the tags that other models' search traces use."""
    return [tidy(match["query"]) for match in SEARCH.finditer(reasoning)]


def reasoning_of(run: RunState) -> str:
    lines = [f"Plan: {topic}" for topic in run.topics]
    for part in run.parts if run.understood else ():
        lines += [f"Part ({part.form}): {tidy(part.question)}", *(f"{SIDE} {side}" for side in part.sides)]
    for round_ in (round_ for round_ in run.rounds if round_.purpose in ("gather", "gap")):
        if round_.kept and not round_.dropped:
            lines += [f"Thought: {round_.thought}"] if round_.thought else []
            lines.append(f"Search: {round_.query}")
        else:
            lines.append(f"{DEAD_END} searching for “{round_.query}” settled nothing.")
        for finding in round_.findings:
            text = finding.claim.text
            lines.append(f"{DEAD_END} “{text}” {finding.withdrawn}" if finding.withdrawn else f"Found: {text}")
    return "\n".join(lines + [step.text for step in run.steps])


def without_dead_ends(reasoning: str) -> str:
    return "\n".join(line for line in reasoning.splitlines() if not line.startswith(DEAD_END))
