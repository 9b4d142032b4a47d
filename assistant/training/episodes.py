"""Runs the product's own loop with any model, and tells afterwards which tokens that model wrote."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from typing import Any

from assistant.errors import LeadlineError
from assistant.language.text import shared_length
from assistant.models.chat_format import ChatFormat
from assistant.models.interface import LanguageModel, Meter, Piece, Prompt
from assistant.models.loading import LoadedModel
from assistant.models.toolkit import Toolkit
from assistant.run import events as ev
from assistant.run.state import RunState
from assistant.run.tuning import Tuning
from assistant.run.types import Part
from assistant.service import jobs
from assistant.service.workspace import Workspace
from assistant.steps.transcript import is_transcript
from assistant.training.estimate import Work

REMEMBERED_JUDGEMENTS = 20_000
EPISODE = Work(read=330, written=110, searches=3)  # A usual one.


@dataclass(frozen=True)
class Episode:
    prompt_ids: list[int]
    completion_ids: list[int]
    mask: list[int]  # 1 where the model wrote the token; 0 where code or a source put it there.
    answer: str
    searches: int
    holds: bool = False  # Whether the answer passed its check.


class Recorder:
    """Notes what a searcher writes into the transcript. As in the product, all other prompts go to the base model."""

    def __init__(self, searcher: LanguageModel, base: LanguageModel) -> None:
        self._searcher, self._base, self.name, self.capabilities = searcher, base, searcher.name, base.capabilities
        self.turns: list[tuple[Prompt, str]] = []

    def count(self, text: str | Prompt) -> int:
        return self._base.count(text)

    def stream(self, prompt: Prompt, limit: int, meter: Meter) -> Generator[Piece, None, None]:
        if not is_transcript(prompt):
            yield from self._base.stream(prompt, limit, meter)
            return
        text = ""
        try:
            for piece in self._searcher.stream(prompt, limit, meter):
                text += piece.text
                yield piece
        finally:
            self.turns.append((prompt, text))

    def weigh(self, prompt: Prompt, options: Sequence[str], meter: Meter) -> list[float]:
        if not is_transcript(prompt):
            return self._base.weigh(prompt, options, meter)
        weights = self._searcher.weigh(prompt, options, meter)
        chosen = options[weights.index(max(weights))]
        # Only its first word was chosen. Code writes the rest of the phrase.
        self.turns.append((prompt, chosen.partition(" ")[0]))
        return weights

    def episode(self, state: RunState, chat_format: ChatFormat) -> Episode:
        """The last transcript holds all that still stands. What was withdrawn from it is not learnt from."""
        last, ending = self.turns[-1]
        transcript = (last.reply + ending).encode()
        is_own = bytearray(len(transcript))
        for prompt, text in self.turns:
            if transcript.startswith(before := prompt.reply.encode()):
                length = shared_length(transcript[len(before) :], text.encode())
                is_own[len(before) : len(before) + length] = b"\1" * length
        ids = chat_format.plain(transcript.decode())
        ends = list(accumulate(len(chat_format.bytes_of(token)) for token in ids))
        mask = [is_own[end - 1] for end in ends]  # A token that only begins in code's text was chosen by the model.
        opening = chat_format.encode(Prompt(last.system, last.examples, last.request))[0]
        answer, holds = (state.answer.text, state.answer.holds) if state.answer else ("", False)
        return Episode(opening, ids, mask, answer, len(state.chain()), holds)


class RolloutEnvironment(Toolkit):
    """The user's library and encoders, with a language model that can be swapped."""

    def __init__(self, workspace: Workspace, collections: Sequence[str] | None) -> None:
        models = workspace.models
        self._models, self._base = models, workspace.language_model
        self._ranker, self._entailer = _Remembering(models.ranker()), _Remembering(models.entailer())
        self._workspace = Workspace(workspace.home, self)
        self._options = jobs.options_for(
            workspace, ["library"], collections, private=True, traces=False, route="knowledge"
        )

    def language_model(self, name: str | None, progress: Any = None) -> LoadedModel:
        return self._loaded_model

    def embedder(self, name: str, progress: Any = None) -> Any:
        return self._models.embedder(name)

    def ranker(self, progress: Any = None) -> Any:
        return self._ranker

    def entailer(self, progress: Any = None) -> Any:
        return self._entailer

    def run(self, loaded: LoadedModel, question: str) -> RunState:
        self._loaded_model = loaded
        session = jobs.ask(self._workspace, question, self._options)
        # The reward is for the few words that end the transcript, whatever the question's form.
        session.emit(ev.Understood(parts=(Part(question=session.state.question, form="value"),)))
        state = session.work()
        if state.status == "failed":
            raise LeadlineError(state.error)
        return state

    def play(self, model: LanguageModel, tuning: Tuning, question: str, chat_format: ChatFormat) -> Episode:
        recorder = Recorder(model, self._base().model)
        return recorder.episode(self.run(LoadedModel(recorder, tuning, is_searcher=True), question), chat_format)


class _Remembering:
    """Rollouts of one question rank and check the same sentences again and again."""

    def __init__(self, encoder: Any) -> None:
        self._call = lru_cache(REMEMBERED_JUDGEMENTS)(lambda method, *given: getattr(encoder, method)(*given))

    def judge(self, evidence: str, claim: str, _stop: object = None) -> tuple[float, float]:
        return self._call("judge", evidence, claim)

    def relevance(self, query: str, texts: Sequence[str], _stop: object = None) -> list[float]:
        return self._call("relevance", query, tuple(texts))
