// A reader's edits, kept in localStorage. docs/formats.md describes the format.

const VERSION = 1;

export class Edits {
  constructor(page) {
    this.prefix = `unipred:edit:${page}:`;
  }

  // The edits by cell id, and the raw text of those in a format that this release cannot read.
  load() {
    const edits = new Map();
    const unreadable = new Map();
    for (const [key, text] of this.#entries()) {
      const edit = parse(text);
      (edit ? edits : unreadable).set(key.slice(this.prefix.length), edit ?? text);
    }
    return { edits, unreadable };
  }

  // Throws if the browser refuses to store it.
  save(id, source, original) {
    const before = localStorage.getItem(this.prefix + id);
    if (before !== null && !parse(before)) {
      localStorage.setItem(`${this.prefix}${id}:${Date.now()}`, before);
    }
    if (source === original) this.discard(id);
    else localStorage.setItem(this.prefix + id, JSON.stringify({ version: VERSION, source, original }));
  }

  discard(id) {
    localStorage.removeItem(this.prefix + id);
  }

  // Calls back with the id and edit (null if discarded) that another tab has stored.
  watch(callback) {
    addEventListener("storage", ({ key, newValue }) => {
      if (key?.startsWith(this.prefix)) callback(key.slice(this.prefix.length), parse(newValue));
    });
  }

  #entries() {
    try {
      return Object.entries(localStorage).filter(([key]) => key.startsWith(this.prefix));
    } catch {
      return []; // Storage is blocked, which the first attempt to save will say.
    }
  }
}

function parse(text) {
  try {
    const edit = JSON.parse(text);
    return edit?.version === VERSION && typeof edit.source === "string" ? edit : null;
  } catch {
    return null;
  }
}
