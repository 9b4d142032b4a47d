"""How an earlier question was split and searched, put in the terms of a new one."""

from typing import get_args

import regex

from assistant.language.questions import names_in, possible_names_in
from assistant.language.terms import coverage, repeats, terms
from assistant.memory.shapes import NUMBER, PART, SIDE, searches_in, shape_of
from assistant.run.types import Form, Part

UNFINISHED = "…"
MOST_SEARCHES = 5
FOUND = regex.compile(r"^Found: (.+)|<information>((?s:.+?))</information>", regex.M)


def parts_for(question: str, earlier: str, reasoning: str) -> tuple[Part, ...]:
    """None, unless the two questions differ only in their names and numbers."""
    if shape_of(question) != shape_of(earlier) or len(_particulars(question)) != len(_particulars(earlier)):
        return ()
    parts = list[Part]()
    for line in reasoning.splitlines():
        if (part := PART.match(line)) and part["form"] in get_args(Form):
            parts.append(Part(question=_swapped(part["question"], earlier, question), form=part["form"]))
        elif parts and line.startswith(SIDE):
            side = _swapped(line.removeprefix(SIDE).strip(), earlier, question)
            parts[-1] = parts[-1].model_copy(update={"sides": (*parts[-1].sides, side)})
    if len(parts) == 1:
        parts = [parts[0].model_copy(update={"question": question})]
    texts = [text for part in parts for text in (part.question, *part.sides)]
    return () if any(coverage(name, question) < 1 for text in texts for name in _particulars(text)) else tuple(parts)


def searches_for(question: str, earlier: str, reasoning: str) -> tuple[str, ...]:
    """Those that found evidence. One is left unfinished where it took a word from the earlier question or from its
    findings, so that the way to an answer carries over and the answer does not."""
    if len(PART.findall(reasoning)) > 1:  # Each part is its own first search.
        return ()
    known = " ".join([earlier, *("".join(found) for found in FOUND.findall(reasoning))])
    queries = [query for query in searches_in(reasoning) if not repeats(query, [earlier])][:MOST_SEARCHES]
    return tuple(_opening(_swapped(query, earlier, question), question, known) for query in queries)


def _opening(query: str, question: str, known: str) -> str:
    foreign = " ".join([known, *possible_names_in(query), *NUMBER.findall(query)])
    for word in regex.finditer(r"\S+", query):
        if terms(word[0]) and coverage(word[0], question) < 1 and coverage(word[0], foreign):
            return query[: word.start()].rstrip() + UNFINISHED
    return query


def _particulars(text: str) -> list[str]:
    return sorted({*names_in(text), *NUMBER.findall(text)}, key=lambda each: (text.find(each), each))


def _swapped(text: str, earlier: str, question: str) -> str:
    """With the new question's names and numbers in the places of the earlier one's, if it has as many."""
    old, new = _particulars(earlier), _particulars(question)
    if not old or len(old) != len(new):
        return text
    return regex.sub(r"(?<![\p{Latin}\d])\L<old>(?![\p{Latin}\d])", lambda m: new[old.index(m[0])], text, old=old)
