"""The settings, and the user's ratings of sites."""

import html
from typing import Any

import gradio as gr

from assistant.errors import LeadlineError
from assistant.language.text import well_formed
from assistant.language.translation import Message
from assistant.reading.formats import file_bytes, naming
from assistant.search.providers.engines import NAMES
from assistant.service.choosing import faults_in
from assistant.settings import VISITORS_MAY_SET, BadSetting, Settings, is_fixed, variable_of
from assistant.trust.authority import parse_rating, read_ratings
from assistant.trust.public_list import CREDIT
from ui.desk.context import Desk, panel
from ui.desk.kept import Kept

LANGUAGES = [
    ("English", "en"),
    ("中文", "zh"),
    ("日本語", "ja"),
    ("한국어", "ko"),
    ("Deutsch", "de"),
    ("Français", "fr"),
]
LANGUAGES += [("Español", "es"), ("Русский", "ru"), ("العربية", "ar")]
SERVICES = [("Wikipedia", "wikipedia"), ("arXiv", "arxiv"), ("PubMed", "pubmed"), ("OpenAlex", "openalex")]
ENGINES = [*((name, key) for key, name in NAMES.items()), ("None", "none")]
STYLES = [("Numeric", "numeric"), ("APA", "apa"), ("Chicago", "chicago"), ("GB/T 7714", "gb-t-7714")]


def _share(name: str, label: str) -> tuple[str, Any, dict[str, Any]]:
    """A slider's reset button goes back to its first value."""
    scale = {"minimum": 0, "maximum": 1, "step": 0.05, "value": Settings.model_fields[name].default}
    return name, gr.Slider, scale | {"label": label, "elem_classes": "share"}


# Each card's fields: the setting, its control, and the control's options.
CARDS: list[list[tuple[str, Any, dict[str, Any]]]] = [
    [
        (
            "model",
            gr.Textbox,
            {
                "label": "Model",
                "placeholder": "default",
                "info": "default (4B), medium (3B), small (1.7B), tiny (135M), a GGUF file or a hub name.",
            },
        ),
        ("embedder", gr.Textbox, {"label": "Embedding model", "info": "Changing it indexes the library again."}),
        _share("credibility_threshold", "Set sources aside below this credibility"),
        _share("claim_threshold", "Strictness of the claim check"),
        (
            "language",
            gr.Dropdown,
            {"label": "Language of answers", "choices": [("That of the question", ""), *LANGUAGES]},
        ),
        (
            "interface_language",
            gr.Radio,
            {"label": "Language of this page", "choices": [("As the browser", ""), *LANGUAGES[:2]]},
        ),
        ("traces", gr.Checkbox, {"label": "Learn from past reasoning"}),
        ("dynamic_retrieval", gr.Checkbox, {"label": "Search again when a sentence is in doubt"}),
        ("paper", gr.Radio, {"label": "Paper", "choices": [("A4", "a4"), ("Letter", "letter")]}),
        ("citation_style", gr.Radio, {"label": "Style of references", "choices": STYLES}),
        ("appendix", gr.Checkbox, {"label": "Add each claim's quotation to exports"}),
    ],
    [
        (
            "engine",
            gr.Dropdown,
            {"label": "Search engine", "choices": ENGINES, "info": "DuckDuckGo cannot be reached from mainland China."},
        ),
        (
            "searxng_url",
            gr.Textbox,
            {"label": "Address of a SearXNG", "info": "If given, it replaces the search engine."},
        ),
        ("services", gr.CheckboxGroup, {"label": "Also search", "choices": SERVICES}),
        (
            "contact",
            gr.Textbox,
            {
                "label": "Your e-mail or web address",
                "info": "Sent to Wikipedia alone, which then allows more searches.",
            },
        ),
        ("allowed_sites", gr.Textbox, {"label": "Use only these sites", "placeholder": "who.int, gov.uk"}),
        ("blocked_sites", gr.Textbox, {"label": "Never use these sites"}),
        ("published_since", gr.Textbox, {"label": "Web pages published since", "placeholder": "YYYY-MM-DD"}),
        ("published_until", gr.Textbox, {"label": "Web pages published until", "placeholder": "YYYY-MM-DD"}),
    ],
]
LABELS = {name: Message(options["label"]) for card in CARDS for name, _, options in card}


