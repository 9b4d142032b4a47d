"""The names of XML elements."""

from lxml import etree


def tag_of(element: etree._Element) -> str:
    """Without its namespace, or the prefix that an HTML parser leaves. A comment has none."""
    return element.tag.rpartition("}")[2].rpartition(":")[2] if isinstance(element.tag, str) else ""
