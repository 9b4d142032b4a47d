"""Finds every regular expression in the source, and feeds it text that is made to keep it busy."""

import ast
import importlib
import random
import re
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import pytest
import regex
from capping import time_cap

ROOT = Path(__file__).parent.parent
SOURCES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts): ast.parse(path.read_text(encoding="utf-8"))
    for package in ("assistant", "storage", "ui")
    for path in sorted((ROOT / package).rglob("*.py"))
}
USES = {"match", "fullmatch", "search", "findall", "finditer", "sub", "subn", "split"}
SAMPLES = {r"\s": " ", r"\d": "1", r"\w": "a", r"\W": "-", r"\S": "a", r"\n": "\n", r"\t": "\t", r"\p{Lu}": "A"}
SAMPLES |= {r"\p{Han}": "汉", r"\p{L}": "a", r"\p{Ll}": "a", r"\b": ""}
COMMON = [" ", "\n", "a", "A", "1", "汉", "-", ".", ",", "a ", "Aa ", "1 ", "1,", "a.", "a-", "a\n", " \n", "-a: a\n"]
SHORT, LONG = 1_000, 16_000  # Characters.
TRIES = 80


def method_calls(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            yield ast.unparse(node.func.value).rpartition(".")[2], node.func.attr, node


@pytest.fixture(scope="module")
def uses():
    """The methods that the source calls on each name, since `match` may be safe where `search` is not."""
    found = defaultdict(set)
    for tree in SOURCES.values():
        for node in ast.walk(tree):
            if isinstance(node, ast.Attribute) and node.attr in USES:
                found[ast.unparse(node.value).rpartition(".")[2]].add(node.attr)
    return found


def patterns_in(module, uses):
    """Those that the module keeps, alone or in a collection, and those that its functions spell out."""
    names = vars(importlib.import_module(module))
    assigned = [
        node.id
        for node in ast.walk(SOURCES[module])
        if isinstance(getattr(node, "ctx", 0), ast.Store) and hasattr(node, "id")
    ]
    for name in sorted(names.keys() & assigned):
        value = names[name]
        for pattern in (
            value.values() if isinstance(value, dict) else value if isinstance(value, list | tuple) else [value]
        ):
            if isinstance(pattern, re.Pattern | regex.Pattern):
                yield from ((pattern, use) for use in uses[name] or {"search"})
    for library, use, call in method_calls(SOURCES[module]):
        if library in ("re", "regex") and use in USES | {"compile"} and (use != "compile" or not is_kept(call, module)):
            with suppress(NameError):  # One that is put together from a function's own variables.
                lists = {
                    one.arg: eval(ast.unparse(one.value), names)
                    for one in call.keywords
                    if one.arg not in ("count", "maxsplit")
                }
                yield names[library].compile(eval(ast.unparse(call.args[0]), names), **lists), use


def is_kept(call, module):
    return any(call in ast.walk(node) for node in SOURCES[module].body if isinstance(node, ast.Assign | ast.AnnAssign))


def baits(source, chance):
    """An opening, a piece to repeat, and an ending, made of what the pattern looks for, in its own order."""
    source = re.sub(r"\(\?(P<\w+>|<?[=!]|\w*:|\w+\))|\{\d*,?\d*\}", "", source)
    tokens = re.findall(r"\\p\{\w+\}|\\.|\w+|[^()\[\]|?*+^$]", source)
    pieces = [SAMPLES.get(token, token.removeprefix("\\")) for token in tokens] or ["a"]
    ending = "\0" + "\0".join(pieces[-40:])  # Or the engine sees at a glance that something it needs is missing.
    yield from (("", piece, ending) for piece in COMMON)
    for _ in range(TRIES):
        at = chance.randrange(len(pieces))
        before = pieces[chance.choice([0, max(0, at - chance.randrange(5))]) : at][:12]
        opening = "".join(piece for piece in before if chance.random() < 0.8)
        repeated = "".join(piece for piece in pieces[at : at + chance.randint(1, 5)] if chance.random() < 0.8)
        repeated = chance.choice([repeated, repeated + " ", opening + repeated, chance.choice(COMMON)]) or " "
        yield opening, repeated, chance.choice(["\0", "\nx", ending])


def slow_bait(pattern, use):
    """One on which the time grows much faster than the text."""
    binary = isinstance(pattern.pattern, bytes)
    source = pattern.pattern.decode() if binary else pattern.pattern
    if not re.search(r"[*+]|,\}", source):
        return None
    run = getattr(pattern, use if use in ("match", "fullmatch") else "findall")

    def seconds(bait, length, cap):
        opening, repeated, ending = bait
        text = opening + repeated * (length // len(repeated) + 1) + ending
        with time_cap(cap):
            started = time.thread_time()
            run(text.encode() if binary else text)
            return time.thread_time() - started

    timed = []
    try:
        for bait in dict.fromkeys(baits(source, random.Random(1))):
            timed.append((seconds(bait, SHORT, 0.2), bait))
        for short, bait in sorted(timed)[-2:]:
            seconds(bait, LONG, 0.1 + 4 * short * LONG / SHORT)
    except TimeoutError:
        return bait
    return None


@pytest.mark.parametrize(
    "module",
    [name for name, tree in SOURCES.items() if any(owner in ("re", "regex") for owner, *_ in method_calls(tree))],
)
def test_no_pattern_takes_much_longer_than_its_text_is_long(module, uses):
    slow = [
        (pattern.pattern[:80], bait) for pattern, use in patterns_in(module, uses) if (bait := slow_bait(pattern, use))
    ]
    assert not slow, "\n".join(map(repr, slow))


@pytest.mark.parametrize("source", [r"(?:[\w-]+:.*\n(?:[ -].*\n)*?)+---", r"\s*,", r"note\b.*\bend"])
def test_patterns_known_to_be_slow_are_caught(source):
    assert slow_bait(re.compile(source), "search")
