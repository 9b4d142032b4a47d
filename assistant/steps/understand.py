"""The model says what a question's parts are, and what form the answer to each takes."""

from collections.abc import Sequence
from difflib import get_close_matches
from itertools import zip_longest

from assistant.language.identification import language_of
from assistant.language.questions import names_in
from assistant.language.terms import coverage, repeats, terms, words
from assistant.models.prompts import Task
from assistant.run import events as ev
from assistant.run.types import CLOSED, Form, Part, Route
from assistant.search.ranking import best_first
from assistant.steps.research import Research, Step

PUZZLE = "puzzle"
LABELS: dict[str, Form] = {
    "value": "value",
    "either-or": "choice",
    "yes-no": "yes_no",
    "calculation": "calculation",
    "list": "list",
    "explanation": "explanation",
    "steps": "steps",
    "comparison": "comparison",
    "summary": "summary",
}

_FORMS = (
    ("who sings the song a winter ledger", "value"),
    ("Could you explain why the Halvik cannery closed?", "explanation"),
    ("how do i reset the pasword on a norvane router", "steps"),
    ("Whose publisher is older, Tin Harvest or A Winter Ledger?", "either-or"),
    ("A ferry takes 40 cars a trip. How many trips do 130 cars need?", PUZZLE),
    ("which file formats does tessaly support", "list"),
    ("Brill syndrome in children: is screening worthwhile?", "yes-no"),
    ("青岚大桥的设计者在哪里长大？", "value"),
    ("sumarise the calder report", "summary"),
    ("How much longer is the Orlen Viaduct than the Calder Span?", "calculation"),
    ("what is the meaning of salt tithe", "explanation"),
    ("rail vs barge for moving grain", "comparison"),
    ("Write a function that counts the vowels in a word.", PUZZLE),
    ("The founder of the firm that runs the Skerra ferry in 2019 was born in what town?", "value"),
    ("Hi all, has anyone tried sparse heads on small models? Any papers on how well it works? thanks", "explanation"),
    ("Are Orlen and Brenmoor in the same county?", "yes-no"),
    ("澄湾罐头厂为什么关闭", "explanation"),
    ("how many ships does norvane run", "value"),
    ("What are the main challenges in breeding herring?", "list"),
)
FORM = Task(
    "Say which form the answer to the question takes.\n"
    "value: a name, place, date, number or short fact\n"
    "either-or: one of the options that the question offers\n"
    "yes-no: yes, no or it depends\n"
    "calculation: arithmetic on figures that must first be looked up\n"
    "list: several items\n"
    "explanation: a why, a how, a meaning, or what is known on a subject\n"
    "steps: instructions or commands for doing something\n"
    "comparison: how two or more things differ\n"
    "summary: the gist of a named document or collection\n"
    "puzzle: a self-contained problem of maths, logic or code that states all it needs",
    tuple((f"Question: {question}", f"Form: {label}") for question, label in _FORMS),
)
_FORMS_IN_CHINESE = (
    ("鲱鱼可以人工养殖吗？", "yes-no"),
    ("澄湾桥全长多少？", "value"),
    ("盐浴对退烧有效吗", "yes-no"),
    ("你能解释一下鲱鱼为什么减少吗？", "explanation"),
    ("绕城公路会不会影响生意？", "yes-no"),
)
FORM_IN_CHINESE = Task(
    FORM.system,
    (*FORM.examples, *((f"Question: {question}", f"Form: {label}") for question, label in _FORMS_IN_CHINESE)),
)

YES_OR_NO = Task(
    "Say whether the question asks for a yes or a no.",
    tuple(
        (f"Question: {question}", f"Yes or no: {verdict}")
        for question, verdict in (
            ("Can herring be farmed?", "yes"),
            ("Can you explain how herring are farmed?", "no"),
            ("the old pier, a danger to swimmers?", "yes"),
            ("Rail or barge: which is cheaper?", "no"),
            ("Has anyone tried sparse heads? Any papers on it?", "no"),
            ("the designer of the orlen viaduct?", "no"),
            ("Screening for Brill syndrome. Still worth the cost?", "yes"),
            ("Is Orlen or Brenmoor the larger?", "no"),
        )
    ),
)

