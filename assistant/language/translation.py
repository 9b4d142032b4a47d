"""Leadline's own words in other languages, by gettext. The engine makes messages; whoever shows one translates it."""

import gettext
import io
from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, Self

import polib
from pydantic import BaseModel, PlainSerializer, SerializationInfo, ValidationInfo, WrapValidator

import assets

Translate = Callable[..., str]
MESSAGES = "messages"  # The key under which a stored record keeps the ids and arguments of its texts.


class Message(str):
    """An English text that remembers its id and its arguments. An argument is translated only if it is a message."""

    id: str
    arguments: tuple[str, ...]

    def __new__(cls, id: str, *arguments: object) -> Self:
        message = super().__new__(cls, id.format(*arguments) if arguments else id)
        message.id, message.arguments = id, tuple(map(str, arguments))
        return message

    def __getnewargs__(self) -> tuple[str, ...]:  # type: ignore[override]
        return self.id, *self.arguments

    def __str__(self) -> str:
        """Itself, so that `str(error)` can still be translated."""
        return self

    def to_json(self) -> list[Any]:
        return [self.id, *(each.to_json() if isinstance(each, Message) else each for each in self.arguments)]

    @classmethod
    def from_json(cls, stored: list[Any]) -> Self:
        return cls(*(cls.from_json(each) if isinstance(each, list) else each for each in stored))


def _restored(value: Any, validate: Callable[[Any], str], info: ValidationInfo) -> str:
    if isinstance(value, Message):
        return value
    text = validate(value)
    return Message.from_json(info.context[text]) if info.context and text in info.context else text


def _noted(text: str, info: SerializationInfo) -> str:
    if isinstance(text, Message) and text.arguments and info.context is not None:
        info.context[text] = text.to_json()
    return text


# A field that may hold a message. To other programs it is plain English text.
Translatable = Annotated[str, WrapValidator(_restored), PlainSerializer(_noted, return_type=str)]


def for_storage(model: BaseModel) -> dict[str, Any]:
    """Validated with its MESSAGES as the context, this gives the model back with its messages."""
    messages: dict[str, list[Any]] = {}
    stored = model.model_dump(mode="json", context=messages)
    return stored | {MESSAGES: messages} if messages else stored


@cache
def translator(language: str) -> Translate:
    """Takes a message, or an id and its arguments. What the catalogue lacks stays English."""
    file = assets.FOLDER / "translations" / f"{language}.po"
    catalogue = (
        gettext.GNUTranslations(io.BytesIO(polib.pofile(str(file)).to_binary()))
        if file.exists()
        else gettext.NullTranslations()
    )

    def translate(text: str, *arguments: object) -> str:
        if isinstance(text, Message):
            arguments, text = text.arguments, text.id
        wording = catalogue.gettext(text) if text else ""  # The empty id is the catalogue's header.
        values = [translate(each) if isinstance(each, Message) else each for each in arguments]
        return wording.format(*values) if values else wording

    return translate
