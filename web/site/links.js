// A lab's state in the fragment of a URL. docs/formats.md describes the format.

const VERSION = "1";

export function makeLink(lab, specs, values) {
  const parts = new URLSearchParams({ lab, v: VERSION });
  for (const [name, spec] of Object.entries(specs)) {
    if (spec.inLinks) parts.set(name, values[name]);
  }
  return `${location.origin}${location.pathname}#${parts}`;
}

export const linkedLab = (fragment) => new URLSearchParams(fragment.slice(1)).get("lab");

// The values that a fragment sets, and a sentence for each part of it that cannot be used.
export function readLink(fragment, specs) {
  const parts = new URLSearchParams(fragment.slice(1));
  if (parts.get("v") !== VERSION) {
    const problem = "This link has a format that this book does not know, so the lab shows its defaults.";
    return { values: {}, problems: [problem] };
  }
  const values = {};
  const problems = new Set();
  for (const [name, text] of parts) {
    if (name === "lab" || name === "v") continue;
    const spec = Object.hasOwn(specs, name) && specs[name];
    const value = spec?.inLinks ? parse(spec, text) : undefined;
    if (value !== undefined) values[name] = value;
    else if (spec?.inLinks) {
      const label = spec.kind === "seed" ? "seed" : spec.label;
      problems.add(`The link's value for “${label}” is not one that this lab offers, so the default is used.`);
    } else problems.add(`The link sets “${name.slice(0, 30)}”, which no link to this lab can set.`);
  }
  return { values, problems: [...problems].slice(0, 8) };
}

function parse(spec, text) {
  if (spec.kind === "choice") return Object.hasOwn(spec.options, text) ? text : undefined;
  const number = text.trim() === "" ? NaN : Number(text);
  if (spec.kind === "slider") return spec.values.find((value) => value === number);
  return Number.isInteger(number) && number >= 0 && number <= spec.largest ? number : undefined;
}
