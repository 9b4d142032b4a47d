"""A paper's authority from its venue and its type, wherever it was found."""

import re
from collections.abc import Mapping

from assistant.language.addresses import doi_in, host_of, registered_domain
from assistant.language.translation import Message
from assistant.run.types import Factor, Paper, Signs
from assistant.trust.authority import KINDS, authority_of, own_rating, site_rating

# What the start of a DOI says of its publisher. The first match counts.
PUBLISHERS = {
    r"10\.1016/s0140-6736": "thelancet.com",
    r"10\.1016/j\.cell\.": "cell.com",
    r"10\.1002/14651858": "cochranelibrary.com",
    r"10\.1101/\d": "biorxiv.org",  # With a letter, it is a journal of the same house.
} | {
    rf"10\.{number}/": site
    for site, numbers in {
        "nature.com": "1038",
        "science.org": "1126",
        "nejm.org": "1056",
        "jamanetwork.com": "1001",
        "bmj.com": "1136",
        "pnas.org": "1073",
        "aps.org": "1103",
        "acs.org": "1021",
        "rsc.org": "1039",
        "sciencedirect.com": "1016",
        "springer.com": "1007",
        "wiley.com": "1002 1111",
        "academic.oup.com": "1093",
        "cambridge.org": "1017",
        "tandfonline.com": "1080",
        "sagepub.com": "1177",
        "iop.org": "1088",
        "plos.org": "1371",
        "biomedcentral.com": "1186",
        "ieee.org": "1109",
        "acm.org": "1145",
        "aclanthology.org": "18653",
        "frontiersin.org": "3389",
        "mdpi.com": "3390",
        "hindawi.com": "1155",
        "omicsonline.org": "4172",
        "scirp.org": "4236",
        "arxiv.org": "48550",
        "biorxiv.org": "64898",
        "chemrxiv.org": "26434",
        "osf.io": "31219 31234 31235",
        "preprints.org": "20944",
        "ssrn.com": "2139",
        "researchsquare.com": "21203",
        "zenodo.org": "5281",
        "figshare.com": "6084",
        "researchgate.net": "13140",
    }.items()
    for number in numbers.split()
}
RESOLVERS = ("doi.org", "openalex.org")  # They list anything, so their address says nothing.
PREPRINT = KINDS["preprint"][0]
INDEXED_VENUE, OTHER_VENUE = 0.88, 0.7
PUBLISHED_PREPRINT = 0.85  # At most: its authors name the journal, and the text may have changed in review.
# The most that a type can reach, under the names that PubMed, OpenAlex and publishers give it.
TYPES = [
    (("editorial", "comment", "commentary", "letter", "correspondence", "opinion"), 0.6, Message("An opinion piece")),
    (("dataset", "dissertation", "peer-review", "conference-abstract"), 0.6, Message("Not a peer-reviewed paper")),
    (("preprint",), PREPRINT, Message("A preprint, without peer review")),
    (("case reports", "case report"), 0.7, Message("A case report")),
    (("news",), KINDS["newsroom"][0], Message("A journal's news item")),
]


def holds_papers(url: str) -> bool:
    """Where anyone may upload, or on an unknown site, a page can claim any journal and any author."""
    kind, _ = site_rating(host := host_of(url)) or ("", 0)
    is_scholarly = kind in ("journal", "preprint") and (authority_of(url, {}).value or 0) >= PREPRINT
    return is_scholarly or registered_domain(host) in RESOLVERS


def paper_authority(url: str, signs: Signs, overrides: Mapping[str, float]) -> Factor | None:
    """None where nothing but the page's own word makes it a paper."""
    host = host_of(url)
    is_resolver = registered_domain(host) in RESOLVERS
    host_kind, host_value = site_rating(host) or ("", 0)
    paper = signs.paper if holds_papers(url) and signs.paper else Paper()
    doi = (paper.doi or signs.reached_by or ("" if paper.venue else doi_in(url))).lower()
    doi = re.sub(r"^(doi: ?|https?://(dx\.)?doi\.org/)", "", doi)
    publisher = next((site for start, site in PUBLISHERS.items() if re.match(start, doi)), "")
    if rated := own_rating(publisher, overrides):
        return rated
    if rating := site_rating(publisher):
        kind, value = rating
    elif paper.venue and (paper.is_indexed is not None or is_resolver):
        kind, value = "journal", INDEXED_VENUE if paper.is_indexed else OTHER_VENUE
    elif is_resolver:
        return Factor(value=None, reason=Message("A paper of unknown venue"))
    elif paper.venue:
        kind, value = host_kind, host_value
    else:
        return None
    name = KINDS[kind][1] if value > 0.3 else Message("{} with a poor record", KINDS[kind][1])
    if host_kind == "preprint" and kind == "journal":
        name, value = Message("A preprint of a published paper"), min(value, PUBLISHED_PREPRINT)
    for types, most, type_name in TYPES:
        if most < value and set(types) & set(paper.types):
            name, value = type_name, most
    return Factor(value=value, reason=Message("{} ({})", name, paper.venue or publisher))
