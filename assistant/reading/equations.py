"""Equations as one line of text, from MathML or from Office's markup."""

import re
from collections.abc import Iterable

from lxml import etree

from assistant.reading.marks import lowered, raised
from assistant.reading.tags import tag_of

SIMPLE = re.compile(r"[\w.,]{0,40}|\([^()]{0,200}\)")
INVISIBLE_OPERATORS = dict.fromkeys(range(0x2061, 0x2065))


def equation_text(element: etree._Element) -> str:
    return " ".join(_linear(element).translate(INVISIBLE_OPERATORS).split())


def _linear(element: etree._Element) -> str:
    name = tag_of(element)
    if name.endswith("Pr") or name in ("annotation", "annotation-xml", "mphantom", "del", "moveFrom"):
        return ""
    children = [child for child in element if isinstance(child.tag, str) and not tag_of(child).endswith("Pr")]
    parts = [_linear(child) for child in children]
    first, second, third = (part.strip() for part in [*parts, "", "", ""][:3])
    match name:
        case "f" | "mfrac":
            return f" {_grouped(first)}/{_grouped(second)} "
        case "sSup" | "msup" | "limUpp" | "mover":
            return _grouped(first) + _scripts("", second)
        case "sSub" | "msub" | "limLow" | "munder":
            return _grouped(first) + _scripts(second, "")
        case "sSubSup" | "msubsup" | "munderover":
            return _grouped(first) + _scripts(second, third)
        case "sPre":
            return f" {_scripts(first, second)}{third}"
        case "rad":
            return f"{_scripts('', first if len(parts) > 1 else '')}√{_grouped(second or first)}"
        case "mroot":
            return f" {_scripts('', second)}√{_grouped(first)}"
        case "msqrt":
            return f"√{_grouped(''.join(parts).strip())}"
        case "nary":
            return f"{_setting(element, 'chr', '∫')}{_scripts(first, second)} {third}"
        case "d":
            return _setting(element, "begChr", "(") + _listed(parts, ", ") + _setting(element, "endChr", ")")
        case "mfenced":
            return element.get("open", "(") + _listed(parts, ", ") + element.get("close", ")")
        case "func":
            return f" {first} {second}"
        case "m" | "mtable" | "eqArr" | "oMathPara":
            return _listed(parts, "; ")
        case "mr" | "mtr":
            return _listed(parts, ", ")
    return ((element.text or "") if name in ("t", "mtext") else (element.text or "").strip()) + "".join(parts)


def _setting(element: etree._Element, name: str, default: str) -> str:
    stated = (each for child in element if tag_of(child).endswith("Pr") for each in child if tag_of(each) == name)
    return next(("".join(each.attrib.values()) or "".join(each.itertext()) for each in stated), default)


def _listed(parts: Iterable[str], separator: str) -> str:
    return separator.join(filter(None, map(str.strip, parts)))


def _grouped(text: str) -> str:
    return text if len(text) < 2 or SIMPLE.fullmatch(text) else f"({text})"


def _scripts(below: str, above: str) -> str:
    text = (lowered(below) if below else "") + (raised(above) if above else "")
    return text + " " * ("^" in text or "_" in text)
