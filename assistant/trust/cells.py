"""Holds a claim's figure against its own cell, so that it gets no support from the cell beside it."""

from assistant.language.cells import amount, is_misplaced, title_of
from assistant.language.figures import figures_in
from assistant.language.identification import language_of
from assistant.language.rows import Entry, Row
from assistant.language.terms import terms

SHORT_LABEL = 4  # Terms. A longer one may be cut short.


def cell_evidence(claim: str, row_text: str, caption: str) -> str:
    """A sentence for each cell that may bear the claim out. A figure that is computed needs the whole row."""
    row = Row.of(row_text)
    cited = [entry for entry in row.entries if _is_cited(amount(entry, row, caption), entry, claim)]
    kept = [entry for entry in cited if not is_misplaced(entry, row, claim, cited)] if cited else row.entries
    title = title_of(caption)
    if not kept or _names_another_row(claim, row):
        return title
    label = row.label.replace("; ", ", ")
    said = [(entry.heading, _spelt(amount(entry, row, caption), claim)) for entry in kept]
    sentences = (
        f"{label} for {heading} was {value}." if label else f"{heading} was {value}." for heading, value in said
    )
    return " ".join([title + "." * bool(title), *sentences]).strip()


def _is_cited(value: str, entry: Entry, claim: str) -> bool:
    stated = [*figures_in(value.lstrip("-"))[0], *figures_in(entry.value.replace("(", "").replace(")", ""))[0]]
    claimed = [figure for figure in figures_in(claim.replace("-", " "))[0] if not figure.is_year]
    return any(mine.agrees_with(theirs) for mine in claimed for theirs in stated)


def _spelt(value: str, claim: str) -> str:
    """Prose gives a negative figure as a fall or a loss."""
    return f"a decrease or loss of {value[1:]}" if value[0] == "-" and value.rstrip("%") not in claim else value


def _names_another_row(claim: str, row: Row) -> bool:
    """“Total assets” is not “Total current assets”, though an entailment model lets it pass."""
    own = set(terms(row.short_label)) - {"total"}
    shared = {term for term in own if term in terms(claim) or len(term) < 2}
    is_comparable = language_of(claim) == language_of(row.label) and len(own) <= SHORT_LABEL
    return is_comparable and bool(shared) and shared != own
