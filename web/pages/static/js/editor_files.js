// The editor's files: a tab for each text, and a list of what is only attached. The form's own
// fields hold them all, so drafts and custom runs need to know nothing of this.

import { showNotice } from "./form_notice.js";

const form = document.getElementById("solution");
const texts = document.getElementById("texts");
const bar = document.getElementById("file-bar");
const tabs = document.getElementById("file-tabs");
const attachmentList = document.getElementById("attachments");
const { attachment, language } = form.elements;

let shownIndex = 0;
let renamed = null;

const boxes = () => [...texts.children];
const pathField = (box) => box.querySelector("input");
const textField = (box) => box.querySelector("textarea");
const carried = () => [...form.querySelectorAll("[name=carried]")];
export const baseName = (path) => path.split("/").at(-1);
export const shownPath = () => pathField(boxes()[shownIndex]).value;
export const shownText = () => textField(boxes()[shownIndex]);

export function currentFiles() {
  return {
    texts: boxes().map((box) => ({ path: pathField(box).value, text: textField(box).value })),
    attached: [...attachment.files],
    carried: carried().filter((box) => box.checked).map((box) => box.value),
  };
}

export function setFiles(files, index = 0) {
  const wanted = files.texts.length ? files.texts : [{ path: "", text: "" }];
  while (boxes().length < wanted.length) addBox();
  boxes().forEach((box, at) => {
    if (at >= wanted.length) box.remove();
    else [pathField(box).value, textField(box).value] = [wanted[at].path, wanted[at].text];
  });
  const transfer = new DataTransfer();
  for (const file of files.attached) transfer.items.add(file);
  attachment.files = transfer.files;
  for (const box of carried()) box.checked = files.carried.includes(box.value);
  shownIndex = index;
  draw();
  shownText().dispatchEvent(new Event("input", { bubbles: true }));
}

export function replaceFiles(files, said, index) {
  const before = currentFiles();
  setFiles(files, index);
  showNotice(form, "files", "accent", said, { Undo: () => setFiles(before) });
}

// By its whole path, or else by its name, since a message may give no more.
export function showFile(path) {
  const paths = currentFiles().texts.map((each) => each.path);
  const found = [paths.indexOf(path), paths.map(baseName).indexOf(baseName(path))].find((at) => at >= 0);
  show(found ?? shownIndex);
}

export function defaultName(text) {
  const ending = language.selectedOptions[0]?.dataset.extensions.split(" ")[0] ?? ".txt";
  const javaClass = text.match(/^public\s+(?:\w+\s+)*?(?:class|interface|enum|record)\s+(\w+)/m)?.[1];
  return (ending === ".java" ? (javaClass ?? "Main") : "main") + ending;
}

function show(index) {
  shownIndex = index;
  draw();
}

function addBox() {
  const box = boxes()[0].cloneNode(true);
  textField(box).removeAttribute("id");
  for (const field of box.children) field.defaultValue = field.value = "";
  texts.append(box);
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function draw() {
  for (const box of boxes().slice(1)) {
    if (!pathField(box).value && !textField(box).value && pathField(box) !== renamed) box.remove();
  }
  shownIndex = Math.min(shownIndex, boxes().length - 1);
  const paths = boxes().map((box) => pathField(box).value);
  const isShared = (path) => paths.filter((other) => baseName(other) === baseName(path)).length > 1;
  bar.hidden = paths.length === 1 && !paths[0] && !renamed;
  while (tabs.children.length > paths.length) tabs.lastChild.remove();
  boxes().forEach((box, index) => {
    const path = paths[index];
    // A tab stays the same element, or the click that ends a renaming would be lost.
    const tab = tabs.children[index] ?? tabs.appendChild(element("button", { type: "button", onclick: () => show(index) }));
    tab.textContent = (isShared(path) ? path : baseName(path)) || "Unnamed";
    tab.title = path;
    tab.ariaPressed = index === shownIndex;
    box.hidden = index !== shownIndex;
    pathField(box).hidden = pathField(box) !== renamed;
    if (index) textField(box).ariaLabel = path;
  });
  drawAttachments();
  form.dispatchEvent(new Event("show-file"));
}

function drawAttachments() {
  attachmentList.querySelectorAll(".attached").forEach((item) => item.remove());
  for (const file of attachment.files) {
    const remove = element("button", { type: "button", className: "quiet small", ariaLabel: `Remove ${file.name}` }, "×");
    remove.onclick = () => {
      const files = currentFiles();
      setFiles({ ...files, attached: files.attached.filter((each) => each.name !== file.name) }, shownIndex);
    };
    attachmentList.append(element("li", { className: "attached", title: file.name }, baseName(file.name), remove));
  }
}

function rename() {
  renamed = pathField(boxes()[shownIndex]);
  draw();
  renamed.focus();
  renamed.setSelectionRange(renamed.value.lastIndexOf("/") + 1, Math.max(0, renamed.value.lastIndexOf(".")));
}

function add() {
  const files = currentFiles();
  files.texts[0].path ||= defaultName(files.texts[0].text);
  const ending = defaultName("").match(/\.\w+$/)[0];
  let number = 2;
  while (files.texts.some(({ path }) => path === `file${number}${ending}`)) number++;
  files.texts.push({ path: `file${number}${ending}`, text: "" });
  setFiles(files, files.texts.length - 1);
  rename();
}

function remove() {
  const files = currentFiles();
  const [removed] = files.texts.splice(shownIndex, 1);
  replaceFiles(files, `Removed ${removed.path}.`, shownIndex);
}

form.addEventListener("click", ({ target }) => ({ add, rename, remove })[target.dataset.action]?.());
form.addEventListener("draft-needs-field", ({ detail }) => ["file_path", "source"].includes(detail) && addBox());
// A draft fills in all the paths, and only then the texts.
texts.addEventListener("change", () => queueMicrotask(draw));
texts.addEventListener("keydown", (event) => {
  if (event.target !== renamed || event.key !== "Enter") return;
  event.preventDefault();
  form.dispatchEvent(new Event("focus-text"));
});
texts.addEventListener("focusout", ({ target }) => {
  if (target !== renamed) return;
  renamed = null;
  draw();
});

form.classList.add("has-tabs");
form.querySelector("[data-action=add]").hidden = false;
draw();
