"""The user's settings. A LEADLINE_ variable outranks what was saved from the page."""

import os
import re
from collections.abc import Mapping
from datetime import date
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar, get_args
from urllib.parse import urlsplit

import platformdirs
from pydantic import BeforeValidator, Field, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, PydanticBaseSettingsSource, SettingsConfigDict

from assistant.errors import LeadlineError
from assistant.language.addresses import host_of, site_name
from assistant.language.text import shorten
from assistant.language.translation import Message
from assistant.system import user_path

Language = Literal["en", "zh", "ja", "ko", "de", "fr", "es", "ru", "ar"]
EngineName = Literal["duckduckgo", "brave", "mojeek", "startpage", "yahoo", "none"]
ServiceName = Literal["wikipedia", "arxiv", "pubmed", "openalex"]
CitationStyle = Literal["numeric", "apa", "chicago", "gb-t-7714"]
SourceKind = Literal["web", "library"]
InterfaceLanguage = Literal["en", "zh"]
PaperSize = Literal["a4", "letter"]
Kind = TypeVar("Kind", bound=BaseSettings)


def _split(value: Any) -> Any:
    return re.sub("[,，、;；]", " ", value.lower()).split() if isinstance(value, str) else value


Listed = BeforeValidator(_split)

# On a hosted app the rest are the host's alone: they name its models, its files or the addresses that it calls.
VISITORS_MAY_SET = frozenset(
    """sources services allowed_sites blocked_sites published_since published_until credibility_threshold
    claim_threshold traces dynamic_retrieval language interface_language paper appendix
    citation_style""".split()  # noqa: SIM905
)


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="LEADLINE_", env_ignore_empty=True, frozen=True)

    home: Path = platformdirs.user_data_path("leadline", appauthor=False)
    model: str | None = None
    embedder: str = "ibm-granite/granite-embedding-97m-multilingual-r2"
    server_url: str | None = Field(default=None, pattern=r"^https?://\S+$")
    server_key: str | None = None
    server_context: int | None = Field(default=None, ge=1024)
    server_runs: int = Field(default=4, ge=1, le=64)
    sources: Annotated[list[SourceKind], NoDecode, Listed] = ["web", "library"]
    engine: EngineName = "duckduckgo"
    searxng_url: str | None = Field(default=None, pattern=r"^https?://\S+$")
    services: Annotated[list[ServiceName], NoDecode, Listed] = []
    openalex_key: str | None = None
    contact: str | None = Field(default=None, max_length=200, pattern=r"^(https?://|[!-~]+@)[!-~]+$")
    allow_hosts: Annotated[list[str], NoDecode, Listed] = []
    allowed_sites: Annotated[list[str], NoDecode, Listed] = []
    blocked_sites: Annotated[list[str], NoDecode, Listed] = []
    published_since: date | None = None
    published_until: date | None = None
    ratings_url: str = Field(
        default="https://raw.githubusercontent.com/aloth/cred-1/main/data/cred1_current.csv", pattern=r"^https?://\S+$"
    )
    credibility_threshold: float = Field(default=0.3, ge=0, le=1)
    claim_threshold: float = Field(default=0.15, gt=0, lt=1)
    traces: bool = True
    dynamic_retrieval: bool = True
    language: Language | None = None
    interface_language: InterfaceLanguage | None = None
    paper: PaperSize = "a4"
    appendix: bool = False
    citation_style: CitationStyle = "numeric"

    @field_validator("home")
    @classmethod
    def _absolute(cls, home: Path) -> Path:
        return user_path(home).absolute()

    @field_validator("allowed_sites", "blocked_sites")
    @classmethod
    def _bare_hosts(cls, sites: list[str]) -> list[str]:
        return [site_name(site) for site in sites]

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return env_settings, init_settings


class Hosting(BaseSettings):
    """Who may come in, and how much each visitor may use. Only variables set these."""

    model_config = SettingsConfigDict(env_prefix="LEADLINE_", env_ignore_empty=True, frozen=True)

    password: str | None = None
    logins: str = Field(default="", pattern=r"^([^:,]+:[^,]+(,|$))*$")
    shared_collections: str = ""
    upload_mb: float = Field(default=20, gt=0)
    storage_mb: float = Field(default=200, gt=0)
    waiting_runs: int = Field(default=3, ge=1)
    idle_days: float = Field(default=30, gt=0)
    snapshot: Path | None = None

    @property
    def passwords(self) -> dict[str, str]:
        pairs = (login.partition(":") for login in self.logins.split(",") if login)
        return {name.strip(): password for name, _, password in pairs}

    @property
    def offered(self) -> list[str]:
        return [name.strip() for name in self.shared_collections.split(",") if name.strip()]


