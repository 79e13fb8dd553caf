// Sends the editor's program, or a typed output, for a custom run.

import { canSendFiles } from "./chosen_files.js";
import { newFormKey } from "./form_keys.js";

const form = document.getElementById("run-form");
const solution = document.getElementById("solution");
const results = document.getElementById("run-results");

function say(text) {
  const notice = document.createElement("p");
  notice.className = "notice bad";
  notice.role = "alert";
  notice.textContent = text;
  results.replaceChildren(notice);
}

let formKey;
async function start(kind, isDoubleClick) {
  if (!isDoubleClick) formKey = newFormKey();
  if (kind !== "output" && !(await canSendFiles(solution))) return;
  const body = new FormData(kind === "output" ? form : solution);
  body.delete("held_upload"); // It is good only for submitting. The editor has the same text.
  body.set("kind", kind);
  body.set("form_key", formKey);
  if (kind === "input") body.set("input", form.elements.input.value);
  try {
    const response = await fetch(form.action, { method: "POST", body, headers: { "HX-Request": "true" } });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (response.ok) {
      results.replaceChildren(page.getElementById("run"));
      htmx.process(results);
    } else if (response.status === 401) {
      say("You have been logged out. Reload the page and log in. What you typed will still be here.");
    } else {
      say(page.getElementById("cause")?.textContent ?? `The site answered ${response.status}. Try again.`);
    }
  } catch {
    say("The site is out of reach. Try again.");
  }
  results.scrollIntoView({ block: "nearest" });
}

for (const button of document.querySelectorAll("[data-run]")) {
  button.hidden = button.dataset.run !== "output" && !solution;
  button.addEventListener("click", (event) => start(button.dataset.run, event.detail > 1));
}
form.closest("section").hidden = false;

results.addEventListener("htmx:afterSettle", () => {
  if (results.querySelector("[data-state=done]")) results.scrollIntoView({ block: "nearest" });
});
results.addEventListener("click", (event) => {
  const link = event.target.closest("[data-line]");
  if (!link) return;
  event.preventDefault();
  solution?.dispatchEvent(new CustomEvent("show-line", { detail: { path: link.dataset.path ?? "", line: Number(link.dataset.line) } }));
});
