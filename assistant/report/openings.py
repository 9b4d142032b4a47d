"""An answer that lists: its opening is finished from each finding, and the whole must follow from that one's source."""

from collections.abc import Sequence

import regex

from assistant.language.terms import coverage, words
from assistant.language.text import is_whole_sentence, join_sentences
from assistant.models.bounded import as_text
from assistant.models.prompts import Task
from assistant.report.grounds import inference
from assistant.run.types import Claim, Quote
from assistant.steps.prose import FIRST_PERSON, without_pointers
from assistant.steps.research import Research

ITEM_TOKENS = 14
FEWEST_ITEMS, MOST_ITEMS = 3, 5
DESCRIPTION = regex.compile(r", (?:which|who|where|an?|as|such as|\w+ing) ")
OPENING = "Write how the answer to the question begins, in the question's own words. End with a colon."
ITEM = "Finish the opening from the finding, in two to six of its words, with its hedge."
_OPENINGS = (
    ("Why did the Corvane dynasty fall?", "The Corvane dynasty fell because of:"),
    ("How are steel piers protected from rust?", "Steel piers are protected from rust by:"),
    ("How does diet affect the risk of Brill syndrome?", "Diet affects Brill syndrome by:"),
    ("Which revolts did the Corvane dynasty face?", "The Corvane dynasty faced:"),
    ("What are the main challenges in moving grain by barge?", "Challenges for barges include:"),
    ("Do salt baths help against Brill fever?", "Against Brill fever, salt baths:"),
    ("What has the dam changed in Halvik Bay?", "The dam has:"),
    ("cost of barges", "The cost of barges is:"),
    ("wider effects of trawling", "The wider effects of trawling include:"),
)
_ITEMS = (
    (
        "Steel piers are protected from rust by",
        "We cut the corrosion of piles by 70% with a zinc wax.",
        " zinc wax.",
    ),
    (
        "The dam has",
        "Most of the herring's gravel was buried by silt from the dam.",
        " buried the herring's gravel.",
    ),
    ("Against Brill fever, salt baths", "The fever lasted as long with baths as without.", " made no difference."),
    (
        "The cost of barges is",
        "A tonne of grain goes by barge for about $3, and by rail for $5.",
        " about $3 a tonne.",
    ),
    ("Challenges for barges include", "Low water, which halted barges in 2018, may recur.", " low water."),
)


def listed(research: Research, question: str, findings: Sequence[Claim]) -> Claim | None:
    """One answer with an item from each finding, which is checked against that finding's own quotations."""
    opening, items, drawn = "", list[str](), list[Claim]()
    for finding in findings:
        opening, item, is_whole = _finished(research, question, quotes := own_quotes(finding))
        is_new = coverage(item, " ".join([opening, *items])) < research.tuning.overlap.related
        is_apt = item and is_whole and is_new and not FIRST_PERSON.search(item)
        if is_apt and research.check(_joined(opening, [item]), quotes, is_own=True).holds:
            items.append(item)
            drawn.append(finding)
        if len(items) == MOST_ITEMS:
            break
    return inference(_joined(opening, items), drawn) if len(items) >= FEWEST_ITEMS else None


def own_quotes(finding: Claim) -> list[Quote]:
    """Less those of the sources that agree."""
    return [quote for quote in finding.quotes if quote.source == finding.quotes[0].source]


def opening_for(research: Research, question: str) -> str:
    """Empty if the model cannot turn the question round. Only in English: the checker of other languages passes an
    item of which its source says something else."""
    if research.state.language != "en" or research.tuning.is_weak:
        return ""
    prompt = Task(OPENING, tuple((f"Question: {each}", begun) for each, begun in _OPENINGS)).prompt(
        f"Question: {as_text(question)}"
    )
    opening, colon, _ = research.model.unseen(prompt, research.budget.query, one_sentence=False).partition(":")
    return opening if colon else ""


def _finished(research: Research, question: str, quotes: Sequence[Quote]) -> tuple[str, str, bool]:
    """The opening, the item, and whether the model came to that item's end."""
    model = research.model
    if not (opening := opening_for(research, question)):
        return "", "", False
    said = model.clip(as_text(join_sentences([without_pointers(q.text) for q in quotes])), research.budget.quote)
    task = Task(ITEM, tuple((_request(begun, text), begun + item) for begun, text, item in _ITEMS))
    item = model.unseen(task.prompt(_request(opening, said), opening), ITEM_TOKENS)
    item, *described = DESCRIPTION.split(item)
    is_whole = bool(described) or is_whole_sentence(item)
    item = item.rstrip(".") if is_whole or " " not in item else item.rpartition(", " if ", " in item else " ")[0]
    return opening, item if words(item) else "", is_whole


def _request(opening: str, finding: str) -> str:
    """The opening comes first, so that it is read once for all of a section's sentences."""
    return f"Opening: {opening} …\nFinding: {finding}"


def _joined(opening: str, items: Sequence[str]) -> str:
    *others, last = items
    comma = "; " if any("," in item for item in items) else ", "
    joint = " and " if len(others) == 1 and comma == ", " and " and " not in " ".join(items) else f"{comma}and "
    return f"{opening} {joint.join(filter(None, [comma.join(others), last]))}."