def _one_of(choices: Any) -> Message:
    return Message("Choose from: {}.", ", ".join(get_args(choices)))


A_DATE = Message("Type a whole date as year-month-day, such as 2020-01-31.")
AN_ADDRESS = Message("Type an address that begins with http:// or https://.")
SITES = Message("Type the sites' addresses with commas between them, such as who.int, gov.uk.")
ON_OR_OFF = Message("Type 1 for on, or 0 for off.")
POSITIVE = Message("Type a number above 0.")
WHAT_TO_TYPE = {
    **dict.fromkeys(["published_since", "published_until"], A_DATE),
    **dict.fromkeys(["server_url", "searxng_url", "ratings_url"], AN_ADDRESS),
    **dict.fromkeys(["allowed_sites", "blocked_sites"], SITES),
    **dict.fromkeys(["traces", "dynamic_retrieval", "appendix"], ON_OR_OFF),
    **dict.fromkeys(["upload_mb", "storage_mb", "idle_days"], POSITIVE),
    "server_context": Message("Type a whole number of at least {}.", 1024),
    "waiting_runs": Message("Type a whole number of at least {}.", 1),
    "server_runs": Message("Type a whole number from 1 to 64."),
    "credibility_threshold": Message("Type a number from 0 to 1, such as 0.3."),
    "claim_threshold": Message("Type a number above 0 and below 1, such as 0.15."),
    "contact": Message("Type an e-mail address, or an address that begins with https://."),
    "logins": Message("Type name:password pairs with commas between them."),
    "sources": _one_of(SourceKind),
    "engine": _one_of(EngineName),
    "services": _one_of(ServiceName),
    "language": _one_of(Language),
    "interface_language": _one_of(InterfaceLanguage),
    "paper": _one_of(PaperSize),
    "citation_style": _one_of(CitationStyle),
}
HOST = re.compile(r"[\w-]+(\.[\w-]+)+|com|org|net|edu|gov|mil|int|[a-z]{2}|localhost")


class BadSetting(LeadlineError):
    """It names the variable. A form has a label to show instead."""

    def __init__(self, name: str, value: object, advice: str = "") -> None:
        self.name, self.advice = name, advice or WHAT_TO_TYPE.get(name, Message("Type it as text."))
        self.value = "…" if name == "logins" else shorten(str(value), 80)
        super().__init__(Message("{} cannot be “{}”. {}", variable_of(name), self.value, self.advice))


def variable_of(name: str) -> str:
    return f"LEADLINE_{name.upper()}"


def is_fixed(name: str) -> bool:
    return bool(os.environ.get(variable_of(name)))


def validated(kind: type[Kind], saved: Mapping[str, Any]) -> Kind:
    try:
        return kind(**saved)
    except ValidationError as error:
        fault = error.errors()[0]
        raise BadSetting(str(fault["loc"][0]), fault["input"]) from error


def check_typed(name: str, text: str) -> None:
    """Stricter than `Settings`, which must go on reading whatever an earlier release saved."""
    advice = WHAT_TO_TYPE.get(name)
    if (
        (advice is A_DATE and not re.fullmatch(r"\d{4}-\d\d-\d\d([T ].*)?", text))
        or (advice is AN_ADDRESS and not _is_address(text))
        or (advice is SITES and not all(map(_is_site, _split(text))))
    ):
        raise BadSetting(name, text)


def _is_address(text: str) -> bool:
    try:
        return bool(host_of(text)) and urlsplit(text).port != 0
    except ValueError:
        return False


def _is_site(spelling: str) -> bool:
    """A lone word is more likely part of a name, unless it is written as an address or an ending."""
    host = site_name(spelling)
    is_explicit = "://" in spelling or spelling.startswith((".", "*."))
    return bool(host) and "@" not in spelling.partition("/")[0] and (is_explicit or bool(HOST.fullmatch(host)))


def load_settings(saved: Mapping[str, Any]) -> Settings:
    for name in filter(is_fixed, Settings.model_fields):
        check_typed(name, os.environ[variable_of(name)])
    settings = validated(Settings, saved)
    if settings.published_since and settings.published_until and settings.published_since > settings.published_until:
        raise LeadlineError(Message("The date range ends before it begins. Swap the two dates."))
    return settings
