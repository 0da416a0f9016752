import { improveAccess } from "./access.js";
import { startLabs } from "./lab.js";
import { startNotebook } from "./notebook.js";

addEventListener("DOMContentLoaded", () => {
  startNotebook();
  startLabs();
  improveAccess();
});