_PARTS = (
    (
        "who built the orlen viaduct and how long is it",
        "Who built the Orlen Viaduct?",
        "How long is the Orlen Viaduct?",
    ),
    ("In which town did the designer of the Orlen Viaduct grow up?",),
    ("《青岚》的作者和译者是谁？", "《青岚》的作者是谁？", "《青岚》的译者是谁？"),
    ("Are Orlen and Brenmoor in the same county?",),
    ("how do i list my backups and delete one", "How do I list my backups?", "How do I delete a backup?"),
    ("Which opened first, Calder Span or Orlen Viaduct?",),
    ("2019年澄湾和栖鹭的人口", "2019年澄湾的人口是多少？", "2019年栖鹭的人口是多少？"),
    ("Hi all, has anyone tried sparse heads on small models? Did it hurt accuracy? thanks",),
    ("青岚大桥的设计者在哪里长大？",),
    ("compare rail and barge freight",),
    ("name four causes of the herring's decline",),
    ("The novel that won the Calder Prize in 1994, and was filmed twice, has which author?",),
    ("澄湾桥全长多少，造价多少", "澄湾桥全长多少？", "澄湾桥的造价是多少？"),
)
_PARTS_IN_CHINESE = (
    ("青岚大桥的长度和宽度是多少？", "青岚大桥的长度是多少？", "青岚大桥的宽度是多少？"),
    ("青岚大桥的设计者在哪里长大？",),
    ("《青岚》的作者和译者是谁？", "《青岚》的作者是谁？", "《青岚》的译者是谁？"),
    ("2019年澄湾和栖鹭的人口", "2019年澄湾的人口是多少？", "2019年栖鹭的人口是多少？"),
    ("澄湾和栖鹭哪个更大",),
    ("澄湾罐头厂哪年建成，由谁创办", "澄湾罐头厂哪年建成？", "澄湾罐头厂由谁创办？"),
    ("沈砚舟和顾明远为什么不再合作？",),
    ("栖鹭港1990及1995年的吞吐量", "栖鹭港1990年的吞吐量是多少？", "栖鹭港1995年的吞吐量是多少？"),
)


def _splitting(examples: Sequence[tuple[str, ...]]) -> Task:
    return Task(
        "Say how many separate answers the user asks for. If there are several, write a whole question for each, "
        "in the user's language.",
        tuple(
            (f"Question: {question}", f"Answers: {len(parts) or 1}" + "".join(f"\n- {part}" for part in parts))
            for question, *parts in examples
        ),
    )


SPLIT, SPLIT_IN_CHINESE = _splitting(_PARTS), _splitting(_PARTS_IN_CHINESE)
SIDES = Task(
    "Write one question about each of the things that are compared, in the user's language.",
    (
        ("rail vs barge for moving grain", "- How is grain moved by rail?\n- How is grain moved by barge?"),
        ("冷焊和热焊有什么区别", "- 冷焊有什么特点？\n- 热焊有什么特点？"),
        ("compare wet and dry curing", "- How does wet curing work?\n- How does dry curing work?"),
    ),
)


def understand(research: Research) -> Step[None]:
    state = research.state
    if state.options.route == "reasoning":
        yield ev.Routed(route="reasoning")
        return
    if not state.understood:
        question = research.transcript.question(None)
        weights = _form_weights(research, question)
        form = _likeliest_form(weights)
        if form != "yes_no" and _is_yes_or_no(research, question, weights):
            form = "yes_no"
        if max(weights) == weights[-1] and not state.options.route and not _library_answers(research, question):
            yield ev.Routed(route="reasoning")
            return
        is_whole = research.tuning.is_weak or form in ("comparison", "steps")  # These find their own parts.
        asked = [] if is_whole else (yield from split(research, question))
        parts = [Part(question=text, form=_likeliest_form(_form_weights(research, text), weights)) for text in asked]
        sides = (
            (yield from _lines(research, SIDES, question, "", research.tuning.asking.most_parts))
            if form == "comparison"
            else []
        )
        yield ev.Understood(parts=tuple(parts) or (Part(question=state.question, form=form, sides=tuple(sides)),))
    route: Route = "mixed" if any(part.form == "calculation" for part in state.parts) else "knowledge"
    yield ev.Routed(route=state.options.route or route)


