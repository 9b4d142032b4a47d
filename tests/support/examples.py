"""Documents and questions that many tests share."""

DOCUMENTS = {
    "Arlo Dam": "The Arlo Dam was designed by Nessa Quill. It is 88 metres high.",
    "Nessa Quill": "Nessa Quill was born in Dunwick on 4 May 1901. She studied law.",
    "Brey Dam": "The Brey Dam is 1,200 metres long and 300 feet high.",
    "Apples": "Apples ripen in autumn and keep well in a cellar.",
}
QUESTION = "Where was the designer of the Arlo Dam born?"
HOPS = ["Who designed the Arlo Dam?", "Where was Nessa Quill born?"]
TWO_HOPS = {"queries": HOPS[1:], "says": {QUESTION: "The Arlo Dam was designed by Nessa Quill."}, "answer": "Dunwick"}
PROBLEM = "A crate holds 17 jars. How many jars are in 23 crates, if 6 of the jars are broken and thrown away?"
PLAN = ["Why was the tidal barrage built?", "How has the barrage affected birds?", "Who painted the Zorvan frescoes?"]
TOPIC = "What has the tidal barrage changed on Vellmoor?"
SAMPLE = {"sources": ["library"], "collections": ["sample"]}
MANUAL = """# Tessaly manual

## Backing up

To back up one project to a file, run:

```
tsdump --all project \\
    > archive.tsa
```

## History

Archives were introduced in version 3 of the program.
"""
