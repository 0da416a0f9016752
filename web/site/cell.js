// One code cell that the reader can edit, run, stop and restore.
import { button, element, showStatus } from "./dom.js";
import { assetUrl, LoadError, Runtime, Stopped } from "./runtime.js";

// Not the labs' worker: an endless loop is stopped by ending the worker.
const runtime = new Runtime();
let running = null;

const KEYS = "Shift+Enter runs. Esc, then Tab, leaves the editor.";

export class Cell {
  #editor = null;
  #opening = null;
  #undo = null;

  constructor({ id, source }, earlier, edits) {
    Object.assign(this, { id, source, original: source, earlier, edits });
    this.root = document.getElementById(`cell-${id}`);
    this.root.dataset.cell = id;
    this.input = this.root.querySelector(".cell_input");
    this.buttons = {
      edit: button("Edit and run", () => this.open().then(() => this.#editor?.focus())),
      run: button("Run", () => this.run()),
      stop: button("Stop", () => runtime.stop()),
      restore: button("Restore original", () => this.#restore()),
      undo: button("Undo restore", () => this.replace(this.#undo)),
    };
    const bar = element("progress", { hidden: true, ariaLabel: "Progress" });
    this.status = element("div", { className: "up-status" }, bar, element("span", { role: "status" }));
    this.warning = element("p", { className: "up-warning", hidden: true, role: "status" });
    this.output = element("div", { className: "up-output", hidden: true });
    const buttons = element("div", { className: "up-buttons" }, ...Object.values(this.buttons), this.status);
    this.input.after(buttons, this.warning, this.output);
    this.#setState("static");
  }

  // Takes over an edit that is already stored.
  async adopt(edit) {
    this.source = edit?.source ?? this.original;
    this.#editor?.replace(this.source);
    if (edit && edit.original !== this.original) {
      this.#warn("The book's version of this cell has changed since you edited it. This is your version.");
    }
    await this.open();
  }

  open() {
    return (this.#opening ??= this.#loadEditor());
  }

  replace(source) {
    this.#changed(source);
    this.#editor?.replace(source);
  }

  async run() {
    if (running) {
      if (running !== this) showStatus(this.status, { message: "Another cell is running. Stop it first." });
      return;
    }
    running = this;
    this.output.replaceChildren();
    this.output.hidden = false;
    this.#setState("busy");
    const request = () => ({
      type: "cell",
      cells: [...this.earlier, this].map(({ id, source }) => ({ name: `cell ${id}`, source })),
    });
    let [state, message] = ["error", ""];
    try {
      if (await runtime.ask(request, (event) => this.#receive(event))) state = "ready";
      if (!this.output.hasChildNodes()) message = "Done. The cell shows nothing.";
    } catch (error) {
      if (error instanceof Stopped) [state, message] = ["stopped", "Stopped."];
      else if (error instanceof LoadError) message = `Python did not load: ${error.message}.`;
      else message = `Python crashed, and will restart at the next run: ${error.message}`;
    }
    running = null;
    showStatus(this.status, { message });
    this.#setState(state);
  }

  async #loadEditor() {
    try {
      const { createEditor } = await import(assetUrl(ASSETS.editor));
      const parent = element("div", { className: "up-editor" });
      this.input.replaceChildren(parent);
      this.#editor = createEditor({
        parent,
        source: this.source,
        label: `Code of cell ${this.id}`,
        onChange: (source) => this.#changed(source),
        onRun: () => this.run(),
      });
      const message = this.source === this.original ? KEYS : "This is your edited version.";
      showStatus(this.status, { message });
      this.#setState("editing");
    } catch {
      this.#opening = null;
      this.#warn("The editor could not be fetched. Reload the page to try again; your edits are kept.");
    }
  }

  #changed(source) {
    if (source === this.source) return;
    this.source = source;
    this.#undo = null;
    try {
      this.edits.save(this.id, source, this.original);
      this.#warn("");
    } catch {
      this.#warn("This browser is not storing your edit. Download the notebook to keep it.");
    }
    this.#setState(this.root.dataset.state);
  }

  #restore() {
    if (running === this) runtime.stop();
    const edited = this.source;
    this.replace(this.original);
    this.#undo = edited === this.original ? null : edited;
    this.output.hidden = true;
    showStatus(this.status);
    this.#setState("editing");
  }

  #receive(event) {
    if (!event.kind) return showStatus(this.status, event);
    const last = this.output.lastElementChild;
    if (event.kind === "figure") this.output.append(element("div", { innerHTML: event.html }));
    else if (event.kind === "stream" && last?.className === "up-stream") last.firstChild.appendData(event.text);
    else this.output.append(element("pre", { className: `up-${event.kind}`, tabIndex: 0 }, event.text));
  }

  #warn(words) {
    this.warning.textContent = words;
    this.warning.hidden = !words;
  }

  #setState(state) {
    const edited = this.source !== this.original;
    const { edit, run, stop, restore, undo } = this.buttons;
    const hadFocus = Object.values(this.buttons).includes(document.activeElement);
    this.root.dataset.state = state;
    this.root.classList.toggle("up-edited", edited);
    edit.hidden = state !== "static";
    run.hidden = state === "static";
    run.ariaDisabled = state === "busy";
    stop.hidden = state !== "busy";
    restore.hidden = !edited;
    undo.hidden = this.#undo === null;
    if (hadFocus && document.activeElement.hidden) run.focus();
  }
}
