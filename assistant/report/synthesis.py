"""Sentences that sum up checked ones: topic sentences, conclusions and the summary. Each is checked against them.

The model is not shown the question, which it would answer whatever the findings say. The question picks the findings.
"""

from collections.abc import Sequence

import regex

from assistant.language.identification import language_of
from assistant.language.questions import names_in
from assistant.language.terms import FUNCTION_WORDS, coverage, words
from assistant.language.text import is_whole_sentence
from assistant.models.bounded import as_text
from assistant.models.interface import Prompt
from assistant.models.prompts import Task, in_language
from assistant.run.types import Claim
from assistant.steps.prose import DANGLING, is_of_one_study
from assistant.steps.research import Research, Step
from assistant.trust.fidelity import adds_a_comparison, cuts_a_qualifier

FEWEST = 3  # Sentences. Fewer speak for themselves.
MOST_CLAUSES = 3
JOINT = regex.compile(r"((?:[,;] (?:and|but|while|whereas|though|although|yet|which|with)\b|;) |[，；])")
_HERRING = (
    "- Most of the herring's spawning gravel was buried by silt from the 1968 dam.\n"
    "- One study found that eggs hatch half as often when they are laid on silt."
)
_RUST = (
    "- One study reports a 70% cut in the corrosion of test piles with a zinc wax.\n"
    "- Epoxy paint lasts about 15 years in sea water, but cracks in frost.\n"
    "- A pile can also be protected by sacrificial anodes, usually of aluminium, that corrode in its place."
)
_FREIGHT = (
    "- Barges burn 11 g of fuel for each tonne-kilometre, against 16 g for grain trains.\n"
    "- Low water halted barges for 40 days in 2018."
)
_IN_CHINESE = (
    "- 1968年建成的水坝带来泥沙，掩埋了鲱鱼产卵的大部分砾石。\n"
    "- 一项研究发现，泥沙上的鱼卵孵化率只有一半。\nWrite in Chinese."
)
TOPIC_SENTENCE = Task(
    "Write the first sentence of a paragraph: the one general point that its findings share, in under 14 words and "
    "without figures. Use only what they state.",
    (
        (_HERRING, "Silt has harmed the herring's breeding."),
        (_RUST, "There are several ways to protect steel piles from corrosion."),
        (_IN_CHINESE, "泥沙损害了鲱鱼的繁殖。"),
        (_FREIGHT, "Barges save fuel but depend on the river."),
    ),
)
CONCLUSION = Task(
    "Sum up the findings in one sentence of under 30 words. Give each main finding a short clause with its own "
    "subject. Leave out details, keep hedges and conditions, and use only what they state.",
    (
        (_RUST, "Zinc wax cuts corrosion and anodes protect piles, while epoxy paint cracks in frost."),
        (_IN_CHINESE, "泥沙掩埋了鲱鱼的产卵场，泥沙上的鱼卵也更难孵化。"),
        (_FREIGHT, "Barges burn less fuel than trains, but low water can halt barges."),
    ),
)
GISTS = Task(
    "Shorten each finding to its main point: one short, grammatical sentence, with its articles, its subject, "
    "its hedge, and where or when it holds.",
    (
        (
            _RUST,
            "- A zinc wax cut corrosion by 70% in one study.\n- Epoxy paint lasts about 15 years in sea water.\n"
            "- Sacrificial anodes can protect a pile.",
        ),
        (_IN_CHINESE, "- 水坝的泥沙掩埋了鲱鱼的产卵场。\n- 泥沙上的鱼卵孵化率减半。"),
        (_FREIGHT, "- Barges burn less fuel than grain trains.\n- Low water halted barges for 40 days in 2018."),
    ),
)


def topic_sentence(research: Research, premises: Sequence[Claim], said: Sequence[str]) -> Step[Claim | None]:
    """None, if it does not follow from its paragraph or only says a sentence again."""
    if len(premises) < FEWEST:
        return None
    text, drawn = yield from _as_far_as_it_holds(research, TOPIC_SENTENCE, premises)
    is_an_echo = any(coverage(text, claim.text) >= research.tuning.overlap.repeats for claim in premises)
    if is_an_echo or not (drawn and _is_its_own(research, text, said)):
        return None
    shared = [claim for claim in premises if claim in drawn or _follows(research, text, claim)]
    return _inference(text, shared) if len(shared) > 1 else None  # What one finding holds is no general point.


