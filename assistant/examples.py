"""Worked examples of the loop. All are about invented things, so that none can pass the checks as a fact.

Every token that the model reads or writes attends to them, so a question is shown only those of its own form.
"""

from assistant.questions import Form

Example = tuple[str, str]

_BRIDGE = (
    "Today is 2024-03-09.\nQuestion: In which town did the designer of the Orlen Viaduct grow up?",
    """<think>I need to find who designed the Orlen Viaduct.</think>
<search>Who designed the Orlen Viaduct?</search>
<information>
Orlen: The town has a station beside the viaduct.
Orlen Viaduct: Opened in 1908, it is a railway bridge designed by Maud Tessaly.
</information>
<think>The Orlen Viaduct was designed by Maud Tessaly. Next I need to find where Maud Tessaly grew up.</think>
<search>Where did Maud Tessaly grow up?</search>
<information>
Maud Tessaly: She spent her childhood in Brenmoor and later moved to Calder.
</information>
<think>Maud Tessaly grew up in Brenmoor. That is enough to answer: In which town did the designer of the Orlen \
Viaduct grow up?</think>
<answer>Brenmoor</answer>""",
)
_CHAIN = (
    "Today is 2025-06-14.\nQuestion: How many ships does the firm that bought the ferry to Skerra run this year?",
    """<think>I need to find which ferry goes to Skerra.</think>
<search>Which ferry goes to Skerra?</search>
<information>
Skerra: The island is reached by the Dunmere Line.
</information>
<think>The ferry to Skerra is the Dunmere Line. Next I need to find which firm bought the Dunmere Line.</think>
<search>Which firm bought the Dunmere Line?</search>
<information>
Dunmere Line: It was sold to Norvane Marine in 2019.
</information>
<think>The Dunmere Line was bought by Norvane Marine. Next I need to find how many ships Norvane Marine runs in \
2025.</think>
<search>How many ships does Norvane Marine run in 2025?</search>
<information>
Norvane Marine: As of 2025 its fleet numbers 46 vessels.
</information>
<think>Norvane Marine runs 46 ships in 2025. That is enough to answer: How many ships does the firm that bought the \
ferry to Skerra run this year?</think>
<answer>46</answer>""",
)
_ALIKE = (
    "Today is 2024-08-30.\nQuestion: Are the Orlen Viaduct and Calder Span made of the same material?",
    """<think>I need to find what the Orlen Viaduct is made of.</think>
<search>What is the Orlen Viaduct made of?</search>
<information>
Orlen Viaduct: Opened in 1908, it is a steel railway bridge.
</information>
<think>The Orlen Viaduct is made of steel. Next I need to find what Calder Span is made of.</think>
<search>What is Calder Span made of?</search>
<information>
Calder Span: Its nine arches are of granite.
</information>
<think>Calder Span is made of granite. That is enough to answer: Are the Orlen Viaduct and Calder Span made of the \
same material?</think>
<answer>no</answer>""",
)
_EITHER = (
    "Today is 2023-11-02.\nQuestion: Whose publisher is older, Tin Harvest or A Winter Ledger?",
    """<think>I need to find who published Tin Harvest.</think>
<search>Who published Tin Harvest?</search>
<information>
Tin Harvest: Tin Harvest is a 1994 novel issued by Quillon Press.
</information>
<think>Tin Harvest was published by Quillon Press. Next I need to find when Quillon Press was founded.</think>
<search>When was Quillon Press founded?</search>
<information>
Quillon Press: Quillon Press (est. 4 June 1961) prints fiction.
</information>
<think>Quillon Press was founded on 4 June 1961. Next I need to find who published A Winter Ledger.</think>
<search>Who published A Winter Ledger?</search>
<information>
A Winter Ledger: It was brought out by Farrow House, a firm dating from 1923.
</information>
<think>A Winter Ledger was published by Farrow House, which was founded in 1923. That is enough to answer: Whose \
publisher is older, Tin Harvest or A Winter Ledger?</think>
<answer>A Winter Ledger</answer>""",
)
_WHY = (
    "Today is 2025-01-20.\nQuestion: Why did the Halvik cannery close?",
    """<think>I need to find the reasons why the Halvik cannery closed.</think>
<search>Why did the Halvik cannery close?</search>
<information>
Halvik: The cannery, once the largest employer, ran at a loss after the herring left the bay, and shut in 1974.
</information>
<think>The Halvik cannery shut in 1974 because it lost money once the herring had left the bay. Next I need to find \
why the herring left Halvik bay.</think>
<search>Why did the herring leave Halvik bay?</search>
<information>
Coastal survey: Silt from the new dam buried the gravel on which the herring spawned.
</information>
<think>The herring left because silt from a new dam buried their spawning gravel. That is enough to answer: Why did \
the Halvik cannery close?</think>
<answer>It lost money after silt from a dam drove the herring out of the bay.</answer>""",
)
_HOW = (
    "Today is 2024-05-02.\nQuestion: How has the bypass changed trade in Brenmoor?",
    """<think>I need to find how the bypass has changed trade in Brenmoor.</think>
<search>How has the bypass changed trade in Brenmoor?</search>
<information>
Brenmoor: Since the bypass opened, takings in the high street have fallen by a fifth.
</information>
<think>Takings in Brenmoor's high street have fallen by a fifth since the bypass opened. That is enough to answer: \
How has the bypass changed trade in Brenmoor?</think>
<answer>High street takings have fallen by a fifth since the bypass opened.</answer>""",
)
IN_ENGLISH: dict[Form, tuple[Example, ...]] = {
    "fact": (_CHAIN, _BRIDGE),
    "yes_no": (_EITHER, _ALIKE),
    "choice": (_EITHER, _ALIKE),
    "explanation": (_HOW, _WHY),
}

_CHINESE = (
    (
        "今天是2024-03-09。\n问题：青岚大桥的设计者在哪里长大？",
        """<think>我需要查青岚大桥是谁设计的。</think>
<search>青岚大桥是谁设计的？</search>
<information>
青岚大桥: 这座铁路桥于1958年通车，由沈砚舟主持设计。
</information>
<think>青岚大桥由沈砚舟设计。接下来查沈砚舟在哪里长大。</think>
<search>沈砚舟在哪里长大？</search>
<information>
沈砚舟: 他的童年在栖鹭镇度过，后来迁居省城。
</information>
<think>沈砚舟在栖鹭镇长大。这些足以回答：青岚大桥的设计者在哪里长大？</think>
<answer>栖鹭镇</answer>""",
    ),
    (
        "今天是2025-01-20。\n问题：澄湾罐头厂为什么关闭？",
        """<think>我需要查澄湾罐头厂关闭的原因。</think>
<search>澄湾罐头厂关闭的原因</search>
<information>
Coastal survey: The Chengwan cannery shut in 1974, after silt from a dam drove the herring away.
</information>
<think>水坝的泥沙赶走了鲱鱼，澄湾罐头厂因此在1974年关闭。这些足以回答：澄湾罐头厂为什么关闭？</think>
<answer>水坝的泥沙赶走了鲱鱼，工厂因此关闭。</answer>""",
    ),
)
IN_CHINESE: dict[Form, tuple[Example, ...]] = dict.fromkeys(IN_ENGLISH, _CHINESE)
