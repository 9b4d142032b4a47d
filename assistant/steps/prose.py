"""Whether a sentence reads well away from its source."""

from collections.abc import Sequence

import regex

from assistant.language.addresses import host_of
from assistant.language.cells import ASIDE
from assistant.language.terms import coverage, terms, words
from assistant.language.text import CITATION_MARK, announces, is_whole_sentence
from assistant.run.state import RunState
from assistant.run.tuning import Overlap
from assistant.run.types import Claim, Quote, Source
from assistant.trust.authority import site_rating

# A sentence that opens like this leans on one that the reader has not seen.
DANGLING = regex.compile(
    r"(?i)(\S+ ){0,6}(this|these|such(?! as))\b"
    r"|.*\b(in|during|of|at|by) that (year|month|day|time|period)\b"
    r"|(in|on|at|per|for|by|with)( \S+){1,3}, (it|its|they|their)\b"
    r"|(in )?(those|that|both|another|others?|here|they|their|he|she|it|his|her|its)\b"
    r"|the (latter|former|other)\b|an example is\b|examples include\b|in another\b|for (instance|example) "
    r"|[这那它他她其该]"
)
DEFINITE = regex.compile(r"\b[Tt]he ([^\s,;:]+(?: [^\s,;:]+){0,2})")  # With the first words of its noun phrase.
ARTICLE = regex.compile(r"(The|An?) ")
DEMONSTRATIVE = regex.compile(r"\b(?:this|these) (\w+(?: \w+)?)")
# These tie a sentence to its neighbour in the source, which is not its neighbour in the report.
CONNECTIVE = regex.compile(
    r"^(However|Further(more)?|Moreover|Additionally|Also|Thus|Therefore|Hence|Meanwhile|Similarly|Conversely|Nevertheless"
    r"|Consequently|Finally|Next|Instead|Overall|Simultaneously"
    r"|(First|Second|Third)(ly)?|As a result|For (example|instance)"
    r"|Specifically|Notably|Remarkably|Interestingly|Surprisingly|Importantly|Here(?=,? we )|Taken together"
    r"|In this (paper|work|study|article|review|[Ll]etter)"
    r"|In (addition|fact|contrast|turn|particular|conclusion|summary)|On the other hand)(,|(?= we )) (?P<first>\w)"
)
# What follows says all that the reader needs of them.
THESE_RESULTS = regex.compile(r"^These(?= (results|findings|experiments) (\w+ly )?\w+ that )")
# An abstract may say this for “we”.
THIS_PAPER = regex.compile(
    r"^(?:This|The present) (?:paper|study|work|article|review|letter) (?P<adverb>(?:also|\w+ly) )?"
    r"(?!is |was |has |as )(?P<verb>\p{Ll}+(?:s|ed))(?= )"
)
THIRD_PERSON_S = regex.compile(r"(?<=ss|ch|sh|x|cus)es$|s$")
# A wiki's editors leave these in its text: "[citation needed]", "[who?]", "[note 3]".
EDITORS_TAG = regex.compile(r" ?\[(?:[a-z ]{1,30}(?: needed|\?)|(?:note|nb) \d+|[来來]源[请請]求|[注註] ?\d+)\]")
# Raised numbers of references, as they are left in a paper's plain text: "structures20,21". But "about1,500" is a
# figure that has lost its space.
FOOTNOTES = regex.compile(r"(?<=\b\p{Ll}{4,30})(?!\d{1,3},\d{3}\b)\d{1,3}(?:[,–]\d{1,3})+\b")
# Where a source points to another part of itself.
POINTER = regex.compile(
    r"\b(?:Fig(?:ure)?s?|Tables?|Eq(?:uation|n)?s?|Sec(?:tion)?s?|Chapters?|[Rr]ef(?:erence)?s?)\.? ?[(\[]?"
    r"(?:[A-Z]?\d|(?<= )[IVX]{1,4}\b)"
    r"|(?i:\b(?:supplementary|supporting) (?:information|materials?|notes?)\b|\bappendix\b)"
    r"|\b(?:shown|see|described|discussed|mentioned|listed|presented|demonstrated)"
    r"(?: further)? (?:above|below|here|Methods)\b"
    r"|[图表] ?\d|附录"
)
# A paper tells what it or others looked into, and not what came of it.
INQUIRY = regex.compile(
    r"(?i)\b(?:we|(?:this|our) (?:paper|work|study|article|review))(?: \w+)? (?:investigat|examin|stud[yi]|explor"
    r"|conduct|evaluat|review|describ|discuss|analy[sz]|compar|focus|aim|seek|summari[sz]|consider|release)"
    r"|\b(?:be|been|is|are)(?: \w+ly)? "
    r"(?:studied|investigated|explored|examined|quantified|summari[sz]ed|reviewed|discussed)\b"
)
LOOKS_AHEAD = regex.compile(r"(?i)\bfuture (?:work|research)\b")
RESULT = regex.compile(r"(?i)\b(?:find|found|show|reveal|demonstrat|observ|conclud|suggest|indicat|discover)\w*")
FIRST_PERSON = regex.compile(r"^(?:We|Our)(?= \p{Ll})|\b(?:we|our)(?= \w)")
US = regex.compile(r"(?<= )us\b")
THIRD = {"we": "they", "our": "their"}
THIS_WORK = regex.compile(r" in this (?:paper|work|study|article|letter)\b")
IN_QUOTATION_MARKS = regex.compile(r'["“][^"”]*(?:["”]|$)|^[^"“]*(?:”|"$)')
ADDITION = regex.compile(r", (?=(?:which|where|with|as|thereby|\w{2,20}ing) )")
RESUMING = regex.compile(r", (?!and |or )[^,]*$")
SECOND_CLAUSE = regex.compile(r", (?=(?:and|but|while|whereas|then|yet|so) )")
ENUMERATOR = regex.compile(r"(?<= )(?:\d|[a-z]|[ivx]+)\)")
CITED_WORK = regex.compile(r"\bet al\b|\b\p{Lu}\w{1,30} (?:and|&) \p{Lu}\S{1,30} (?:19|20)\d\d")
CITED_TITLE = regex.compile(r"[\"“].*[\"”]( \(\w+\))?\.?")


