// The viewer: a source beside the answer, or over it on a phone. The server draws it; this opens and steers it.
(() => {
  const frame = Object.assign(document.createElement("dialog"), { id: "viewer" });
  const panel = frame.appendChild(Object.assign(document.createElement("div"), { className: "panel" }));
  frame.setAttribute("aria-labelledby", "viewer-title");
  const phone = matchMedia("(max-width: 860px)");
  const control = (name) => panel.querySelector(`[data-control="${name}"]:not(:disabled)`);
  const LEAVING = ["open", "new", "ask-document", "summarise", "delete", "delete-turn", "delete-all"];
  const LEAVES = ["[role=tab]", ...LEAVING.map((name) => `[data-action="${name}"]`)].join();
  let opener, request;

  // A run at work is drawn again and again, so what opened the viewer may have given way to its like.
  function currentOpener() {
    if (!opener || opener.isConnected) return opener;
    const { claim, source } = opener.dataset;
    return claim && document.querySelector(`a[data-claim="${CSS.escape(claim)}"][data-source="${source}"]`);
  }

  // The page gets narrower or wider, and the line that was being read stays where it is on the screen.
  function makeRoom(isOpen) {
    const anchor = currentOpener();
    const before = anchor?.getBoundingClientRect().top;
    document.body.classList.toggle("viewing", isOpen);
    if (anchor?.offsetParent) scrollBy(0, anchor.getBoundingClientRect().top - before);
  }

  function reveal() {
    document.body.append(frame);
    makeRoom(true);
    if (phone.matches) frame.showModal();
    else frame.show();
  }

  function close(returnsFocus) {
    request?.abort();
    if (!frame.open) return;
    frame.close();
    frame.remove();
    panel.replaceChildren();
    makeRoom(false);
    if (returnsFocus) currentOpener()?.focus({ preventScroll: true });
    leadline.hideQuotation();
  }

  function scrollToMark() {
    const body = control("body");
    const marks = [...(body?.querySelectorAll("mark, .marked") ?? [])].map((mark) => mark.getBoundingClientRect());
    if (!marks.length) return;
    const view = body.getBoundingClientRect();
    const height = marks.at(-1).bottom - marks[0].top;
    const left = Math.min(...marks.map((mark) => mark.left));
    body.scrollBy(left - view.left - 24, marks[0].top - view.top - Math.max(96, (view.height - height) / 2.5));
  }

  function zoom(isZoomed) {
    frame.classList.toggle("zoomed", isZoomed);
    control("zoom")?.setAttribute("aria-pressed", isZoomed);
    scrollToMark();
  }

  async function go(query, from) {
    request?.abort();
    const { signal } = (request = new AbortController());
    from.ariaBusy = "true";
    try {
      const response = await fetch(`viewer?${query}`, { signal });
      const isDrawn = response.headers.has("x-viewer");
      if (isDrawn) draw(await response.text(), from);
      else leadline.explain(await response.text());
    } catch {
      if (!signal.aborted) leadline.unreachable();
    } finally {
      from.ariaBusy = null;
    }
  }

  function draw(html, from) {
    const used = panel.contains(from) && from.dataset.control;
    if (!used) opener = from;
    panel.innerHTML = html;
    if (!frame.open) reveal();
    leadline.hideQuotation();
    ((used !== "onward" && control(used)) || control("body") || control("close")).focus({ preventScroll: true });
    zoom(frame.classList.contains("zoomed"));
  }

  document.addEventListener("click", ({ target }) => {
    const citation = target.closest("[data-run-id] :is(a[data-claim], [data-open-source])");
    const button = target.closest("[data-view-document]");
    if (citation) {
      const { claim = "0", source = citation.dataset.openSource } = citation.dataset;
      const run = citation.closest("[data-run-id]").dataset.runId;
      go(new URLSearchParams({ run, source, claim: claim.split("-").at(-1) }), citation);
    } else if (button) {
      const { viewDocument, passage } = button.dataset;
      go(new URLSearchParams({ document: viewDocument, ...(passage && { passage }) }), button);
    } else if (target.closest(LEAVES)) close(false);
  });

  panel.addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    if (!button) return;
    if (button.dataset.control === "close") close(true);
    else if (button.dataset.control === "zoom") zoom(!frame.classList.contains("zoomed"));
    else go(button.dataset.go, button);
  });

  panel.addEventListener("submit", (event) => {
    event.preventDefault();
    const field = control("part");
    const number = Number.parseInt(field.value.normalize("NFKC"), 10);
    if (Number.isSafeInteger(number)) go(`${event.target.dataset.go}&part=${number}`, field);
    else field.value = field.defaultValue;
  });

  panel.addEventListener("keydown", (event) => {
    const name = { ArrowLeft: "previous", ArrowRight: "next" }[event.key];
    const isTaken = event.target.matches("input") || event.altKey || event.metaKey || event.shiftKey;
    if (!control(name) || isTaken) return;
    const { scrollWidth, clientWidth } = control("body"); // What is wider than the viewer needs the keys to scroll.
    if (scrollWidth <= clientWidth) go(control(name).dataset.go, event.target);
  });

  // Escape belongs first to a question that is being asked, or to a list that is open.
  document.addEventListener("keydown", (event) => {
    const isOthers = document.querySelector("dialog[open]:not(#viewer)") || event.target.matches("[aria-expanded=true]");
    if (event.key === "Escape" && !isOthers) close(frame.contains(event.target));
  });
  frame.addEventListener("cancel", (event) => (event.preventDefault(), close(true)));
  addEventListener("popstate", () => close(false));
  phone.addEventListener("change", () => frame.open && (frame.close(), reveal(), scrollToMark()));
})();
