// Brings chosen or dropped files, folders and zips into the editor. The server opens them, so this
// only spares it the clutter.

import { baseName, currentFiles, defaultName, replaceFiles } from "./editor_files.js";

const form = document.getElementById("solution");
const pattern = (source) => new RegExp(`^(?:${source.replace("(?i)", "")})$`, "i");
const TOOL_FOLDER = pattern(form.dataset.toolFolder);
const TOOL_FILE = pattern(form.dataset.toolFile);
const NAMES_SHOWN = 5;

const isClutterFolder = (name) => name.startsWith(".") || TOOL_FOLDER.test(name);

// The outermost part of the path that is clutter. What the user picked by hand is not.
function clutterIn(path) {
  const parts = path.split("/").slice(1);
  const folder = parts.slice(0, -1).find(isClutterFolder);
  if (folder) return `${folder}/`;
  return parts.slice(-1).find((name) => name.startsWith(".") || TOOL_FILE.test(name));
}

async function* filesIn(entry, isInner) {
  const path = entry.fullPath.slice(1);
  if (entry.isFile) return yield [path, await new Promise((resolve, reject) => entry.file(resolve, reject))];
  if (isInner && isClutterFolder(entry.name)) return yield [`${path}/unread`, null];
  const reader = entry.createReader();
  for (let batch; (batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length; ) {
    for (const inner of batch) yield* filesIn(inner, true);
  }
}

// Pairs of a path and a file.
export async function droppedFiles(transfer) {
  // The items are gone after the first wait.
  const items = [...transfer.items].map((item) => item.webkitGetAsEntry() ?? item.getAsFile()).filter(Boolean);
  const found = [];
  for (const item of items) {
    if (item instanceof File) found.push([item.name, item]);
    else for await (const pair of filesIn(item, false)) found.push(pair);
  }
  return found;
}

async function unpack(chosen) {
  const body = new FormData();
  body.set("csrf_token", form.elements.csrf_token.value);
  const kept = chosen.filter(([path]) => !clutterIn(path));
  for (const [path, file] of kept) body.append("file", file, path);
  const limit = Number(form.dataset.maxUploadBytes);
  if (kept.reduce((sum, [, file]) => sum + file.size, 0) > limit) {
    throw new Error(`That is too large: an upload may have ${limit >> 20} MiB.`);
  }
  const response = await fetch(form.dataset.unpackUrl, { method: "POST", body, headers: { "HX-Request": "true" } }).catch(() => {
    throw new Error("The files could not be sent. Choose them again.");
  });
  if (response.status === 401) throw new Error("You have been logged out. Reload the page and log in.");
  if (!response.ok) {
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    throw new Error(page.getElementById("cause")?.textContent ?? `The site answered ${response.status}. Try again.`);
  }
  const { files, left_out } = await response.json();
  return [files, [...new Set([...chosen.map(([path]) => clutterIn(path)).filter(Boolean), ...left_out])]];
}

const asFile = ({ path, base64 }) => new File([Uint8Array.from(atob(base64), (each) => each.charCodeAt(0))], path);

// A folder or a zip takes the place of everything. Loose files replace those of their names.
function merged(files, isWhole) {
  const old = isWhole ? { texts: [], attached: [], carried: [] } : currentFiles();
  const texts = files.filter((each) => "text" in each);
  const attached = files.filter((each) => "base64" in each);
  const isReplaced = (path) => files.some((each) => baseName(each.path) === baseName(path));
  const placeOf = (path) => old.texts.find((each) => baseName(each.path) === path)?.path ?? path;
  const kept = old.texts
    .filter(({ path, text }) => (path ? !isReplaced(path) : text.trim() && !texts.length))
    .map(({ path, text }) => ({ path: path || (files.length > 1 ? defaultName(text) : ""), text }));
  return {
    texts: [...texts.map(({ path, text }) => ({ path: placeOf(path), text })), ...kept],
    attached: [...old.attached.filter((file) => !isReplaced(file.name)), ...attached.map(asFile)],
    carried: old.carried.filter((path) => !isReplaced(path)),
  };
}

// Gives the paths that were taken. An error's message is for the user.
export async function takeFiles(chosen) {
  const [files, leftOut] = await unpack(chosen);
  const more = leftOut.length > NAMES_SHOWN ? ` and ${leftOut.length - NAMES_SHOWN} more` : "";
  const left = leftOut.length ? ` Left out: ${leftOut.slice(0, NAMES_SHOWN).join(", ")}${more}.` : "";
  const isWhole = chosen.some(([path]) => path.includes("/") || /\.zip$/i.test(path));
  const result = merged(files, isWhole);
  const main = result.texts.findIndex(({ path }) => /^main\./i.test(baseName(path)));
  replaceFiles(result, `Opened ${files.length} ${files.length === 1 ? "file" : "files"}.${left}`, Math.max(0, main));
  return files.map(({ path }) => path);
}