def is_fresh(overlap: Overlap, text: str, said: Sequence[str]) -> bool:
    """Whether it neither repeats an earlier sentence nor holds nearly the whole of one."""
    return all(
        coverage(text, earlier) < overlap.repeats
        and (len(terms(earlier)) < 5 or coverage(earlier, text) < overlap.contains)
        for earlier in said
    )


def is_prose(text: str) -> bool:
    return (
        len(words(text)) >= 6
        and (is_whole_sentence(text) or ": " in text)
        and not next(filter(str.isalnum, text)).islower()
        and text[0] != "("
        and text.count(")") <= text.count("(") + len(ENUMERATOR.findall(text))
        and not text.endswith("...")
        and not CITED_TITLE.fullmatch(text)
    )


def can_stand_alone(quote: Quote) -> bool:
    text = unconnected(quote.text)
    return is_prose(text) and not DANGLING.match(text)


def can_be_reported(quote: Quote, state: RunState, before: str = "") -> bool:
    """Whether a report's reader would understand it, alone or behind the sentence `before`."""
    text = quote.text
    is_whole = is_prose(text) if before else can_stand_alone(quote)
    is_empty = quote.is_code or announces(text) or POINTER.search(without_pointers(text))
    return is_whole and not is_empty and not leans_on_the_unnamed(text, state, before)


def leans_on_the_unnamed(text: str, state: RunState, before: str = "") -> bool:
    """“The proposal” and “these regions” are what the source has spoken of, and the report has not. A name, a figure or
    “of” says which is meant. So does a tie to what the question is about: “the turbines of the barrage”."""
    for pointing in DEMONSTRATIVE.finditer(text := THIS_WORK.sub("", unconnected(text))):
        if not coverage(pointing[1], f"{before} {text[: pointing.start()]}"):
            return True
    if not (subject := DEFINITE.match(text)) or coverage(subject[1], before):
        return False
    if "of" in text.split()[:5] or any(each.isupper() or each.isdigit() for each in subject[1]):
        return False
    asked, said = (set(terms(" ".join(DEFINITE.findall(each, overlapped=True)))) for each in (state.question, text))
    return bool(state.compared) or not asked & said


