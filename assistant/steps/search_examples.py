"""Worked examples of searching.

Every token that the model reads or writes attends to them, so a question is shown only those of its own kind.
"""

from assistant.models.prompts import Example


def _example(question: str, found: str, *hops: tuple[str, str, str], answer: str) -> Example:
    """`found` is what the question itself turned up. Each hop is a thought, its query and its finding."""
    is_chinese = not question.isascii()
    more, enough = (
        ("接下来查", "这些足以回答：") if is_chinese else ("Next I need to find ", "That is enough to answer: ")
    )
    reply = f"<think></think>\n<information>\n{found}</information>\n"
    for thought, query, finding in hops:
        reply += f"<think>{more}{thought}</think>\n<search>{query}</search>\n<information>\n{finding}\n</information>\n"
    request = f"今天是2025-06-14。\n问题：{question}" if is_chinese else f"Today is 2025-06-14.\nQuestion: {question}"
    return request, f"{reply}<think>{enough}{question}</think>\n<answer>{answer}</answer>"


_BRIDGE = _example(
    "In which town did the designer of the Orlen Viaduct grow up?",
    "The Orlen Viaduct was designed by Maud Tessaly.\n",
    ("where Maud Tessaly grew up.", "Where did Maud Tessaly grow up?", "Maud Tessaly spent her childhood in Brenmoor."),
    answer="Brenmoor",
)
_CHAIN = _example(
    "When was the firm that bought the ferry to Skerra founded?",
    "Skerra is reached by the Dunmere Line.\n",
    ("who bought the Dunmere Line.", "Who bought the Dunmere Line?", "It was sold to Norvane Marine in 2019."),
    ("when Norvane Marine was founded.", "When was Norvane Marine founded?", "Norvane Marine dates from 4 June 1961."),
    answer="4 June 1961",
)
_PLAIN = _example(
    "who sings the song a winter ledger",
    "A Winter Ledger was recorded by Edda Morrow in 1994.\n",
    answer="Edda Morrow",
)
_EITHER = _example(
    "Whose publisher is older, Tin Harvest or A Winter Ledger?",
    "Tin Harvest was published by Quillon Press.\nA Winter Ledger was published by Farrow House.\n",
    ("when Quillon Press was founded.", "When was Quillon Press founded?", "Quillon Press was founded in 1961."),
    (
        "when Farrow House was founded.",
        "When was Farrow House founded?",
        "Farrow House dates from 1923.",
    ),
    answer="A Winter Ledger",
)
_ALIKE = _example(
    "Are the Orlen Viaduct and Calder Span made of the same material?",
    "The Orlen Viaduct is made of steel.\n",
    ("what Calder Span is made of.", "What is Calder Span made of?", "The arches of Calder Span are of granite."),
    answer="no",
)
_REWORDED = _example(
    "how do i get rid of an old projet",
    "",
    ("how a project is deleted.", "Which command deletes a project?", "The command tsdrop deletes a project."),
    answer="Run tsdrop.",
)
FOR_A_VALUE = (_CHAIN, _PLAIN, _BRIDGE)
FOR_A_DECISION = (_EITHER, _ALIKE)
FOR_AN_ACCOUNT = (_BRIDGE, _REWORDED)
IN_CHINESE = (
    _example(
        "青岚大桥的设计者在哪里长大？",
        "青岚大桥由沈砚舟设计。\n",
        ("沈砚舟在哪里长大。", "沈砚舟在哪里长大？", "沈砚舟的童年在栖鹭镇度过。"),
        answer="栖鹭镇",
    ),
    _example("《澄湾》的主演是谁？", "《澄湾》由周岚、顾明远主演。\n", answer="周岚、顾明远"),
)
