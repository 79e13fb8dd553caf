// The editor of an assignment's files: new files with no reload, and indenting with Tab.

const form = document.getElementById("draft");
const files = document.getElementById("files");
const pathOf = (file) => file.querySelector("[name$=-path]").value;
let isUnsaved = "unsaved" in form.dataset;

function addFile() {
  const blank = document.getElementById("blank-file").innerHTML;
  files.insertAdjacentHTML("beforeend", blank.replaceAll(/(?<=file-|name="file" value=")KEY/g, files.children.length));
  return files.lastElementChild;
}

document.getElementById("add-file").addEventListener("click", (event) => {
  event.preventDefault();
  addFile().querySelector("[name$=-path]").focus();
});

form.addEventListener("draft-needs-field", ({ detail: name }) => {
  const key = name.match(/^file-(\d+)-/)?.[1];
  while (files.children.length <= Number(key)) addFile();
});

// A draft that is put back sends this too, so what it changes is in sight.
files.addEventListener("input", ({ target }) => {
  const file = target.closest("details");
  file.open = true;
  file.querySelector("summary span").textContent = pathOf(file) || "New file";
});

files.addEventListener("keydown", (event) => {
  if (!event.target.matches("textarea")) return;
  const file = event.target.closest("details");
  if (event.key === "Escape") {
    (file.nextElementSibling?.querySelector("summary") ?? document.getElementById("add-file")).focus();
  } else if (event.key === "Tab" && !event.shiftKey) {
    event.preventDefault();
    const needsTabs = /makefile$|\.mk$/i.test(pathOf(file)) || /^\t/m.test(event.target.value);
    document.execCommand("insertText", false, needsTabs ? "\t" : "    "); // Unlike setRangeText, it can be undone.
  }
});
document.getElementById("editor-keys").hidden = false;

form.addEventListener("input", () => (isUnsaved = true));
form.addEventListener("submit", () => (isUnsaved = false));
addEventListener("beforeunload", (event) => isUnsaved && event.preventDefault());
