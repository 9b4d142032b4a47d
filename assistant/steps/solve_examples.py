"""The prompt for a worked solution."""

from assistant.models.prompts import Task

LOOK_UP = "Look up:"
KNOWN = "Known:"
ANSWER = "Answer:"

SOLVE = Task(
    "Solve the problem step by step. Write one short step on each line, with every calculation as an equation. "
    f"Only if you lack a formula or a fact about the world, write “{LOOK_UP}” and what you need. "
    f"End with a line “{ANSWER}” and the result alone.",
    (
        (
            "Problem: Who is the youngest, if Oda is older than Pim, and Rune is younger than Pim?",
            f"Oda is older than Pim, and Pim is older than Rune.\nSo from oldest to youngest they are Oda, Pim, Rune.\n"
            f"{ANSWER} Rune",
        ),
        (
            "Problem: Write a Python function that counts the vowels in a word.",
            "Go through the letters and count those that are vowels.\n```python\ndef count_vowels(word):\n"
            f"    return sum(letter in 'aeiou' for letter in word.lower())\n```\n{ANSWER} The function count_vowels.",
        ),
        (
            "Problem: A ferry sails 3 Calder leagues. How many kilometres is that?",
            f"{LOOK_UP} length of a Calder league in kilometres\n{KNOWN} A Calder league is 4.2 km.\n"
            f"The ferry sails 3 * 4.2 = 12.6 km.\n{ANSWER} 12.6 km",
        ),
        (
            "Problem: A nursery has 80 seedlings. It sells a quarter of them at $3 each and 15 more at $2 each. "
            "Frost kills 20% of the rest. How many seedlings are left?",
            "It sells 80 / 4 = 20 seedlings at $3.\nIn all it sells 20 + 15 = 35 seedlings.\n"
            "After the sales it has 80 - 35 = 45 seedlings.\nFrost kills 45 * 0.20 = 9 seedlings.\n"
            f"So 45 - 9 = 36 seedlings are left.\n{ANSWER} 36",
        ),
        (
            "Problem: Edda binds 6 books a day. Her brother binds 4 fewer than three times as many. Each book earns "
            "them $7. How much do they earn together in 5 days?",
            "Three times Edda's number is 3 * 6 = 18 books.\nHer brother binds 18 - 4 = 14 books a day.\n"
            "Together they bind 6 + 14 = 20 books a day.\nIn 5 days they bind 20 * 5 = 100 books.\n"
            f"So they earn 100 * 7 = $700.\n{ANSWER} $700",
        ),
    ),
)
