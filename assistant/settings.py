"""The user's settings. A LEADLINE_ variable outranks what was saved from the page."""

from collections.abc import Mapping
from datetime import date
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import platformdirs
from pydantic import BeforeValidator, Field, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, PydanticBaseSettingsSource, SettingsConfigDict

from assistant.errors import LeadlineError
from assistant.language.addresses import site_name
from assistant.system import user_path

Language = Literal["en", "zh", "ja", "ko", "de", "fr", "es", "ru", "ar"]
EngineName = Literal["duckduckgo", "brave", "mojeek", "startpage", "yahoo", "none"]
ServiceName = Literal["wikipedia", "arxiv", "pubmed", "openalex"]
CitationStyle = Literal["numeric", "apa", "chicago", "gb-t-7714"]
SourceKind = Literal["web", "library"]
Kind = TypeVar("Kind", bound=BaseSettings)


def _split(value: Any) -> Any:
    return value.lower().replace(",", " ").replace("，", " ").split() if isinstance(value, str) else value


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
    interface_language: Literal["en", "zh"] | None = None
    paper: Literal["a4", "letter"] = "a4"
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


def validated(kind: type[Kind], saved: Mapping[str, Any]) -> Kind:
    try:
        return kind(**saved)
    except ValidationError as error:
        fault = error.errors()[0]
        name = str(fault["loc"][0])
        value = "that" if name == "logins" else repr(fault["input"])
        raise LeadlineError(
            f"The setting {name} (LEADLINE_{name.upper()}) cannot be {value}: {fault['msg']}."
        ) from error


def load_settings(saved: Mapping[str, Any]) -> Settings:
    settings = validated(Settings, saved)
    if settings.published_since and settings.published_until and settings.published_since > settings.published_until:
        raise LeadlineError("The date range ends before it begins. Swap the two dates.")
    return settings
