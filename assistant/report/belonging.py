"""Under which of a report's questions a sentence belongs."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from assistant.language.text import capitalised
from assistant.models.bounded import as_text
from assistant.models.prompts import Task, in_language
from assistant.report.importance import granted, shown
from assistant.report.scope import aboutness
from assistant.report.sections import about, was_asked
from assistant.run.types import Quote
from assistant.steps.research import Research

# Any field of research has these. The checker cannot tell whether a sentence is about them, but finds these true of
# it, as it does of one that solves a problem. The language model tells those apart.
LIMITATIONS = "limitations"
SHORTCOMINGS = ("There is a problem.", "This is about shortcomings.")
IS_A_DRAWBACK = "Does this sentence tell of a drawback, an obstacle or a risk?"
OTHER = "Other"
HEADING_TOKENS = 8
SEVERAL = 3  # Sections.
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
        self._questions = [research.transcript.clipped(question) for question in questions]

    def chances(self, quote: Quote) -> list[float]:
        """For each question; what is left is the chance of none. The language model, the embedder and the checker
        each misplace sentences, but seldom the same ones."""
        research, tuning = self._research, self._tuning
        said = ": ".join(filter(None, [quote.place, quote.text]))
        plain, titled = research.embedder.embed([said, f"{research.state.sources[quote.source].title}: {said}"])
        # The questions share most of their words, which drown what the headings keep.
        cosines = [self._vectors @ plain, *([] if self._is_hasty else [self._heading_vectors @ titled])]
        nearness = np.vectorize(research.embedder.calibrated)(cosines).sum(axis=0)
        odds, of_none = tuning.nearness_weight * nearness, 0.0
        if not self._is_hasty:
            *asked, of_none = self._asked(quote)
            odds += np.log(np.array(asked) + tuning.model_errs)
            if research.state.language == "en" and not quote.row and len(self._questions) > 1:
                sure = [aboutness(research, heading.lower(), quote) for heading in self._headings]
                odds += tuning.about_weight * np.log(np.array(sure) + 1e-3)
        shares = np.exp(odds - odds.max())
        return ((1 - of_none) * shares / shares.sum()).tolist()

    def respect(self, quote: Quote, thing: str, respects: Mapping[int, str]) -> int | None:
        """One that the user named and it is plainly about. Or else the nearest in meaning, if the checker agrees, which
        alone would find most sentences about a broad respect. The language model leans to whichever is listed first."""
        research, tuning, state = self._research, self._tuning, self._research.state
        asked = {n: about(state, thing, aspect) for n, aspect in respects.items() if was_asked(research, aspect)}
        plain = {n: aboutness(research, f"the {subject}", quote) for n, subject in asked.items()}
        if max(plain.values(), default=0) >= tuning.about_from:
            return max(plain, key=plain.__getitem__)
        cosines = self._heading_vectors @ research.embedder.embed([quote.text])[0]
        near = {n: research.embedder.calibrated(float(cosines[n])) for n in respects}
        nearest = [n for n in respects if near[n] >= max(near.values()) - tuning.as_near]
        sure = {n: max(plain.get(n, 0), aboutness(research, respects[n], quote)) for n in nearest}
        return max(sure, key=sure.__getitem__) if max(sure.values()) >= tuning.touches_from else None

    def aboutness(self, n: int, quote: Quote) -> float | None:
        """Of a section's heading. None where that cannot be told."""
        if self._research.state.language != "en" or quote.row:
            return None
        if self._given[n] == LIMITATIONS:
            sure = sum(self._research.checker.entailment(each, quote.text) for each in SHORTCOMINGS)
            return sure if sure >= self._tuning.touches_from and self._is_a_drawback(quote) else 0
        return None if self._is_hasty else aboutness(self._research, self._headings[n].lower(), quote)

    def limitation(self, quote: Quote) -> int | None:
        """The section on limitations, if there is one and this tells of one."""
        return next((n for n, each in enumerate(self._given) if each == LIMITATIONS and self.aboutness(n, quote)), None)

    def may_be_about(self, n: int, quote: Quote) -> bool:
        """The model leans to the first section for a sentence that fits none."""
        if self._given[n] == LIMITATIONS:
            return self.limitation(quote) is not None
        return (sure := self.aboutness(n, quote)) is None or sure >= self._tuning.likely_from

    @property
    def _is_hasty(self) -> bool:
        return self._research.tuning.is_weak or self._research.hurry.is_set()

    def _is_a_drawback(self, quote: Quote) -> bool:
        said = f"Sentence: {shown(self._research, quote)}"
        return self._is_hasty or granted(self._research, said, IS_A_DRAWBACK) >= self._tuning.bears_from

    def _asked(self, quote: Quote) -> list[float]:
        """Among several sections the model leans to the first, so it is asked from both ends."""
        sections = list(zip(self._headings, self._questions, strict=True))
        chances = self._chosen(quote, sections)
        if len(sections) < SEVERAL:
            return chances
        *backwards, of_none = self._chosen(quote, sections[::-1])
        return np.mean([chances, [*backwards[::-1], of_none]], axis=0).tolist()

    def _chosen(self, quote: Quote, sections: Sequence[tuple[str, str]]) -> list[float]:
        """By heading, since the model picks letters and numbers by their place."""
        sections = [*sections, (OTHER, "none of these")]
        listed = "".join(f"- {heading}: {question}\n" for heading, question in sections)
        request = f"The sections:\n{listed}\nSentence: {shown(self._research, quote)}\nWhich section does it belong in?"
        return self._research.model.choose(SORT.prompt(request, "Section:"), [f" {each}" for each, _ in sections])

    @cached_property
    def _vectors(self) -> np.ndarray:
        return self._research.embedder.embed(self._questions, "query")

    @cached_property
    def _heading_vectors(self) -> np.ndarray:
        return self._research.embedder.embed(self._headings, "query")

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
