"""The loop's prompt, made afresh from the run's state. It only grows at its end, so the model's cache holds."""

from collections.abc import Callable, Sequence

from assistant.adapters import Mixture
from assistant.models.interface import Prompt
from assistant.models.presets import Budget
from assistant.prompts import in_language, wording_for
from assistant.questions import form_of
from assistant.slots import Slots, as_text
from assistant.state import Round, RunState
from assistant.text import join_sentences, shorten
from assistant.values import Quote


class Transcript:
    def __init__(
        self, state: RunState, slots: Slots, budget: Budget, mixture: Callable[[], Mixture], is_trained: bool
    ) -> None:
        """A model that `is_trained` to search needs no worked examples."""
        self._mixture, self._is_trained = mixture, is_trained
        self._state = state
        self._slots = slots
        self._budget = budget
        self.wording = wording_for(state.language)

    def question(self, topic: int | None) -> str:
        return self._slots.clip(as_text(self._state.question_of(topic)), self._budget.question)

    def prompt(self, topic: int | None, ending: str = "", noting: Round | None = None) -> Prompt:
        """Ends inside the thought after the last round, or after the round whose findings are being written."""
        reply = "<think>"
        for position, round_ in enumerate(self._state.chain(topic)):
            reply += f"{self.gap if position else ''}{as_text(round_.thought)}</think>\n"
            reply += f"<search>{as_text(round_.query)}</search>\n"
            reply += f"<information>\n{self.lines(round_.shown)}</information>\n<think>"
            reply += join_sentences([as_text(finding.claim.text) for finding in round_.standing])
            if round_ is noting:
                break
            if not round_.standing:
                reply += self.wording.nothing
        request = self.wording.request.format(today=self._state.today, question=self.question(topic))
        ways = [hint.steps for hint in self._state.hints if not hint.answer]
        request = "".join(self.wording.hint.format(way=way) for way in reversed(ways)) + request
        language = "" if self._state.language == "zh" else in_language(self._state.language)
        task = self.wording.task(form_of(self._state.question_of(topic)))
        examples = () if self._is_trained else task.examples
        return Prompt(task.system, examples, request + language, reply + ending, adapters=self._mixture())

    @property
    def gap(self) -> str:
        return "" if self._state.language == "zh" else " "

    def lines(self, quotes: Sequence[Quote]) -> str:
        """The best comes last, because the last sentence steers the next thought."""
        return "".join(f"{self.line(quote)}\n" for quote in reversed(quotes))

    def line(self, quote: Quote) -> str:
        title = self._slots.clip(shorten(self._state.sources[quote.source].title, 80), 30)
        return as_text(f"{title}: {self._slots.clip(quote.text, self._budget.quote)}")
