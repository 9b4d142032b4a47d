"""What a reader is told for the engine's terms."""

from assistant.language.translation import Message

PURPOSES = {
    "gather": Message("Search"),
    "gap": Message("Filling a gap"),
    "belief": Message("Testing what the model believed"),
    "settle": Message("Settling a disagreement"),
    "confirm": Message("Seeking a better source"),
    "check": Message("Checking a sentence"),
    "compare": Message("Comparing"),
    "overview": Message("Overview"),
    "outlook": Message("Outlook"),
    "unsure": Message("A sentence was in doubt"),
    "table": Message("Reading for the table"),
    "lookup": Message("Looking up a fact or formula"),
}
VERDICTS = {
    "supported": Message("supported"),
    "inference": Message("inference"),
    "unsupported": Message("unsupported"),
    "contradicted": Message("contradicted"),
    "unchecked": Message("unchecked"),
}
OUTCOMES = {
    "supported": Message("The evidence bore this out."),
    "contradicted": Message("The evidence overturned this."),
    "unsupported": Message("No quotation confirms it."),
}
STATUSES = {
    "done": Message("done"),
    "no_evidence": Message("no evidence"),
    "stopped": Message("stopped"),
    "interrupted": Message("interrupted"),
    "running": Message("running"),
    "failed": Message("failed"),
}
PHASES = {
    "search": Message("Searching"),
    "sort": Message("Sorting the evidence"),
    "note": Message("Writing and checking"),
    "table": Message("Filling the table"),
    "gaps": Message("Filling gaps"),
    "cross-check": Message("Cross-checking"),
    "compare": Message("Comparing"),
    "write": Message("Drawing conclusions"),
    "solve": Message("Working it out"),
}
FORMS = {
    "value": Message("A fact"),
    "choice": Message("A choice"),
    "yes_no": Message("Yes or no"),
    "calculation": Message("A calculation"),
    "list": Message("A list"),
    "explanation": Message("An explanation"),
    "steps": Message("Instructions"),
    "comparison": Message("A comparison"),
    "summary": Message("A summary"),
}
