"""Which language a text is in."""

from functools import cache, lru_cache

import regex
from py3langid.langid import MODEL_FILE, LanguageIdentifier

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
SCRIPTS = {
    "ja": r"\p{Hiragana}\p{Katakana}",
    "ko": r"\p{Hangul}",
    "zh": r"\p{Han}",
    "ru": r"\p{Cyrillic}",
    "ar": r"\p{Arabic}",
}
LATIN = ("en", "de", "fr", "es", "it", "pt", "nl", "pl", "sv", "tr", "vi", "id")
SURE_FROM = 0.95  # Names and bare figures look like any language, and count as English.
SAMPLED = 2000  # Characters.


def language_of(text: str) -> str:
    """An ISO 639-1 code. Other scripts tell their language themselves, also in a text that is full of Latin names."""
    return _by_script(text) or _among_latin(text[:SAMPLED])


def language_to_write(text: str) -> str:
    """The text's own, or English where Leadline does not write that."""
    return language if (language := language_of(text)) in LANGUAGE_NAMES else "en"


def is_latin(text: str) -> bool:
    return not _by_script(text)


def _by_script(text: str) -> str | None:
    latin_words = len(regex.findall(r"\p{Latin}+", text))
    for language, script in SCRIPTS.items():
        marks = len(regex.findall(f"[{script}]" + ("+" if language in ("ru", "ar") else ""), text))
        if marks and marks >= max(latin_words, len(text) // 20):
            return language
    return None


@lru_cache(maxsize=2000)
def _among_latin(text: str) -> str:
    language, probability = _identifier().classify(text.encode(errors="ignore"))
    return language if probability >= SURE_FROM else "en"


@cache
def _identifier() -> LanguageIdentifier:
    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages(LATIN)
    return identifier
