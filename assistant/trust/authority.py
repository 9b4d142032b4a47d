"""What kind of publisher is behind an address. Only the address counts: a page can claim to be anything."""

import re
import tomllib
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from urllib.parse import unquote, urlsplit

import assets
from assistant.errors import LeadlineError
from assistant.language.addresses import host_of, public_suffix, registered_domain, site_name, with_parents
from assistant.language.translation import Message
from assistant.reading.decoding import decode
from assistant.reading.delimited import csv_rows
from assistant.run.types import Factor

KINDS = {
    "journal": (0.97, Message("A scholarly journal")),
    "government": (0.92, Message("A government or intergovernmental body")),
    "university": (0.85, Message("A university or research institute")),
    "reference": (0.8, Message("A reference work")),
    "newsroom": (0.8, Message("A newsroom")),
    "preprint": (0.65, Message("A preprint server, without peer review")),
    "company": (0.6, Message("A company")),
    "blog": (0.38, Message("A blog or self-published page")),
    "forum": (0.28, Message("A forum")),
    "social": (0.22, Message("Social media")),
}
OWN_FILE = 0.85
# Suffixes under which only such bodies may register.
OFFICIAL_SUFFIXES = {
    "government": re.compile(r"gov|mil|int|(\w{1,63}\.)?(gov|gouv|gob|go|govt|mil)\.[a-z]{2}"),
    "university": re.compile(r"edu|(edu|ac)\.[a-z]{2}"),
}
USERS_SUBDOMAIN = re.compile(
    r"(^|\.)(blogs?|forums?|bbs|community|discuss\w{0,9}|answers|people|personal|users?|students?|sites|homepages?|home|my)\."
)
USERS_PATH = re.compile(
    r"(?i)^/(~|(blogs?|forums?|community|users?|u|dy|contributors?)/|sites/(?!default/|.{0,200}/files/))"
    r"|/(user|draft|talk|\w{1,30}[_ ]talk|用户|讨论):|[?&]title=(user|draft|talk)"
)


@cache
def _known_sites() -> dict[str, tuple[str, float]]:
    groups = tomllib.loads((assets.FOLDER / "ratings.toml").read_text(encoding="utf-8"))["group"]
    return {
        site: (group["kind"], group.get("authority", KINDS[group["kind"]][0]))
        for group in groups
        for site in group["sites"].split()
    }


def authority_of(url: str, overrides: Mapping[str, float]) -> Factor:
    if url.startswith("file:"):
        return Factor(value=OWN_FILE, reason=Message("Your own file"))
    if not (host := host_of(url)):
        return Factor(value=None, reason=Message("No web address to judge by"))
    if rated := own_rating(host, overrides):
        return rated
    parts = urlsplit(url)
    if not (rating := _rating(host)):
        return Factor(value=None, reason=Message("{} ({})", Message("An unknown publisher"), registered_domain(host)))
    site, kind, value = rating
    subdomain = host.removesuffix(registered_domain(host) if site == public_suffix(host) else site)
    personal = USERS_SUBDOMAIN.search(subdomain) or USERS_PATH.search(unquote(f"{parts.path}?{parts.query}"))
    if personal and value > KINDS["blog"][0]:
        return Factor(value=KINDS["blog"][0], reason=Message("{} ({})", Message("A user's page or blog"), host))
    name = KINDS[kind][1]
    if kind in ("journal", "newsroom") and value <= 0.3:
        name = Message("{} with a poor record", name)
    return Factor(value=value, reason=Message("{} ({})", name, host.removeprefix("www.")))


def own_rating(host: str, overrides: Mapping[str, float]) -> Factor | None:
    site = next((site for site in with_parents(host) if site in overrides), None)
    return Factor(value=overrides[site], reason=Message("Your rating of {}", site)) if site else None


def site_rating(host: str) -> tuple[str, float] | None:
    """The kind and the authority of a known site."""
    return rating[1:] if (rating := _rating(host)) else None


def _rating(host: str) -> tuple[str, str, float] | None:
    for site in with_parents(host):
        kind, value = _known_sites().get(site, ("", 0))
        # Beneath a public suffix every site has its own owner, who inherits no company's good name.
        if kind and (site.endswith(registered_domain(host)) or kind in ("blog", "government")):
            return site, kind, value
    suffix = public_suffix(host)
    return next(
        ((suffix, kind, KINDS[kind][0]) for kind, rule in OFFICIAL_SUFFIXES.items() if rule.fullmatch(suffix)), None
    )


def parse_rating(site: str, score: str) -> tuple[str, float]:
    if "." not in (host := site_name(site)) or " " in host:
        raise LeadlineError(Message("Site cannot be “{}”. Type its address, such as who.int.", site))
    return host, parse_score(score)


def parse_score(spelling: str) -> float:
    number = unicodedata.normalize("NFKC", spelling).strip().replace(",", ".")
    with suppress(ValueError):
        if 0 <= (value := float(number.removesuffix("%")) / (100 if number.endswith("%") else 1)) <= 1:
            return value
    raise LeadlineError(Message("Authority cannot be “{}”. Type a number from 0 to 1, such as 0.8.", spelling))


def read_ratings(data: bytes) -> dict[str, float]:
    """A CSV with a site and a score on each line. Nothing is taken from a file that has a bad line."""
    ratings: dict[str, float] = {}
    problems: list[Message] = []
    site_at, score_at = 0, 1
    for number, row in enumerate(csv_rows(decode(data)), 1):
        names = [cell.strip().lower() for cell in row]
        sites = [n for n, name in enumerate(names) if name in ("site", "domain", "url", "host")]
        scores = [n for n, name in enumerate(names) if name in ("score", "rating", "authority")]
        if sites and scores:
            site_at, score_at = sites[0], scores[0]
        elif any(names) and (ratings or re.fullmatch(r"\S[^\s.]*\.\S+", "".join(names[site_at : site_at + 1]))):
            try:
                ratings.update([parse_rating(*(row[at] if at < len(row) else "" for at in (site_at, score_at)))])
            except LeadlineError as error:
                problems.append(Message("Line {}: {}", number, error))
    if problems:
        raise LeadlineError(Message("Nothing was imported. Bad lines: {}. {}", len(problems), problems[0]))
    if not ratings:
        raise LeadlineError(Message("The file has no ratings. Each line needs a site and a score: example.org,0.8"))
    return ratings