class SettingsTab:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._fields: dict[str, Any] = {}
        with gr.Row():
            for card in CARDS:
                with gr.Column(elem_classes="card", min_width=300):
                    for name, kind, options in (
                        f for f in card if f[0] in VISITORS_MAY_SET or not desk.application.is_hosted
                    ):
                        fixed = (
                            {"interactive": False, "info": Message("Set by {}.", variable_of(name))}
                            if is_fixed(name)
                            else {}
                        )
                        self._fields[name] = desk.make(kind, **(options | fixed))
        with gr.Row(elem_classes="buttons"):
            save = desk.make(gr.Button, "Save settings", variant="primary")
        with gr.Column(elem_classes="card"):
            self._ratings = panel("ratings")
            with gr.Row():
                site = desk.make(gr.Textbox, label="Site", placeholder="example.org")
                score = desk.make(gr.Textbox, label="Authority, from 0 to 1", placeholder="0.8")
            with gr.Row(elem_classes="buttons"):
                rate = desk.make(gr.Button, "Rate this site")
                file = desk.file_chooser("Import a CSV of sites and scores")
        with gr.Column(elem_classes="card"):
            self._public = panel("public-ratings")
        if not desk.application.is_hosted:  # There the list is the host's.
            desk.on(self._public.click, self._switch_public, outputs=self._public)
        fields = list(self._fields.values())
        self._kept, self._kept_rating = Kept("settings", fields), Kept("rating", [site, score])
        # Gradio's own check of a slider would refuse in its words, and in English.
        self.saved = desk.on(save.click, self._save, fields, preprocess=False)
        self._kept.forget_on(self.saved.success)
        rated = desk.on(
            [rate.click, site.submit, score.submit], self._rate, [site, score], [self._ratings, site, score]
        )
        self._kept_rating.forget_on(rated.success)
        desk.on(file.click, self._import, outputs=self._ratings)
        desk.on(self._ratings.click, self._remove, outputs=self._ratings)

    def refresh_on(self, trigger: Any) -> None:
        outputs = [*self._fields.values(), self._ratings, self._public]
        self._kept.restore_on(self._desk.on(trigger, self._refresh, outputs=outputs).then)
        self._kept_rating.restore_on(trigger)

    def _refresh(self) -> list[Any]:
        return [*self._stored().values(), self._ratings_html(), self._public_html()]

    def _stored(self) -> dict[str, Any]:
        """As the fields show them."""
        stored = self._desk.workspace.settings.model_dump(mode="json")
        for name, field in self._fields.items():
            if isinstance(stored[name], list) and isinstance(field, gr.Textbox):
                stored[name] = ", ".join(stored[name])
        return {name: "" if stored[name] is None else stored[name] for name in self._fields}

    def _save(self, *values: Any) -> None:
        workspace, stored, changes = self._desk.workspace, self._stored(), {}
        for name, value in zip(self._fields, values, strict=True):
            value = well_formed(value).strip() if isinstance(value, str) else value
            if not is_fixed(name) and value != stored[name]:
                changes[name] = Settings.model_fields[name].default if value in ("", None) else value
        if faults := [_labelled(*fault) for fault in faults_in(changes, workspace)]:
            lines = (html.escape(self._desk.translate(line)) for line in [Message("Nothing was saved"), *faults])
            raise gr.Error("".join(f"<p>{line}</p>" for line in lines), 15 * len(faults), print_exception=False)
        before = workspace.settings
        workspace.save_settings(changes)
        has_new_embedder = workspace.settings.embedder != before.embedder
        if has_new_embedder or workspace.settings.model != before.model:
            self._desk.application.preparation.begin()
        if has_new_embedder:
            self._desk.user.indexer.wake()
        self._desk.tell("Saved.")

    def _rate(self, site: str, score: str) -> tuple[str, str, str]:
        self._desk.workspace.ratings.put(dict([parse_rating(site, score)]))
        return self._ratings_html(), "", ""

    def _import(self, event: gr.EventData) -> str:
        [upload] = self._desk.uploaded(event)
        try:
            with naming(upload):
                self._desk.workspace.ratings.put(read_ratings(file_bytes(upload)))
        finally:
            upload.unlink()
        return self._ratings_html()

    def _remove(self, event: gr.EventData) -> str:
        self._desk.workspace.ratings.remove(event.value)
        return self._ratings_html()

    def _switch_public(self, event: gr.EventData) -> str:
        if event.action == "download":
            self._desk.workspace.download_public_ratings()
        else:
            self._desk.workspace.public_ratings.remove()
        return self._public_html()

    def _public_html(self) -> str:
        count = len(self._desk.workspace.public_ratings.everything())
        return self._desk.render("desk.html", "public_ratings", count, CREDIT, not self._desk.application.is_hosted)

    def _ratings_html(self) -> str:
        return self._desk.render("desk.html", "ratings", sorted(self._desk.workspace.ratings.everything().items()))


def _labelled(name: str, error: LeadlineError) -> Message:
    if isinstance(error, BadSetting):
        return Message("“{}” cannot be “{}”. {}", LABELS[name], error.value, error.advice)
    return Message("“{}”: {}", LABELS[name], str(error))