def tells_of_inquiry(text: str) -> bool:
    return bool(LOOKS_AHEAD.search(text) or (INQUIRY.search(text) and not RESULT.search(text)))


def is_of_one_study(quotes: Sequence[Quote]) -> bool:
    """A “we” in quotation marks is someone else's, and one in brackets tells of no work."""
    said = (IN_QUOTATION_MARKS.sub("", ASIDE.sub("", unconnected(quote.text))) for quote in quotes)
    return any(map(FIRST_PERSON.search, said))


def is_a_paper(source: Source) -> bool | None:
    """None where its address does not tell. In an encyclopedia or a newspaper, “we” is said by someone quoted."""
    kind, _ = site_rating(host_of(source.url)) or ("", 0)
    return {"journal": True, "preprint": True, "reference": False, "newsroom": False}.get(kind)


def speaks_of_its_work(state: RunState, source: int) -> bool:
    """An article may say “we” once, of everyone."""
    said = sum(is_of_one_study([quote]) for quote in state.evidence() if quote.source == source)
    return said > 1 and is_a_paper(state.sources[source]) is not False


def is_a_study(state: RunState, source: int) -> bool:
    return is_a_paper(state.sources[source]) or speaks_of_its_work(state, source)


def with_subject(claim: Claim, state: RunState) -> str:
    """For the model. A quotation that leans on its neighbours gets its source's title."""
    leans = claim.verbatim and not claim.is_code and DANGLING.match(claim.text)
    return f"{state.sources[claim.quotes[0].source].title}: {claim.text}" if leans else claim.text


def without_pointers(text: str) -> str:
    """Less the source's own citations, its editors' tags, and its asides that point elsewhere in it."""
    return ASIDE.sub(
        lambda aside: "" if POINTER.search(aside[0]) or CITED_WORK.search(aside[0]) else aside[0],
        CITATION_MARK.sub("", FOOTNOTES.sub("", EDITORS_TAG.sub("", text)).lstrip()),
    )


def unconnected(text: str) -> str:
    """Less what ties it to its neighbours. A paper then speaks of itself as “we”."""
    text = CONNECTIVE.sub(lambda match: match["first"].upper(), text.lstrip("• "))
    return THIS_PAPER.sub(_in_first_person, THESE_RESULTS.sub("Our", text))


def _in_first_person(match: regex.Match[str]) -> str:
    return f"We {match['adverb'] or ''}{THIRD_PERSON_S.sub('', regex.sub('ies$', 'y', match['verb']))}"


def in_third_person(text: str, source: str = "") -> str:
    """A paper's “we” is not Leadline's, nor is its “however”. The source tells if an opening “Our” begins a name."""

    def reworded(match: regex.Match[str]) -> str:
        if FIRST_PERSON.search(text, 0, match.start() + 1):
            return THIRD[match[0]]
        return ("The" if match[0].istitle() else "the") + (" authors" if match[0].lower() == "we" else " authors'")

    text = unconnected(text)
    if any(map(FIRST_PERSON.search, (each.strip('"“') for each in IN_QUOTATION_MARKS.findall(text)))):
        return text
    text = THIS_WORK.sub("", text)
    text = US.sub("them", text) if FIRST_PERSON.search(text) else text
    if text.startswith("Our ") and f" our {text.split()[1]}" in source:
        return "The authors'" + FIRST_PERSON.sub(lambda match: THIRD[match[0]], text.removeprefix("Our"))
    return FIRST_PERSON.sub(reworded, text)


def without_last_clause(text: str) -> str:
    """The sentence less a clause that only adds to it. Empty if it ends in none."""
    additions = list(ADDITION.finditer(text))
    # The main clause may go on after it.
    rest = text[: additions[-1].start()] if additions and not RESUMING.search(text, additions[-1].end()) else ""
    return f"{rest}." if len(words(rest)) > 6 else ""


def first_clause(text: str) -> str:
    """Empty unless another is joined to it. After a comma, “and” may only end a list."""
    head, *rest = SECOND_CLAUSE.split(text, maxsplit=1)
    return f"{head}." if rest and ", " not in head and len(words(head)) > 4 else ""
