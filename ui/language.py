"""The language of the page. It goes by the request, since one user may have several browsers open."""

from collections.abc import Mapping

from assistant.settings import Settings


def page_language(headers: Mapping[str, str], settings: Settings) -> str:
    return settings.interface_language or ("zh" if headers.get("accept-language", "").startswith("zh") else "en")
