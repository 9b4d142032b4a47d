"""Which language a text is in."""

import regex

from assistant.language.terms import FUNCTION_WORDS, words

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


def language_of(text: str) -> str:
    """Told by script alone, so every language in Latin letters counts as "en"."""
    latin_words = len(regex.findall(r"\p{Latin}+", text))
    for language, script in SCRIPTS.items():
        marks = len(regex.findall(f"[{script}]" + ("+" if language in ("ru", "ar") else ""), text))
        # Questions in other scripts often hold Latin names, so a minority is enough.
        if marks and marks >= max(latin_words, len(text) // 20):
            return language
    return "en"


def is_english(text: str) -> bool:
    """Told by its commonest words. The shortest of them are words in other languages too, and count for half."""
    found = words(text)
    signs = sum(1 if len(word) > 2 else 0.5 for word in found if word in FUNCTION_WORDS)
    return language_of(text) == "en" and signs >= 0.07 * len(found) > 0
