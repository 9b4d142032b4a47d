// What was typed and not yet sent, for ui/desk/kept.py. sessionStorage outlasts a reload and ends with the tab.
leadline.kept = (() => {
  const PREFIX = "kept:";
  const LOGIN = /\/\/[^\s/]*@/; // In an address.
  const drafts = new Map(); // By form and scope: each field's value, by its position.
  for (const [key, draft] of Object.entries(sessionStorage)) {
    if (key.startsWith(PREFIX)) drafts.set(key.slice(PREFIX.length), JSON.parse(draft));
  }
  const keyOf = ({ name, scope }) => `${name}:${scope ?? ""}`;

  function store(form) {
    const key = keyOf(form);
    sessionStorage.removeItem(PREFIX + key);
    if (form.isPrivate || !drafts.has(key)) return;
    const harmless = Object.entries(drafts.get(key)).filter(([, value]) => !LOGIN.test(value));
    try {
      sessionStorage.setItem(PREFIX + key, JSON.stringify(Object.fromEntries(harmless)));
    } catch (error) {
      if (error.name !== "QuotaExceededError") throw error; // It is still in memory, and leaving the page warns.
    }
  }

  function save(form, [value]) {
    drafts.set(keyOf(form), { ...drafts.get(keyOf(form)), [form.position]: value });
    store(form);
  }

  // Tells the user's changes from the page's own.
  let typedIn;
  document.addEventListener("input", (event) => (typedIn = event.target), true);

  function drop(isDone) {
    for (const key of [...drafts.keys()].filter(isDone)) {
      drafts.delete(key);
      sessionStorage.removeItem(PREFIX + key);
    }
  }

  addEventListener("beforeunload", (event) => {
    const isLost = ([key, draft]) => Object.values(draft).some(Boolean) && sessionStorage[PREFIX + key] !== JSON.stringify(draft);
    if ([...drafts].some(isLost)) event.preventDefault();
  });

  // After a reload, an editor that holds a draft opens again.
  const reopened = new Set();
  leadline.onRedraw((panel) => {
    const opener = panel.querySelector("[data-reopens]");
    if (!opener || reopened.has(opener.dataset.reopens)) return;
    reopened.add(opener.dataset.reopens);
    if (drafts.has(opener.dataset.reopens)) opener.click();
  });

  return {
    store,
    save,
    saveIfTyped(form, values) {
      if (!typedIn?.closest(`#${form.id}`)) return;
      typedIn = undefined;
      save(form, values);
    },
    restore(form) {
      const draft = drafts.get(keyOf(form)) ?? {};
      return Array.from({ length: form.count }, (_, n) => ({ __type__: "update", ...(n in draft && { value: draft[n] }) }));
    },
    fill(form, defaults) {
      const draft = drafts.get(keyOf(form)) ?? {};
      return Array.from({ length: form.count }, (_, n) => draft[n] ?? defaults[n] ?? "");
    },
    forget: (form) => drop((key) => key === keyOf(form)),
    forgetScopes: (scopes) => drop((key) => scopes.includes(key.slice(key.indexOf(":") + 1))),
    forgetAll: () => drop(() => true),
  };
})();
