// The leaders' totals over time. A line is told by its rank as well as its colour.

import { MINUTE_MS, element, hoursAndMinutes, number, shape } from "./dom.js";

const HEIGHT = 210;
const MARGIN = { top: 18, right: 14, bottom: 22, left: 34 };
const SPREAD = 1.7; // Pixels between lines that would lie on one another.
const MINUTE_STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 360, 720, 1440, 10_080, 43_200, 525_600];

export function drawChart(holder, board, lines, untilMs) {
  const rising = lines.filter(({ climb }) => climb.length);
  if (!rising.length) return holder.replaceChildren(element("p", { class: "muted" }, "Nobody has scored yet."));
  const width = Math.max(holder.clientWidth, 240);
  const endMs = Math.max(untilMs, MINUTE_MS, ...rising.map(({ climb }) => climb.at(-1)[0]));
  const most = Math.max(...rising.map(({ climb }) => climb.at(-1)[1]));
  const x = (ms) => MARGIN.left + (ms / endMs) * (width - MARGIN.left - MARGIN.right);
  const y = (value) => MARGIN.top + (1 - value / most) * (HEIGHT - MARGIN.top - MARGIN.bottom - 8);
  const what = board.rules === "icpc" ? "Problems solved" : "Points";
  const picture = shape("svg", { viewBox: `0 0 ${width} ${HEIGHT}`, role: "img", "aria-label": `${what} over time` });

  if (board.freeze_ms !== null && board.freeze_ms < endMs) {
    const [left, right] = [x(board.freeze_ms), x(endMs)];
    const area = { class: "freeze", x: left, y: 0, width: right - left, height: HEIGHT - MARGIN.bottom };
    picture.append(shape("rect", area), label(right - 4, HEIGHT - MARGIN.bottom - 5, "end", "Freeze"));
  }
  for (let value = 0, step = valueStep(most, board); value <= most; value += step) {
    picture.append(
      shape("path", { class: "grid", d: `M${x(0)} ${y(value)}H${x(endMs)}` }),
      label(x(0) - 6, y(value) + 4, "end", number(value)),
    );
  }
  const minutes = MINUTE_STEPS.find((step) => x(step * MINUTE_MS) - x(0) > 48) ?? Infinity;
  for (let minute = 0; minute * MINUTE_MS <= endMs; minute += minutes) {
    picture.append(label(x(minute * MINUTE_MS), HEIGHT - 5, "middle", hoursAndMinutes(minute)));
  }

  const [paths, marks, legend] = [shape("g"), shape("g"), element("ol")];
  const others = rising.filter(({ isOwn }) => !isOwn);
  rising.forEach(({ name = "You", climb, rank, isOwn }, index) => {
    const shifted = (value) => y(value) + (index - (rising.length - 1) / 2) * SPREAD;
    const steps = climb.map(([ms, value]) => `H${x(ms)}V${shifted(value)}`).join("");
    const [[lastMs, total], sign] = [climb.at(-1), rank < 100 ? String(rank) : isOwn ? "Y" : "·"];
    const tone = { class: `series series-${isOwn ? "own" : others.indexOf(rising[index])}` };
    const path = shape("path", { ...tone, d: `M${x(0)} ${shifted(0)}${steps}H${x(endMs)}` });
    const mark = shape(
      "g",
      { ...tone, transform: `translate(${x(lastMs)} ${shifted(total)})` },
      shape("title", {}, name),
      shape("circle", { r: 7.5 }),
      label(0, 3.5, "middle", sign),
    );
    const item = element(
      "li",
      tone,
      element("i", {}, sign),
      element("bdi", { class: "clipped" }, name),
      element("b", {}, number(total)),
    );
    for (const each of [item, mark]) {
      each.addEventListener("pointerenter", () => path.classList.add("is-picked"));
      each.addEventListener("pointerleave", () => path.classList.remove("is-picked"));
    }
    paths.prepend(path);
    marks.prepend(mark);
    legend.append(item);
  });
  picture.append(paths, marks);
  holder.replaceChildren(picture, legend);
}

function label(x, y, anchor, text) {
  return shape("text", { x, y, "text-anchor": anchor }, text);
}

function valueStep(most, board) {
  const power = 10 ** Math.floor(Math.log10(most / 5));
  const step = [1, 2, 5, 10].map((each) => each * power).find((each) => most / each <= 6);
  return board.rules === "icpc" ? Math.max(1, step) : step;
}
