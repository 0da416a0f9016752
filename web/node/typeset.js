// Typesets formulas. Reads JSON [[tex, isDisplay], ...] and writes { html: [...], errors, css }.
import { readFileSync } from "node:fs";
import mathjax from "mathjax/es5/node-main.js";

const MathJax = await mathjax.init({
  loader: { load: ["input/tex-full", "output/chtml", "a11y/assistive-mml"] },
  tex: {
    packages: ["base", "ams", "boldsymbol", "mathtools", "textmacros"],
    formatError(_, error) {
      throw new Error(error.message);
    },
  },
  chtml: { fontURL: "fonts", adaptiveCSS: false },
});
const { adaptor } = MathJax.startup;
const errors = [];
const html = JSON.parse(readFileSync(0, "utf8")).map(([tex, display]) => {
  try {
    return adaptor.outerHTML(MathJax.tex2chtml(tex, { display }));
  } catch (error) {
    errors.push(`${error.message}: ${tex}`);
    return "";
  }
});
process.stdout.write(JSON.stringify({ html, errors, css: adaptor.textContent(MathJax.chtmlStylesheet()) }));
