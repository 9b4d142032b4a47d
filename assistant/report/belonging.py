"""Under which of a report's questions a sentence belongs."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from assistant.language.text import capitalised
from assistant.models.bounded import as_text
from assistant.models.prompts import Task, in_language
from assistant.report.importance import shown
from assistant.report.scope import aboutness
from assistant.run.types import Quote
from assistant.steps.research import Research

# Sections that any field of research has, each with what the checker finds true of its sentences, and how surely in
# sum. Asked whether they are about methods or limitations, neither it nor the language model can tell.
FACETS = {
    "methods": (("The authors propose a method.",), 0.9),
    "limitations": (("There is a problem.", "This is about shortcomings."), 0.2),
}
OTHER = "Other"
HEADING_TOKENS = 8
SORT = Task("You are an editor who sorts sentences into the sections of a research report.", ())
HEADINGS = Task(
    "Give each section of the report a heading of one to three words, which says what sets it apart from the others.",
    (
        (
            "1. How are steel piers protected from rust?\n2. What can go wrong in protecting steel piers?\n"
            "3. How does frost affect the protection of steel piers?\n4. What does it cost to protect steel piers?",
            "1. Methods\n2. Problems\n3. Frost\n4. Cost",
        ),
        (
            "1. Why did the Corvane dynasty fall?\n2. What followed the fall of the Corvane dynasty?\n"
            "3. How did taxes and coinage weaken the Corvane dynasty?",
            "1. Causes\n2. Consequences\n3. Taxes and coinage",
        ),
    ),
    in_chinese=("1. 澄湾的鲱鱼为什么减少？\n2. 怎样恢复澄湾的鲱鱼？", "1. 原因\n2. 对策"),
)


class Sorter:
    """The sections compete for each sentence. Asked of one section at a time, the model is literal, and denies that
    fewer birds are a change in an ecosystem."""

    def __init__(self, research: Research, questions: Sequence[str], headings: Sequence[str]) -> None:
        self._research, self._tuning, self._given = research, research.tuning.reports, list(headings)
        self.has_only_facets = bool(headings) and set(headings) <= set(FACETS)
        self._questions = [research.transcript.clipped(question) for question in questions]

    def chances(self, quote: Quote) -> list[float]:
        """For each question; what is left is the chance of none. The language model, the embedder and the checker
        each misplace sentences, but seldom the same ones."""
        research, tuning = self._research, self._tuning
        said = ": ".join(filter(None, [quote.place, quote.text]))
        nearness = np.array(list(map(research.embedder.calibrated, self._vectors @ research.embedder.embed([said])[0])))
        odds = tuning.nearness_weight * np.append(nearness - nearness.mean(), 0)
        if self._is_hasty:
            odds[-1] = -np.inf
        else:
            odds += np.log(np.array(self._asked(quote)) + 1e-4)
            if research.state.language == "en" and not quote.row and len(self._questions) > 1:
                about = [aboutness(research, heading.lower(), quote) for heading in self._headings]
                odds += tuning.about_weight * np.log(np.array([*about, tuning.about_nothing]) + 1e-3)
        return (np.exp(odds) / np.exp(odds).sum())[:-1].tolist()

    def aboutness(self, n: int, quote: Quote) -> float | None:
        """Of a section's heading. None where that cannot be told."""
        is_told = self._research.state.language == "en" and not (self._is_hasty or quote.row)
        if is_told and self._given[n] in FACETS:
            statements, needed = FACETS[self._given[n]]
            sure = sum(self._research.checker.entailment(each, quote.text) for each in statements)
            return sure if sure >= needed else 0
        return aboutness(self._research, self._headings[n].lower(), quote) if is_told else None

    def facet_of(self, quote: Quote) -> int | None:
        sure = {n: self.aboutness(n, quote) or 0 for n, heading in enumerate(self._given) if heading in FACETS}
        return max((n for n in sure if sure[n]), key=sure.__getitem__, default=None)

    def may_be_about(self, n: int, quote: Quote) -> bool:
        """The model leans to the first section for a sentence that fits none."""
        return (sure := self.aboutness(n, quote)) is None or sure >= self._tuning.likely_from

    @property
    def _is_hasty(self) -> bool:
        return self._research.tuning.is_weak or self._research.hurry.is_set()

    def _asked(self, quote: Quote) -> list[float]:
        """By heading, since the model picks letters and numbers by their place."""
        sections = [*zip(self._headings, self._questions, strict=True), (OTHER, "none of these")]
        listed = "".join(f"- {heading}: {question}\n" for heading, question in sections)
        request = f"The sections:\n{listed}\nSentence: {shown(self._research, quote)}\nWhich section does it belong in?"
        return self._research.model.choose(SORT.prompt(request, "Section:"), [f" {each}" for each, _ in sections])

    @cached_property
    def _vectors(self) -> np.ndarray:
        return self._research.embedder.embed(self._questions, "query")

    @cached_property
    def _headings(self) -> list[str]:
        """Those not given are made from the questions, which the user may have written."""
        listed = "\n".join(f"{n}. {question}" for n, question in enumerate(self._questions, 1))
        request, reply, made = listed + in_language(self._research.state.language), "", [OTHER]
        for n in range(len(self._questions)):
            prompt = HEADINGS.prompt(request, f"{reply}{n + 1}.")
            heading = self._given[n] or self._research.model.unseen(prompt, HEADING_TOKENS)
            heading = as_text(capitalised(heading))
            made.append(f"{n + 1}) {heading}".strip() if heading in ["", *made] else heading)
            reply += f"{n + 1}. {heading}\n"
        return made[1:]
