"""What all prompts share. Worked examples are about invented things, so that none can pass the checks as a fact."""

from dataclasses import dataclass

from assistant.language.identification import LANGUAGE_NAMES
from assistant.language.questions import names_in
from assistant.models.interface import Prompt

Example = tuple[str, str]


@dataclass(frozen=True)
class Task:
    system: str
    examples: tuple[Example, ...]
    in_chinese: Example | None = None  # Shown only if Chinese is asked for, or it would be followed in English too.

    def prompt(self, request: str, reply: str = "") -> Prompt:
        chinese = in_language("zh")
        own = [(self.in_chinese[0] + chinese, self.in_chinese[1])] if self.in_chinese and chinese in request else []
        return Prompt(self.system, (*self.examples, *own), request, reply)

    def leaks_into(self, text: str, request: str) -> bool:
        """Whether the text has a name that can only have come from the examples."""
        invented = {name for example in self.examples for part in example for name in names_in(part)}
        return any(name in invented and name not in request for name in names_in(text))


def in_language(language: str) -> str:
    """What to add to a request in English so that the reply is not."""
    return "" if language == "en" else f"\nWrite in {LANGUAGE_NAMES[language]}."
