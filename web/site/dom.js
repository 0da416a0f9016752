// Small helpers for the page. Strings given as children become text, never markup.

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const button = (words, onclick) => element("button", { type: "button", onclick }, words);

export function notice(...children) {
  const box = element("div", { className: "up-notice" }, ...children);
  box.setAttribute("role", "status");
  return box;
}

export function saveFile(name, type, content) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// A line of status, with a progress bar when the event has a fraction.
export function showStatus(box, { message = "", fraction } = {}) {
  const bar = box.querySelector("progress");
  bar.hidden = fraction === undefined;
  bar.value = fraction ?? 0;
  const words = box.querySelector("span");
  if (words.textContent !== message) words.textContent = message;
}
