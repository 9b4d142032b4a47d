"""What all prompts share. Worked examples are about invented things, so that none can pass the checks as a fact."""

from dataclasses import dataclass

from assistant.models.interface import Prompt
from assistant.questions import names_in

Example = tuple[str, str]

LANGUAGE_NAMES = {
    "en": "English",
    "zh": "Chinese",
    "ja": "Japanese",
    "ko": "Korean",
    "de": "German",
    "fr": "French",
    "es": "Spanish",
    "ru": "Russian",
    "ar": "Arabic",
}


@dataclass(frozen=True)
class Task:
    system: str
    examples: tuple[Example, ...]

    def prompt(self, request: str, reply: str = "") -> Prompt:
        return Prompt(self.system, self.examples, request, reply)

    def leaks_into(self, text: str, request: str) -> bool:
        """Whether the text has a name that can only have come from the examples."""
        invented = {name for example in self.examples for part in example for name in names_in(part)}
        return any(name in invented and name not in request for name in names_in(text))


def in_language(language: str) -> str:
    """What to add to a request in English so that the reply is not."""
    return "" if language == "en" else f"\nWrite in {LANGUAGE_NAMES[language]}."


FOLLOW_UP = "Earlier question: {question}\nEarlier answer: {answer}\nFollow-up: {follow_up}"
RESTATE = Task(
    "Rewrite the follow-up so that it can be understood alone, in its own language. Do not answer it.",
    (
        (
            "Earlier question: Which bridges did Maud Tessaly design?\n"
            "Earlier answer: The Orlen Viaduct and the Calder Span.\nFollow-up: How long is the second one?",
            "How long is the Calder Span?",
        ),
        (
            "Earlier question: When was Quillon Press founded?\nEarlier answer: 1961\nFollow-up: And Farrow House?",
            "When was Farrow House founded?",
        ),
        (
            "Earlier question: Who wrote Tin Harvest?\nEarlier answer: Edda Morrow\nFollow-up: Where was she born?",
            "Where was Edda Morrow born?",
        ),
    ),
)