def form_of(research: Research, question: str) -> Form:
    return _likeliest_form(_form_weights(research, question))


def _form_weights(research: Research, question: str) -> list[float]:
    """Of each label in turn, and last of a puzzle."""
    labels = [f" {label}" for label in [*LABELS, PUZZLE]]
    task = FORM_IN_CHINESE if language_of(question) == "zh" else FORM
    return research.model.choose(task.prompt(f"Question: {question}", "Form:"), labels)


def _likeliest_form(weights: Sequence[float], of_the_whole: Sequence[float] = ()) -> Form:
    """Where the model is unsure of a part, the form of the whole question tips it."""
    votes = [own + whole / 2 for own, whole in zip_longest(weights, of_the_whole, fillvalue=0)]
    by_form = dict(zip(LABELS.values(), votes, strict=False))
    # The two kinds of closed question share their votes, and must not both lose to a third for that.
    stronger, weaker = sorted(CLOSED, key=by_form.__getitem__, reverse=True)
    by_form[stronger] += by_form[weaker]
    return max(by_form, key=by_form.__getitem__)


def _is_yes_or_no(research: Research, question: str, weights: Sequence[float]) -> bool:
    """Among ten forms a model often misses this one, which it knows when it is asked about it alone."""
    closed = sum(weight for form, weight in zip(LABELS.values(), weights, strict=False) if form in CLOSED)
    if closed < research.tuning.asking.maybe_closed_from or research.tuning.is_weak:
        return False
    yes, _ = research.model.choose(YES_OR_NO.prompt(f"Question: {question}", "Yes or no:"), [" yes", " no"])
    return yes >= research.tuning.asking.yes_or_no_from


def _library_answers(research: Research, question: str) -> bool:
    """What looks like a puzzle may be answered by the user's own manual."""
    return (
        bool(research.state.options.documents)
        or research.reader.library_relevance(question) >= research.tuning.retrieval.convincing_from
    )


def split(research: Research, question: str) -> Step[list[str]]:
    """Nothing, if the question asks for one thing."""
    counts = [str(count) for count in range(1, research.tuning.asking.most_parts + 1)]
    asking, is_chinese = research.tuning.asking, language_of(question) == "zh"
    task, whole_from = (SPLIT_IN_CHINESE, asking.whole_in_chinese_from) if is_chinese else (SPLIT, asking.whole_from)
    one, *several = research.model.choose(task.prompt(f"Question: {question}", "Answers: "), counts)
    if one >= whole_from:
        return []
    count = 2 + best_first(several)[0]
    parts = yield from _lines(research, task, f"Question: {question}", f"Answers: {count}\n", count)
    return parts if len(parts) > 1 else []


def _lines(research: Research, task: Task, request: str, reply: str, most: int) -> Step[list[str]]:
    """The questions that the model lists, less any that is not about what was asked."""
    asked, lines = research.state.question, list[str]()
    for _ in range(most):
        line = yield from research.model.line(task.prompt(request, reply), research.budget.query, "thought")
        text = _spelt_as_asked(" ".join(line.text.removeprefix("-").split()), asked)
        if not line.text.startswith("-") or not terms(text) or repeats(text, lines):
            break
        reply += f"- {text}\n"
        if coverage(text, asked) and language_of(text) == language_of(asked) and not task.leaks_into(text, request):
            lines.append(text)
        if not line.text.endswith("\n"):
            break
    return lines


def _spelt_as_asked(text: str, asked: str) -> str:
    """A model miscopies a name that it does not know, and the search would then miss it."""
    for word in (word for name in names_in(text) for word in name.split() if terms(word) and not coverage(word, asked)):
        for nearest in get_close_matches(word.lower(), words(asked), 1, cutoff=0.75):
            text = text.replace(word, nearest.capitalize())
    return text
