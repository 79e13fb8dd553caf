// The problem editor: live preview, pictures placed at the cursor, and new tests with no reload.

const PREVIEW_PAUSE_MS = 250;
const form = document.getElementById("draft");
const byId = (id) => document.getElementById(id);
const statement = byId("statement");
let isUnsaved = "unsaved" in form.dataset;

async function ask(pictures = []) {
  const body = new FormData();
  const names = "[name=csrf_token], [name=statement_format], [name=picture], [name=statement]";
  for (const field of form.querySelectorAll(names)) body.append(field.name, field.value);
  for (const picture of pictures) body.append("picture_files", picture);
  const response = await fetch(form.dataset.preview, { method: "POST", body, headers: { "HX-Request": "true" } });
  return response.json();
}

let latestPreview = 0;
async function preview() {
  const mine = ++latestPreview;
  const answer = await ask().catch(() => null);
  if (mine !== latestPreview) return;
  if (answer) byId("preview").innerHTML = answer.html; // The server has sanitised it.
  const notes = answer?.notes ?? ["No preview: the site is out of reach, or you are logged out."];
  byId("preview-notes").textContent = notes.join("\n");
}

let pause;
statement.addEventListener("input", () => {
  clearTimeout(pause);
  pause = setTimeout(preview, PREVIEW_PAUSE_MS);
});

function addPicture(value) {
  const field = Object.assign(document.createElement("input"), { type: "hidden", name: "picture", value });
  field.dataset.isTyped = "";
  form.append(field);
}

// If this fails, the pictures stay chosen and go with the form.
byId("picture_files").addEventListener("change", async ({ target }) => {
  const answer = await ask(target.files).catch(() => null);
  if (!answer) return;
  target.value = "";
  for (const { value, markup } of answer.added) {
    addPicture(value);
    const at = statement.selectionEnd || statement.value.length;
    statement.setRangeText(`\n\n${markup}\n\n`, at, at, "end");
  }
  Object.assign(byId("picture_files-note"), { className: "field-error", textContent: answer.refusals.join("\n") });
  statement.dispatchEvent(new Event("input", { bubbles: true }));
});

function addTest() {
  const tests = byId("tests");
  tests.insertAdjacentHTML("beforeend", byId("blank-test").innerHTML.replaceAll(/(?<=test-|name="test" value=")KEY/g, tests.children.length));
  return tests.lastElementChild;
}

byId("add-test").addEventListener("click", (event) => {
  event.preventDefault();
  addTest().querySelector("textarea").focus();
});

form.addEventListener("draft-needs-field", ({ detail: name }) => {
  if (name === "picture") addPicture("");
  const key = name.match(/^test-(\d+)-/)?.[1];
  while (byId("tests").children.length <= Number(key)) addTest();
});

// A chosen file switches to the checker when it is sent, so it must not linger out of sight.
form.addEventListener("change", ({ target }) => {
  if (target.name === "mode" && target.value !== "checker") byId("checker_files").value = "";
});

form.addEventListener("input", () => (isUnsaved = true));
form.addEventListener("submit", () => (isUnsaved = false));
addEventListener("beforeunload", (event) => isUnsaved && event.preventDefault());

byId("preview-pane").hidden = false;
preview();
