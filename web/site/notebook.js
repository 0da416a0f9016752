// The page as a notebook: its cells, the edits saved for them, and its download.
import { Cell } from "./cell.js";
import { button, element, notice, saveFile } from "./dom.js";
import { Edits } from "./edits.js";

export function startNotebook() {
  const link = document.querySelector("a.up-download");
  if (!link) return;
  const edits = new Edits(link.dataset.page);
  const cells = new Map();
  const earlier = [];
  for (const cell of JSON.parse(link.dataset.cells)) {
    const isShown = document.querySelector(`#cell-${CSS.escape(cell.id)} .cell_input`);
    if (isShown) cells.set(cell.id, new Cell(cell, [...earlier], edits));
    earlier.push(cells.get(cell.id) ?? cell);
  }
  const { edits: saved, unreadable } = edits.load();
  const showLeftOver = (id, text, why) => {
    const discard = button("Discard", () => (edits.discard(id), box.remove()));
    const box = notice(`Your edit of cell ${id} ${why}:`, element("pre", { tabIndex: 0 }, text), discard);
    link.parentElement.after(box);
  };
  for (const [id, edit] of saved) {
    if (cells.has(id)) cells.get(id).adopt(edit);
    else showLeftOver(id, edit.source, "is kept here, as this page no longer has that cell");
  }
  for (const [id, text] of unreadable) showLeftOver(id, text, "is in a format that this book cannot read");
  edits.watch((id, edit) => cells.get(id)?.adopt(edit));
  link.addEventListener("click", (event) => {
    if (![...cells.values()].some((cell) => cell.source !== cell.original)) return;
    event.preventDefault();
    downloadWithEdits(link, cells).catch(() => {
      link.parentElement.after(notice("The notebook could not be fetched."));
    });
  });
}

async function downloadWithEdits(link, cells) {
  const notebook = await (await fetch(link.href)).json();
  for (const stored of notebook.cells) {
    const cell = cells.get(stored.id);
    if (cell && cell.source !== cell.original) {
      Object.assign(stored, { source: cell.source, outputs: [], execution_count: null });
    }
  }
  saveFile(link.download, "application/x-ipynb+json", JSON.stringify(notebook, null, 1));
}
