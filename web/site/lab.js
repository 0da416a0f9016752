// A live lab: sends its controls' values to Python, and shows the frame that comes back.
import { bindControl } from "./controls.js";
import { element, notice, saveFile, showStatus } from "./dom.js";
import { linkedLab, makeLink, readLink } from "./links.js";
import { LoadError, Runtime } from "./runtime.js";

const runtime = new Runtime();

const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));

class Lab {
  #drawing = null;
  #stale = false;

  constructor(root) {
    this.root = root;
    this.name = root.dataset.lab;
    this.specs = JSON.parse(root.dataset.controls);
    this.status = root.querySelector(".up-status");
    this.rows = mapValues(this.specs, (_, name) => root.querySelector(`[data-control="${name}"]`));
    this.controls = mapValues(this.specs, (spec, name) => bindControl(this.rows[name], spec, this));
    const actions = { reset: () => this.set({}), link: () => this.copyLink(), svg: () => this.saveSvg() };
    for (const [action, run] of Object.entries(actions)) {
      root.querySelector(`[data-action="${action}"]`).onclick = run;
    }
    root.querySelector(".up-controls").addEventListener("focusin", () => {
      if (root.dataset.state === "static") this.#redraw();
    });
  }

  values() {
    return mapValues(this.controls, (control) => control.get());
  }

  set(values) {
    for (const [name, control] of Object.entries(this.controls)) {
      control.set(values[name] ?? this.specs[name].default);
    }
    return this.changed();
  }

  // Resolves once the newest values are drawn, to whether that worked.
  changed() {
    const values = this.values();
    for (const [name, { only }] of Object.entries(this.specs)) {
      this.rows[name].hidden = !Object.entries(only).every(([key, on]) => on.includes(values[key]));
    }
    this.tell();
    return this.#redraw();
  }

  tell(...parts) {
    this.root.querySelector(".up-notice")?.remove();
    if (parts.length) this.status.before(notice(...parts));
  }

  async copyLink() {
    const link = makeLink(this.name, this.specs, this.values());
    const copied = await navigator.clipboard?.writeText(link).then(() => true, () => false);
    const own = Object.values(this.specs).some((spec) => !spec.inLinks);
    const box = element("input", { value: link, readOnly: true, ariaLabel: "Link to this lab" });
    const words = copied ? "Link copied." : "Copy this link.";
    this.tell(own ? `${words} It leaves out what you typed or opened.` : words, box);
    if (!copied) box.select();
  }

  async saveSvg() {
    if (!(await this.#redraw())) return;
    try {
      const svg = await runtime.ask(() => this.#request("svg"));
      if (svg) saveFile(`${this.name}.svg`, "image/svg+xml", svg);
      else this.tell("There is no figure to save at these settings.");
    } catch (error) {
      this.tell(`The figure could not be saved: ${error.message}`);
    }
  }

  #request(type) {
    return { type, module: this.root.dataset.module, lab: this.name, values: this.values() };
  }

  #redraw() {
    this.#stale = true;
    return (this.#drawing ??= this.#drawUntilCurrent());
  }

  async #drawUntilCurrent() {
    const newest = () => {
      this.#stale = false;
      return this.#request("frame");
    };
    try {
      while (this.#stale) {
        this.root.dataset.state = runtime.ready ? "busy" : "loading";
        const html = await runtime.ask(newest, (event) => showStatus(this.status, event));
        this.root.querySelector(".up-answer").innerHTML = html;
        showStatus(this.status);
      }
      this.root.dataset.state = "ready";
      return true;
    } catch (error) {
      const cause = error instanceof LoadError ? "Python did not load" : "The lab failed";
      const message = `${cause}: ${error.message}. The figure below does not follow the controls; move one to try again.`;
      showStatus(this.status, { message });
      this.root.dataset.state = "error";
      return false;
    } finally {
      this.#drawing = null;
    }
  }
}

function followLink(labs) {
  const name = linkedLab(location.hash);
  if (name === null) return;
  const lab = labs.find((candidate) => candidate.name === name);
  if (!lab) {
    const problem = notice("The link names a lab that is not on this page.");
    return document.querySelector("article h1").after(problem);
  }
  const { values, problems } = readLink(location.hash, lab.specs);
  const own = Object.entries(lab.values()).filter(([key]) => !lab.specs[key].inLinks);
  lab.set({ ...values, ...Object.fromEntries(own) });
  if (problems.length) lab.tell(problems.join(" "));
  document.fonts.ready.then(() => lab.root.scrollIntoView({ behavior: "instant" }));
}

export function startLabs() {
  const labs = [...document.querySelectorAll("[data-lab]")].map((root) => new Lab(root));
  addEventListener("hashchange", () => followLink(labs));
  followLink(labs);
}
