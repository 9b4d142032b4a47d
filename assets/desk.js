// What the desk does in the browser: actions, dialogs, citation pop-ups, downloads and the theme.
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

  function wire(element, trigger) {
    element.addEventListener("click", async (event) => {
      const data = event.target.closest("[data-action]")?.dataset;
      if (!data) return;
      const request = { action: data.action, run: data.run ?? "", value: data.value ?? "" };
      if (data.prompt && (request.value = await ask(data.prompt, data.value)) === null) return;
      if (data.confirm && (await ask(data.confirm)) === null) return;
      if (["open", "new"].includes(data.action)) document.body.classList.remove("side-open");
      trigger("click", request);
    });
    // A control goes back to what is stored, and the redraw shows the change only if it was accepted.
    element.addEventListener("change", ({ target }) => {
      if (target.type === "file") upload(target, trigger);
      if (!target.dataset.change) return;
      const setting = target.type === "checkbox" ? target.checked : target.valueAsNumber || 0;
      trigger("click", { action: target.dataset.change, value: target.dataset.value, setting });
      Object.assign(target, target.type === "checkbox" ? { checked: target.defaultChecked } : { value: target.defaultValue });
    });
    // The address names the run on show, so that a reload comes back to it.
    new MutationObserver(() => {
      const run = element.querySelector("[data-shows]")?.dataset.shows;
      if (run !== undefined) history.replaceState(null, "", run ? `?run=${run}` : location.pathname);
      const language = element.querySelector("[data-language]")?.dataset.language;
      if (language) document.documentElement.lang = language;
    }).observe(element, { childList: true, subtree: true, attributeFilter: ["data-shows", "data-language"] });
  }

  async function upload(input, trigger) {
    const body = new FormData();
    for (const file of input.files) body.append("files", file);
    input.value = "";
    if (!body.has("files")) return;
    input.parentElement.ariaBusy = "true";
    const response = await fetch("upload", { method: "POST", body }).finally(() => (input.parentElement.ariaBusy = null));
    const { names, problems, detail } = await response.json();
    if (response.ok) trigger("click", { value: names, problems });
    else ask(detail);
  }

  async function download(link) {
    link.ariaBusy = "true";
    const response = await fetch(link.href).finally(() => (link.ariaBusy = null));
    if (!response.ok) return ask((await response.json()).detail);
    const name = decodeURIComponent(response.headers.get("content-disposition").split("''")[1]);
    make("a", { href: URL.createObjectURL(await response.blob()), download: name }).click();
    for (const warning of JSON.parse(response.headers.get("x-warnings"))) await ask(warning);
  }

  async function signOut(warning) {
    if (warning && (await ask(warning)) === null) return;
    const response = await fetch("logout", { method: "POST" });
    if (response.ok || response.status === 401) location.replace(location.pathname);
    else ask((await response.json()).detail);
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
    const link = event.target.closest("a[data-download], a[data-claim]");
    if (link) event.preventDefault();
    if (link && "download" in link.dataset) download(link);
    const leaving = event.target.closest("[data-sign-out]");
    if (leaving) signOut(leaving.dataset.signOut);
    const toggle = event.target.closest("[data-toggle]")?.dataset.toggle;
    if (toggle === "side") document.body.classList.toggle("side-open");
    if (toggle === "dark") localStorage.theme = document.body.classList.toggle("dark") ? "dark" : "light";
  });

  return {
    wire(element, trigger) {
      if (localStorage.theme) document.body.classList.toggle("dark", localStorage.theme === "dark");
      wire(element, trigger);
    },
  };
})();
