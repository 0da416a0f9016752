// Bundles the site's scripts and style sheet. Usage: node bundle.js OUTPUT_DIRECTORY RUNTIME_JSON
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const [outdir, runtime] = process.argv.slice(2);
const source = (name) => fileURLToPath(new URL(`../site/${name}`, import.meta.url));
const common = { outdir, bundle: true, minify: true, target: "es2022", logLevel: "error" };

// A hash in the name keeps a browser from mixing the files of two builds.
async function module(name) {
  const options = { format: "esm", entryNames: "[name]-[hash]", metafile: true };
  const { metafile } = await build({ ...common, ...options, entryPoints: [source(name)] });
  return basename(Object.keys(metafile.outputs)[0]);
}

const assets = {
  worker: await module("worker.js"),
  editor: await module("editor.js"),
  runtime: JSON.parse(runtime),
};
// Not a module, so that it still runs, and can say what is wrong, in a page opened as a file.
await build({
  ...common,
  format: "iife",
  entryPoints: [source("main.js"), source("page.css")],
  define: { ASSETS: JSON.stringify(assets) },
});
