// What the desk does in the browser: actions, dialogs, citation pop-ups, copying and the theme.
window.leadline = (() => {
  const make = (tag, properties = {}, ...children) => {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  };

  // Resolves to the typed text (or "" where none is asked for), and to null if the user backs out.
  function ask(question, initial) {
    const words = document.querySelector("[data-yes]").dataset;
    const field = initial === undefined ? [] : [make("input", { value: initial })];
    const cancel = make("button", { type: "button", onclick: () => dialog.close() }, words.no);
    const form = make("form", { method: "dialog" }, make("label", {}, question, ...field), cancel, make("button", { value: "yes" }, words.yes));
    const dialog = make("dialog", { className: "panel", ariaLabel: question }, form);
    document.body.append(dialog);
    dialog.showModal();
    return new Promise((resolve) => {
      dialog.onclose = () => {
        dialog.remove();
        resolve(dialog.returnValue ? (field[0]?.value ?? "") : null);
      };
    });
  }

  // What the server has been asked to show takes some frames to appear.
  function focusSoon(within, selector, framesLeft = 300) {
    const field = within.querySelector(selector);
    if (field?.offsetParent) field.focus();
    else if (framesLeft) requestAnimationFrame(() => focusSoon(within, selector, framesLeft - 1));
  }

  const redrawListeners = [];

  function wire(element, trigger) {
    if (localStorage.theme) document.body.classList.toggle("dark", localStorage.theme === "dark");
    element.addEventListener("click", async (event) => {
      const control = event.target.closest("[data-action]");
      if (!control || (control.href && (event.ctrlKey || event.metaKey || event.shiftKey))) return;
      event.preventDefault();
      const data = { ...control.dataset }; // A redraw may give the control to another run while the user is asked.
      const request = { action: data.action, run: data.run ?? "", value: data.value ?? "" };
      if (data.prompt && (request.value = await ask(data.prompt, data.value)) === null) return;
      if (data.confirm && (await ask(data.confirm)) === null) return;
      if (data.forgets) leadline.kept.forgetScopes(data.forgets.split(" "));
      if (["open", "new"].includes(data.action)) document.body.classList.remove("side-open");
      if (data.focuses && event.isTrusted) focusSoon(element.closest(".tabitem"), data.focuses);
      trigger("click", request);
    });
    // A control goes back to what is stored, and the redraw shows the change only if it was accepted.
    element.addEventListener("change", ({ target }) => {
      if (target.type === "file") ("attach" in target.dataset ? leadline.composer.attach : leadline.upload)(target, trigger);
      if (!target.dataset.change) return;
      const setting = target.type === "checkbox" ? target.checked : target.valueAsNumber || 0;
      trigger("click", { action: target.dataset.change, value: target.dataset.value, setting });
      Object.assign(target, target.type === "checkbox" ? { checked: target.defaultChecked } : { value: target.defaultValue });
    });
    new MutationObserver(() => {
      const language = element.querySelector("[data-language]")?.dataset.language;
      if (language) document.documentElement.lang = language;
      for (const listener of redrawListeners) listener(element, trigger);
    }).observe(element, { childList: true, subtree: true, attributeFilter: ["data-shows", "data-language", "data-reopens"] });
  }

  // As Markdown, and as formatted text for whatever takes that. navigator.clipboard would need HTTPS.
  function copy(button) {
    const report = document.querySelector(`#${button.dataset.copies} .report`).cloneNode(true);
    for (const ornament of report.querySelectorAll(".number, .bar, .legend")) ornament.remove();
    for (const citation of report.querySelectorAll("a[data-claim]")) {
      citation.replaceWith(citation.matches(".cite") ? ` [${citation.textContent}]` : citation.textContent);
    }
    for (const score of report.querySelectorAll(".references .score")) score.remove();
    const fill = (event) => {
      event.clipboardData.setData("text/plain", button.dataset.markdown);
      event.clipboardData.setData("text/html", report.innerHTML);
      event.preventDefault();
      button.nextElementSibling.textContent = button.dataset.done;
      setTimeout(() => (button.nextElementSibling.textContent = ""), 3000);
    };
    document.addEventListener("copy", fill);
    document.execCommand("copy");
    document.removeEventListener("copy", fill);
  }

  async function signOut(warning) {
    if (warning && (await ask(warning)) === null) return;
    const response = await fetch("logout", { method: "POST" });
    if (!response.ok && response.status !== 401) return ask((await response.json()).detail);
    leadline.kept.forgetAll();
    location.replace(location.pathname);
  }

  const popup = make("div", { id: "quotation", className: "panel", role: "tooltip", hidden: true });
  let owner;

  function showQuotation(citation) {
    if (citation === owner) return;
    owner?.removeAttribute("aria-describedby");
    owner = citation;
    popup.hidden = !citation;
    if (!citation) return;
    const figures = document.querySelectorAll(`#${citation.dataset.claim} [data-source="${citation.dataset.source}"]`);
    popup.replaceChildren(...[...figures].map((figure) => figure.cloneNode(true)));
    document.body.append(popup);
    citation.setAttribute("aria-describedby", popup.id);
    const box = citation.getBoundingClientRect();
    const fitsBelow = box.bottom + popup.offsetHeight < innerHeight || box.top < popup.offsetHeight;
    popup.style.left = `${Math.max(8, Math.min(box.left - 40, innerWidth - popup.offsetWidth - 8))}px`;
    popup.style.top = `${scrollY + (fitsBelow ? box.bottom : box.top - popup.offsetHeight)}px`;
  }

  for (const type of ["mouseover", "focusin", "click"]) {
    document.addEventListener(type, (event) => {
      if (!popup.contains(event.target)) showQuotation(event.target.closest?.("a[data-claim]") ?? undefined);
    });
  }
  document.addEventListener("keydown", (event) => event.key === "Escape" && showQuotation(undefined));
  document.addEventListener("click", (event) => {
    if (event.target.closest("a[data-claim]")) event.preventDefault();
    if (event.target.matches("[data-copies]")) copy(event.target);
    const leaving = event.target.closest("[data-sign-out]");
    if (leaving) signOut(leaving.dataset.signOut);
    const toggle = event.target.closest("[data-toggle]")?.dataset.toggle;
    if (toggle === "side") document.body.classList.toggle("side-open");
    if (toggle === "dark") localStorage.theme = document.body.classList.toggle("dark") ? "dark" : "light";
  });

  return { ask, make, wire, focusSoon, hideQuotation: () => showQuotation(undefined), onRedraw: (listener) => redrawListeners.push(listener) };
})();
