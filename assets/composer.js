// The question box: files dropped on it, and its options, which fold away while a run is on show.
leadline.composer = (() => {
  const box = () => document.querySelector("#composer");
  let reading = 0; // Drops that have not been read yet.
  let isAsked = false;

  function wait(isWaiting) {
    isAsked = isWaiting;
    box().classList.toggle("waiting", isWaiting);
  }

  // A question that was sent too early goes off now, unless something went wrong that the user should see first.
  function settle(isRead) {
    if (--reading) return;
    const goes = isAsked && isRead && !box().querySelector(".notice");
    wait(false);
    if (goes) document.querySelector("#ask").click();
  }

  async function attach(input, trigger) {
    const files = [...input.files];
    input.value = "";
    if (!files.length) return;
    reading += 1;
    focus();
    const received = await leadline.send(files, input.parentElement);
    if (received) trigger("upload", { value: received.names, problems: received.problems });
    else settle(false);
  }

  function focus() {
    box().classList.remove("folded");
    leadline.focusSoon(box(), "#question textarea");
  }

  for (const type of ["click", "keypress"]) {
    document.addEventListener(type, (event) => {
      const isEnter = event.key === "Enter" && !event.shiftKey && event.target.closest("#question");
      if (!reading || !(isEnter || event.target.closest("#ask"))) return;
      event.preventDefault();
      event.stopPropagation();
      wait(true);
    }, true);
  }
  for (const type of ["click", "input", "keyup"]) {
    document.addEventListener(type, (event) => {
      if (event.target.closest?.("#question") && event.key !== "Enter") box().classList.remove("folded");
    });
  }

  document.addEventListener("click", ({ target }) => target.closest('[data-action="new"], [data-action="ask-document"]') && focus());

  // Anywhere in the tab will do. A near miss would otherwise make the browser leave for the file.
  const isDrop = (event) => event.dataTransfer.types.includes("Files") && box()?.offsetParent;
  document.addEventListener("dragover", (event) => {
    if (!isDrop(event)) return;
    event.preventDefault();
    box().classList.add("dropping");
  });
  document.addEventListener("dragleave", (event) => event.relatedTarget || box()?.classList.remove("dropping"));
  document.addEventListener("drop", (event) => {
    if (!isDrop(event)) return;
    event.preventDefault();
    box().classList.remove("dropping");
    const input = Object.assign(box().querySelector("[data-attach]"), { files: event.dataTransfer.files });
    input.dispatchEvent(new Event("change", { bubbles: true }));
  });

  return { attach, settle, fold: () => box().classList.add("folded") };
})();