def conclusion(research: Research, premises: Sequence[Claim], said: Sequence[str]) -> Step[Claim | None]:
    if len(premises) < FEWEST:
        return None
    text, drawn = yield from _as_far_as_it_holds(research, CONCLUSION, premises)
    if len(set(drawn)) > 1 and _is_its_own(research, text, said):
        return _inference(text, drawn)
    return (yield from digest(research, premises[:2], is_beside_them=True))


def digest(
    research: Research, premises: Sequence[Claim], shown_as: str = "sentence", is_beside_them: bool = False
) -> Step[Claim | None]:
    """A clause for each premise, checked against that premise, and joined by code. Where the model's fails, a
    general premise stands for itself, unless the reader has just read it."""
    reply, clauses, drawn = "", list[str](), list[Claim]()
    for premise in premises:
        prompt = _prompt(research, GISTS, premises, f"{reply}-")
        gist = yield from research.model.fill(prompt, research.budget.query, shown_as, one_sentence=False)
        reply += f"- {gist}\n"
        if not (is_whole_sentence(gist) and len(words(gist)) > 2 and _follows(research, gist, premise)):
            is_plain = not (is_beside_them or premise.verbatim or is_of_one_study(premise.quotes[:1]))
            gist = premise.text if is_plain else ""
        if gist and _is_its_own(research, gist, clauses):
            clauses.append((_uncapitalised(research, gist) if clauses else gist).rstrip(".。"))
            drawn.append(premise)
    if len(clauses) < (2 if is_beside_them else 1):
        return None
    are_plain = research.state.language == "en" and len(clauses) == 2 and "," not in " ".join(clauses)
    joint, stop = ("；", "。") if research.state.language in ("zh", "ja") else (", and " if are_plain else "; ", ".")
    return _inference(joint.join(clauses) + stop, drawn)


def _as_far_as_it_holds(research: Research, task: Task, premises: Sequence[Claim]) -> Step[tuple[str, list[Claim]]]:
    """The model's sentence up to its first clause that fails, and a premise for each clause. Against several premises
    at once, an entailment model lets one's subject pass with another's predicate."""
    text = yield from research.model.sentence(_prompt(research, task, premises), research.budget.sentence, "sentence")
    pieces, drawn = JOINT.split(body := text.rstrip(".。")), list[Claim]()
    for clause in pieces[::2][:MOST_CLAUSES] if text else ():
        nearest = sorted(premises, key=lambda claim: -coverage(clause, claim.text))[:2]
        if not (premise := next((each for each in nearest if _follows(research, clause, each)), None)):
            break
        drawn.append(premise)
    return "".join(pieces[: 2 * len(drawn) - 1]) + text[len(body) :], drawn


def _uncapitalised(research: Research, clause: str) -> str:
    """Unless its first word is a name, which the sources capitalise within a sentence too, and never leave small."""
    first, texts = clause.partition(" ")[0].removesuffix("'s"), [quote.text for quote in research.state.evidence()]
    is_name = any(first in name.split() for text in texts for name in names_in(text))
    is_name = is_name and not any(first.lower() in text.split() for text in texts)
    is_common = first.lower() in FUNCTION_WORDS or not is_name
    return clause[0].lower() + clause[1:] if is_common and first[1:] == first[1:].lower() else clause


def _prompt(research: Research, task: Task, premises: Sequence[Claim], reply: str = "") -> Prompt:
    listed = "\n".join(f"- {as_text(claim.text)}" for claim in premises)
    return task.prompt(listed + in_language(research.state.language), reply)


def _is_its_own(research: Research, text: str, said: Sequence[str]) -> bool:
    is_copy = any(min(coverage(text, each), coverage(each, text)) >= research.tuning.overlap.repeats for each in said)
    is_foreign = (language_of(text) == "zh") != (research.state.language == "zh")
    return not (is_copy or is_foreign or DANGLING.match(text))


def _follows(research: Research, text: str, premise: Claim) -> bool:
    tuning = research.tuning.reports
    is_bent = cuts_a_qualifier(text, premise.text) or adds_a_comparison(text, premise.text)
    if is_bent or coverage(text, premise.text) < tuning.grounded_from:
        return False
    judgement = research.checker.judge(text, premise.text)
    return judgement.verdict == "supported" and judgement.support >= tuning.follows_from


def _inference(text: str, premises: Sequence[Claim]) -> Claim:
    quotes = tuple(dict.fromkeys(quote for claim in premises for quote in claim.quotes))
    return Claim(text=text, verdict="inference", quotes=quotes)
