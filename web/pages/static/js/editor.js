// The submit form. A chosen file is sent as it is until its text is edited; then the text is sent.

import { modeOf } from "./modes.js";

const form = document.getElementById("solution");
const { source, language, file } = form.elements;
const errorBox = document.getElementById("solution-error");
const maxBytes = Number(form.dataset.maxBytes);
const tooLarge = `is too large: the limit is ${maxBytes / 1024} KiB.`;

let isShowingFile = false;
let isShowingSource = false;
let isSent = false;

function showFault(cause) {
  errorBox.lastElementChild.textContent = cause;
  errorBox.hidden = !cause;
  editor?.resize();
}

// Also follows a draft that is put into the text box.
function onEdit() {
  if (editor && editor.getValue() !== source.value) {
    isShowingSource = true;
    editor.setValue(source.value, -1);
    isShowingSource = false;
  }
  if (!isShowingFile) file.value = "";
}

function setSource(text) {
  source.value = text;
  source.dispatchEvent(new Event("input", { bubbles: true }));
}

function startAce() {
  const box = document.createElement("div");
  box.id = "editor";
  source.after(box);
  source.hidden = true;
  document.getElementById("editor-keys").hidden = false;
  const started = ace.edit(box, {
    value: source.value,
    theme: { cssClass: "ace-adjudge", cssText: "" },
    useWorker: false,
    mode: modeOf(language.value),
    placeholder: source.placeholder,
    newLineMode: "unix",
    showPrintMargin: false,
    showFoldWidgets: false,
    displayIndentGuides: false,
    textInputAriaLabel: "Your solution",
    enableKeyboardAccessibility: true,
  });
  started.renderer.setScrollMargin(10, 10);
  // These load parts of Ace that are not served.
  started.commands.removeCommands([
    "find", "findnext", "findprevious", "replace", "gotoline", "showSettingsMenu",
    "openCommandPalette", "goToNextError", "goToPreviousError",
  ]);
  started.on("change", () => isShowingSource || setSource(started.getValue()));
  source.labels[0].addEventListener("click", () => started.focus());
  return started;
}

function showLine(number) {
  form.scrollIntoView({ block: "nearest" });
  editor?.gotoLine(number);
  (editor ?? source).focus();
  const start = source.value.split("\n", number - 1).reduce((sum, line) => sum + line.length + 1, 0);
  source.setSelectionRange(start, start);
}

function chooseLanguageFor(fileName) {
  const ending = fileName.toLowerCase().match(/\.[^.]*$/)?.[0];
  const fitting = [...language.options].filter((option) =>
    option.dataset.extensions.split(" ").includes(ending),
  );
  if (fitting.length && !fitting.some((option) => option.selected)) {
    language.value = fitting[0].value;
    language.dispatchEvent(new Event("change", { bubbles: true }));
  }
}

async function showFile() {
  const [chosen] = file.files;
  showFault("");
  if (!chosen) return;
  if (chosen.size > maxBytes) {
    file.value = "";
    showFault(`${chosen.name} ${tooLarge}`);
    return;
  }
  chooseLanguageFor(chosen.name);
  // Unlike `chosen.text()`, a FileReader obeys a UTF-16 byte order mark.
  const reader = new FileReader();
  reader.readAsText(chosen);
  const text = await new Promise((resolve) => (reader.onloadend = () => resolve(reader.result ?? "")));
  // The server says what kind of binary file it is; the typed text stays meanwhile.
  if (text.includes("\0") || !text.trim() || file.files[0] !== chosen) return;
  isShowingFile = true;
  setSource(text);
  isShowingFile = false;
}

// A touch screen's own text field selects and scrolls better than Ace does.
const editor = matchMedia("(pointer: coarse)").matches ? null : startAce();

source.addEventListener("input", onEdit);
language.addEventListener("change", () => editor?.session.setMode(modeOf(language.value)));
file.addEventListener("change", showFile);
form.addEventListener("show-line", (event) => showLine(event.detail));
form.addEventListener(
  "keydown",
  (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    event.stopPropagation();
    form.requestSubmit();
  },
  { capture: true },
);
form.addEventListener("submit", (event) => {
  if (!file.files.length && new Blob([source.value]).size > maxBytes) {
    showFault(`The source ${tooLarge}`);
    event.preventDefault();
  } else if (isSent) {
    event.preventDefault();
  } else {
    // Long enough to swallow a double click, short enough to allow a retry.
    isSent = true;
    setTimeout(() => (isSent = false), 2000);
  }
});
