"""Leadline's own words in other languages. The engine speaks English; what it said is translated when shown."""

import re
import tomllib
from collections.abc import Callable
from functools import cache

import assets

Translate = Callable[..., str]


@cache
def catalogue(language: str) -> dict[str, str]:
    """English wordings, with {} for what varies, and their translations."""
    file = assets.FOLDER / "translations" / f"{language}.toml"
    return tomllib.loads(file.read_text(encoding="utf-8")) if file.exists() else {}


@cache
def translator(language: str) -> Translate:
    """Takes a wording and its values, or a finished message. What it does not know stays English."""
    known = catalogue(language)
    patterns = [
        (re.compile(re.escape(english).replace(r"\{\}", "(.*?)"), re.S), known[english])
        for english in sorted(known, key=len, reverse=True)
        if "{}" in english
    ]

    def translate(text: str, *values: object) -> str:
        if values:
            return known.get(text, text).format(*values)
        if text in known:
            return known[text]
        for pattern, translation in patterns:
            if match := pattern.fullmatch(text):
                return translation.format(*map(translate, match.groups()))
        return text

    return translate
