"""General statements that each make one point: a report's topic sentences and conclusions. Asked to draw findings
together in one sentence, the model links what no source does."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import takewhile

from assistant.language.terms import FUNCTION_WORDS, terms, words
from assistant.language.text import is_whole_sentence
from assistant.models.bounded import as_text
from assistant.models.prompts import Task, in_language
from assistant.report.grounds import as_a_sentence, grounds_for, grounds_within, inference, is_its_own, makes_a_point
from assistant.report.things import things_of
from assistant.run.state import RunState
from assistant.run.types import Claim
from assistant.search.ranking import in_turns
from assistant.steps.prose import is_a_study
from assistant.steps.research import Research, Step

SHOWN = 8  # Findings.
IN_GENERAL = "In general,"  # Without these words the model copies figures, and writes headlines.
SHORTEST = 6  # Words.
TAKEAWAYS = Task(
    "List the takeaways of the findings that answer the question. Each is a simple, general statement of 6 to 15 "
    "words that names its subject and makes one point, without figures or the names of methods. Keep hedges. Points "
    "that several findings share come first.",
    (
        (
            """- One study made ZinWax, a zinc wax that is brushed on under water.
- On 40 steel piles, ZinWax cut corrosion by 70% against tar.
- Epoxy paint lasts about 15 years in sea water, but cracks in frost.
- Tar peeled from half of the piles in the winter of 2010.
- Zinc from coated piers may build up in crabs.
Question: How does coating help steel piers?""",
            f"""- {IN_GENERAL} coating can protect steel piers from corrosion for years.
- {IN_GENERAL} some coatings fail in cold weather.
- {IN_GENERAL} coating can be done under water.
- {IN_GENERAL} coating with zinc may pollute sea life.""",
        ),
        (
            """- Most of the herring's spawning gravel was buried by silt from the 1968 dam.
- One study found that eggs hatch half as often when they are laid on silt.
- The catch was above the quota in 9 of 12 years.
- Trawlers landed 40% more herring than was allowed in 2019.
Question: Why are the herring declining?""",
            f"""- {IN_GENERAL} silt has harmed the breeding of the herring.
- {IN_GENERAL} catches of herring have exceeded the quota.
- {IN_GENERAL} the dam has buried most of the spawning gravel.""",
        ),
    ),
    in_chinese=(
        "- 1968年建成的水坝带来泥沙，掩埋了鲱鱼产卵的大部分砾石。\n- 一项研究发现，泥沙上的鱼卵孵化率只有一半。\n"
        "- 2019年的捕捞量超出配额40%。\nQuestion: 鲱鱼为什么减少？",
        "- 泥沙损害了鲱鱼的繁殖。\n- 鲱鱼的捕捞量曾超出配额。",
    ),
)


def takeaways(
    research: Research, question: str, findings: Sequence[Claim], tries: int, said: Sequence[str] = ()
) -> Step[list[Claim]]:
    """Of the first findings, the best borne out first. Each cites all that it follows from, wherever in the report."""
    # The model goes down the list, and must not spend its tries on one paper.
    listed = "".join(f"- {as_text(claim.text)}\n" for claim in in_turns(accounts(research.state, findings))[:SHOWN])
    request = f"{listed}Question: {as_text(question)}{in_language(research.state.language)}"
    others = (finding.claim for finding in research.state.standing_findings())
    premises, kept = list({claim.text: claim for claim in [*others, *findings]}.values()), list[Claim]()
    opening, lines = f"- {IN_GENERAL}" if research.state.language == "en" else "-", list[str]()
    for _ in range(min(tries, len(findings))):
        prompt = TAKEAWAYS.prompt(request, "".join(f"{opening} {line}\n" for line in lines) + opening)
        line = yield from research.model.fill(prompt, research.budget.query, "sentence", one_sentence=False)
        lines.append(_with_its_subject(line, lines[0], question) if lines else line)
        text, earlier = as_a_sentence(research, lines[-1], findings), [*said, *(claim.text for claim in kept)]
        is_whole = is_whole_sentence(text) and len(words(text)) >= SHORTEST
        if is_whole and makes_a_point(text, question) and is_its_own(research, text, earlier):
            is_on_one = len({things_of(research.state, each)[:1] for each in findings} - {()}) == 1
            within = grounds_within(research, text, findings) if is_on_one else []
            claim = inference(text, within + grounds_for(research, text, premises))
            # What it adds to the question may be only filler: “a variety of techniques”.
            added = set(terms(text)) - set(terms(question))
            is_drawn = added & set(terms(" ".join(each.text for each in drawn_from(claim, findings))))
            if is_drawn and all(set(claim.quotes) != set(each.quotes) for each in kept):
                kept.append(claim)
    return sorted(kept, key=lambda claim: (-len(claim.sources), -len(claim.quotes)))


def _with_its_subject(line: str, first: str, question: str) -> str:
    """After a first line that begins with the question's subject, the model calls that “it”."""
    asked = set(question.lower().split()) - FUNCTION_WORDS
    subject = takewhile(lambda word: word.lower() in asked, first.split())
    pronoun, _, rest = line.partition(" ")
    return " ".join([*(list(subject) or [pronoun]), rest]) if pronoun.lower() == "it" else line


def accounts(state: RunState, findings: Sequence[Claim]) -> list[list[Claim]]:
    """A paper's findings are one account, and any other is its own."""
    by_paper = defaultdict[object, list[Claim]](list)
    for claim in findings:
        by_paper[claim.sources[0] if is_a_study(state, claim.sources[0]) else claim.text].append(claim)
    return list(by_paper.values())


def drawn_from(takeaway: Claim, findings: Sequence[Claim]) -> list[Claim]:
    return [finding for finding in findings if finding.quotes[-1] in takeaway.quotes]
