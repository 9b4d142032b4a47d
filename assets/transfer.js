// Uploads and downloads. Each shows at once that it has begun, and says so if it fails.
(() => {
  const { make } = leadline;
  const words = () => document.querySelector("[data-yes]").dataset;

  function notify(text) {
    const form = make("form", { method: "dialog" }, make("label", {}, text), make("button", {}, words().yes));
    const dialog = make("dialog", { className: "panel", role: "alertdialog", ariaLabel: text }, form);
    document.body.append(dialog);
    dialog.showModal();
    return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.remove())));
  }

  const unreachable = () => notify(words().unreachable);

  // What is not in the server's own form comes from a proxy that stands in for it.
  function explain(body) {
    try {
      const { detail } = JSON.parse(body);
      return typeof detail === "string" ? notify(detail) : unreachable();
    } catch {
      return unreachable();
    }
  }

  // Resolves to the request, or to null if it failed or was stopped. fetch would tell nothing of an upload's progress.
  function transfer(address, body, busy) {
    const request = Object.assign(new XMLHttpRequest(), { responseType: "blob" });
    const bar = busy.appendChild(make("progress", { className: "transfer" }));
    const stop = make("button", { className: "stop-upload", onclick: () => request.abort() }, words().stopUpload);
    let isStopped = false;
    request.onabort = () => (isStopped = true);
    if (body) busy.after(stop);
    busy.ariaBusy = "true";
    (body ? request.upload : request).onprogress = ({ loaded, total }) => total && (bar.value = loaded / total);
    request.open(body ? "POST" : "GET", address);
    request.send(body);
    return new Promise((resolve) => {
      request.onloadend = async () => {
        if (stop === document.activeElement) busy.querySelector("input").focus();
        bar.remove();
        stop.remove();
        busy.ariaBusy = null;
        if (request.status !== 200 && !isStopped) explain(await request.response?.text());
        resolve(request.status === 200 ? request : null);
      };
    });
  }

  // Resolves to {names, problems}, or to null if the user has stopped it or been told what failed.
  async function send(files, busy) {
    const body = new FormData();
    for (const file of files) body.append("files", file);
    const request = body.has("files") && (await transfer("upload", body, busy));
    return request ? JSON.parse(await request.response.text()) : null;
  }

  async function upload(input, trigger) {
    const files = [...input.files];
    input.value = "";
    const received = await send(files, input.parentElement);
    if (received) trigger("click", { value: received.names, problems: received.problems });
  }

  async function download(link) {
    const request = await transfer(link.href, null, link);
    if (!request) return;
    const name = decodeURIComponent(request.getResponseHeader("content-disposition").split("''")[1]);
    const href = URL.createObjectURL(request.response);
    make("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    for (const warning of JSON.parse(request.getResponseHeader("x-warnings") ?? "[]")) await notify(warning);
  }

  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[data-download]");
    if (!link) return;
    event.preventDefault();
    if (!link.ariaBusy) download(link);
  });

  Object.assign(leadline, { notify, unreachable, explain, send, upload });
})();
