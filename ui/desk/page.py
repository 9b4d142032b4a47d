"""Puts the tabs together."""

from typing import Any

import gradio as gr
from fastapi import FastAPI

import assets
from assistant.export.html import style
from assistant.service.application import Application
from ui.desk.adapter_list import AdapterList
from ui.desk.check_tab import CheckTab
from ui.desk.context import Desk, panel
from ui.desk.first_start import FirstStart
from ui.desk.history_list import HistoryList, ViewState
from ui.desk.kept import IN_THE_BROWSER
from ui.desk.library_tab import LibraryTab
from ui.desk.research_tab import ResearchTab
from ui.desk.settings_tab import SettingsTab
from ui.desk.table_tab import TableTab
from ui.desk.traces_tab import TracesTab

STYLES = ("prose.css", "desk.css", "viewer.css", "forms.css")
# The colours are those of desk.css, which has a light and a dark set.
COLOURS = {
    "body_background_fill": "var(--wash)",
    "background_fill_primary": "var(--paper)",
    "background_fill_secondary": "var(--wash)",
    "block_background_fill": "transparent",
    "body_text_color": "var(--ink)",
    "body_text_color_subdued": "var(--quiet)",
    "block_title_text_color": "var(--quiet)",
    "block_info_text_color": "var(--quiet)",
    "border_color_primary": "var(--rule)",
    "input_background_fill": "var(--paper)",
    "input_border_color": "var(--rule)",
    "input_border_color_focus": "var(--sea)",
    "input_placeholder_color": "var(--quiet)",
    "button_primary_background_fill": "var(--sea)",
    "button_primary_background_fill_hover": "var(--ink)",
    "button_primary_text_color": "var(--paper)",
    "button_primary_text_color_hover": "var(--paper)",
    "button_secondary_background_fill": "var(--sea-wash)",
    "button_secondary_background_fill_hover": "var(--rule)",
    "button_secondary_text_color": "var(--ink)",
    "checkbox_label_background_fill": "transparent",
    "checkbox_label_background_fill_hover": "var(--sea-wash)",
    "checkbox_label_background_fill_selected": "var(--sea-wash)",
    "checkbox_background_color_selected": "#167a92",
    "checkbox_border_color": "var(--quiet)",
    "slider_color": "var(--sea)",
}
THEME = gr.themes.Base(primary_hue="cyan", font=["system-ui", "sans-serif"], radius_size="sm").set(
    **COLOURS,
    **{f"{name}_dark": colour for name, colour in COLOURS.items()},
    color_accent="var(--sea)",
    block_border_width="0px",
    block_padding="2px",
    input_border_width="1px",
)


def build_page(desk: Desk) -> gr.Blocks:
    with gr.Blocks(title="Leadline", analytics_enabled=False, fill_width=True) as page:
        with gr.Row(elem_id="desk"):
            with gr.Column(elem_id="side", scale=0, min_width=0):
                side, history = panel("side-head"), HistoryList(desk)
            with gr.Column(elem_id="main", min_width=0):
                masthead, first_start = panel("masthead"), FirstStart(desk)
                with gr.Tabs() as tabs:
                    with desk.make(gr.Tab, label="Research", id="research", elem_id="research") as research_tab:
                        research = ResearchTab(desk, history)
                    with desk.make(gr.Tab, label="Library", id="library") as library_tab:
                        library = LibraryTab(desk)
                    with desk.make(gr.Tab, label="Table", id="table") as table_tab:
                        table = TableTab(desk, history)
                    with desk.make(gr.Tab, label="Check", id="check") as check_tab:
                        check = CheckTab(desk, history)
                    with desk.make(gr.Tab, label="Traces", id="traces") as traces_tab:
                        traces = TracesTab(desk)
                    with desk.make(gr.Tab, label="Settings", id="settings") as settings_tab:
                        settings, adapters = SettingsTab(desk), AdapterList(desk)

        def greet(viewed: ViewState, collections: list[str] | None, lot: str, request: gr.Request) -> dict[Any, Any]:
            """All that the page needs to be usable, in one round trip."""
            desk.runs.erase_stray_files()
            updates = desk.relabel() | research.attachments.draw(lot)
            for choice, update in research.choices.current(collections).items():
                updates[choice] |= update
            visitor = request.request.state.visitor if desk.application.knows_visitors else ""
            return updates | {
                side: desk.render("desk.html", "side"),
                masthead: desk.render("desk.html", "masthead", desk.language, visitor.partition(":")[0]),
                research.welcome: research.restore(viewed, request),
            }

        restored = research.restore_on(page.load)
        known = [research.view.viewed, research.choices.collections, research.attachments.lot]
        drawn = [side, masthead, research.welcome, *research.attachments.outputs]
        for trigger in (restored.then, settings.saved.success):
            research.view.follow_after(desk.on(trigger, greet, known, [*desk.wordings, *drawn]))
        for trigger in (restored.then, research_tab.select):
            research.offer_documents_on(trigger)
        for tab in (table, check, traces):
            tab.restore_on(page.load)
        first_start.follow_on([page.load, settings.saved.success])
        research.choices.refresh_on(research_tab.select)
        table.choices.refresh_on(table_tab.select)
        check.choices.refresh_on(check_tab.select)
        library.refresh_on(library_tab.select)
        traces.refresh_on(traces_tab.select)
        adapters.refresh_on(settings_tab.select)
        for trigger in (settings_tab.select, settings.saved.success, first_start.acted.success):
            settings.refresh_on(trigger)
        research.take_documents_from(library.listing, tabs)
        acted = research.view.wire_actions(side, history.panel)
        acted.success(None, outputs=tabs, js="() => ({ __type__: 'update', selected: 'research' })", **IN_THE_BROWSER)
    return page


def mount_page(app: FastAPI, application: Application) -> FastAPI:
    scripts = sorted(assets.FOLDER.glob("*.js"), key=lambda file: (file.name != "desk.js", file.name))
    script = "\n".join(file.read_text(encoding="utf-8") for file in scripts)
    styles = "".join(map(style, STYLES))
    return gr.mount_gradio_app(
        app,
        build_page(Desk(application)),
        "/",
        theme=THEME,
        head=f"<style>{styles}</style><script>{script}</script>",
        favicon_path=str(assets.FOLDER / "templates" / "icon.svg"),
        footer_links=[],
        run_history=False,
        enable_monitoring=False,
        ssr_mode=False,
        mcp_server=False,
    )
