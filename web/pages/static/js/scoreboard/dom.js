// Small helpers. Text only ever enters the page as text nodes and attributes.

const stillness = matchMedia("(prefers-reduced-motion: reduce)");
const numbers = new Intl.NumberFormat("en", { maximumFractionDigits: 6 });

export const MINUTE_MS = 60_000;
export const byId = (id) => document.getElementById(id);
export const mayMove = () => !stillness.matches;
export const number = (value) => numbers.format(value);
export const counted = (count, one, many) => `${number(count)} ${count === 1 ? one : many}`;
export const clamp = (value, least, most) => Math.max(least, Math.min(most, value));
export const twoDigits = (value) => String(value).padStart(2, "0");
export const hoursAndMinutes = (minute) => `${Math.floor(minute / 60)}:${twoDigits(minute % 60)}`;

export function element(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

export function shape(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

// Writing the same text again would make a screen reader repeat it.
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

function filled(made, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children.filter(Boolean));
  return made;
}
