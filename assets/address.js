// Each run has an address, so that Back, a reload and a bookmark lead to it.
(() => {
  const CHECK_EVERY = 3000;
  const inAddress = () => new URLSearchParams(location.search).get("run") ?? "";
  let onShow, awaited = inAddress(), send;

  leadline.onRedraw((panel, trigger) => {
    if (panel.querySelector("nav[data-history]")) send = trigger;
    const shown = panel.querySelector("[data-shows]")?.dataset;
    if (!shown || shown.shows === onShow) return;
    const isFirst = onShow === undefined;
    onShow = shown.shows;
    document.title = [shown.title, "Leadline"].filter(Boolean).join(" · ");
    const address = onShow ? `?run=${onShow}` : location.pathname;
    if (isFirst || (awaited && !onShow)) history.replaceState(null, "", address); // What was asked for may be gone.
    else if (awaited === undefined && onShow !== inAddress()) history.pushState(null, "", address);
    if (onShow) leadline.composer.fold();
    requestAnimationFrame(() => {
      if (document.querySelector("#research .turn")) document.querySelector("[data-shows]").scrollIntoView();
      else scrollTo(0, 0);
    });
  });

  // What the page draws after Back is no new step in the browser's history. What the user does next is.
  addEventListener("popstate", () => {
    awaited = inAddress();
    send?.("click", { action: "open", run: awaited, value: "" });
  });
  for (const type of ["click", "keydown"]) addEventListener(type, (event) => event.isTrusted && (awaited = undefined), true);

  // Gradio does not notice a server that has shut down in good order, and would show the run at work for ever.
  let wasLost = false;
  async function checkServer() {
    if (wasLost || document.querySelector("[data-status=running], [data-unfinished]")) {
      const response = await fetch("gradio_api/app_id", { cache: "no-store" }).catch(() => null);
      const id = response?.ok ? (await response.json().catch(() => ({}))).app_id : undefined;
      if (response?.status === 401 || (id !== undefined && (wasLost || id !== gradio_config.app_id))) return location.reload();
      document.body.classList.toggle("disconnected", (wasLost = id === undefined));
    }
    setTimeout(checkServer, CHECK_EVERY);
  }
  checkServer();
})();
