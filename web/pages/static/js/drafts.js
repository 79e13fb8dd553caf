// Keeps what is typed into any form until the server accepts it, in this tab and for this user.
//
// A draft holds the fields that were changed, and a hash of what the server had put in the form.
// If the server now puts something else there, the draft is offered, not applied.
//
// On a form:  data-draft-key      its name, if not the address that it posts to
//             data-draft-stays    the draft outlives being accepted, as a program does
//             data-is-starter     what the server put in is only a suggestion
// On a hidden field, data-is-typed makes it part of the draft.
// A form whose script adds fields gets a "draft-needs-field" event for each that is missing.

import { removeNotice, showNotice } from "./form_notice.js";

const ACCEPTED_COOKIE = /(?:^|; )adjudge_accepted=(\w+)\.(\d+)/;
const user = document.body.dataset.user;
const prefix = `draft:${user}:`;
const cameBack = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
const watched = new WeakSet();

// Storage may be full or switched off. Forms work without drafts.
function withStorage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}

const draftKeys = () => withStorage(Object.keys)?.filter((key) => key.startsWith("draft:")) ?? [];
const load = (key) => withStorage((storage) => JSON.parse(storage.getItem(key)));
const store = (key, draft) => withStorage((storage) => storage.setItem(key, JSON.stringify(draft)));
const forget = (key) => withStorage((storage) => storage.removeItem(key));
const isSame = (one = [], other = []) => JSON.stringify(one) === JSON.stringify(other);
const isChoice = (field) => field.type === "checkbox" || field.type === "radio";

function hash(value) {
  let sum = 0;
  for (const character of JSON.stringify(value)) sum = (Math.imul(sum, 31) + character.codePointAt(0)) | 0;
  return sum;
}

function fieldsOf(form) {
  const all = form.querySelectorAll("input[name]:not([name=held_upload]), textarea[name], select[name]");
  return [...all].filter((field) => !["hidden", "file"].includes(field.type) || "isTyped" in field.dataset);
}

function servedValue(field) {
  if (!field.options) return field.defaultValue;
  return ([...field.options].find((option) => option.defaultSelected) ?? field.options[0])?.value ?? "";
}

// Each name's list of values, as they are now or as the server wrote them.
function valuesOf(form, asServed = false) {
  const values = {};
  for (const field of fieldsOf(form)) {
    values[field.name] ??= [];
    if (!isChoice(field)) values[field.name].push(asServed ? servedValue(field) : field.value);
    else if (asServed ? field.defaultChecked : field.checked) values[field.name].push(field.value);
  }
  return values;
}

function fill(form, values) {
  for (const [name, list] of Object.entries(values)) {
    const named = () => fieldsOf(form).filter((field) => field.name === name);
    for (let missing = list.length - named().length; missing > 0 && named().length < list.length; missing--) {
      form.dispatchEvent(new CustomEvent("draft-needs-field", { detail: name }));
    }
    named().forEach((field, index) => {
      const value = list[index] ?? "";
      if (isChoice(field)) field.checked = list.includes(field.value);
      else if (!field.options || [...field.options].some((option) => option.value === value)) field.value = value;
    });
    for (const field of named()) {
      for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true }));
    }
  }
}

function watch(form) {
  const address = new URL(form.getAttribute("action") ?? "", location.href).pathname;
  const key = prefix + (form.dataset.draftKey ?? `${address}:${fieldsOf(form)[0].name}`);
  const offeredKey = `${key}:offered`; // Apart, so that typing does not overwrite it.
  const served = valuesOf(form, true);
  const base = hash(served);
  const stays = "draftStays" in form.dataset;
  let draft = null;
  let isFilling = false;

  function save() {
    if (isFilling) return;
    const isTyped = ([name, list]) => stays || !isSame(list, served[name]) || draft?.values[name];
    const values = Object.fromEntries(Object.entries(valuesOf(form)).filter(isTyped));
    if (!Object.keys(values).length || (draft && isSame(values, draft.values))) return;
    draft = { values, bases: draft?.bases ?? [base] };
    store(key, draft);
  }

  function put(values) {
    isFilling = true;
    fill(form, values);
    isFilling = false;
  }

  function discard() {
    put(Object.fromEntries(Object.keys(draft.values).map((name) => [name, served[name] ?? []])));
    draft = null;
    forget(key);
  }

  function reveal() {
    form.closest("details")?.setAttribute("open", "");
  }

  function restore(saved) {
    const isShown = Object.entries(saved.values).every(([name, list]) => isSame(list, served[name]));
    if (isShown || saved.bases.includes(base) || "isStarter" in form.dataset) {
      draft = { ...saved, bases: [...new Set([...saved.bases, base])] };
      store(key, draft);
      if (isShown) return;
      put(draft.values);
      if ("isStarter" in form.dataset) return;
      showNotice(form, "draft", "accent", "What you typed earlier is back.", { "Discard it": discard });
      reveal();
    } else {
      if (!saved.status) store(offeredKey, saved);
      forget(key);
    }
  }

  function offer(offered) {
    const text = "You have an unsent draft. The form shows something else now, which the draft would replace.";
    const take = () => {
      removeNotice(form, "draft");
      put(offered.values);
      save();
      forget(offeredKey);
    };
    showNotice(form, "offer", "warning", text, { "Use my draft": take, "Discard my draft": () => forget(offeredKey) });
    reveal();
  }

  // The browser's own memory of a form asks neither whose it is nor what has changed since.
  form.setAttribute("autocomplete", "off");
  const saved = load(key);
  // A form that was answered with a page, such as a preview, is wanted again only after Back.
  if (saved && (stays || !saved.status || (saved.status < 300 && cameBack))) restore(saved);
  else forget(key);
  if (load(offeredKey)) offer(load(offeredKey));

  form.addEventListener("input", save);
  form.addEventListener("change", save);
  form.addEventListener("formdata", ({ formData }) => {
    if (!draft) return;
    draft.id ??= Math.random().toString(36).slice(2);
    store(key, draft);
    formData.set("draft_id", draft.id);
  });
}

function watchForms() {
  const text = "textarea, input:not([type=hidden], [type=file], [type=checkbox], [type=radio])";
  for (const form of document.querySelectorAll("form[method=post]")) {
    if (watched.has(form) || !form.querySelector(text) || form.querySelector("[name*=password]")) continue;
    watched.add(form);
    watch(form);
  }
}

function start() {
  const [, acceptedId, status] = document.cookie.match(ACCEPTED_COOKIE) ?? [];
  for (const key of draftKeys()) {
    const draft = load(key);
    if (!key.startsWith(prefix)) forget(key);
    else if (acceptedId && draft?.id === acceptedId) store(key, { ...draft, id: undefined, status: Number(status) });
  }
  watchForms();
  document.addEventListener("htmx:afterSwap", watchForms);
}

// After the page's own scripts. With no user, drafts wait for their owner to log in again.
if (user) document.addEventListener("DOMContentLoaded", start);

document.addEventListener("submit", ({ target }) => {
  if (target.matches("[data-forgets-drafts]")) draftKeys().forEach(forget);
});
