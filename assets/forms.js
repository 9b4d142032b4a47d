// Gradio would move a number that is out of a slider's range to its nearest end, and 45 would be saved as 1.
for (const type of ["blur", "pointerup"]) {
  document.addEventListener(type, (event) => event.target.matches?.(".share input[type=number]") && event.stopPropagation(), true);
}

// The editor of traces stands above their list, which may be long.
leadline.traces = (() => {
  const EDIT = "button[data-trace]";
  document.addEventListener("click", ({ target }) => target.closest(EDIT)?.setAttribute("aria-busy", "true"));
  return {
    // Gradio draws a column some frames after it has been told to show it.
    showEditor(framesLeft = 300) {
      const [button, editor] = [`${EDIT}[aria-busy]`, "#trace-editor"].map((selector) => document.querySelector(selector));
      if (!button) return;
      if (!editor?.querySelector("textarea")?.offsetParent && framesLeft) return void requestAnimationFrame(() => this.showEditor(framesLeft - 1));
      for (const busy of document.querySelectorAll(`${EDIT}[aria-busy]`)) busy.removeAttribute("aria-busy");
      editor?.querySelector("textarea")?.focus({ preventScroll: true });
      editor?.scrollIntoView();
    },
    backTo(id) {
      document.querySelector(`[data-trace="${CSS.escape(id)}"]`)?.focus();
    },
  };
})();
